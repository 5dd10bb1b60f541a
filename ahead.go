package errand

import (
	"context"
	"slices"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/grounder"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// What a step is for often shows in the step after it. The rules here settle a doubt by that.

// opensNext returns the move for a click that is unsure of its control, when the next step's control is hidden behind one that it may mean.
func (r *run) opensNext(ctx context.Context, step *task.Step, found *finding) (*move, error) {
	if found.Sure || found.blocker != nil || step.Op != task.Click && step.Op != task.Hover || r.try.list != nil || r.next+1 >= len(r.outline) || r.screen.Blocked {
		return nil, nil
	}
	all, err := r.readHidden(ctx)
	if err != nil {
		return nil, err
	}
	opener, hovers := openerFor(r.groundOn(ctx, all, r.stepAt(r.next+1)), r.screen)
	// Which of two records is meant does not follow from what their menus hold.
	if opener == nil || opener.Is(screen.Expanded) || found.Tied && r.screen.Enclosing(opener, screen.Row, screen.ListItem, "article") != nil && r.screen.Record(opener) != nil && r.screen.Enclosing(opener, "navigation") == nil {
		return nil, nil
	}
	option := decide.Option{Op: task.Click, Element: opener}
	meant := slices.ContainsFunc(found.Ranked(), func(i int) bool {
		return found.Probs[i] > 0.05 && grounder.Equivalent(r.screen, &decide.Option{Op: task.Click, Element: found.Options[i].Element}, &option)
	})
	if hovers && (opener.Navigates() || step.Op == task.Hover || r.screen.Enclosing(opener, "menu", "menubar") != nil) {
		option.Op = task.Hover
	}
	if !meant && !hovers && len(step.In) == 0 {
		// The step may also call the menu only a menu, or by what is in it.
		own := r.groundOn(ctx, all, step)
		meant = onlySays(step, "more menu") || own.None() < 0.5 && own.option().Element.Opener == opener.ID
	}
	if !meant || !r.try.once(opener.ID) {
		return nil, nil
	}
	m := r.gap(r.screen, option, "it holds the next step's control")
	if m != nil {
		m.completes = true
	}
	return m, nil
}

// openerFor returns the control on a screen that reveals what a finding most likely means, or nil, and whether pointing at it is enough.
func openerFor(f *finding, s *screen.Screen) (opener *screen.Element, hovers bool) {
	shares := map[string]float64{}
	for _, i := range f.Ranked() {
		e := f.Options[i].Element
		if f.Probs[i] < 0.02 {
			break
		}
		id := e.Opener
		if caption := shownBefore(f.Screen, e); e.Is(screen.Hovers) && caption != nil {
			id = caption.ID
		}
		if shares[id] += f.Probs[i]; shares[id] > 0.6 {
			return s.Element(id), e.Is(screen.Hovers)
		}
	}
	return nil, false
}

// openedOnApproach reports whether what covers a menu is that menu itself, which the pointer has opened on its way to the click.
func (r *run) openedOnApproach(ctx context.Context, click *move) bool {
	if !click.completes || click.Op != task.Click || r.open || r.next+1 >= len(r.outline) || click.screen.Enclosing(click.Element, "menu", "menubar") == nil {
		return false
	}
	next := r.groundOn(ctx, r.screen, r.stepAt(r.next+1))
	return next.Sure && screen.FreshSince(click.screen, r.screen)[next.option().Element.ID] && r.screen.Modal() == nil
}

// needed reports whether a step is worth looking for. An optional one is only when the step after it cannot be taken as things are.
func (r *run) needed(ctx context.Context, step *task.Step) bool {
	if !step.Optional {
		return true
	}
	return step.Op == task.Click && r.next+1 < len(r.outline) && !r.outline[r.next+1].Optional && r.groundOn(ctx, r.screen, r.stepAt(r.next+1)).None() > 0.9
}
