package errand

import (
	"context"
	"slices"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/options"
	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// A step's `in` may name a tab, page or dialog by the control that leads there. Nothing around the step's own control then need repeat it.

var bars = []string{"sidebar", "toolbar", "navigation", "header", "footer"}

// optionsWithin returns the options, besides those listed, of a step whose place is all that is showing.
func (r *run) optionsWithin(s *screen.Screen, step *task.Step, listed []decide.Option) []decide.Option {
	isPlace := func(name string) bool {
		return slices.ContainsFunc(step.In, func(place string) bool { return phrase.Equal(place, name) })
	}
	current := slices.ContainsFunc(s.Elements, func(e screen.Element) bool {
		return e.Is(screen.Selected) && e.Role != screen.Row && e.Role != "option" && s.Enclosing(&e, screen.Row) == nil && isPlace(e.Name)
	})
	// Few pages mark their bars up as what they look like.
	bar := !slices.ContainsFunc(step.In, func(place string) bool { return !slices.Contains(bars, screen.Fold(place)) })
	if !current && !bar && !isPlace(r.entered) {
		return nil
	}
	anywhere := *step
	anywhere.In = nil
	return slices.DeleteFunc(options.For(s, &anywhere, string(r.task.Inputs[step.Input])), func(o decide.Option) bool {
		// A row on a record's page is another record.
		return !current && !o.Element.IsField() && s.Enclosing(o.Element, screen.Row) != nil ||
			slices.ContainsFunc(listed, func(other decide.Option) bool { return other.Element == o.Element })
	})
}

// enterPlace returns the click on the tab or link that a step's place names, when the step's control is not to be seen.
func (r *run) enterPlace(ctx context.Context, step *task.Step, found *finding) *move {
	if len(step.In) == 0 || step.Optional || found.None() < 0.7 || found.blocker != nil || r.try.list != nil || r.direct {
		return nil
	}
	place := r.groundOn(ctx, r.screen, &task.Step{Op: task.Click, Name: step.In})
	if !place.Sure || !place.Exact {
		return nil
	}
	e := place.option().Element
	leads := e.Role == "tab" && !e.Is(screen.Selected) || len(r.typed) == 0 && len(r.edited) == 0 && isPlainLink(r.screen, e) && !r.picksRecord(e)
	if !leads || phrase.Equal(e.Name, r.entered) || !r.try.once("enter") {
		return nil
	}
	return r.way(r.screen, place.option(), "to look for "+step.String())
}
