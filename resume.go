package errand

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

const (
	continuationLife  = 30 * time.Minute
	mostContinuations = 100
)

// continuations holds the runs that have handed back. Each can be resumed by one call at a time.
type continuations struct {
	mu   sync.Mutex
	runs []keptRun
}

type keptRun struct {
	*run
	until time.Time
}

func (c *continuations) keep(r *run) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	c.runs = slices.DeleteFunc(c.runs, func(kept keptRun) bool { return now.After(kept.until) })
	c.runs = append(slices.Delete(c.runs, 0, max(0, len(c.runs)-mostContinuations+1)), keptRun{r, now.Add(continuationLife)})
}

func (c *continuations) take(id string) *run {
	c.mu.Lock()
	defer c.mu.Unlock()
	at := slices.IndexFunc(c.runs, func(kept keptRun) bool { return kept.id == id && time.Now().Before(kept.until) })
	if at < 0 {
		return nil
	}
	r := c.runs[at].run
	c.runs = slices.Delete(c.runs, at, at+1)
	return r
}

// computerOf returns the name of the computer that a run is on, or "" if there is no such run.
func (c *continuations) computerOf(id string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := slices.IndexFunc(c.runs, func(kept keptRun) bool { return kept.id == id }); at >= 0 {
		return c.runs[at].name
	}
	return ""
}

func (x *Executor) resume(ctx context.Context, again task.Subtask) (*task.Result, error) {
	r := x.waiting.take(again.Resume)
	if r == nil {
		return nil, &task.FieldError{Field: "resume", Problem: fmt.Sprintf("there is no run %q to continue: it has ended, is running, or is over 30 minutes old. Send the subtask again", again.Resume)}
	}
	if again.Computer != "" && again.Computer != r.name {
		x.waiting.keep(r)
		return nil, &task.FieldError{Field: "computer", Problem: fmt.Sprintf("the run is on %q and cannot move; leave it out", r.name)}
	}
	err := r.amendInTurn(ctx, again)
	var result *task.Result
	if err == nil {
		result, err = r.proceed(ctx)
	}
	if err != nil {
		x.waiting.keep(r)
	}
	return result, err
}

// amendInTurn keeps other calls, whose actions the run witnesses, off its computer while it is amended.
func (r *run) amendInTurn(ctx context.Context, again task.Subtask) error {
	ctx, cancel := context.WithTimeout(ctx, again.Budget())
	defer cancel()
	if err := r.take(ctx); err != nil {
		return err
	}
	defer r.leave()
	return r.amend(again)
}

// amend applies the arguments that came with a resume.
func (r *run) amend(again task.Subtask) error {
	r.chosen, r.claimed = nil, false
	if again.Choose != "" {
		at := slices.IndexFunc(r.offered, func(o offer) bool { return o.ID == again.Choose })
		if at < 0 {
			return &task.FieldError{Field: "choose", Problem: fmt.Sprintf("%q was not offered; send the id of one of the last hand-back's options", again.Choose)}
		}
		r.chosen = &r.offered[at]
	}
	t := &r.task
	newSteps := len(again.Steps) > 0 && !reflect.DeepEqual(again.Steps, t.Steps)
	newGoal := again.Goal != "" && again.Goal != t.Goal
	inputs := task.Inputs{}
	maps.Copy(inputs, t.Inputs)
	maps.Copy(inputs, again.Inputs)
	newInputs := len(inputs) > len(t.Inputs)
	if err := cmp.Or(t.FitsWith(inputs), again.FitsWith(inputs)); err != nil {
		return err
	}

	t.Inputs, t.Goal, t.Context, t.Returns = inputs, cmp.Or(again.Goal, t.Goal), cmp.Or(again.Context, t.Context), cmp.Or(again.Returns, t.Returns)
	t.MaxSteps, t.Cache = cmp.Or(again.MaxSteps, t.MaxSteps), cmp.Or(again.Cache, t.Cache)
	t.SaveAs = cmp.Or(again.SaveAs, t.SaveAs)
	override(&t.APIOptions, again.APIOptions)
	override(&t.Success, again.Success)
	override(&t.Controls, again.Controls)
	override(&t.Constraints.Ops, again.Constraints.Ops)
	override(&t.Constraints.Avoid, again.Constraints.Avoid)
	t.Constraints.AllowIrreversible = t.Constraints.AllowIrreversible || again.Constraints.AllowIrreversible
	if t.BudgetMS = cmp.Or(again.BudgetMS, t.BudgetMS); r.window == nil && again.NamesWindow() {
		t.App, t.PID, t.WindowID = again.App, again.PID, again.WindowID
	}

	if newSteps || len(t.Steps) == 0 && (newGoal || newInputs && r.baseline == nil) {
		// New steps are what is left to do. A choice sent with them comes first, and stands for none of them.
		placed := r.placed
		t.Steps = again.Steps
		r.plan = planOf(t)
		r.placed = placed
		for i := range r.outline {
			r.outline[i].from = 0
		}
		r.tape.strayed = true
		if r.chosen != nil && r.chosen.action.Element == nil && r.chosen.action.API == nil {
			r.chosen = nil
		} else if r.chosen != nil {
			r.chosen.completes, r.chosen.standIn = false, false
		}
	}
	r.offered, r.held = nil, nil
	return nil
}

func override[T any](list *[]T, with []T) {
	if with != nil {
		*list = with
	}
}

// witness takes in an action that another call made while this run was handed
// back. If it is the step that the run was held at or asked about, the run moves past that.
func (r *run) witness(m *move, before *screen.Screen, effect task.Effect, activity computer.Activity) {
	r.note(m, before, effect, activity)
	if m.Op == task.Fill && effect == task.Confirmed {
		for name, value := range r.task.Inputs {
			r.placed[name] = r.placed[name] || string(value) == m.Value
		}
	}
	is := func(o offer) bool {
		same := m.Element == nil && o.element == "" || m.Element != nil && m.Element.ID == o.element
		return o.completes && o.action.Op == m.Op && same
	}
	theirs := *m
	theirs.Backend, theirs.Input, theirs.tied = Planner, "", slices.ContainsFunc(r.offered, func(o offer) bool { return o.tied && is(o) })
	theirs.completes = !r.open && (r.held != nil && is(*r.held) || slices.ContainsFunc(r.offered, is)) && r.next < len(r.outline)
	theirs.leads = !theirs.completes
	if m.note == "" || m.leads {
		r.tapeMove(&theirs, effect)
	}
	if theirs.completes {
		r.advance()
		r.offered, r.held = nil, nil
	}
}
