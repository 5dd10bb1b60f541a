// Package options lists what could be done on a screen: the closed list that a decider chooses from.
package options

import (
	"cmp"
	"slices"
	"strings"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// For lists the ways in which a screen might carry out a step, usable or not.
// text is what the step fills in or selects, when that is an input or a literal.
func For(s *screen.Screen, step *task.Step, text string) []decide.Option {
	role := screen.RoleNamed(step.Role)
	wanted := step.Value
	if step.Input != "" || step.Op == task.Fill {
		wanted = task.Guesses{text}
	}
	choices := newChooser(wanted, step)
	var list []decide.Option
	for e := range s.All() {
		if role != "" && len(step.Name) == 0 && !e.HasRole(role) && step.Op != task.Select {
			continue
		}
		switch step.Op {
		case task.Fill:
			list = appendFill(list, e, text, choices)
		case task.Select:
			list = choices.append(list, e)
		default:
			list = appendPlain(list, e, step, text)
		}
	}
	list = withoutOverlays(s, list)
	for i := range list {
		if o := &list[i]; o.Op.Edits() || o.Opens {
			o.Input = step.Input
		}
	}
	return within(s, step.In, list)
}

// withoutOverlays drops the widget that is drawn over a native list, when that list holds the choice and can be set itself.
func withoutOverlays(s *screen.Screen, list []decide.Option) []decide.Option {
	kept := list[:0]
	for _, o := range list {
		if last := len(kept) - 1; o.Opens && last >= 0 && kept[last].Op == task.Select {
			native, widget := kept[last].Element, o.Element
			adjacent := native.End <= widget.Start && !screen.HasWords(s.Text[native.End:widget.Start])
			if adjacent && native.Usable() && (widget.Name == native.Name || widget.Value == native.Value) {
				continue
			}
		}
		kept = append(kept, o)
	}
	return kept
}

// Toggle reads text as on or off, and reports whether it is either.
func Toggle(text string) (task.Op, bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "on", "checked", "enabled":
		return task.Check, true
	case "false", "no", "off", "unchecked", "disabled":
		return task.Uncheck, true
	}
	return "", false
}

func appendFill(list []decide.Option, e *screen.Element, text string, choices *chooser) []decide.Option {
	switch {
	case e.Is(screen.ReadOnly) && choices.isDate:
		return append(list, decide.Option{Op: task.Click, Element: e, Value: text, Opens: true})
	case e.Is(screen.Editable), e.Is(screen.ReadOnly) && e.Role != "combobox":
		return append(list, decide.Option{Op: task.Fill, Element: e, Value: text})
	case text == "" && e.Is(screen.Checkable) && e.Role != "radio":
		return append(list, decide.Option{Op: task.Uncheck, Element: e})
	case e.Type == "file":
		return append(list, decide.Option{Op: task.Upload, Element: e, Value: text})
	case e.Type == "select" || e.Role == "combobox" || e.Role == "radio" || e.Is(screen.Checkable) && choices.toggles():
		return choices.append(list, e)
	}
	return list
}

func appendPlain(list []decide.Option, e *screen.Element, step *task.Step, text string) []decide.Option {
	option := decide.Option{Op: step.Op, Element: e}
	switch step.Op {
	case task.Check, task.Uncheck:
		if e.Role == "option" && step.Op == task.Check {
			option.Op = task.Click
		} else if !e.Is(screen.Checkable) {
			return list
		}
	case task.Upload:
		option.Value = text
		if e.Type != "file" && (e.Role != "button" || e.Is(screen.Submits)) {
			return list
		}
	case task.Credential:
		// A secret goes only where it will not be shown.
		option.Value = step.Value.First()
		if !e.Is(screen.Editable) || e.Type == "multiline" || !e.Is(screen.Secure) && !strings.HasSuffix(option.Value, task.TOTPSuffix) && len(step.Name) == 0 {
			return list
		}
	case task.Scroll:
		option.Value = cmp.Or(step.Value.First(), "down")
		if e.Is(screen.Editable|screen.ReadOnly) && e.Type != "multiline" {
			return list
		}
	case task.Key:
		option.Value = step.Key
		if e.Role == "pane" || e.Role == "text" {
			return list
		}
	default:
		if e.Role == "pane" && step.Op != task.Drag {
			return list
		}
		for _, choice := range e.Choices {
			if step.Op == task.Click && slices.ContainsFunc(step.Name, func(name string) bool { return phrase.Equal(name, choice) }) {
				return append(list, decide.Option{Op: task.Select, Element: e, Value: choice})
			}
		}
	}
	return append(list, option)
}

// within keeps the options that lie in the first of the places that has any.
func within(s *screen.Screen, places task.Guesses, list []decide.Option) []decide.Option {
	if len(places) == 0 {
		return list
	}
	var kept []decide.Option
	scopes := make([]*screen.Scope, len(places))
	for i, place := range places {
		scopes[i] = s.Scope(place)
	}
	first := len(places)
	for _, option := range list {
		for rank, scope := range scopes[:min(first+1, len(scopes))] {
			if option.Fit = scope.Fit(option.Element); option.Fit.Quality == screen.NotFound {
				continue
			}
			// A first guess that only the page as a whole says must not shut out a later one that names a row.
			if rank < first && option.Fit.Region.End-option.Fit.Region.Start < 2000 && option.Element.Usable() {
				kept, first = slices.DeleteFunc(kept, func(o decide.Option) bool { return scopes[rank].Fit(o.Element).Quality == screen.NotFound }), rank
			}
			kept = append(kept, option)
			break
		}
	}
	return kept
}
