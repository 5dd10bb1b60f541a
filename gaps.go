package errand

import (
	"context"
	"slices"
	"strings"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/decide/builtin"
	"github.com/errand/errand/internal/options"
	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/internal/verify"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// gap returns a step that the outline left out, or nil unless the caller's rules and the gate plainly allow it.
func (r *run) gap(s *screen.Screen, option decide.Option, why string) *move {
	m := r.newMove(s, option)
	m.note, m.Backend = why, builtin.Name
	if option.Op == task.Click && option.Element == nil || r.rules().Objection(s, option) != "" || !r.allowed(m) {
		return nil
	}
	return m
}

// allowed reports whether the gate would let a move through unasked.
func (r *run) allowed(m *move) bool { return r.gate.Judge(m.screen, &m.Request, r.edited) == nil }

// way is gap for a step that opens the way to the pending step's control, and is recorded as such.
func (r *run) way(s *screen.Screen, option decide.Option, why string) *move {
	m := r.gap(s, option, why)
	if m != nil {
		m.leads = true
	}
	return m
}

// reveal looks past what is showing. It returns the step that opens whatever
// hides the control, or the control itself if only its text or its handlers give it away.
func (r *run) reveal(ctx context.Context, step *task.Step, visible *finding) (*move, error) {
	if r.screen.Blocked {
		return r.dismissAlert(), nil
	}
	all, err := r.readHidden(ctx)
	if err != nil {
		return nil, err
	}
	found := r.groundOn(ctx, all, step)
	if r.try.list != nil {
		// Many lists listen for all their entries at once, which are then only text.
		if !visible.Sure && found.Sure && found.option().Element.Usable() {
			return r.accept(found), nil
		}
		return r.typeInList(step, visible), nil
	}
	best := found.Choice >= 0 && found.None() < 0.1 && !found.Tied && found.blocker == nil
	if !best || visible.Sure && !found.Exact {
		return nil, nil
	}
	e := found.option().Element
	switch {
	case e.Is(screen.Concealed) && (found.Sure || found.Exact && found.Confidence > 0.6):
		option := decide.Option{Op: task.Hover, Element: e}
		if !e.Is(screen.Hovers) {
			option = decide.Option{Op: task.Click, Element: all.Element(e.Opener)}
		}
		if option.Element != nil && (option.Op != task.Click || !option.Element.Is(screen.Expanded)) && r.try.once(option.Element.ID) {
			return r.way(all, option, "to reveal "+e.Label()), nil
		}
		// Where pointing at the menu's box could not be done, point at its caption.
		if caption := shownBefore(all, e); e.Is(screen.Hovers) && caption != nil && r.try.refusals > 0 && r.try.once("hover "+caption.ID) {
			return r.way(all, decide.Option{Op: task.Hover, Element: caption}, "to reveal "+e.Label()), nil
		}
	case e.Is(screen.Concealed) || !found.Sure:
	case e.Role == "text" && step.Role != "button" && found.Exact && !visible.Sure && !r.loading() && r.try.once("text"):
		// A control of that name may yet appear, and plain text is the poorer guess.
		if _, err := r.watch(ctx, 2*calmAfter, func() bool { return screen.Differs(visible.Screen, r.screen) }); err != nil || r.ground(ctx, step, visible).Sure {
			return nil, err
		}
		return r.accept(found), nil
	case e.Role != "text" && r.screen.Element(e.ID) == nil, e.Role == "text" && !visible.Sure && found.Fresh[e.ID] && r.typed[r.last].Op == task.Fill:
		return r.accept(found), nil
	}
	return nil, nil
}

// shownBefore returns the last control before e that is not hidden, or nil.
func shownBefore(s *screen.Screen, e *screen.Element) (shown *screen.Element) {
	for other := range s.All() {
		if other == e {
			break
		}
		if other.Usable() && other.Role != "text" {
			shown = other
		}
	}
	return shown
}

// dismissAlert acknowledges a script's alert, which offers no choice.
func (r *run) dismissAlert() *move {
	if s := r.screen; s.Blocked && len(s.Elements) == 1 && r.try.once(s.Document) && !r.direct {
		return r.gap(s, decide.Option{Op: task.Click, Element: &s.Elements[0]}, "to get past the alert")
	}
	return nil
}

// typeInList types the input into the search field of the list that has been opened.
func (r *run) typeInList(step *task.Step, visible *finding) *move {
	field := r.screen.Focused()
	text := string(r.task.Inputs[step.Input])
	if r.direct {
		text = step.Value.First()
	}
	if field == nil || !field.Is(screen.Editable) || field.ID != r.last && !visible.Fresh[field.ID] || text == "" || visible.Sure || !r.try.once("type") {
		return nil
	}
	return r.gap(r.screen, decide.Option{Op: task.Fill, Element: field, Value: text, Input: step.Input}, "to find the entry")
}

// followUp takes the suggestion that repeats what has just been typed, unless the outline deals with that itself.
func (r *run) followUp(ctx context.Context, typed *move) error {
	field := typed.Element
	searching := field.Role == "searchbox" || typed.screen.Enclosing(field, "search") != nil
	// A field that the step selects from is a type-ahead, whatever its markup says.
	if r.next > 0 && !r.open && r.outline[r.next-1].Op == task.Select {
		field, searching = new(*field), false
		field.State |= screen.Suggests
	}
	if r.next < len(r.outline) {
		next := r.stepAt(r.next)
		names := func(guess string) bool { return phrase.Compare(phrase.New(typed.Value), phrase.New(guess)).Recall == 1 }
		searching = searching || next.Op == task.Key || next.Role == "option" || next.Op != task.Fill && slices.ContainsFunc(slices.Concat(next.Name, next.Value), names)
	}
	if searching || typed.Value == "" || len(typed.Value) > task.MaxName || r.direct && len(r.outline) == 1 {
		return nil
	}
	var matches []*screen.Element
	suggested := func() bool {
		matches = options.Suggestions(r.screen, screen.FreshSince(typed.screen, r.screen), field, typed.Value)
		return len(matches) > 0
	}
	patience := suggestionCap
	if !field.Is(screen.Suggests) {
		patience = 0
	}
	if _, err := r.watch(ctx, patience, suggested); err != nil || len(matches) == 0 {
		return err
	}
	if len(matches) > 1 && r.open {
		return nil
	} else if len(matches) > 1 {
		// Leave the choice to the usual hand-back.
		r.outline = slices.Insert(r.outline, r.next, item{Step: task.Step{Op: task.Select, Input: typed.Input}})
		r.try.list, r.try.opener = typed.screen, field.ID
	} else if pick := r.gap(r.screen, decide.Option{Op: task.Click, Element: matches[0], Value: matches[0].Name}, "the matching suggestion"); pick != nil {
		if err := r.perform(ctx, pick); err != nil {
			return err
		}
		delete(r.typed, field.ID)
		if r.next == len(r.outline)-1 && !r.direct && r.stored && r.screen.Document != typed.screen.Document && r.pending().Op == task.Click && r.provable() {
			r.skip(r.pending(), "the suggestion sent the form")
		}
	}
	delete(r.typed, field.ID)
	return nil
}

// openSubmenu clicks a menu's entry after all, if pointing at it has brought up nothing.
func (r *run) openSubmenu(ctx context.Context, hover *move, effect task.Effect) error {
	unfolded := func() bool {
		fresh := screen.FreshSince(hover.screen, r.screen)
		return slices.ContainsFunc(r.screen.Elements, func(e screen.Element) bool { return fresh[e.ID] && r.screen.Enclosing(&e, "menu") != nil })
	}
	patience := effectCap
	if effect == task.NoChange {
		patience = 0 // That has been waited for already.
	}
	if shown, err := r.watch(ctx, patience, unfolded); shown || err != nil {
		return err
	}
	if click := r.gap(r.screen, decide.Option{Op: task.Click, Element: r.screen.Element(hover.Element.ID)}, "to open its menu"); click != nil {
		return r.perform(ctx, click)
	}
	return nil
}

// beforeSubmit makes sure that a form holds all that it should before it is sent.
// It returns a field to fill first, or reports that it has added a step to the plan.
func (r *run) beforeSubmit(ctx context.Context, submit *move) (first []*move, changed bool) {
	for e := range r.screen.All() {
		if was, ok := r.typed[e.ID]; ok && !verify.Took(was.Value, e) && !verify.Completed(was.Value, was.Element.Value, e.Value) && r.try.once(e.ID) {
			was.Element = e
			if again := r.gap(r.screen, was, "the page had changed it"); again != nil {
				return []*move{again}, false
			}
		}
	}
	if r.direct || submit.Element == nil {
		return nil, false
	}
	for _, name := range r.unplaced().Names() {
		step := task.Step{Op: task.Fill, Name: task.Guesses{strings.Join(screen.KeyWords(name), " ")}, Input: name}
		found := r.groundOn(ctx, r.screen, &step)
		beside := found.Sure && found.Exact && r.screen.Enclosing(found.option().Element, screen.Form, screen.Dialog) == submit.screen.Enclosing(submit.Element, screen.Form, screen.Dialog)
		if beside || r.next == len(r.outline)-1 {
			r.outline = slices.Insert(r.outline, r.next, item{Step: step})
			return nil, true
		}
	}
	return nil, false
}

// finishEdit returns the step that leaves the last field or shuts the last list, as many pages take an edit in only then.
func (r *run) finishEdit() *move {
	field, entry := r.screen.Focused(), r.screen.Element(r.picked)
	switch {
	case r.direct:
	case field != nil && field.ID == r.last && r.typed[field.ID].Op == task.Fill && field.Type != "multiline":
		return r.gap(r.screen, decide.Option{Op: task.Key, Value: "Tab"}, "to finish the edit")
	case entry != nil && r.screen.Modal() == nil && (entry.Is(screen.Unmarked) || entry.Role == "link" || r.screen.Enclosing(entry, "menu", "listbox") != nil):
		return r.gap(r.screen, decide.Option{Op: task.Key, Value: "Escape"}, "to shut the list")
	}
	return nil
}

var closeWords = task.Guesses{"Close", "Dismiss", "×", "No thanks", "Not now", "Maybe later", "Got it", "Reject all", "Decline", "Skip"}

// uncover returns a step that may clear what lies over the pending step's control:
// shutting a list that the run left open or, if the goal allows it, closing a banner.
func (r *run) uncover(ctx context.Context) *move {
	if e := r.screen.Element(r.opened); e != nil && e.Is(screen.Expanded) && r.try.once("shut") {
		return r.gap(r.screen, decide.Option{Op: task.Key, Value: "Escape"}, "to shut the list")
	}
	if !r.dismiss {
		return nil
	}
	found := r.groundOn(ctx, r.screen, &task.Step{Op: task.Click, Name: closeWords})
	if !found.Sure || !found.Exact || !r.try.once(found.option().Element.ID) {
		return nil
	}
	return r.gap(r.screen, found.option(), "it was in the way")
}
