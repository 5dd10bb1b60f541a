package errand

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/internal/gate"
	"github.com/errand/errand/task"
)

const mostAskings = 3

// Act takes one step, through the same gate as any other. For one that the gate holds, it asks the person.
func (x *Executor) Act(ctx context.Context, request task.Act) (*task.Result, error) {
	if request.RequestID != "" {
		return once(ctx, x, request, x.Act)
	}
	if err := request.Validate(); err != nil {
		return nil, err
	}
	step := task.BatchStep{Step: request.Step}
	r := x.newDirectRun(request.Target, step)
	result, err := r.execute(ctx)
	// The person is asked about that step on that screen. If it has changed by the time they answer, they are asked again.
	for asked := 0; err == nil && result.HeldStep != nil && asked < mostAskings; asked++ {
		held := r.stopped
		by, end := x.ask(ctx, held.confirm, task.Question{Kind: "step", Computer: r.name, Message: describeHeld(r.name, held)}, 0)
		if end != nil {
			result.Status, result.Reason, result.Message, result.Waiting = end.status, end.reason, end.message, end.waiting
			if end.status == task.Denied {
				result.HeldStep = nil
			}
			break
		}
		r = x.newDirectRun(request.Target, step)
		r.confirmed = gate.Confirmation{Fingerprint: held.confirm, By: by}
		result, err = r.execute(ctx)
	}
	if err != nil {
		return nil, err
	}
	if result.Effect, result.FailedAt = task.NotSent, 0; len(result.Steps) > 0 {
		if last := result.Steps[len(result.Steps)-1]; last.Note == "" || result.Status == task.Done {
			result.Effect = last.Effect
		}
	}
	return result, nil
}

func describeHeld(computer string, held *stopped) string {
	m := held.held
	message := fmt.Sprintf("Let an agent take this step on %s (computer %q)?\n%s", cmp.Or(m.screen.App, siteOf(m.screen.URL)), computer, m.Describe(m.screen))
	if m.Op == task.Fill || m.Op == task.Upload {
		message += fmt.Sprintf("\nText: %q", m.Value)
	}
	return message + "\nIt needs your yes because " + held.why + "."
}

// UseCredential types a stored secret, or its one-time code, into a field that it is bound to.
func (x *Executor) UseCredential(ctx context.Context, request task.UseCredential) (*task.Result, error) {
	if err := request.Validate(); err != nil {
		return nil, err
	}
	name := request.Name
	if request.Kind == "totp" {
		name += task.TOTPSuffix
	}
	step := task.Step{Op: task.Credential, Value: task.Guesses{name}, ID: request.ID, Name: request.Field, Role: request.Role, In: request.In, Nth: request.Nth}
	return x.Act(ctx, task.Act{Target: request.Target, Once: request.Once, Step: step})
}

// Batch takes steps in order, and stops at the first that fails.
func (x *Executor) Batch(ctx context.Context, request task.Batch) (*task.Result, error) {
	if request.RequestID != "" {
		return once(ctx, x, request, x.Batch)
	}
	if err := request.Validate(); err != nil {
		return nil, err
	}
	return x.newDirectRun(request.Target, request.Steps...).execute(ctx)
}

func (x *Executor) newDirectRun(target task.Target, steps ...task.BatchStep) *run {
	r := x.newRun(task.Subtask{Target: target, Inputs: task.Inputs{}, MaxSteps: 3 * task.MaxBatchSteps})
	r.plan = plan{direct: true, placed: map[string]bool{}}
	for i, step := range steps {
		// As an input, the text is kept out of what is stored.
		if step.Op == task.Fill || step.Op == task.Upload {
			step.Input = "value" + strconv.Itoa(i+1)
			r.task.Inputs[step.Input], step.Value = task.Literal(step.Value[0]), nil
		}
		r.outline = append(r.outline, item{Step: step.Step, expect: step.Expect})
	}
	r.opening = func(ctx context.Context) error {
		err := r.read(ctx, computer.Quick)
		r.first = r.screen
		return err
	}
	return r
}

// finishDirect fits a result to a batch, which has no checks to be done by and cannot be resumed.
func (r *run) finishDirect(result *task.Result) {
	switch last := len(r.steps) - 1; {
	case result.Status != task.Done:
		result.FailedAt = min(r.next+1, len(r.outline))
		if last >= 0 && r.steps[last].Effect == task.Unknown {
			result.FailedAt = max(r.next, 1)
		}
		if result.Status == task.Escalated {
			result.Message += " (Only a subtask can be resumed: send what is left as a new call.)"
		}
	case last >= 0 && r.steps[last].Effect == task.NoChange && r.outline[len(r.outline)-1].expect == nil:
		result.Status, result.Reason, result.Message = task.Escalated, task.NoProgress, "The last step was sent, and nothing changed on the screen."
	}
}
