// Package routes compares the ways that the rollouts of a subtask have taken.
package routes

import (
	"maps"
	"net/url"
	"slices"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// Plausible is the probability from which an option has to be tried before another can be preferred to it.
const Plausible = 0.02

// End is where a rollout has stopped.
type End int

// The ends.
const (
	Unfinished End = iota // it is still running, or it broke
	Writing               // it is about to write, or to take a step that is held
	Verified              // its checks hold
	Stuck                 // it could not go on
)

// Option is one way on from a place where the decider was unsure.
type Option struct {
	Text             string
	Probability      float64
	Edits, Navigates bool
}

// Guess is the option that a rollout took at such a place.
type Guess struct {
	Option
	// fork names the place by the guesses that led there, and rivals are the other plausible options at it.
	fork   string
	rivals []string
	screen *screen.Screen
	// borne holds the controls that later steps named exactly, and that the guess brought up.
	borne map[string]bool
}

// Route is what one rollout has done.
type Route struct {
	Guesses []Guess
	End     End
	// reason is why it stopped by itself, if it has.
	reason task.Reason
	// changes describes its edits and submits, and last its latest step, which was on screen.
	changes []string
	last    string
	screen  *screen.Screen
}

// Guess adds the pick of one of a screen's options.
func (r *Route) Guess(s *screen.Screen, options []Option, pick int) {
	guess := Guess{Option: options[pick], screen: s, borne: map[string]bool{}}
	if n := len(r.Guesses); n > 0 {
		guess.fork = r.Guesses[n-1].path()
	}
	for i, option := range options {
		if i != pick && option.Probability >= Plausible {
			guess.rivals = append(guess.rivals, guess.fork+"\n"+option.Text)
		}
	}
	r.Guesses = append(r.Guesses, guess)
}

func (g *Guess) path() string { return g.fork + "\n" + g.Text }

// Take adds a step. exact says that the outline names its control exactly.
func (r *Route) Take(s *screen.Screen, option *decide.Option, exact bool) {
	r.last, r.screen = option.Describe(s), s
	if change := withoutSite(s.URL) + " " + r.last; (option.Op.Edits() || option.Submits()) && !slices.Contains(r.changes, change) {
		r.changes = append(r.changes, change)
	}
	for _, guess := range r.Guesses {
		if e := option.Element; exact && !slices.ContainsFunc(guess.screen.Elements, func(was screen.Element) bool { return was.Role == e.Role && was.Name == e.Name }) {
			guess.borne[e.Label()] = true
		}
	}
}

// Stop takes in the result of a rollout that has ended by itself, which is nil if it could not start.
func (r *Route) Stop(result *task.Result) {
	if result == nil || r.End != Unfinished {
		return
	}
	switch r.reason = result.Reason; {
	case r.reason == task.Irreversible, r.reason == task.Watched, r.reason == task.NeedsVerification:
		r.End = Writing
	case result.Status == task.Escalated && !slices.Contains([]task.Reason{task.Deadline, task.Cancelled, task.LoadingTimeout, task.LoadFailed, task.UnknownEffect, task.DeciderError}, r.reason):
		r.End = Stuck
	}
}

// Arrived reports whether the rollout has got as far as a write, or to its end.
func (r *Route) Arrived() bool { return r.End == Writing || r.End == Verified }

// Clone returns a copy that later steps do not change.
func (r *Route) Clone() Route {
	clone := *r
	clone.Guesses, clone.changes = slices.Clone(r.Guesses), slices.Clone(r.changes)
	for i := range clone.Guesses {
		clone.Guesses[i].borne = maps.Clone(clone.Guesses[i].borne)
	}
	return clone
}

// Report returns the rollout as a caller sees it.
func (r *Route) Report(won bool) task.Rollout {
	report := task.Rollout{Outcome: "lost", Reached: screen.Clip(r.last, 80)}
	if won {
		report.Outcome = "won"
	} else if r.reason != "" {
		report.Outcome = string(r.reason)
	}
	for _, guess := range r.Guesses {
		report.Guesses = append(report.Guesses, screen.Clip(guess.Text, 80))
	}
	return report
}

// outcome is the same for routes that come to the same thing. A link that was guessed counts by where it led.
func (r *Route) outcome() []string {
	outcome := slices.Clone(r.changes)
	for _, guess := range r.Guesses {
		if !guess.Navigates || len(r.changes) == 0 {
			outcome = append(outcome, guess.Text)
		}
	}
	return outcome
}

// withoutSite lets addresses on separate back ends be compared.
func withoutSite(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	parsed.Scheme, parsed.Host = "", ""
	return parsed.String()
}
