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
	next := r.groundOn(ctx, all, r.stepAt(r.next+1))
	opener := openerFor(next, r.screen)
	if opener == nil || opener.Is(screen.Expanded) {
		return nil, nil
	}
	option := decide.Option{Op: task.Click, Element: opener}
	meant := slices.ContainsFunc(found.Ranked(), func(i int) bool {
		return found.Probs[i] > 0.05 && grounder.Equivalent(r.screen, &decide.Option{Op: task.Click, Element: found.Options[i].Element}, &option)
	})
	hovers := next.option().Element.Is(screen.Hovers)
	if hovers && (opener.Navigates() || step.Op == task.Hover) {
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

// openerFor returns the control on a screen that reveals what a finding most likely means, or nil.
func openerFor(f *finding, s *screen.Screen) *screen.Element {
	if f.Choice < 0 || f.Tied || f.Confidence < 0.6 || !f.option().Element.Is(screen.Concealed) {
		return nil
	}
	if e := f.option().Element; e.Is(screen.Hovers) {
		if caption := shownBefore(f.Screen, e); caption != nil {
			return s.Element(caption.ID)
		}
	}
	return s.Element(f.option().Element.Opener)
}

// needed reports whether a step is worth looking for. An optional one is only when the step after it cannot be taken as things are.
func (r *run) needed(ctx context.Context, step *task.Step) bool {
	if !step.Optional {
		return true
	}
	return step.Op == task.Click && r.next+1 < len(r.outline) && !r.outline[r.next+1].Optional && r.groundOn(ctx, r.screen, r.stepAt(r.next+1)).None() > 0.9
}
