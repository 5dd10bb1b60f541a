package errand

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/errand/errand/task"
)

// RunParallel runs independent subtasks, each on a computer of its own, and returns their results in order.
func (x *Executor) RunParallel(ctx context.Context, request task.Parallel) (*task.ParallelResult, error) {
	if request.RequestID != "" {
		return once(ctx, x, request, x.RunParallel)
	}
	if err := request.Validate(); err != nil {
		return nil, err
	}
	if err := x.checkApart(request.Subtasks); err != nil {
		return nil, err
	}
	shared := &allowance{limit: request.MaxCostUSD}
	ctx = context.WithValue(inTurn(ctx), allowanceKey{}, shared)
	if budget := time.Duration(request.BudgetMS) * time.Millisecond; budget > 0 {
		shared.until = time.Now().Add(budget)
	} else {
		shared.until = time.Now().Add(task.DefaultBudget)
	}

	all := &task.ParallelResult{Status: task.Failed, Results: make([]*task.Result, len(request.Subtasks))}
	var group errgroup.Group
	group.SetLimit(cmp.Or(request.MaxParallel, task.MaxParallel))
	for i, subtask := range request.Subtasks {
		group.Go(func() error {
			all.Results[i] = x.runAmongOthers(ctx, subtask, shared)
			return nil
		})
	}
	_ = group.Wait() // A subtask's failure is its result.
	done := 0
	for _, result := range all.Results {
		if all.Add(result.Metrics.Usage); result.Status == task.Done {
			all.Status, done = task.Partial, done+1
		}
		shrinkTo(result, largestReply/len(all.Results)+len(result.Text))
	}
	if done == len(all.Results) {
		all.Status = task.Done
	}
	return all, nil
}

// checkApart returns an error if two subtasks would use one computer.
func (x *Executor) checkApart(subtasks []task.Subtask) error {
	users := map[string]int{}
	for i, subtask := range subtasks {
		part, name := fmt.Sprintf("subtasks[%d]", i), subtask.Computer
		if subtask.Resume != "" {
			name = x.waiting.computerOf(subtask.Resume)
		}
		if name == "" {
			continue
		}
		place, err := x.computers.seat(name)
		if err != nil {
			return task.Within(part, err)
		}
		// Two names can stand for one desktop or running browser.
		if name = place.name; place.lease != nil {
			name = place.lease.Path()
		}
		if first, taken := users[name]; taken {
			return &task.FieldError{Field: part + ".computer", Problem: fmt.Sprintf("subtasks[%d] is on %q too, and nothing was started; give each its own, or leave computer out", first, place.name)}
		}
		users[name] = i
	}
	return nil
}

// runAmongOthers runs one of a parallel call's subtasks, for which even a failure to start is a result.
func (x *Executor) runAmongOthers(ctx context.Context, subtask task.Subtask, shared *allowance) *task.Result {
	unstarted := &task.Result{Status: task.Escalated, Reason: task.Deadline, Steps: []task.StepResult{}, Message: "budget_ms ran out before it began, and nothing was done. Send it again."}
	if ctx.Err() != nil {
		unstarted.Reason, unstarted.Message = task.Cancelled, "The call was cancelled before it began, and nothing was done."
	}
	if ctx.Err() != nil || time.Now().After(shared.until) {
		return unstarted
	}
	result, err := x.run(ctx, subtask, subtask.Computer == "")
	if err != nil {
		unstarted.Status, unstarted.Reason, unstarted.Message = task.Failed, task.NotStarted, err.Error()
		return unstarted
	}
	return result
}

// inTurn returns a context under which runs at the same time report their steps one after another.
func inTurn(ctx context.Context) context.Context {
	report, _ := ctx.Value(progressKey{}).(func(task.StepResult))
	if report == nil {
		return ctx
	}
	var mu sync.Mutex
	return WithProgress(ctx, func(step task.StepResult) {
		mu.Lock()
		defer mu.Unlock()
		report(step)
	})
}

// allowance is the time and money that the subtasks of one call share. A nil one has no limits.
type allowance struct {
	until time.Time
	limit float64

	mu    sync.Mutex
	spent float64
}

type allowanceKey struct{}

func allowanceOf(ctx context.Context) *allowance {
	shared, _ := ctx.Value(allowanceKey{}).(*allowance)
	return shared
}

// budget returns the time that a subtask may take.
func (a *allowance) budget(subtask *task.Subtask) time.Duration {
	switch {
	case a == nil:
		return subtask.Budget()
	case subtask.BudgetMS == 0:
		return time.Until(a.until)
	}
	return min(subtask.Budget(), time.Until(a.until))
}

// spend adds a cost, and reports whether there is money left.
func (a *allowance) spend(dollars float64) (left bool) {
	if a == nil {
		return true
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.spent += dollars
	return a.limit == 0 || a.spent < a.limit
}
