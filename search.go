package errand

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// Bounds on looking for one step's control.
const (
	mostScrolls  = 300
	mostSearches = 5
)

// search looks where a control may not have been drawn yet: further down a
// list, or behind a tab or section that fills itself only when opened. It
// returns the next step to try, or nil when there is nowhere left to look.
func (r *run) search(ctx context.Context, step *task.Step) (*move, error) {
	if r.screen.Blocked || step.Optional {
		return nil, nil
	}
	if enter := r.runSearch(step); enter != nil {
		return enter, nil
	}
	if open := r.unfoldSearch(ctx, step); open != nil {
		return open, nil
	}
	if found, err := r.scrollFor(ctx, step); found != nil || err != nil || r.try.list != nil {
		return found, err
	}
	if e := r.screen.Element(r.opened); e != nil && r.try.searches > 0 && e.Is(screen.Expanded) && e.Role != "tab" && r.try.once("shut "+e.ID) {
		if back := r.gap(r.screen, decide.Option{Op: task.Click, Element: e}, "it was not there"); back != nil {
			return back, nil
		}
	}
	if r.try.once("list places") {
		all, err := r.readHidden(ctx)
		if err != nil {
			return nil, err
		}
		r.try.places = r.unopened(step, all)
	}
	for len(r.try.places) > 0 {
		e := r.screen.Element(r.try.places[0])
		if r.try.places = r.try.places[1:]; e == nil || e.Is(screen.Selected) || !r.try.once(e.ID) {
			continue
		}
		look := r.way(r.screen, decide.Option{Op: task.Click, Element: e}, "to look for "+step.String())
		if e.Role == "treeitem" {
			// A click on a tree's item chooses it. The arrow key only unfolds it.
			look = r.gap(r.screen, decide.Option{Op: task.Key, Element: e, Value: "ArrowRight"}, "to look for "+step.String())
		}
		if look != nil {
			r.try.searches++
			return look, nil
		}
	}
	return nil, nil
}

// unopened returns the ids of the tabs and sections worth opening, likeliest first, and last the tab to go back to.
func (r *run) unopened(step *task.Step, all *screen.Screen) []string {
	seen := map[string]bool{}
	for e := range all.All() {
		seen[e.Opener] = true
	}
	var scopes []*screen.Scope
	for _, place := range step.In {
		scopes = append(scopes, r.screen.Scope(place))
	}
	var places []*screen.Element
	var named int
	var home []string
	promise := map[*screen.Element]float64{}
	// Where the outline has just chosen a tab, the control is likelier to be folded away on it than on another.
	last := r.screen.Element(r.last)
	chosenTab := last != nil && last.Role == "tab"
	overflow, goal := phrase.New("more"), phrase.New(strings.Join(step.Name, " ")+" "+r.task.Goal)
	for e := range r.screen.All() {
		tab := isTab(r.screen, e)
		if tab && e.Is(screen.Selected) && home == nil {
			home = []string{e.ID}
		}
		opens := e.Is(screen.Expandable) || e.Role == "button" && e.Name != "" && overflow.Says(phrase.New(e.Name))
		shut := tab && !e.Is(screen.Selected) || !tab && opens && !e.Is(screen.Expanded)
		// Another tab may throw away what has been typed on this one.
		risky := e.Role == "tab" && len(r.typed) > 0 && r.screen.Enclosing(e, screen.Form, screen.Dialog) == nil
		if !shut || risky || tab && wrapsButton(r.screen, e) || !e.Usable() || e.Navigates() || e.IsField() || e.Is(screen.Submits) {
			continue
		}
		record, name := r.screen.Record(e), phrase.New(cmp.Or(r.screen.Caption(e), e.Name))
		switch {
		case slices.ContainsFunc(scopes, func(scope *screen.Scope) bool {
			return scope.Quality(e.Name) >= screen.Phrase || record != nil && scope.Quality(r.screen.TextOf(record)) >= screen.Phrase
		}):
			named++
		case len(scopes) > 0 || seen[e.ID] || record != nil && record.Kind == screen.Row:
			continue
		case !tab && step.Op.Edits() && r.screen.Enclosing(e, "toolbar", "menu", "menubar") != nil:
			continue // Menus hold no fields.
		case tab && chosenTab:
			promise[e] = -1
		case e.Role == "treeitem":
			promise[e] = 0.4
		case tab || phrase.New(e.Name+" "+e.Icon).Says(overflow):
			promise[e] = 0.3
		}
		promise[e] += phrase.Compare(name, goal).SenseRecall
		places = append(places, e)
	}
	if named > 2 {
		return nil // Which record is meant is the planner's to say.
	}
	slices.SortStableFunc(places, func(a, b *screen.Element) int { return cmp.Compare(promise[b], promise[a]) })
	var ids []string
	for _, e := range places[:min(len(places), mostSearches)] {
		ids = append(ids, e.ID)
	}
	return append(ids, home...)
}

// isTab reports whether e is a tab, or a list's link to a named part of this page, as tabs without their role are.
func isTab(s *screen.Screen, e *screen.Element) bool {
	return e.Role == "tab" || e.Role == "link" && len(e.Href) > 1 && e.Href[0] == '#' && !e.Navigates() &&
		s.Regions[e.Region].Kind == screen.ListItem && phrase.New(e.Name).IsPlace()
}

// wrapsButton reports whether a click on e may land on a button inside it.
func wrapsButton(s *screen.Screen, e *screen.Element) bool {
	return slices.ContainsFunc(s.Elements, func(inner screen.Element) bool {
		return inner.Role == "button" && inner.ID != e.ID && inner.Start >= e.Start && inner.End <= e.End && inner.Start < inner.End && !inner.Is(screen.Unmarked)
	})
}

// scrollFor goes down the page and its panes for as long as that brings new rows, until the step's control is among them.
func (r *run) scrollFor(ctx context.Context, step *task.Step) (*move, error) {
	panes := []string{""}
	for e := range r.screen.All() {
		if e.Role == "pane" && e.Usable() {
			panes = append(panes, e.ID)
		}
	}
	for _, id := range panes[:min(len(panes), 4)] {
		// A screenful at a time misses no recycled row; only the end makes a list load more.
		for direction := "top"; direction != "" && r.try.scrolls < mostScrolls && !r.try.tried["scroll "+id]; {
			before := r.screen
			scroll := r.gap(before, decide.Option{Op: task.Scroll, Element: before.Element(id), Value: direction}, "to look for "+step.String())
			if scroll == nil {
				break
			}
			scroll.searching = true
			r.try.scrolls++
			if err := r.perform(ctx, scroll); err != nil {
				return nil, err
			}
			if direction == "bottom" && len(before.Elements) > 10 {
				if err := r.await(ctx, calmAfter, func() bool { return r.screen.Text != before.Text }); err != nil {
					return nil, err
				}
			}
			if found := r.ground(ctx, step, nil); found.Sure && found.Exact {
				r.report(task.StepResult{Op: task.Scroll, Target: scroll.Target(before), Effect: task.Confirmed, Note: scroll.note})
				return r.accept(found), nil
			}
			if direction = map[string]string{"top": "down", "down": "bottom"}[direction]; r.screen.Text != before.Text {
				direction = "down"
			}
		}
		r.try.once("scroll " + id)
	}
	return nil, nil
}
