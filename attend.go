package errand

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/internal/credentials"
	"github.com/errand/errand/internal/gate"
	"github.com/errand/errand/internal/redact"
	"github.com/errand/errand/task"
)

// attend takes the run's computer for one call, and does work there within the
// budget. address is the page that the work opens first, if any. The error that
// ends the work goes to conclude, unless the call could not start.
func (r *run) attend(ctx context.Context, address string, work func(context.Context) error, conclude func(context.Context, error)) error {
	x := r.x
	x.calls.RLock()
	defer x.calls.RUnlock()
	if x.closing.Err() != nil {
		return errClosed
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(x.closing, cancel)()
	budget := allowanceOf(ctx).budget(&r.task)
	// spend runs a part of the call on what is left of the budget, of which waiting for the person uses none.
	spend := func(part func(context.Context) error) (err error) {
		defer survive(&err)
		ctx, cancel := context.WithTimeout(ctx, budget)
		defer cancel()
		defer func(started time.Time) { budget -= time.Since(started) }(time.Now())
		return part(ctx)
	}

	place, err := x.computers.seat(r.task.Computer)
	if err != nil {
		return err
	}
	if err := spend(place.take); err != nil {
		return err
	}
	defer place.leave()
	r.begin(ctx, place)

	var where string
	if err = spend(r.prepare); err != nil && ctx.Err() == nil && budget > 0 {
		return err
	}
	for _, stage := range []func() error{
		func() error { return r.gate.Lease() },
		func() error {
			return spend(func(ctx context.Context) (err error) {
				where, err = r.locate(ctx, address)
				return err
			})
		},
		func() error { return r.enter(ctx, where) },
		func() error { return spend(r.pin) },
		func() error {
			r.admitted = true
			return spend(work)
		},
	} {
		if err == nil {
			err = stage()
		}
	}
	if wrong, ok := errors.AsType[*task.FieldError](err); ok && len(r.steps) == 0 {
		return wrong
	}
	// The budget may be spent, and the result must still be put together.
	grace, cancelGrace := context.WithTimeout(context.WithoutCancel(ctx), 500*time.Millisecond)
	defer cancelGrace()
	conclude(grace, err)
	return nil
}

// survive makes a panic the end of one run, which then still reports its steps, and not of every run in the process.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w by a defect in Errand: %v", computer.ErrBroken, cause)
	}
}

// begin sets up one call of the run.
func (r *run) begin(ctx context.Context, place *seat) {
	x := r.x
	r.call = &call{seat: place, gate: &gate.Gate{
		Policy: x.policy, Credentials: credentials.Folder(x.settings.Path("credentials")), Secrets: &x.secrets,
		Name: place.name, Sandbox: place.sandbox, TakenOver: place.isTakenOver, Approval: r.approval, Confirmed: r.confirmed, RunID: r.id,
	}}
	r.progress, _ = ctx.Value(progressKey{}).(func(task.StepResult))
	r.gate.Checkpoint, _ = ctx.Value(checkpointKey{}).(func(context.Context) error)
	r.guard()
}

// guard tells the gate what to keep out of the store.
func (r *run) guard() {
	r.gate.Redact = redact.New(r.task.Inputs)
	r.gate.Goal = r.gate.Redact.Text(r.task.Goal)
}

// prepare opens the store while the computer starts.
func (r *run) prepare(ctx context.Context) error {
	opened := make(chan error, 1)
	go func() {
		var err error
		r.gate.Store, err = r.x.openStore(ctx)
		opened <- err
	}()
	err := errors.Join(r.wake(ctx), <-opened)
	r.gate.Computer = r.computer
	return err
}
