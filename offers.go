package errand

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/gate"
	"github.com/errand/errand/internal/learn"
	"github.com/errand/errand/internal/options"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// Planner is the backend of a step that the planner chose at a hand-back.
const Planner = "planner"

// Offers that are not actions.
const (
	offerSkip = "skip"
	offerDone = "done"
)

// offer is an option handed to the planner, kept by what it means and not by its element.
type offer struct {
	task.Option
	action  decide.Option
	element string
	// meaning describes the element, and twins counts those that it also described.
	meaning string
	twins   int
	// completes is set when it carries out the pending step, and standIn when it may only lead to that.
	completes, standIn bool
	// tied is set when another record is just as good, and lesson is what choosing it would teach.
	tied   bool
	lesson *learn.Answered
	// by is who has picked it, if not the planner.
	by string
}

func newOffer(s *screen.Screen, option decide.Option) offer {
	o := offer{Option: task.Option{Text: screen.Clip(option.Describe(s), 190)}, action: option}
	if e := option.Element; e != nil {
		o.element, o.meaning = e.ID, s.Describe(e)
		o.twins = len(o.candidates(s, e.Role, e.Name))
		o.action.Element = &screen.Element{Role: e.Role, Name: e.Name}
	}
	o.action.Fit = screen.Fit{}
	return o
}

func (o *offer) candidates(s *screen.Screen, role, name string) []*screen.Element {
	var found []*screen.Element
	for e := range s.All() {
		if e.Role == role && e.Name == name && s.Describe(e) == o.meaning {
			found = append(found, e)
		}
	}
	return found
}

// on finds the offer's element on a screen: the same node if it means the same, or else the only one that does.
func (o *offer) on(s *screen.Screen) *screen.Element {
	found := o.candidates(s, o.action.Element.Role, o.action.Element.Name)
	if at := slices.IndexFunc(found, func(e *screen.Element) bool { return e.ID == o.element }); at >= 0 {
		return found[at]
	}
	if len(found) == 1 && o.twins == 1 {
		return found[0]
	}
	return nil
}

// offer adds the best options to a hand-back: first those that the step may mean, then what else might lead to it.
func (r *run) offer(ctx context.Context, end *stopped, found *finding) {
	end.decision = new(r.record(found))
	add := func(f *finding, limit int, least float64, mark func(*offer)) {
		for _, i := range f.Ranked() {
			option := f.Options[i]
			if len(end.offers) >= limit || f.Probs[i] < least {
				return
			}
			if option.Element == nil {
				continue
			}
			listed := slices.ContainsFunc(end.offers, func(o offer) bool {
				return o.element == option.Element.ID && o.action.Op == option.Op && o.action.Value == option.Value
			})
			if listed || !r.mayOffer(f.Screen, option) {
				continue
			}
			o := newOffer(f.Screen, option)
			o.ID = "o" + strconv.Itoa(len(end.offers)+1)
			if f == found {
				o.Probability, o.tied = rounded(f.Probs[i]), f.ties(i)
				if f.Step != nil && !o.tied {
					o.lesson = &learn.Answered{Question: f.Question, Right: i}
				}
			}
			mark(&o)
			end.offers = append(end.offers, o)
		}
	}
	for _, api := range r.apiOptions() {
		if len(end.offers) < mostOffers/2 {
			end.offers = append(end.offers, offer{Option: task.Option{ID: "o" + strconv.Itoa(len(end.offers)+1), Text: screen.Clip(api.Text, 120)}, action: api})
		}
	}
	step := found.Step
	if step == nil {
		add(found, mostOffers-1, 0, func(o *offer) { o.completes = r.open })
		if r.open {
			end.offers = append(end.offers, offer{Option: task.Option{ID: offerDone, Text: "nothing is left to do: run the checks"}})
		}
		return
	}
	if end.reason == task.Ambiguous {
		add(found, mostOffers, found.Confidence/50, func(o *offer) { o.completes = true })
		return
	}
	meant := func(o *offer) {
		o.completes, o.standIn = true, o.action.Op == task.Click && !o.action.Opens && o.action.Value == ""
	}
	const plausible = 0.004
	add(found, mostOffers-2, plausible, meant)
	if end.reason != task.Covered {
		add(r.loosely(ctx, found), mostOffers-2, plausible, meant)
	}
	if step.Op.Edits() {
		add(found, mostOffers-3, 0, meant)
	}
	others := r.openQuestion(ctx, strings.Join(slices.Concat(step.Name, step.Name, step.In), " "))
	add(others, mostOffers-1, 0, func(o *offer) {
		if o.standIn = step.Op == task.Click && end.reason != task.Covered; !o.standIn {
			o.Text = "first " + o.Text
		}
	})
	if !r.direct {
		end.offers = append(end.offers, offer{Option: task.Option{ID: offerSkip, Text: "skip this step"}})
	}
}

// mayOffer reports whether an option could be taken, or held for the person if the caller allows that.
func (r *run) mayOffer(s *screen.Screen, option decide.Option) bool {
	refusal, refused := errors.AsType[*gate.Refusal](r.gate.Judge(s, &r.newMove(s, option).Request, r.edited))
	return !refused || refusal.Reason == task.Watched || refusal.Reason == task.Irreversible && r.task.Constraints.AllowIrreversible
}

// ties reports whether another record's option is as likely as option i.
func (f *finding) ties(i int) bool {
	record := f.Screen.Record(f.Options[i].Element)
	for j, p := range f.Probs {
		if e := f.Options[j].Element; j != i && e != nil && math.Abs(p-f.Probs[i]) < f.Probs[i]/20 {
			if other := f.Screen.Record(e); f.Tied || record != nil && other != nil && other != record {
				return true
			}
		}
	}
	return false
}

// loosely grounds a step again without what narrowed it, to have something to offer.
func (r *run) loosely(ctx context.Context, found *finding) *finding {
	step := *found.Step
	if blocker := found.blocker; blocker != nil && blocker.Why == options.LacksEntry {
		entries := &finding{Question: r.question(found.Screen, &step)}
		for _, entry := range blocker.Element.Choices {
			entries.Options = append(entries.Options, decide.Option{Op: task.Select, Element: blocker.Element, Value: entry})
			entries.Probs = append(entries.Probs, 0.01)
		}
		return entries
	}
	if len(step.Name) == 0 {
		step.Name = step.In
	}
	step.In, step.Nth = nil, 0
	return r.groundOn(ctx, found.Screen, &step)
}

// takeChoice finds the planner's choice again on the current screen.
func (r *run) takeChoice() ([]*move, error) {
	choice := r.chosen
	r.chosen = nil
	switch choice.ID {
	case offerSkip:
		r.waived = true
		r.skip(r.stepAt(r.next), "skipped by the planner")
		return nil, nil
	case offerDone:
		r.claimed = true
		return nil, nil
	}
	if choice.action.API != nil {
		return nil, useAPI(choice.action.API)
	}
	option := choice.action
	if option.Element = choice.on(r.screen); option.Element == nil {
		return nil, handBack(task.NoMatch, "The screen has changed, and %s is not there as it was. Resume to get new options.", choice.meaning)
	}
	if option.Input != "" && (option.Op == task.Fill || option.Op == task.Upload) {
		option.Value = string(r.task.Inputs[option.Input])
	}
	if why := r.rules().Objection(r.screen, option); why != "" {
		return nil, handBack(task.Unavailable, "%s %s. Resume to get new options.", choice.meaning, why)
	}
	m := r.newMove(r.screen, option)
	m.Backend, m.again, m.tied, m.leads = cmp.Or(choice.by, Planner), choice, choice.tied, !choice.completes && !r.open
	if choice.lesson != nil {
		r.lessons = append(r.lessons, *choice.lesson)
	}
	m.completes = choice.completes && !choice.standIn && !option.Opens
	r.try.standIn = choice.standIn
	return []*move{m}, nil
}

// afterStandIn decides what the planner's choice was for. If it has brought up
// the very control that the step names, it only led there; otherwise it was that control.
func (r *run) afterStandIn(certain bool, found *finding) *move {
	r.try.standIn = false
	if certain && (found.Fresh[found.option().Element.ID] || r.before != nil && r.before.Document != r.screen.Document && r.before.Element(r.last) != nil && !hasNamed(r.before, found.option().Element)) {
		r.lessons = r.lessons[:max(0, len(r.lessons)-1)] // The choice was not the step's control after all.
		return r.accept(found)
	}
	r.tapeStandIn()
	r.advance()
	return nil
}

func hasNamed(s *screen.Screen, like *screen.Element) bool {
	return slices.ContainsFunc(s.Elements, func(e screen.Element) bool { return e.Role == like.Role && e.Name == like.Name })
}
