package errand

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/errand/errand/internal/verify"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// effectOf waits for a move that has been sent to show, and says what it did.
func (r *run) effectOf(ctx context.Context, m *move, before *screen.Screen) (task.Effect, error) {
	if err := r.observe(ctx, requestPatience); err != nil {
		return task.Unknown, err
	}
	shows := func() bool { return r.activity.Wrote || screen.Differs(before, r.screen) }
	patience := effectCap
	switch {
	case m.Op.Edits():
		shows = func() bool { return r.readBack(m, before) }
	case m.Op == task.Scroll, m.Op == task.Key && !m.Submits(), m.Element != nil && (m.Element.Is(screen.Editable) || m.Element.Is(screen.Selected)):
		patience = 0
	}
	shown, err := r.watch(ctx, patience, shows)
	if err == nil && r.selectedRecord(m, before) {
		// A list shows a record's details only once it knows that no second click is coming. Until then they are the last record's.
		_, err = r.watch(ctx, doubleClickCap, func() bool { return r.screen.Text != before.Text })
	}
	switch {
	case err != nil:
		return task.Unknown, err
	case m.Op.Edits() && !shown:
		return task.NoChange, handBack(task.ValueRejected, "%s did not take%s. Resume with another value or step.", m.Describe(m.screen), r.holding(m.Element))
	case m.Submits() && !r.activity.Wrote && before.Document == r.screen.Document:
		if fields := r.rejectedFields(m, before); fields != "" {
			m.completes = false
			return task.NoChange, handBack(task.MissingValue, "The form was not sent, as it rejects %s. Resume with steps and inputs that correct that.", fields)
		}
	}
	switch {
	case shown, m.Op == task.Scroll, m.Op == task.Key && focusOf(before) != focusOf(r.screen):
		return task.Confirmed, nil
	case m.completes && m.Op == task.Click && m.Element.Role == "text" && m.screen.Enclosing(m.Element, screen.Heading) == nil && r.next < len(r.outline)-1:
		m.completes = false
		return task.NoChange, handBack(task.NoProgress, "%s is only text, and clicking it changed nothing. Resume with a step that names a control.", m.screen.Describe(m.Element))
	}
	return task.NoChange, nil
}

// selectedRecord reports whether a click has only selected a row or list entry of a page, and more steps follow.
func (r *run) selectedRecord(m *move, before *screen.Screen) bool {
	if m.Op != task.Click || r.try.list != nil || before.URL == "" || before.Document != r.screen.Document || r.next+1 >= len(r.outline) {
		return false
	}
	e := r.screen.Element(m.Element.ID)
	if e == nil {
		return false
	}
	row := r.screen.Enclosing(e, screen.Row)
	return e.Role == "option" && e.Is(screen.Selected) || e.Role == screen.Row || row != nil && e.Navigates() && before.URL == r.screen.URL
}

func focusOf(s *screen.Screen) string {
	if e := s.Focused(); e != nil {
		return e.ID
	}
	return ""
}

// current returns an element as it is now, also when the page has rebuilt it.
func (r *run) current(was *screen.Element, then *screen.Screen) *screen.Element {
	if e := r.screen.Element(was.ID); e != nil || then.Document != r.screen.Document {
		return e
	}
	var twin *screen.Element
	for e := range r.screen.All() {
		if e.Role == was.Role && e.Name == was.Name && r.screen.Place(e) == then.Place(was) {
			if twin != nil {
				return nil
			}
			twin = e
		}
	}
	return twin
}

// readBack reports whether an edit has left its control as it should.
func (r *run) readBack(m *move, before *screen.Screen) bool {
	e := r.current(m.Element, m.screen)
	if e == nil {
		// The edit has taken the control away: a filter, a list that submits itself, a row that is ticked off.
		return screen.Differs(before, r.screen)
	}
	// A field may hand its text on to a tag, a list or a preview, and empty itself.
	handedOn := e.Value == "" && m.Value != "" && strings.Count(r.screen.Text, m.Value) > strings.Count(before.Text, m.Value)
	switch m.Op {
	case task.Fill:
		return verify.Took(m.Value, e) || e.Type != "multiline" && verify.Completed(m.Value, m.Element.Value, e.Value) || handedOn && !e.Is(screen.Suggests)
	case task.Credential:
		return e.Is(screen.Filled) || e.Value != ""
	case task.Upload:
		return e.Value != "" || r.activity.Wrote || screen.Differs(before, r.screen) || e.Type != "file"
	case task.Select:
		return slices.Contains(strings.Split(e.Value, "\n"), m.Value) || r.activity.Wrote || !slices.Contains(e.Choices, m.Value)
	}
	return e.Is(screen.Checked) == (m.Op == task.Check)
}

// checkDoubtfulEdit keeps a resumed run from submitting a form without an edit that was cut off. It says so once.
func (r *run) checkDoubtfulEdit() error {
	m := r.doubtful
	if r.doubtful = nil; m == nil || r.readBack(m, m.screen) {
		return nil
	}
	return handBack(task.ValueRejected, "%s was cut off, and did not take%s. Resume with steps that make it again, or with none to go on without it.", m.Describe(m.screen), r.holding(m.Element))
}

func (r *run) holding(was *screen.Element) string {
	if e := r.screen.Element(was.ID); e != nil && e.IsField() && !e.Is(screen.Secure) {
		return fmt.Sprintf(": it holds %q", screen.Line(e.Value, 80))
	}
	return ""
}

// rejectedFields names the fields that stopped a form from being submitted, or returns "".
func (r *run) rejectedFields(m *move, before *screen.Screen) string {
	if m.Element == nil || m.Op == task.Click && !m.Element.Is(screen.Submits) {
		return ""
	}
	e := r.screen.Element(m.Element.ID)
	if e == nil || r.screen.Enclosing(e, screen.Form) == nil || len(r.screen.Elements) != len(before.Elements) {
		return ""
	}
	// The browser shows what it rejects by giving that field the keyboard.
	var names []string
	for field := range r.screen.ElementsIn(r.screen.Enclosing(e, screen.Form)) {
		if field.Is(screen.Invalid) && (field.Is(screen.Focused) || len(names) > 0) && len(names) < 5 {
			names = append(names, field.Label()+whyRejected(field))
		}
	}
	return strings.Join(names, ", ")
}

func whyRejected(field *screen.Element) string {
	switch {
	case field.Is(screen.Secure) && !field.Is(screen.Filled):
		return " (an empty password field: that takes a credential step, or request_human)"
	case field.Is(screen.Required) && field.Value == "" && !field.Is(screen.Secure):
		return " (required, and empty)"
	}
	return ""
}
