package errand

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/options"
	"github.com/errand/errand/internal/verify"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// evidence is what a run remembers of its actions, to tell whether its checks prove anything.
type evidence struct {
	// baseline is the screen just before the last edit or submit or, if there was none, before the last action.
	baseline *screen.Screen
	mutated  bool
	// stored is set when the last action sent the application something to store.
	stored bool
	// query is what was last typed into a search box.
	query string
	// picked is the id of the entry that was last chosen from a list that the run opened.
	picked string
	// waived is set once the planner has had a step skipped.
	waived bool
	// page is the last screen acted on that was not a script's dialog.
	page *screen.Screen
	// rejected describes a write of the last edit or submit that the application answered with an error.
	rejected string
	// typed holds what has been typed since the last submit, by field.
	typed map[string]decide.Option
	// futile holds the actions that changed nothing since the last one that did.
	futile map[string]bool
	// opened is the id of the last control that was clicked to open something.
	opened string
	// entered is the name of the control that led to the page or dialog that is showing.
	entered string
}

// noteAction takes in an action that has been sent from the screen before.
func (r *run) noteAction(m *move, before *screen.Screen, effect task.Effect) {
	if m.searching {
		return
	}
	if e := m.Element; e != nil {
		r.last = e.ID
		if m.Op.Edits() && r.screen != nil && r.screen.Document == before.Document {
			r.edited[e.ID] = true
		}
		if now := r.screen; now != nil && (now.Document != before.Document || now.URL != before.URL || (now.Modal() == nil) != (before.Modal() == nil)) && e.Role != "tab" {
			if r.entered = ""; m.Op == task.Click && (now.Modal() != nil || !r.activity.Wrote) {
				r.entered = e.Name
			}
		}
		if m.Op == task.Click && e.Is(screen.Expandable) {
			r.opened = e.ID
		}
	}
	// An open list shows every entry, so a choice is judged against the screen from before it opened. It is an edit of the list's field.
	if r.try.list != nil && m.completes && r.screen != nil && m.Element != nil && r.screen.Element(m.Element.ID) == nil {
		before, r.last, r.edited[r.try.opener] = r.try.list, r.try.opener, true
	}
	r.note(m, before, effect, r.activity)
	if other := r.waiting; other != nil && other != r {
		other.witness(m, before, effect, r.activity)
	}
}

func (v *evidence) note(m *move, before *screen.Screen, effect task.Effect, activity computer.Activity) {
	e := m.Element
	entry := e != nil && m.completes && (m.Op == task.Click || m.Op == task.Check || m.Op == task.Uncheck) && !activity.Wrote && !e.Is(screen.Submits)
	if entry && v.page != nil && v.page.Document == before.Document && (v.picked != "" || v.page.Element(e.ID) == nil) {
		v.picked = e.ID
	} else {
		v.picked = ""
	}
	if !before.Blocked || v.page == nil {
		v.page = before
	}
	mutates := activity.Wrote || m.Op.Edits() || m.Op == task.Drag || m.Submits() && m.note == "" && !dismisses(m)
	if mutates || !v.mutated {
		v.baseline, v.mutated = v.page, mutates
	}
	if v.stored = activity.Wrote; activity.Wrote {
		v.rejected = activity.Rejected
	}
	if v.typed == nil || m.Submits() && m.note == "" && effect != task.NoChange {
		v.typed = map[string]decide.Option{}
	}
	if m.Op == task.Fill && m.completes && effect == task.Confirmed {
		if v.typed[m.Element.ID] = m.Option; options.IsSearchBox(m.screen, m.Element) {
			v.query = m.Value
		}
	}
	if v.futile == nil || effect != task.NoChange {
		v.futile = map[string]bool{}
	}
	if effect == task.NoChange && !m.Op.Edits() && m.completes {
		v.futile[m.Describe(m.screen)] = true
	}
}

// dismisses reports whether a click only acknowledges or closes something.
func dismisses(m *move) bool {
	return m.Op == task.Click && (m.screen.Blocked && len(m.screen.Elements) == 1 || strings.EqualFold(m.Element.Name, "close") || m.Element.Name == "×")
}

// verify returns nil only if the checks prove the run done.
func (r *run) verify(ctx context.Context) error {
	if r.direct {
		return nil
	}
	defer r.timedApart(&r.metrics.VerifyMS)()
	if len(r.task.Success) == 0 {
		if err := r.calm(ctx); err != nil {
			return err
		}
		if r.questioned() {
			return r.unexpectedDialog(ctx)
		}
		return handBack(task.NeedsVerification, "The steps are finished, and there is no check to prove the result. %s", r.whatChanged())
	}
	results, err := r.holdWhenQuiet(ctx, r.task.Success)
	if err != nil {
		return err
	}
	evident, err := r.judge(ctx, r.task.Success, results)
	if err != nil {
		return err
	}
	if !results.Hold() && r.questioned() {
		return r.unexpectedDialog(ctx)
	}
	var end *stopped
	switch left := r.unplaced().Names(); {
	case results.AnyFalse() && len(r.screen.Unread) > 0 && !r.screen.Blocked:
		end = handBack(task.IncompleteObservation, "The steps are finished, but %s, and %s could not be read. %s", results.Trouble(), r.screen.Unread[0], r.whatChanged())
	case results.AnyFalse():
		end = handBack(task.VerificationFailed, "The steps are finished, but %s. %s", results.Trouble(), r.whatChanged())
	case !results.Hold():
		end = handBack(task.NeedsVerification, "The steps are finished, but the screen does not settle %s. %s", results.Trouble(), r.whatChanged())
	case r.rejected != "" || r.activity.Rejected != "":
		end = handBack(task.RequestFailed, "The checks hold, but the application refused %s, so the change may not have been stored.", max(r.rejected, r.activity.Rejected))
	case len(left) > 0:
		end = handBack(task.UnusedInput, "The checks hold, but the inputs %q were never used. Resume with steps that place them.", left)
	case !evident:
		end = handBack(task.NeedsVerification, "The checks hold, but they did before the last action too, so they prove nothing. %s", r.whatChanged())
	default:
		return nil
	}
	end.checks = results
	return end
}

// holdWhenQuiet waits for checks to hold, and then to go on holding on a fresh read with nothing in flight.
func (r *run) holdWhenQuiet(ctx context.Context, checks []task.Condition) (results verify.Results, err error) {
	hold := func() bool {
		results = verify.All(r.screen, checks, r.task.Inputs)
		return results.HoldUnasked(checks)
	}
	if leave := r.finishEdit(); leave != nil {
		ok, err := r.watch(ctx, effectCap, hold)
		if leave = r.finishEdit(); err == nil && !ok && leave != nil {
			err = r.perform(ctx, leave)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := r.await(ctx, checksCap, func() bool { return hold() || r.screen.Blocked || r.questioned() && time.Since(r.changed) > effectCap }); err != nil {
		return nil, err
	}
	if past := r.dismissAlert(); !hold() && past != nil {
		if err := r.perform(ctx, past); err != nil {
			return nil, err
		}
		return r.holdWhenQuiet(ctx, checks)
	}
	if !hold() {
		return results, nil
	}
	// A screen that is still loading may show anything, or nothing.
	if _, err := r.watch(ctx, finalPatience, func() bool { return !r.spinning() }); err != nil {
		return nil, err
	}
	if err := r.observe(ctx, finalPatience); err != nil {
		return nil, err
	}
	if err := r.read(ctx, computer.Fresh); err != nil {
		return nil, err
	}
	hold()
	return results, nil
}

// expect runs the check that follows a step of a batch.
func (r *run) expect(ctx context.Context, m *move) error {
	if !m.completes || !r.direct || r.next == 0 || r.outline[r.next-1].expect == nil {
		return nil
	}
	checks := []task.Condition{*r.outline[r.next-1].expect}
	results, err := r.holdWhenQuiet(ctx, checks)
	if err == nil {
		err = r.ask(ctx, r.screen, checks, results)
	}
	if err != nil || results.Hold() {
		return err
	}
	r.next--
	end := handBack(task.VerificationFailed, "Step %d was taken, but its expect failed: %s.", r.next+1, results[0].Seen)
	end.checks = results
	return end
}

// whatChanged says how the screen differs from the baseline.
func (r *run) whatChanged() string {
	if r.baseline == nil {
		return "Nothing needed doing."
	}
	if !screen.Differs(r.baseline, r.screen) {
		return "Nothing changed on the screen."
	}
	var parts []string
	if r.baseline.URL != r.screen.URL || r.baseline.Title != r.screen.Title {
		parts = append(parts, fmt.Sprintf("the page is now %q", screen.Line(r.screen.Title, 80)))
	}
	change := screen.Diff(r.baseline, r.screen)
	for _, lines := range []struct {
		what  string
		lines []string
		limit int
	}{{"new text", change.Appeared, 400}, {"text gone", change.Vanished, 150}} {
		if len(lines.lines) > 0 {
			parts = append(parts, fmt.Sprintf("%s %q", lines.what, screen.Line(strings.Join(lines.lines[:min(len(lines.lines), 40)], " / "), lines.limit)))
		}
	}
	for _, e := range change.Changed[:min(len(change.Changed), 3)] {
		parts = append(parts, e.Label()+" changed")
	}
	if len(parts) == 0 {
		parts = append(parts, fmt.Sprintf("%d controls came and %d went", len(change.Added), len(change.Removed)))
	}
	return "On the screen: " + strings.Join(parts, "; ") + "."
}

// provable reports whether the run has acted and its checks would now prove it done.
func (r *run) provable() bool {
	checks, inputs := r.task.Success, r.task.Inputs
	return len(checks) > 0 && r.baseline != nil && len(r.typed) == 0 && len(r.unplaced()) == 0 &&
		verify.All(r.screen, checks, inputs).Hold() && verify.All(r.baseline, checks, inputs).AnyFalse()
}
