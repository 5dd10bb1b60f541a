package errand

import (
	"cmp"
	"context"
	"time"

	"github.com/errand/errand/task"
)

// Every wait is for a condition. These cap the waits for one that may never come.
const (
	requestPatience = time.Second             // a request that only fetches, between steps
	finalPatience   = 3 * time.Second         // the same, before a run may be done
	calmAfter       = 150 * time.Millisecond  // no change for this long is a screen at rest
	calmCap         = time.Second             // a screen that never rests
	effectCap       = 600 * time.Millisecond  // an action's first visible effect
	doubleClickCap  = 600 * time.Millisecond  // the details of a record that has been selected
	suggestionCap   = time.Second             // a type-ahead's list
	controlCap      = 1200 * time.Millisecond // a step's control
	checksCap       = 3 * time.Second         // the success checks
	loadingCap      = 8 * time.Second         // added to the last two while the screen is loading
)

// loop runs the plan on a screen that has been read. It returns nil when the run
// is done, and otherwise the reason it stopped.
func (r *run) loop(ctx context.Context) error {
	if err := cmp.Or(r.checkInputs(), r.checkDoubtfulEdit()); err != nil {
		return err
	}
	for !r.finished() || r.chosen != nil {
		// List the options and decide.
		moves, err := r.choose(ctx)
		if err != nil && !r.guess(err) {
			return err
		}
		// Gate, act, and read the effect.
		if err := r.perform(ctx, moves...); err != nil {
			return err
		}
	}
	// Check.
	return r.verify(ctx)
}

// choose returns what to do next: the pending step, with the edits after it that
// are as certain, or a harmless step that leads to it. It returns no move when the plan has changed instead.
func (r *run) choose(ctx context.Context) ([]*move, error) {
	if r.chosen != nil {
		return r.takeChoice()
	}
	if r.open {
		return r.chooseFreely(ctx)
	}
	found, err := r.find(ctx)
	if found == nil || err != nil {
		return nil, err
	}
	if found.completes && found.Submits() {
		if first, changed := r.beforeSubmit(ctx, found); first != nil || changed {
			return first, nil
		}
	}
	return r.withFollowingEdits(ctx, found), nil
}

// find looks for the pending step's control, cheapest way first.
func (r *run) find(ctx context.Context) (*move, error) {
	step := r.pending()
	if direct, err := r.needsNoDecision(step); direct != nil || err != nil {
		return direct, err
	}
	if picked, err := r.pickDate(ctx, step); picked || err != nil {
		return nil, err
	}
	if known, err := r.replay(ctx, step); known != nil || err != nil {
		return known, err
	}
	var found *finding
	certain := func() bool {
		found = r.ground(ctx, step, found)
		return found.Sure && found.Exact
	}
	if r.spinning() && r.before != nil {
		if _, err := r.watch(ctx, 2*calmCap, func() bool { return !r.spinning() }); err != nil {
			return nil, err
		}
	}
	if r.try.standIn {
		return r.afterStandIn(certain(), found), nil
	}
	// An exact match is taken at once. Anything less waits for the screen to rest, as a better one may be on its way.
	if _, err := r.watch(ctx, calmCap, func() bool { return certain() || time.Since(r.changed) >= calmAfter }); err != nil {
		return nil, err
	}
	if certain() {
		return r.accept(found), nil
	}
	if why := r.needless(ctx, step, found); why != "" {
		r.skip(step, why)
		return nil, nil
	}
	if way := r.enterPlace(ctx, step, found); way != nil {
		return way, nil
	}
	if opens, err := r.opensNext(ctx, step, found); opens != nil || err != nil {
		return opens, err
	}
	if !found.Tied && r.needed(ctx, step) {
		if gap, err := r.reveal(ctx, step, found); gap != nil || err != nil {
			return gap, err
		}
	}
	found = r.ground(ctx, step, found)
	if err := r.consult(ctx, found); err != nil {
		return nil, err
	}
	settled := func() bool { return certain() || found.Sure || found.None() < 0.1 && found.blocker == nil }
	if err := r.await(ctx, r.patienceFor(step), settled); err != nil {
		return nil, err
	}
	switch {
	case found.Sure:
		return r.accept(found), nil
	case step.Optional && found.None() > 0.5:
		r.skip(step, "optional, and nothing matches")
		return nil, nil
	case !settled() && found.blocker == nil:
		if gap, err := r.search(ctx, step); gap != nil || err != nil {
			return gap, err
		}
	}
	found = r.ground(ctx, step, found)
	if why := r.superfluous(ctx, step, found); why != "" {
		r.skip(step, why)
		return nil, nil
	}
	if r.tickFirst(ctx, step, found) {
		return nil, nil
	}
	if arrived, err := r.detour(ctx, step, found); arrived || err != nil {
		return nil, err
	}
	return r.lastResort(ctx, step, r.ground(ctx, step, found))
}

// patienceFor returns how much longer a step's control is worth waiting for.
func (r *run) patienceFor(step *task.Step) time.Duration {
	if step.Optional || r.try.searches > 0 {
		return calmAfter
	}
	return controlCap
}
