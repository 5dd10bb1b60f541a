package errand

import (
	"context"
	"slices"
	"strings"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/options"
	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// A planner that has not seen the screen lists clicks that the application does not need. The rules here tell when one can be left out.

// onlySays reports whether a step has a name, and each word of every guess means one of the words.
func onlySays(step *task.Step, words string) bool {
	among := phrase.New(words)
	return len(step.Name) > 0 && !slices.ContainsFunc(step.Name, func(name string) bool {
		guess := phrase.New(name)
		return !guess.Empty() && !among.Says(guess)
	})
}

// following returns the finding for the step after a click that matches nothing well, if its control is plainly there.
func (r *run) following(ctx context.Context, step *task.Step, found *finding) *finding {
	if found.Sure || found.Tied && found.Exact || step.Op != task.Click || len(step.In) > 0 || r.direct || r.next+1 >= len(r.outline) || r.loading() {
		return nil
	}
	if next := r.groundOn(ctx, r.screen, r.stepAt(r.next+1)); next.Sure && next.Exact && next.Step.ID == "" {
		return next
	}
	return nil
}

// needless returns why a click would only open what is open already, or only repeat the last one, or "".
func (r *run) needless(ctx context.Context, step *task.Step, found *finding) string {
	if step.Optional && found.Confidence > 0.5 && !found.Exact && r.mutated && !r.asking() && r.provable() {
		if last := r.before.Element(r.last); last != nil && last.Name == found.option().Element.Name {
			return "optional, and its control has just been used"
		}
	}
	next := r.following(ctx, step, found)
	if next == nil {
		return ""
	}
	for region := range r.screen.Around(next.option().Element) {
		if slices.ContainsFunc(step.Name, func(name string) bool { return phrase.Equal(name, region.Name) }) {
			return "that section is showing already"
		}
	}
	if next.Step.Op == task.Click && onlySays(step, "more menu") {
		return "the next control is in no menu"
	}
	return ""
}

// superfluous returns why a click whose control has been looked for in vain need not be made, or "".
func (r *run) superfluous(ctx context.Context, step *task.Step, found *finding) string {
	if r.direct || step.Op != task.Click || found.blocker != nil {
		return ""
	}
	if r.next == len(r.outline)-1 && onlySays(step, "ok sure im") && found.None() > 0.9 && r.stored && !r.asking() && r.provable() {
		return "nothing asked for a confirmation"
	}
	next := r.following(ctx, step, found)
	switch {
	case next == nil:
		return ""
	case step.Optional:
		return "optional, and the next control is showing"
	case found.None() < 0.7 || !onlySays(step, "settings advanced general details more menu edit tab"):
		return ""
	}
	// The step may have been meant to pick a record, and then what follows would act on another, or on a new one.
	if e := next.option().Element; next.Step.Op.Edits() && !createsRecord(r.screen, e) || next.Step.Op == task.Click && e.Navigates() && !phrase.New(e.Name).Commands() {
		return "there is no such page, and the next control is showing"
	}
	return ""
}

// asking reports whether the screen may be waiting for an answer: it has a dialog, or a question that was not there before.
func (r *run) asking() bool {
	return r.screen.Modal() != nil || r.before == nil || strings.Count(r.screen.Text, "?") > strings.Count(r.before.Text, "?")
}

// createsRecord reports whether a field is outside any form, or in one that says that it adds something.
func createsRecord(s *screen.Screen, field *screen.Element) bool {
	form, add := s.Enclosing(field, screen.Form, screen.Dialog), phrase.New("new")
	if form == nil {
		return true
	}
	for region := range s.Around(field) {
		if phrase.New(region.Name).Says(add) {
			return true
		}
	}
	return slices.ContainsFunc(s.Elements[form.First:form.Last], func(e screen.Element) bool {
		return e.Is(screen.Submits) && phrase.New(e.Name).Head().Says(add)
	})
}

// unfoldSearch clicks the magnifier that stands in for a search box until it is asked for.
func (r *run) unfoldSearch(ctx context.Context, step *task.Step) *move {
	if step.Op != task.Fill || !onlySays(step, "search box") || len(r.edited) > 0 || !r.try.once("magnifier") {
		return nil
	}
	found := r.groundOn(ctx, r.screen, &task.Step{Op: task.Click, Name: task.Guesses{"Search"}})
	if !found.Sure || !found.Exact || found.option().Element.Is(screen.Submits) {
		return nil
	}
	return r.way(r.screen, found.option(), "to look for "+step.String())
}

// runSearch presses Enter in a search box that the outline filled and then left, when the next control has not come by itself.
func (r *run) runSearch(step *task.Step) *move {
	field := r.screen.Element(r.last)
	if field == nil || r.direct || step.Op == task.Key || r.typed[field.ID].Op != task.Fill || len(r.typed) > 1 || !options.IsSearchBox(r.screen, field) || !r.try.once("search") {
		return nil
	}
	return r.gap(r.screen, decide.Option{Op: task.Key, Element: field, Value: "Enter"}, "to run the search")
}

// tickFirst rewrites a click in a record as a tick of that record's box and a click outside it, when the control plainly acts on what is ticked:
// it says so, or is disabled while nothing is. It reports whether it did.
func (r *run) tickFirst(ctx context.Context, step *task.Step, found *finding) bool {
	if r.direct || step.Op != task.Click || len(step.In) == 0 || len(step.Name) == 0 || found.None() < 0.7 {
		return false
	}
	box, outside := r.groundOn(ctx, r.screen, &task.Step{Op: task.Check, In: step.In}), r.groundOn(ctx, r.screen, &task.Step{Op: task.Click, Name: step.Name})
	var control *screen.Element
	switch {
	case outside.blocker != nil && outside.blocker.Element.Is(screen.Disabled):
		control = outside.blocker.Element
	case outside.Confidence > 0.5 && phrase.New(outside.option().Element.Name).Mentions(phrase.New("selected checked")):
		control = outside.option().Element
	}
	if control == nil || !box.Sure || r.screen.Enclosing(control, screen.Row) != nil || othersTicked(r.screen, box.option().Element) {
		return false
	}
	own := r.outline[r.next].Step
	r.outline = slices.Replace(slices.Clone(r.outline), r.next, r.next+1,
		item{Step: task.Step{Op: task.Check, In: own.In}}, item{Step: task.Step{Op: task.Click, Name: own.Name}})
	return true
}

// othersTicked reports whether a command would also reach records other than box's.
func othersTicked(s *screen.Screen, box *screen.Element) bool {
	return box.Role != "radio" && slices.ContainsFunc(s.Elements, func(e screen.Element) bool {
		return e.ID != box.ID && e.Role == box.Role && e.Is(screen.Checked) && s.Record(&e) != nil
	})
}
