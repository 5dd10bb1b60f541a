package errand

import (
	"context"
	"fmt"
	"time"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/internal/gate"
	"github.com/errand/errand/internal/learn"
	"github.com/errand/errand/internal/replay"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// run is one job. It outlives a call when it hands back.
type run struct {
	x    *Executor
	id   string
	task task.Subtask
	plan
	evidence
	// opening is what the run does first, until it has been let in to do so.
	opening func(context.Context) error
	// approvedAs is a digest of the subtask as the person approved it, approvedBy how, and confirmed a held step that they said yes to.
	approvedAs, approvedBy string
	confirmed              gate.Confirmation
	// window is the one that the run is in, on a desktop. listing asks for the windows instead.
	window  *task.Window
	listing bool
	tape    tape
	// recent describes the latest actions, and lessons are the decisions to learn from if the run verifies.
	recent  []string
	lessons []learn.Answered
	// offered is what the last hand-back let the planner choose from, and chosen its pick.
	offered []offer
	chosen  *offer
	// held is the step that the last hand-back left for the person.
	held *offer
	// decisions holds the ids of the run's sure decisions, each with whether it was carried out.
	decisions map[string]bool
	// tied is the request that the run began under, until the person lets it start.
	tied *identity
	// spare is the sandbox that was made for the run, and rollout is set when it is one of several tries.
	spare   *seat
	rollout *rollout

	*call
}

// call is the part of a run that lasts for one call.
type call struct {
	*seat
	gate     *gate.Gate
	activity computer.Activity
	progress func(task.StepResult)
	// stopped is how the call ended.
	stopped *stopped
	// admitted is set once the call may read the screen, and candidates are the windows to choose from if it names no single one.
	admitted   bool
	candidates []task.Window
	// first is the screen that a batch began on.
	first   *screen.Screen
	steps   []task.StepResult
	actions int
	metrics task.Metrics
}

func (x *Executor) newRun(subtask task.Subtask) *run {
	return &run{x: x, id: store.NewID("r"), task: subtask, decisions: map[string]bool{}}
}

// start runs a new subtask, following the given recording or else one that it finds.
func (r *run) start(ctx context.Context, recording *replay.Recording) (*task.Result, error) {
	r.plan = planOf(&r.task)
	r.tape.original = r.outline
	r.opening = func(ctx context.Context) error {
		if err := r.considerAPI(ctx); err != nil {
			return err
		}
		if err := r.arrive(ctx, task.Move{URL: r.task.URL}); err != nil {
			return err
		}
		return r.loadRecording(ctx, recording)
	}
	return r.execute(ctx)
}

// execute runs the plan for one call. The first call that is let in opens the run; a later one looks at the screen again.
func (r *run) execute(ctx context.Context) (*task.Result, error) {
	started, address := time.Now(), ""
	if r.opening != nil {
		address = r.task.URL
	}
	var result *task.Result
	err := r.attend(ctx, address, func(ctx context.Context) error {
		r.announce(task.Event{Type: task.RunStarted, Goal: r.task.Inputs.Expand(r.task.Goal)})
		look := func(ctx context.Context) error { return r.observe(ctx, requestPatience) }
		if r.opening != nil {
			look, r.opening = r.opening, nil
		}
		if err := look(ctx); err != nil {
			return err
		}
		return r.rollout.finish(ctx, r.loop(ctx))
	}, func(ctx context.Context, err error) {
		result = r.result(ctx, err, started)
		r.announce(task.Event{Type: task.RunEnded, Status: result.Status, Reason: result.Reason, Message: result.Message})
	})
	r.putAway(result)
	return result, err
}

// putAway keeps a run that can be resumed, and closes the spare sandbox of one that cannot.
func (r *run) putAway(result *task.Result) {
	resumable := result != nil && result.Continuation != nil
	switch {
	case r.spare == nil:
	case resumable || result == nil && r.opening == nil:
		r.x.computers.keep(r.spare)
	default:
		if r.x.computers.discard(r.spare); result != nil {
			result.Computer = ""
		}
	}
	if resumable {
		r.x.waiting.keep(r)
	}
}

// arrive makes a move, unless it is empty, and reads the screen.
func (r *run) arrive(ctx context.Context, move task.Move) error {
	if move == (task.Move{}) {
		return r.read(ctx, computer.Quick)
	}
	move.URL = withScheme(r.task.Inputs.ExpandAddress(move.URL))
	r.before, r.last, r.entered = nil, "", ""
	if err := r.gate.Navigate(ctx, move); err != nil {
		return loadFailure(err)
	}
	err := r.observe(ctx, requestPatience)
	r.changed = time.Now()
	return err
}

// read takes a new look at the screen.
func (r *run) read(ctx context.Context, depth computer.Depth) error {
	defer timed(&r.metrics.ObserveMS)()
	now, err := r.computer.Read(ctx, depth)
	if err != nil {
		return err
	}
	now = r.x.secrets.Screen(now)
	if err := r.gate.Look(now); err != nil {
		r.screen = nil
		return err
	}
	r.saw(now)
	return nil
}

// readHidden returns the screen with its hidden controls and plain text. It is no evidence, so it is not kept.
func (r *run) readHidden(ctx context.Context) (*screen.Screen, error) {
	defer timed(&r.metrics.ObserveMS)()
	all, err := r.computer.Read(ctx, computer.Hidden)
	if err != nil {
		return nil, err
	}
	return r.x.secrets.Screen(all), r.gate.Look(all)
}

// observe waits for what has been set going, and then reads.
func (r *run) observe(ctx context.Context, patience time.Duration) (err error) {
	if r.activity, err = r.computer.Settle(ctx, patience); err != nil {
		return err
	}
	if r.activity.Blocked != nil {
		return &gate.Refusal{Reason: task.Policy, Message: "A page load was stopped before it left: " + r.activity.Blocked.Error() + "."}
	}
	if r.activity.Unfinished != "" {
		return handBack(task.LoadingTimeout, "Still waiting for %s. It may yet succeed, so do not repeat it: resume to go on waiting.", r.activity.Unfinished)
	}
	return r.read(ctx, computer.Quick)
}

// watch looks again at every change until ready, and reports whether that came within limit.
func (r *run) watch(ctx context.Context, limit time.Duration, ready func() bool) (bool, error) {
	for end := time.Now().Add(limit); !ready(); {
		left := time.Until(end)
		if left <= 0 {
			return false, nil
		}
		if err := r.computer.Wait(ctx, left); err != nil {
			return false, err
		}
		if err := r.observe(ctx, requestPatience); err != nil {
			return false, err
		}
	}
	return true, nil
}

// calm waits until the screen has stopped changing, or has plainly no mind to.
func (r *run) calm(ctx context.Context) error {
	_, err := r.watch(ctx, calmCap, func() bool { return time.Since(r.changed) >= calmAfter })
	return err
}

// await is watch for something that is expected. It waits longer while the screen says that it is loading.
func (r *run) await(ctx context.Context, limit time.Duration, ready func() bool) error {
	if ok, err := r.watch(ctx, limit, ready); ok || err != nil || !r.loading() {
		return err
	}
	if _, err := r.watch(ctx, loadingCap, func() bool { return ready() || !r.loading() }); err != nil {
		return err
	}
	_, err := r.watch(ctx, calmAfter, ready)
	return err
}

// loading reports whether the last action's work is still going on.
func (r *run) loading() bool { return r.activity.Fetching || r.spinning() }

// spinning reports whether a progress indicator has appeared since the last action.
func (r *run) spinning() bool { return r.screen.Loading && (r.before == nil || !r.before.Loading) }

// timed adds the time until its result is called to a stage's total.
func timed(total *float64) func() {
	started := time.Now()
	return func() { *total += milliseconds(time.Since(started)) }
}

// timedApart is timed for a stage that also reads the screen, which is counted by itself.
func (r *run) timedApart(total *float64) func() {
	observed, stop := r.metrics.ObserveMS, timed(total)
	return func() { stop(); *total -= r.metrics.ObserveMS - observed }
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func (r *run) report(step task.StepResult, options ...task.Option) {
	step.Target = screen.Clip(step.Target, 200)
	r.steps = append(r.steps, step)
	r.recent = append(r.recent[max(0, len(r.recent)-5):], fmt.Sprintf("%s %s: %s", step.Op, step.Target, step.Effect))
	r.announce(task.Event{Type: task.Acted, Step: &step, Options: options})
	if r.progress != nil {
		r.progress(step)
	}
}
