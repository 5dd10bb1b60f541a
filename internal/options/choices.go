package options

import (
	"errors"
	"slices"
	"strings"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/calendar"
	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// chooser finds the widgets that hold a wanted choice, or may once they are opened.
type chooser struct {
	wanted  task.Guesses
	phrases []phrase.Phrase
	step    *task.Step
	// isDate is set when what is wanted may be picked from a calendar.
	isDate bool
}

func newChooser(wanted task.Guesses, step *task.Step) *chooser {
	c := &chooser{wanted: wanted, step: step}
	if text := wanted.First(); len(text) < 20 && strings.ContainsAny(text, "12") {
		_, err := calendar.Parse(text)
		c.isDate = !errors.Is(err, calendar.ErrNoDate)
	}
	for _, text := range wanted {
		c.phrases = append(c.phrases, phrase.New(screen.Clip(text, task.MaxName)))
	}
	return c
}

func (c *chooser) append(list []decide.Option, e *screen.Element) []decide.Option {
	named := len(c.step.Name) > 0
	if e.Type == "select" {
		entries, partial := c.entries(e.Choices, e.Name)
		for _, entry := range entries {
			list = append(list, decide.Option{Op: task.Select, Element: e, Value: entry, Partial: partial})
		}
		return list
	}
	if op, ok := Toggle(c.wanted.First()); ok && named && e.Is(screen.Checkable) && e.Role != "radio" {
		return append(list, decide.Option{Op: op, Element: e})
	}
	if e.Role == "pane" || e.Type == "file" {
		return list
	}
	entry := e.Is(screen.Checkable) || !e.IsField() && c.step.Op == task.Select && (!named || e.Role == "option" || strings.HasPrefix(e.Role, "menuitem"))
	if entry {
		if entries, partial := c.entries([]string{e.Name}, ""); len(entries) > 0 {
			op := task.Click
			if e.Is(screen.Checkable) {
				op = task.Check
			}
			return append(list, decide.Option{Op: op, Element: e, Value: e.Name, Partial: partial})
		}
	}
	switch {
	case e.Is(screen.Editable) && c.step.Input != "" && e.Role != "combobox" && named:
		return append(list, decide.Option{Op: task.Fill, Element: e, Value: c.wanted.First()})
	case e.Role == "combobox" || named && opensList(e):
		return append(list, decide.Option{Op: task.Click, Element: e, Value: c.wanted.First(), Opens: true})
	}
	return list
}

func (c *chooser) toggles() bool {
	_, ok := Toggle(c.wanted.First())
	return ok
}

func opensList(e *screen.Element) bool {
	return e.Is(screen.Expandable|screen.Suggests|screen.ReadOnly) && !e.Is(screen.Selected) && e.Role != "tab" && !e.Navigates() || e.Role == "button" && !e.Is(screen.Submits|screen.Checkable)
}

// entries returns the choices that match the best guess that any does: exactly
// or, failing that, in part. A guess may lead with the name of the field.
func (c *chooser) entries(choices []string, field string) (found []string, partial bool) {
	matching := func(test func(choice string) bool) bool {
		for _, choice := range choices {
			if test(choice) && !slices.Contains(found, choice) {
				found = append(found, choice)
			}
		}
		return len(found) > 0
	}
	for _, want := range c.wanted {
		folded := screen.Fold(want)
		if matching(func(choice string) bool { return choice == want }) ||
			matching(func(choice string) bool { return screen.Fold(choice) == folded }) ||
			matching(func(choice string) bool { return sameEntry(want, choice) }) ||
			matching(func(choice string) bool { return sameEntry(want, headOf(choice)) }) ||
			field != "" && len(c.step.Name) == 0 && matching(func(choice string) bool { return phrase.Equal(want, field+" "+choice) }) {
			return found, false
		}
	}
	for i, want := range c.phrases {
		if matching(func(choice string) bool { return phrase.Compare(want, phrase.New(choice)).Same && !hasSign(choice) }) || matching(func(choice string) bool {
			if hasSign(c.wanted[i]) && !strings.Contains(choice, c.wanted[i]) {
				return false
			}
			match := phrase.Compare(want, phrase.New(choice))
			return match.Recall == 1 && !match.Widens || strings.Join(want.Words, "") == strings.Join(screen.Words(choice), "") && len(choice) > 4
		}) {
			return found[:min(len(found), 8)], true
		}
	}
	return nil, false
}

// headOf returns an entry without the sentence that explains it.
func headOf(entry string) string {
	for _, mark := range []string{" - ", " – ", " — ", ": "} {
		if head, rest, found := strings.Cut(entry, mark); found && strings.Count(rest, " ") > 2 {
			return head
		}
	}
	return entry
}

// sameEntry is phrase.Equal, except that signs matter: "C" is not "C++", nor "-5" "5".
func sameEntry(a, b string) bool { return phrase.Equal(a, b) && !hasSign(a) && !hasSign(b) }

func hasSign(text string) bool {
	i := strings.IndexByte(text, '-')
	return strings.ContainsAny(text, "+#<>=!%$€£") || i == 0 && len(text) > 1 && text[1] >= '0' && text[1] <= '9'
}

// Suggestions returns the entries of a type-ahead's list that say just what was typed into field.
func Suggestions(s *screen.Screen, fresh map[string]bool, field *screen.Element, typed string) []*screen.Element {
	var exact, leading []*screen.Element
	for e := range s.All() {
		entry := e.Role == "option" || fresh[e.ID] && field.Is(screen.Suggests) && !e.IsField() && !e.Is(screen.Checkable)
		if !entry || !e.Usable() || e.Navigates() || !fresh[e.ID] && !field.Is(screen.Suggests) {
			continue
		}
		wraps := func(list []*screen.Element) bool { return len(list) > 0 && e.Start < list[len(list)-1].End }
		first, _, _ := strings.Cut(s.Caption(e), "\n")
		if phrase.Equal(typed, e.Name) && !wraps(exact) {
			exact = append(exact, e)
		} else if i := strings.IndexAny(first+"(", "(<"); phrase.Equal(typed, first[:i]) && !wraps(leading) {
			leading = append(leading, e)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return leading
}
