package errand

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/errand/errand/computer/browser"
	"github.com/errand/errand/internal/routes"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// Guessed is the backend of a step that a rollout took where the decider was unsure.
const Guessed = "rollout"

// mostGuesses is how often one rollout may guess.
const mostGuesses = 3

// rollout makes a run one of several tries at a subtask. A run that is not has a nil one, whose methods do nothing.
type rollout struct {
	// turn says which option it takes at each fork, as the digits of a number; of is how many rollouts there are.
	turn, of int
	// holding is its browser, if that must not write until the rollout has won.
	holding *browser.Browser
	// writing is closed once that has stopped a write.
	writing <-chan struct{}

	// arrived is closed when the rollout is ready to be judged, and judged when it has been. verdict is then nil if it may go on.
	arrived, judged chan struct{}
	arriving        sync.Once
	verdict         error

	mu    sync.Mutex
	route routes.Route
	// submitted is set once the judge has been given the route, to which no guess may then be added.
	submitted bool
}

func (o *rollout) arrive() { o.arriving.Do(func() { close(o.arrived) }) }

func (o *rollout) update(change func(*routes.Route)) {
	o.mu.Lock()
	defer o.mu.Unlock()
	change(&o.route)
}

func closed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// racing reports whether the run is a rollout that has yet to be judged.
func (o *rollout) racing() bool { return o != nil && !closed(o.judged) }

// await stops the rollout where it has got to, until it has been judged.
func (o *rollout) await(ctx context.Context, end routes.End) error {
	o.update(func(route *routes.Route) { route.End = end })
	o.arrive()
	select {
	case <-o.judged:
		return o.verdict
	case <-ctx.Done():
		return ctx.Err()
	}
}

// guess has a rollout take one of the options that a run would hand back, and reports whether it has.
func (r *run) guess(err error) bool {
	o := r.rollout
	end, handed := errors.AsType[*stopped](err)
	unsure := []task.Reason{task.LowConfidence, task.NoMatch, task.Ambiguous}
	if !o.racing() || !handed || r.open || !slices.Contains(unsure, end.reason) || len(o.route.Guesses) == mostGuesses || closed(o.writing) ||
		slices.ContainsFunc(end.offers, func(offered offer) bool { return offered.tied }) {
		return false
	}
	var forks []offer
	var options []routes.Option
	for _, offered := range end.offers {
		option := offered.action
		if option.Element = r.screen.Element(offered.element); option.Element == nil {
			continue
		}
		// What the step gives no reason to mean is tried only as a way to somewhere else.
		looks := option.Op == task.Click && !option.Submits() && !option.Element.IsField() && !option.Element.Is(screen.Checkable)
		if offered.Probability >= routes.Plausible || looks {
			forks = append(forks, offered)
			options = append(options, routes.Option{Text: offered.Text, Probability: offered.Probability, Edits: option.Op.Edits(), Navigates: option.Element.Navigates()})
		}
	}
	ways := min(len(forks), o.of)
	if ways == 0 {
		return false
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.submitted {
		return false
	}
	pick := o.turn % ways
	o.turn /= ways
	o.route.Guess(r.screen, options, pick)
	r.chosen = &forks[pick]
	r.chosen.by = Guessed
	return true
}

// approach notes the moves that a rollout is about to make. If they may write, it waits to be judged first.
func (r *run) approach(ctx context.Context, moves []*move) error {
	o := r.rollout
	if o == nil {
		return nil
	}
	if !o.racing() {
		return o.verdict
	}
	if closed(o.writing) {
		return o.await(ctx, routes.Writing)
	}
	o.update(func(route *routes.Route) {
		for _, m := range moves {
			route.Take(m.screen, &m.Option, m.found != nil && m.found.Exact)
		}
	})
	if first := moves[0]; o.holding != nil && (sendsForm(first) || !o.holding.CanHoldWrites() && (first.Submits() || first.Op.Edits() || first.Op == task.Drag)) {
		return o.await(ctx, routes.Writing)
	}
	return nil
}

// sendsForm reports whether a move sends a form that is not a search. Some of those write though their method is GET.
func sendsForm(m *move) bool {
	e := m.Element
	if e == nil {
		e = m.screen.Focused()
	}
	sends := m.Op == task.Key && strings.Contains(m.Value, "Enter") || m.Submits() && e != nil && e.Is(screen.Submits)
	return sends && e != nil && e.Role != "searchbox" && m.screen.Enclosing(e, "search") == nil
}

// finish has a rollout whose checks hold wait to be judged, so that only the winner is done, recorded and learnt from.
func (o *rollout) finish(ctx context.Context, err error) error {
	switch {
	case o == nil || err != nil:
		return err
	case o.racing():
		return o.await(ctx, routes.Verified)
	}
	return o.verdict
}
