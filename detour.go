package errand

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/decide/builtin"
	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/internal/safety"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

const mostDetours = 3

// detour follows a link that no step is sure to mean, and comes back unless the page
// that it leads to has the very controls that the outline names. It reports whether it stayed.
func (r *run) detour(ctx context.Context, step *task.Step, found *finding) (arrived bool, err error) {
	home := r.screen
	// Leaving would lose what has been entered, and coming back may load the address again.
	if r.direct || len(r.edited) > 0 || found.Sure || found.Tied || found.blocker != nil || len(step.Name)+len(step.In) == 0 ||
		home.URL == "" || home.Modal() != nil || r.try.list != nil || safety.MayAct(home.URL) || !r.try.once("detour") {
		return false, nil
	}
	if found.Confidence > 0.5 && r.next+1 < len(r.outline) && step.Op == task.Click && isPlainLink(home, found.option().Element) && !r.picksRecord(found.option().Element) {
		if arrived, err = r.follow(ctx, found.option().Element, "it may be "+step.String(), func() bool { return r.bearsOut(ctx, r.next+1) }); arrived {
			r.tapeStandIn()
			r.advance()
		}
		return arrived, err
	}
	if r.mutated || step.Optional || found.None() < 0.7 {
		return false, nil
	}
	there := func() bool {
		found := r.ground(ctx, step, nil)
		return found.Sure && found.Exact
	}
	for _, lead := range r.leads(ctx, step) {
		if arrived, err = r.follow(ctx, lead.on(r.screen), "to look for "+step.String(), there); arrived || err != nil || r.screen.URL != home.URL {
			break
		}
	}
	return arrived, err
}

// follow clicks e, and goes back again unless it has led to the right page.
func (r *run) follow(ctx context.Context, e *screen.Element, why string, right func() bool) (bool, error) {
	if e == nil || r.actions >= r.maxActions()-1 {
		return false, nil
	}
	home, via, way := r.screen, r.tape.current.Via, r.way(r.screen, decide.Option{Op: task.Click, Element: e}, why)
	if way == nil {
		return false, nil
	}
	if err := r.perform(ctx, way); err != nil {
		return false, err
	}
	r.tape.standIn = way
	if err := r.await(ctx, 2*calmAfter, right); err != nil || r.last == e.ID && right() {
		return err == nil, err
	}
	if r.screen.URL == home.URL {
		return false, nil
	}
	r.tape.current.Via, r.tape.standIn = via, nil
	return false, r.goBack(ctx)
}

// bearsOut reports whether the screen has the controls of the steps from i on, and they are more than any page might have.
func (r *run) bearsOut(ctx context.Context, i int) bool {
	for words := 0; i < len(r.outline); i++ {
		step := r.stepAt(i)
		found := r.groundOn(ctx, r.screen, step)
		if !found.Sure || !found.Exact || len(step.Name) == 0 || hasNamed(r.before, found.option().Element) {
			break
		}
		name := phrase.New(found.option().Element.Name)
		if words += name.Len() + len(step.In); words > 1 || step.Op == task.Click && !name.Commands() {
			return true
		}
		if !step.Op.Edits() || i+1 < len(r.outline) && !r.outline[i+1].Op.Edits() {
			break
		}
	}
	return false
}

// picksRecord reports whether a link may lead to one record of several, whose pages all have the same controls.
func (r *run) picksRecord(link *screen.Element) bool {
	name := phrase.New(link.Name)
	return !name.Commands() && !name.IsPlace() && r.screen.Enclosing(link, "navigation", "tablist") == nil || strings.ContainsAny(link.Name, "0123456789")
}

func (r *run) goBack(ctx context.Context) error {
	r.before, r.last, r.entered = nil, "", ""
	if err := r.gate.Back(ctx, builtin.Name); err != nil {
		return loadFailure(err)
	}
	r.report(task.StepResult{Op: "open", Target: "back", Effect: task.Confirmed, Note: "it was not there"})
	if err := r.observe(ctx, requestPatience); err != nil {
		return err
	}
	return r.calm(ctx)
}

// leads returns the controls that are worth following for a step, likeliest first:
// the page's own Edit for a field, and the links to places that the goal speaks of.
func (r *run) leads(ctx context.Context, step *task.Step) []offer {
	s, name := r.screen, phrase.New(step.Name.First())
	promise := map[*screen.Element]float64{}
	var links []*screen.Element
	if step.Op.Edits() {
		edit := r.groundOn(ctx, s, &task.Step{Op: task.Click, Name: task.Guesses{"Edit", "Modify"}})
		if edit.Sure && edit.Exact && !edit.option().Element.Is(screen.Submits|screen.Selected) && s.Enclosing(edit.option().Element, screen.Row) == nil {
			links, promise[edit.option().Element] = append(links, edit.option().Element), 2
		}
	}
	// Many pages have a Name or an Edit, so finding one elsewhere proves nothing.
	common := name.Len() < 2 && len(step.In) == 0 && (step.Op.Edits() || name.Commands())
	own := phrase.New(strings.Join(slices.Concat(step.Name, step.In), " "))
	goal, hubs := phrase.Of(screen.Words(r.task.Inputs.Expand(r.task.Goal))), phrase.New("settings admin")
	for e := range s.All() {
		if common || e.ID == r.last || !isPlainLink(s, e) {
			continue
		}
		place := phrase.New(strings.TrimRight(e.Name, "0123456789() "))
		quoted := r.goalLeadsTo(e)
		if !place.IsPlace() && !quoted || slices.ContainsFunc(links, func(other *screen.Element) bool { return other.Href == e.Href }) {
			continue
		}
		match := phrase.Compare(place, goal)
		switch {
		case own.Says(place):
			promise[e] = 1.5
		case quoted:
			promise[e] = 1.2
		case match.SenseRecall == 1:
			promise[e] = 0.5 + match.Recall/2
		case step.Op == task.Click && hubs.Says(place):
			promise[e] = 0.4
		default:
			continue
		}
		links = append(links, e)
	}
	slices.SortStableFunc(links, func(a, b *screen.Element) int { return cmp.Compare(promise[b], promise[a]) })
	var leads []offer
	for _, e := range links[:min(len(links), mostDetours)] {
		leads = append(leads, newOffer(s, decide.Option{Op: task.Click, Element: e}))
	}
	return leads
}

// goalLeadsTo reports whether the goal spells out a link's name, as a place or, in "In Address Book, ...", as where to begin.
func (r *run) goalLeadsTo(link *screen.Element) bool {
	says := func(lead string) bool { return strings.Contains(r.task.Goal, lead+link.Name) }
	return len(link.Name) > 3 && (says(" ") && !r.picksRecord(link) || says("In ") || says("Under ")) && r.screen.Scope(link.Name).Quality(r.task.Goal) >= screen.Phrase
}

var opensForm, showsOnly = phrase.New("new edit"), phrase.New("view")

// isPlainLink reports whether e only shows another page of this site, and is no row's.
func isPlainLink(s *screen.Screen, e *screen.Element) bool {
	if !e.Navigates() || !e.Usable() || e.Is(screen.Selected) || s.Enclosing(e, screen.Row, screen.Frame, "contentinfo") != nil || safety.MayAct(e.Href) {
		return false
	}
	// "Add user" leads to a form when its address says so too. Otherwise a command may be carried out at once.
	if name := phrase.New(e.Name); name.Commands() && !showsOnly.Says(name.Head()) && (!opensForm.Says(name.Head()) || !phrase.Of(screen.KeyWords(e.Href)).Says(name.Head())) {
		return false
	}
	here, err := url.Parse(s.URL)
	if err != nil {
		return false
	}
	there, err := here.Parse(e.Href)
	return err == nil && there.Host == here.Host && there.String() != s.URL
}
