package errand

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/errand/errand/computer/browser"
	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/routes"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/task"
)

// longestHold is how long a stopped write waits for slower rollouts. A page, or its own run, may give it up after that.
const longestHold = 20 * time.Second

// contest is the rollouts of one subtask.
type contest struct {
	x       *Executor
	subtask task.Subtask
	tries   []*try
	ended   sync.WaitGroup
}

// try is a rollout with its run and, once that has ended, its result.
type try struct {
	*rollout
	run     *run
	place   *seat
	cancel  context.CancelFunc
	result  *task.Result
	failure error
}

// bestOf runs a subtask as several rollouts, and lets one of them finish. With alone, the subtask has no computer to start from.
func (x *Executor) bestOf(ctx context.Context, subtask task.Subtask, alone bool) (*task.Result, error) {
	started, budget := time.Now(), allowanceOf(ctx).budget(&subtask)
	c := &contest{x: x, subtask: subtask}
	signedIn, err := c.origin(ctx, alone)
	if err == nil {
		err = c.start(inTurn(ctx), signedIn)
	}
	if err != nil {
		c.close(nil)
		return nil, err
	}
	taken := c.arrivals(ctx, budget*2/3)
	judge := x.newRun(subtask)
	judging, cancel := context.WithTimeout(ctx, budget-time.Since(started))
	defer cancel()
	winner, decision := c.judge(judging, judge, taken)
	chosen := c.announce(winner, taken)
	c.close(chosen)

	var result *task.Result
	if chosen != nil {
		result, err = chosen.result, chosen.failure
	} else {
		// Nothing has been written, so one plain run can hand back where the rollouts parted.
		subtask.BestOf, subtask.BudgetMS = 0, max(int((budget-time.Since(started)).Milliseconds()), 1000)
		result, err = x.run(ctx, subtask, alone)
	}
	if err != nil {
		return nil, err
	}
	for i, route := range taken {
		result.Rollouts = append(result.Rollouts, route.Report(i == winner))
		if t := c.tries[i]; t != chosen && t.result != nil {
			result.Metrics.Add(t.result.Metrics.Usage)
		}
	}
	result.Judge = decision
	result.Metrics.Add(judge.metrics.Usage)
	result.Metrics.ElapsedMS = float64(time.Since(started).Milliseconds())
	shrink(result)
	return result, nil
}

// origin checks the subtask's own computer, and returns it if it has sign-ins for the rollouts to share. Its page is their start, unless the subtask names one.
func (c *contest) origin(ctx context.Context, alone bool) (signedIn *browser.Browser, err error) {
	subtask := &c.subtask
	if !alone {
		place, err := c.x.computers.seat(subtask.Computer)
		if err != nil {
			return nil, err
		}
		wrong := &task.FieldError{Field: "best_of", Problem: fmt.Sprintf("runs only on a browser that is a sandbox, and %q is not one; leave it out", place.name)}
		if !place.sandbox {
			return nil, wrong
		}
		if err := c.x.query(ctx, task.Subtask{Target: task.Target{Computer: subtask.Computer}}, func(_ context.Context, r *run) error {
			if signedIn, _ = r.computer.(*browser.Browser); signedIn == nil {
				return wrong
			}
			if siteOf(r.screen.URL) != blankPage {
				subtask.URL = cmp.Or(subtask.URL, r.screen.URL)
			}
			return nil
		}); err != nil {
			return nil, err
		}
	}
	if subtask.URL == "" && len(subtask.RolloutURLs) == 0 {
		return nil, &task.FieldError{Field: "url", Problem: "is missing, and no page is open; each rollout starts by opening it"}
	}
	return signedIn, nil
}

// start sets each rollout going on a sandbox of its own.
func (c *contest) start(ctx context.Context, signedIn *browser.Browser) error {
	count := c.subtask.Rollouts()
	for i := range count {
		place, err := c.x.computers.spare()
		if err != nil {
			return err
		}
		t := &try{rollout: &rollout{turn: i, of: count, arrived: make(chan struct{}), judged: make(chan struct{})}, place: place, cancel: func() {}}
		c.tries = append(c.tries, t)
		if err := c.x.whileOpen(func() error { return c.equip(ctx, t, signedIn) }); err != nil {
			return err
		}
		subtask := c.subtask
		if subtask.Computer = place.name; len(subtask.RolloutURLs) > 0 {
			subtask.URL = subtask.RolloutURLs[i]
		}
		// One rollout is enough to follow a recording.
		if i > 0 && subtask.Cache != "off" {
			subtask.Cache = "refresh"
		}
		t.run = c.x.newRun(subtask)
		t.run.rollout = t.rollout
		var running context.Context
		running, t.cancel = context.WithCancel(ctx)
		c.ended.Go(func() {
			defer t.arrive()
			t.result, t.failure = t.run.start(running, nil)
			t.update(func(route *routes.Route) { route.Stop(t.result) })
		})
	}
	return nil
}

func (c *contest) equip(ctx context.Context, t *try, signedIn *browser.Browser) error {
	if err := t.place.wake(ctx); err != nil {
		return err
	}
	sandbox, _ := t.place.computer.(*browser.Browser)
	if len(c.subtask.RolloutURLs) == 0 {
		t.holding, t.writing = sandbox, sandbox.HoldWrites()
		// Another in its place would not hold its writes.
		t.place.retire()
	}
	if signedIn == nil {
		return nil
	}
	return sandbox.CopyCookies(ctx, signedIn)
}

// arrivals waits until the rollouts can be judged, and returns how far each has got.
func (c *contest) arrivals(ctx context.Context, limit time.Duration) []routes.Route {
	if len(c.subtask.RolloutURLs) == 0 {
		limit = min(limit, longestHold)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	taken := make([]routes.Route, len(c.tries))
	for i, t := range c.tries {
		select {
		case <-t.arrived:
		case <-t.writing:
		case <-ctx.Done():
		}
		t.update(func(route *routes.Route) {
			if closed(t.writing) {
				route.End = routes.Writing
			}
			taken[i], t.submitted = route.Clone(), true
		})
		// The rest have no more to offer than one that never had to guess.
		if t.holding != nil && taken[i].Arrived() && len(taken[i].Guesses) == 0 {
			cancel()
		}
	}
	return taken
}

// judge returns the rollout that a decider is sure of, or -1, and the decision if there was anything to decide.
func (c *contest) judge(ctx context.Context, r *run, taken []routes.Route) (winner int, decision *task.Decision) {
	r.call = &call{seat: new(seat)}
	panel := routes.NewPanel(taken)
	if len(panel.Finalists) == 0 {
		return -1, nil
	}
	found := &finding{Question: panel.Question(c.subtask.Inputs.Expand(c.subtask.Goal), c.subtask.Inputs)}
	winner = -1
	// A judge that cannot be asked is an unsure one.
	_ = c.x.withStore(ctx, func(db *store.Store) (err error) {
		r.begin(ctx, r.seat)
		r.gate.Store = db
		chain := decide.Chain{Deciders: append([]decide.Decider{panel}, c.x.models...), Thresholds: c.x.chain.Thresholds}
		if found.Decision, err = r.decideWith(ctx, chain.First(), found.Question); err == nil && !found.Sure && len(c.x.models) > 0 {
			found.Decision, err = r.decideWith(ctx, chain, found.Question)
		}
		if err != nil {
			return err
		}
		if decision = new(r.record(found)); found.Sure {
			winner = panel.Finalists[found.Choice]
		}
		return nil
	})
	return winner, decision
}

// announce lets the winner go on and ends the rest. It returns the rollout whose result is the subtask's, if there is one.
func (c *contest) announce(winner int, taken []routes.Route) *try {
	var verdict error
	chosen, apart := winner, len(c.subtask.RolloutURLs) > 0
	switch {
	case winner >= 0:
	case len(taken[0].Guesses) == 0:
		chosen = 0 // It has stopped, or will, as a plain run would.
	case apart:
		// Each may have written to its back end, so none is run again.
		chosen = max(0, slices.IndexFunc(taken, func(route routes.Route) bool { return route.End == routes.Verified }))
		verdict = handBack(task.LowConfidence, "This rollout guessed on its way, and the judge is not sure of it: see rollouts. Resume to go on with it all the same.")
	}
	for i, t := range c.tries {
		if t.verdict = verdict; i != chosen {
			t.verdict = context.Canceled
			t.cancel()
		} else if t.holding != nil {
			t.holding.ReleaseWrites()
		}
		close(t.judged)
	}
	if chosen < 0 {
		return nil
	}
	return c.tries[chosen]
}

// close waits for the rollouts to end, and discards all but the chosen one.
func (c *contest) close(chosen *try) {
	for _, t := range c.tries {
		if t != chosen {
			t.cancel()
		}
	}
	c.ended.Wait()
	for _, t := range c.tries {
		if t.cancel(); t == chosen {
			t.verdict = nil // A resume goes on as a plain run.
			c.x.computers.keep(t.place)
			continue
		}
		if t.run != nil {
			c.x.waiting.take(t.run.id)
		}
		c.x.computers.discard(t.place)
	}
}
