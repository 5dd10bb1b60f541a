package routes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/decide/builtin"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

const (
	// likely is the probability from which one later step is enough to bear a guess out. A wilder one needs two.
	likely = 0.2
	// ruled is the confidence of an answer that follows from the rules. It is not calibrated.
	ruled = 0.95
)

// Panel is the built-in judge of one subtask's rollouts.
type Panel struct {
	routes []Route
	// Finalists are the rollouts to choose from: of those that have arrived, one for each outcome.
	Finalists []int
	// tried holds the guesses whose rollouts have got to an end, and failed those that one got stuck after.
	tried, failed map[string]bool
}

// NewPanel returns the judge of some routes.
func NewPanel(routes []Route) *Panel {
	p := &Panel{routes: routes, tried: map[string]bool{}, failed: map[string]bool{}}
	for _, route := range routes {
		for _, guess := range route.Guesses {
			p.tried[guess.path()] = p.tried[guess.path()] || route.End != Unfinished
			p.failed[guess.path()] = p.failed[guess.path()] || route.End == Stuck
		}
	}
	for i := range routes {
		same := slices.IndexFunc(p.Finalists, func(j int) bool { return slices.Equal(routes[i].outcome(), routes[j].outcome()) })
		switch {
		case !routes[i].Arrived():
		case len(routes[i].Guesses) == 0:
			p.Finalists = []int{i}
			return p
		case same < 0:
			p.Finalists = append(p.Finalists, i)
		case !p.borneOut(&routes[p.Finalists[same]]):
			p.Finalists[same] = i
		}
	}
	return p
}

// Question asks which finalist does what the goal says.
func (p *Panel) Question(goal string, inputs task.Inputs) *decide.Question {
	q := &decide.Question{Kind: decide.Judge, Text: "Which of these tries does just what the goal says?", Goal: goal, Inputs: inputs}
	for _, i := range p.Finalists {
		route := &p.routes[i]
		text := fmt.Sprintf("try %d: %s", i+1, strings.Join(append(route.Report(false).Guesses, route.changes...), "; "))
		if s := route.screen; s != nil {
			text = fmt.Sprintf("%s; on the screen %q: %s", screen.Clip(text, 700), screen.Line(s.Title, 60), screen.Line(s.Text, 400))
		}
		q.Options = append(q.Options, decide.Option{Text: text})
	}
	return q
}

// Name is that of the built-in decider, of which the panel is a part.
func (p *Panel) Name() string { return builtin.Name }

// Decide is sure of a finalist only if it alone has had each of its guesses borne out, and every plausible rival to those has been tried.
func (p *Panel) Decide(context.Context, *decide.Question) (decide.Answer, error) {
	answer := decide.Answer{Probs: make([]float64, len(p.Finalists))}
	var sound []int
	for n, i := range p.Finalists {
		if answer.Probs[n] = (1 - ruled) / float64(len(p.Finalists)); p.borneOut(&p.routes[i]) {
			sound = append(sound, n)
		}
	}
	for _, n := range sound {
		answer.Probs[n] = ruled / float64(len(sound))
		for _, guess := range p.routes[p.Finalists[n]].Guesses {
			if slices.ContainsFunc(guess.rivals, func(rival string) bool { return !p.tried[rival] }) {
				answer.Probs[n] /= 2
			}
		}
	}
	return answer, nil
}

// borneOut reports whether what followed each of a route's guesses shows it to be right.
func (p *Panel) borneOut(route *Route) bool {
	return !slices.ContainsFunc(route.Guesses, func(guess Guess) bool {
		switch {
		case route.End == Verified && guess.Edits:
			// A form may be saved whichever field was filled.
			return !slices.ContainsFunc(guess.rivals, func(rival string) bool { return p.failed[rival] })
		case route.End == Verified:
			return false
		case guess.Probability >= likely:
			return guess.Edits || len(guess.borne) < 1
		}
		return guess.Edits || len(guess.borne) < 2
	})
}
