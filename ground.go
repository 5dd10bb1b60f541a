package errand

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/gate"
	"github.com/errand/errand/internal/options"
	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// healAt is the confidence needed of a control that a recording bears out.
const healAt = 0.5

// finding is a question about one screen, and the answer to it.
type finding struct {
	*decide.Question
	decide.Decision
	// blocker is a control that the step names exactly but that cannot be offered.
	blocker *options.Withheld
	// consulted is set once the decision models have been asked.
	consulted bool
}

func (f *finding) option() decide.Option { return f.Options[f.Choice] }

// best returns the likeliest options in words. A nil finding has none.
func (f *finding) best() (best []task.Option) {
	if f == nil {
		return nil
	}
	ranked := f.Ranked()
	for n, i := range ranked[:min(len(ranked), mostOffers)] {
		best = append(best, task.Option{ID: "o" + strconv.Itoa(n+1), Text: f.Options[i].Describe(f.Screen), Probability: rounded(f.Probs[i])})
	}
	return best
}

// ground asks the built-in decider which option on the current screen a step means.
// It returns earlier if that was about the same screen.
func (r *run) ground(ctx context.Context, step *task.Step, earlier *finding) *finding {
	if earlier != nil && earlier.Screen == r.screen {
		return earlier
	}
	f := r.groundOn(ctx, r.screen, step)
	if !f.Sure && step.Op == task.Select && len(step.Name) == 0 && len(step.In) > 0 {
		// What a choice is "under" is often its list's own label.
		labelled := *step
		labelled.Name, labelled.In = step.In, nil
		if named := r.groundOn(ctx, r.screen, &labelled); named.Sure && named.Exact {
			f = named
		}
	}
	if entry := r.outline[r.next].recorded; f.Choice >= 0 && entry != nil && entry.Target != nil {
		recorded, likeliest := r.contextOf(step), &f.Options[f.Choice]
		// The recording bears out a likely option that is its control in all but name.
		renamed := !f.Tied && f.blocker == nil && f.Confidence > healAt && f.Confidence > 0.95*(1-f.None()) && recorded.Renamed(entry.Target, f.Screen, likeliest)
		f.Sure = (f.Sure || renamed) && !recorded.Excludes(entry.Target, f.Screen, likeliest)
	}
	return f
}

func (r *run) groundOn(ctx context.Context, s *screen.Screen, step *task.Step) *finding {
	defer timed(&r.metrics.DecideMS)()
	started := time.Now()
	list := r.optionsFor(s, step)
	if step.Nth != 0 && r.query != "" && onlySays(step, "search result") {
		// "The first result" names no control, only a place in the list.
		results := options.Results(s, r.query)
		list = slices.DeleteFunc(list, func(o decide.Option) bool { return !slices.Contains(results, o.Element) })
		step = &task.Step{Op: step.Op, Nth: step.Nth}
	}
	f := &finding{Question: r.question(s, step)}
	if r.try.list != nil {
		f.Fresh = screen.FreshSince(r.try.list, s)
	}
	var withheld []options.Withheld
	f.Options, withheld = r.rules().Split(s, list)
	f.Decision, _ = r.x.chain.First().Decide(ctx, f.Question) // The built-in decider never fails.
	if !f.Sure && !f.Tied {
		r.x.learner.Improve(f.Question, &f.Decision, r.gate.Redact)
	}
	if !f.Sure || !slices.ContainsFunc(step.Name, func(name string) bool { return phrase.Equal(name, f.option().Element.Name) }) && (len(step.Name) > 0 && step.Op != task.Select || !f.Exact) {
		// The control that the step names may be out of reach, and then no lookalike will do.
		if f.blocker = options.Named(s, step, f.Options, withheld); f.blocker != nil && (f.blocker.Why != options.BehindDialog || !f.Sure && !f.Exact) {
			f.Sure = false
		} else {
			f.blocker = nil
		}
	}
	if f.Sure && len(step.Name) > 1 && f.blocker == nil {
		f.blocker = options.BetterGuess(step, f.option(), withheld)
		f.Sure = f.blocker == nil
	}
	f.Latency = time.Since(started)
	return f
}

// optionsFor lists the options for a step, usable or not. Once its list is open, they are that list's entries.
func (r *run) optionsFor(s *screen.Screen, step *task.Step) []decide.Option {
	text := string(r.task.Inputs[step.Input])
	list := options.For(s, step, text)
	if len(step.In) > 0 && !slices.ContainsFunc(list, func(o decide.Option) bool { return o.Element.Usable() && options.IsCalled(step, o.Element) }) {
		list = append(list, r.optionsWithin(s, step, list)...)
	}
	if slices.Contains(r.labels, step.Name.First()) {
		label := phrase.New(step.Name.First())
		list = slices.DeleteFunc(list, func(o decide.Option) bool { return phrase.Compare(label, phrase.New(o.Element.Name)).Recall < 1 })
	}
	if r.try.list == nil {
		return list
	}
	fresh := screen.FreshSince(r.try.list, s)
	// Some lists never leave the page once drawn. Their entries follow the field, with no other in between.
	opener := slices.IndexFunc(s.Elements, func(e screen.Element) bool { return e.ID == r.try.opener && e.Role == "combobox" })
	own := map[string]bool{}
	for i := opener + 1; opener >= 0 && i < len(s.Elements) && (s.Elements[i].Is(screen.Unmarked) || s.Elements[i].Role == "pane"); i++ {
		own[s.Elements[i].ID] = true
	}
	return slices.DeleteFunc(list, func(o decide.Option) bool {
		if o.Element.Role == "text" {
			around := listOf(s, o.Element)
			return o.Opens || around.Parent < 0 || strings.Contains(r.try.list.Text, s.TextOf(around)) ||
				slices.ContainsFunc(s.Elements[around.First:around.Last], func(e screen.Element) bool { return !fresh[e.ID] && e.Role != "pane" && e.Role != "text" })
		}
		return o.Opens || !fresh[o.Element.ID] && !own[o.Element.ID] && o.Element.Role != "option"
	})
}

// listOf returns the region that holds e and the entries beside it.
func listOf(s *screen.Screen, e *screen.Element) *screen.Region {
	region := &s.Regions[e.Region]
	if region.Last-region.First == 1 && region.Parent >= 0 {
		return &s.Regions[region.Parent]
	}
	return region
}

func (r *run) question(s *screen.Screen, step *task.Step) *decide.Question {
	return &decide.Question{
		Kind: decide.KindOf(step), Goal: r.task.Inputs.Expand(r.task.Goal), Context: r.task.Context, Step: step, Inputs: r.task.Inputs,
		Screen: s, Last: r.last, Fresh: screen.FreshSince(r.before, s), Edited: r.edited, Recent: r.recent,
	}
}

// accept turns a sure finding into the move that carries out the pending step.
func (r *run) accept(f *finding) *move {
	m := r.newMove(f.Screen, f.option())
	// On the way to a submenu's entry, a click on its parent may choose the parent itself.
	if e := m.Element; m.Op == task.Click && e.Role == "menuitem" && e.Is(screen.Expandable) && f.Screen.Enclosing(e, "menu") != nil && r.next+1 < len(r.outline) {
		m.Op = task.Hover
	}
	m.completes, m.found = !m.Opens, f
	return m
}

// record stores a decision, and returns how results refer to it.
func (r *run) record(f *finding) task.Decision {
	d := store.Decision{
		ID: store.NewID("d"), At: time.Now().UnixMilli(), RunID: r.id, Kind: string(f.Kind), Question: r.gate.Goal,
		Confidence: f.Confidence, Backend: f.Backend, LatencyMS: milliseconds(f.Latency),
	}
	if f.Step != nil {
		d.Question = r.gate.Redact.Text(f.Step.String())
	} else if f.Text != "" {
		d.Question = r.gate.Redact.Text(f.Text)
	}
	for _, option := range f.best() {
		option.Text = r.gate.Redact.Text(option.Text)
		d.Options.V = append(d.Options.V, option)
	}
	if f.Sure {
		d.Choice, r.decisions[d.ID] = "o1", false
	} else {
		d.Outcome = store.Skipped
	}
	r.gate.Store.AddDecision(d)
	r.metrics.Decisions++
	return task.Decision{ID: d.ID, Backend: d.Backend, Confidence: rounded(d.Confidence), LatencyMS: d.LatencyMS}
}

// needsNoDecision returns the move for a step that names its element by id, or needs none.
func (r *run) needsNoDecision(step *task.Step) (*move, error) {
	option := decide.Option{Op: step.Op, Value: step.Key}
	described := len(step.Name)+len(step.In) > 0 || step.Role != ""
	switch {
	case step.ID != "" && r.try.list == nil:
		var err error
		if option, err = r.optionByID(step); err != nil {
			return nil, err
		}
	case step.Op == task.Key && !described:
		option.Element = r.screen.Focused()
	case step.Op == task.Scroll && !described:
		option.Value = cmp.Or(step.Value.First(), "down")
	default:
		return nil, nil
	}
	if why := r.rules().Objection(r.screen, option); why != "" && (step.Op != task.Key || why != options.BehindDialog) {
		return nil, handBack(task.Unavailable, "%s %s.", option.Target(r.screen), why)
	}
	m := r.newMove(r.screen, option)
	m.completes, m.Backend = !option.Opens, gate.Caller
	return m, nil
}

// optionByID finds an element that the caller was shown, provided that it still means what it did then.
func (r *run) optionByID(step *task.Step) (decide.Option, error) {
	e := r.screen.Element(step.ID)
	if e == nil {
		return decide.Option{}, handBack(task.NoMatch, "The element %s is no longer on the screen. Read it again, or describe the control by name.", step.ID)
	}
	for _, earlier := range slices.Backward(r.shown) {
		if was := earlier.Element(step.ID); was != nil {
			if e.Name != was.Name && !e.Is(screen.Checkable|screen.Expandable) || movedRecord(earlier, was, r.screen, e) {
				return decide.Option{}, handBack(task.NoMatch, "The element %s was %s and is now %s. Read the screen again.", step.ID, earlier.Describe(was), r.screen.Describe(e))
			}
			break
		}
	}
	own := task.Step{Op: step.Op, Name: task.Guesses{e.Name}, Value: step.Value, Input: step.Input, Key: step.Key}
	list := slices.DeleteFunc(options.For(r.screen, &own, string(r.task.Inputs[step.Input])), func(o decide.Option) bool { return o.Element != e })
	if len(list) != 1 {
		return decide.Option{}, handBack(task.NoMatch, "%s does not take this step%s.", e.Label(), entriesOf(e))
	}
	return list[0], nil
}

// movedRecord reports whether an element's node has been reused for another row, which then leads with other text.
func movedRecord(before *screen.Screen, was *screen.Element, now *screen.Screen, e *screen.Element) bool {
	old, current := before.Enclosing(was, screen.Row, screen.ListItem), now.Enclosing(e, screen.Row, screen.ListItem)
	if old == nil || current == nil {
		old, current = before.Record(was), now.Record(e)
	}
	return old != nil && current != nil && !e.IsField() && screen.Fold(before.Text[old.Start:was.Start]) != screen.Fold(now.Text[current.Start:e.Start]) ||
		old != nil && current != nil && e.Is(screen.Guessed) && e.Name != was.Name
}

func entriesOf(e *screen.Element) string {
	if len(e.Choices) == 0 {
		return ""
	}
	return screen.Clip(fmt.Sprintf("; its entries are %q", e.Choices), 400)
}

// withFollowingEdits adds the edits after first that are certain on the same screen, so that they pass the gate together.
func (r *run) withFollowingEdits(ctx context.Context, first *move) []*move {
	moves := []*move{first}
	plain := func(m *move) bool {
		return m.completes && m.Op.Edits() && !m.Element.Is(screen.Suggests) && m.screen == r.screen
	}
	for i := r.next + 1; plain(moves[len(moves)-1]) && r.try.list == nil && i < len(r.outline) && r.actions+len(moves) < r.maxActions(); i++ {
		step := r.stepAt(i)
		if !step.Op.Edits() || step.ID != "" || len(step.Name) == 0 {
			break
		}
		next := r.recall(i, step, r.screen)
		if next == nil && r.outline[i].recorded == nil {
			if found := r.groundOn(ctx, r.screen, step); found.Sure && found.Exact {
				next = r.accept(found)
			}
		}
		if next == nil || next.Opens || slices.ContainsFunc(moves, func(m *move) bool { return m.Element == next.Element }) {
			break
		}
		moves = append(moves, next)
	}
	return moves
}
