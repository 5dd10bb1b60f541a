package errand

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/internal/gate"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/internal/view"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// Limits on a reply, in bytes of JSON.
const (
	largestChoice = 3900
	largestReply  = 15_500
)

// ending says how the error that ended some work is reported.
func (r *run) ending(err error) *stopped {
	end, handed := errors.AsType[*stopped](err)
	refusal, refused := errors.AsType[*gate.Refusal](err)
	broken := errors.Is(err, computer.ErrBroken) || r.computer != nil && !r.computer.Alive()
	switch {
	case err == nil && r.direct:
		return &stopped{status: task.Done, reason: task.Performed, message: "Each step was taken."}
	case err == nil && slices.ContainsFunc(r.task.Success, func(c task.Condition) bool { return c.Ask != "" }):
		return &stopped{status: task.Done, reason: task.Judged, message: "The checks hold, as a decision model judges them."}
	case err == nil:
		return &stopped{status: task.Done, reason: task.Verified, message: "The checks hold."}
	case broken:
		_ = r.stop() // The next call starts a new one.
		return &stopped{status: task.Failed, reason: task.DriverError, message: fmt.Sprintf("%v. The next call starts it again; a step whose effect is unknown may have been taken.", err)}
	case handed:
		return end
	case refused && refusal.Reason == task.StoreError:
		return &stopped{status: task.Failed, reason: refusal.Reason, message: "Nothing was sent: " + refusal.Message}
	case refused && refusal.Reason == task.TakenOver:
		return &stopped{status: task.Paused, reason: refusal.Reason, message: "Paused: " + refusal.Message + "."}
	case refused && refusal.Reason == task.NotApproved:
		return &stopped{status: task.NeedsConfirmation, reason: refusal.Reason, message: refusal.Message}
	case refused:
		return &stopped{status: task.Denied, reason: refusal.Reason, message: refusal.Message}
	case errors.Is(err, context.DeadlineExceeded):
		return handBack(task.Deadline, "budget_ms ran out. Resume to go on; a step whose effect is unknown is not sent again.")
	case errors.Is(err, context.Canceled):
		return handBack(task.Cancelled, "The call was cancelled. Resume to go on.")
	}
	return &stopped{status: task.Failed, reason: task.DriverError, message: err.Error()}
}

// result reports a call, and keeps the run if it can be resumed.
func (r *run) result(ctx context.Context, err error, started time.Time) *task.Result {
	end := r.ending(err)
	result := &task.Result{
		Status: end.status, Reason: end.reason, Message: screen.Clip(end.message, 1200), RunID: r.id, Computer: r.name,
		Steps: append([]task.StepResult{}, r.steps...), Decision: end.decision, Checks: end.checks, API: end.api, Waiting: end.waiting, PageReport: r.pageReport(ctx),
	}
	r.offered = end.offers
	for _, o := range end.offers {
		result.Options = append(result.Options, o.Option)
	}
	if m := end.held; m != nil {
		r.held, result.HeldStep = new(newOffer(m.screen, m.Option)), m.asStep()
		if r.held.completes = m.completes; m.Element != nil {
			r.announce(task.Event{Type: task.Aiming, Element: m.Element.ID})
		}
	}
	r.settleDecisions(end)
	resumable := end.status == task.Escalated || end.status == task.NeedsConfirmation || end.status == task.Paused
	if r.stopped = end; end.status == task.Escalated {
		result.Windows = r.windowsToShow()
	}
	if r.direct {
		r.finishDirect(result)
	} else if resumable {
		result.Continuation = &task.Continuation{Resume: r.id}
	}
	if !r.direct {
		r.keepRecording(ctx, result)
	}
	if r.screen != nil && r.admitted && end.reason != task.TakenOver {
		r.addScreen(result, resumable)
	}
	result.Metrics = r.metrics
	for _, stage := range []*float64{&result.Metrics.ObserveMS, &result.Metrics.DecideMS, &result.Metrics.ActMS, &result.Metrics.VerifyMS} {
		*stage = math.Round(max(*stage, 0)*10) / 10
	}
	result.Metrics.ElapsedMS = math.Round(milliseconds(time.Since(started))*10) / 10
	shrink(result)
	if result.Continuation != nil {
		r.waiting = r
	} else if r.waiting == r {
		r.waiting = nil
	}
	return result
}

func (r *run) pageReport(ctx context.Context) (report task.PageReport) {
	if browser, ok := r.computer.(computer.Browser); ok && r.screen != nil && r.admitted {
		report = browser.Report(ctx)
	}
	for _, list := range [][]string{report.ConsoleErrors, report.FailedRequests} {
		for i := range list {
			list[i] = r.x.secrets.Text(list[i])
		}
	}
	return report
}

// settleDecisions records what became of the run's decisions, as far as is known.
func (r *run) settleDecisions(end *stopped) {
	if !r.admitted {
		return
	}
	outcome := store.Skipped
	switch end.reason {
	case task.Verified:
		outcome = store.Success
		r.x.learner.Learn(r.lessons, r.gate.Redact)
	case task.Judged:
		outcome = store.Success
	case task.VerificationFailed, task.ValueRejected:
		outcome = store.Failure
	}
	for id, carriedOut := range r.decisions {
		if carriedOut {
			r.gate.Store.SetOutcome(id, outcome)
		} else {
			r.gate.Store.SetOutcome(id, store.Skipped)
		}
	}
}

func (r *run) addScreen(result *task.Result, handedBack bool) {
	bounds := view.Compact
	if len(result.Options) > 0 || result.HeldStep != nil {
		bounds = view.Brief
	}
	if r.task.Returns != "" && (result.Status == task.Done || result.Reason == task.NeedsVerification) {
		if passage, err := passageOf(r.screen, r.task.Inputs.Expand(r.task.Returns), 0); err != nil {
			result.Message += " returns: " + err.Problem + "."
		} else if result.Text, bounds = passage.Text, view.Brief; passage.NextOffset > 0 {
			result.Message += fmt.Sprintf(" The text goes on: read_text from offset %d.", passage.NextOffset)
		}
	}
	switch {
	case handedBack:
		result.Screen = new(view.Of(r.screen, "", bounds))
	case r.direct && r.first != nil && r.first.Document == r.screen.Document:
		result.Screen = new(view.Since(r.first, r.screen, "", bounds))
	case r.direct:
		result.Screen = new(view.Of(r.screen, "", bounds))
	default:
		return
	}
	r.show()
}

// shrink cuts a result down to the limit for its kind.
func shrink(result *task.Result) {
	if len(result.Options) > 0 {
		shrinkTo(result, largestChoice)
	} else {
		shrinkTo(result, largestReply)
	}
}

// shrinkTo cuts a result down to limit, giving up first what is of least use.
func shrinkTo(result *task.Result, limit int) {
	over := func() bool { return view.Size(result) > limit }
	if !over() {
		return
	}
	for i := range result.Steps {
		result.Steps[i].Target, result.Steps[i].LatencyMS = view.Fit(result.Steps[i].Target, 70), 0
	}
	if s := result.Screen; s != nil {
		for len(s.Elements) > 0 && over() {
			s.Elements = s.Elements[:len(s.Elements)*3/4]
		}
		if over() {
			s.Text, result.ConsoleErrors, result.FailedRequests = "", nil, nil
		}
	}
	for i := 0; i < len(result.Steps) && over(); i++ {
		result.Steps[i].Decision, result.Steps[i].Note, result.Steps[i].Target = task.Decision{}, "", view.Fit(result.Steps[i].Target, 30)
	}
	if over() {
		result.Message, result.Checks, result.ConsoleErrors, result.FailedRequests = view.Fit(result.Message, limit/4), nil, nil, nil
	}
	for len(result.Options) > 3 && over() {
		result.Options = result.Options[:len(result.Options)-1]
	}
}

// asStep returns the step that would make this move through act.
func (m *move) asStep() *task.Step {
	step := &task.Step{Op: m.Op}
	if e := m.Element; e != nil {
		step.ID, step.Role = e.ID, e.Role
		if e.Name != "" {
			step.Name = task.Guesses{e.Name}
		}
	}
	switch m.Op {
	case task.Key:
		step.Key = m.Value
	case task.Select, task.Fill, task.Upload, task.Credential:
		step.Value = task.Guesses{m.Value}
	case task.Drag:
		step.Value = task.Guesses{m.Onto.Name}
	}
	return step
}

func rounded(probability float64) float64 { return math.Round(probability*1000) / 1000 }
