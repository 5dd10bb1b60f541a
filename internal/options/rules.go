package options

import (
	"slices"
	"strings"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// Rules are the caller's limits on what is offered. The zero value allows all that is usable.
type Rules struct {
	task.Constraints
	// Controls, when given, is an allowlist.
	Controls []task.Step
	// Forbidden describes what the goal says to leave alone.
	Forbidden []task.Step
}

// Withheld is an option that is not offered, and why.
type Withheld struct {
	decide.Option
	Why string
}

// Split parts the options that may be offered from those that may not.
func (r *Rules) Split(s *screen.Screen, list []decide.Option) (offered []decide.Option, withheld []Withheld) {
	judge := &judge{Rules: r, screen: s, scopes: map[string]*screen.Scope{}}
	offered = list[:0]
	for _, option := range list {
		if why := judge.objection(&option); why != "" {
			withheld = append(withheld, Withheld{option, why})
		} else {
			offered = append(offered, option)
		}
	}
	return offered, withheld
}

// Objection returns why one option may not be offered, or "".
func (r *Rules) Objection(s *screen.Screen, option decide.Option) string {
	if _, withheld := r.Split(s, []decide.Option{option}); len(withheld) > 0 {
		return withheld[0].Why
	}
	return ""
}

// Objections that callers tell apart.
const (
	BehindDialog = "is behind a dialog"
	LacksEntry   = "has no such entry"
)

type judge struct {
	*Rules
	screen *screen.Screen
	scopes map[string]*screen.Scope
}

func (j *judge) objection(o *decide.Option) string {
	e := o.Element
	switch {
	case len(j.Ops) > 0 && !slices.ContainsFunc(j.Ops, func(op task.Op) bool { return covers(op, o) }):
		return "needs an operation that constraints.ops leaves out"
	case len(j.Controls) > 0 && !slices.ContainsFunc(j.Controls, func(control task.Step) bool { return j.allows(&control, o) }):
		return "is not among controls"
	case e == nil:
		return ""
	case e.Is(screen.Behind):
		return BehindDialog
	case e.Is(screen.Disabled) && o.Op != task.Scroll:
		return "is disabled"
	case e.Is(screen.ReadOnly) && o.Op == task.Fill:
		return "is read-only"
	case slices.ContainsFunc(j.Avoid, func(name string) bool { return mentions(o, name) }):
		return "is ruled out by constraints.avoid"
	case slices.ContainsFunc(j.Forbidden, func(rule task.Step) bool { return j.forbids(&rule, o) }):
		return "is one that the goal says to leave alone"
	}
	return ""
}

// covers reports whether allowing op allows the option. A choice is made by clicking on many widgets.
func covers(op task.Op, o *decide.Option) bool {
	chooses := o.Opens || o.Value != "" && (o.Op == task.Click || o.Op == task.Check)
	return op == o.Op || op == task.Select && chooses
}

func mentions(o *decide.Option, name string) bool {
	name = screen.Fold(name)
	return strings.Contains(screen.Fold(o.Element.Name), name) || o.Op == task.Select && strings.Contains(screen.Fold(o.Value), name)
}

func (j *judge) allows(control *task.Step, o *decide.Option) bool {
	if !covers(control.Op, o) || control.Input != "" && control.Input != o.Input {
		return false
	}
	if key, _ := task.KeyNamed(control.Key); control.Key != "" && key != o.Value {
		return false
	}
	same := func(text string) func(string) bool {
		return func(guess string) bool { return screen.Fold(guess) == screen.Fold(text) }
	}
	if control.Op == task.Select && len(control.Value) > 0 && !slices.ContainsFunc(control.Value, same(o.Value)) {
		return false
	}
	e := o.Element
	if len(control.Name) == 0 || e == nil {
		return len(control.Name) == 0
	}
	// The entries of a home-made list come with the list.
	entry := control.Op == task.Select && o.Op != task.Select && !o.Opens && (e.Role == "option" || j.in(e, control.Name))
	named := slices.ContainsFunc(control.Name, same(e.Name)) || slices.ContainsFunc(control.Name, same(strings.TrimRight(e.Name, ":* ")))
	return entry || named && (control.Role == "" || e.HasRole(screen.RoleNamed(control.Role))) && (len(control.In) == 0 || j.in(e, control.In))
}

func (j *judge) forbids(rule *task.Step, o *decide.Option) bool {
	if len(rule.Name)+len(rule.In) == 0 || len(rule.In) > 0 && !j.in(o.Element, rule.In) {
		return false
	}
	return len(rule.Name) == 0 || slices.ContainsFunc(rule.Name, func(name string) bool {
		return phrase.Compare(phrase.New(name), phrase.New(o.Element.Name)).Leads || o.Op == task.Select && phrase.Equal(name, o.Value)
	})
}

// in reports whether e lies in a row, card or section that says one of the places.
func (j *judge) in(e *screen.Element, places task.Guesses) bool {
	return slices.ContainsFunc(places, func(place string) bool {
		if j.scopes[place] == nil {
			j.scopes[place] = j.screen.Scope(place)
		}
		fit := j.scopes[place].Fit(e)
		return fit.Quality >= screen.Phrase && (fit.Named || fit.Own || fit.Region.Shape != "")
	})
}

// IsCalled reports whether e has exactly one of a step's names, or the step has none.
func IsCalled(step *task.Step, e *screen.Element) bool {
	return len(step.Name) == 0 || slices.ContainsFunc(step.Name, func(name string) bool { return phrase.Equal(name, e.Name) })
}

// BetterGuess returns a disabled control that has an earlier one of a step's names than chosen has, or nil. It may be about to be enabled.
func BetterGuess(step *task.Step, chosen decide.Option, withheld []Withheld) *Withheld {
	for _, name := range step.Name {
		if phrase.Equal(name, chosen.Element.Name) {
			break
		}
		for i, w := range withheld {
			if e := w.Element; e.Is(screen.Disabled) && !e.Is(screen.Behind|screen.Concealed) && e.Role == chosen.Element.Role && phrase.Equal(name, e.Name) {
				return &withheld[i]
			}
		}
	}
	return nil
}

// Named returns a control that a step names exactly but cannot use: one that is
// withheld, or a list that lacks the entry. It returns nil if there is none.
func Named(s *screen.Screen, step *task.Step, offered []decide.Option, withheld []Withheld) *Withheld {
	named := func(e *screen.Element) bool { return len(step.Name) > 0 && IsCalled(step, e) }
	var behind *Withheld
	for i := range withheld {
		w := &withheld[i]
		entry := step.Op == task.Select && w.Op != task.Fill && !w.Opens && !w.Partial && (len(step.Name) == 0 || w.Op != task.Select)
		itsRow := len(step.Name) == 0 && w.Fit.Region != nil && w.Fit.Region.Shape != ""
		switch {
		case !named(w.Element) && !entry && !itsRow:
		case w.Why != BehindDialog:
			return w
		case behind == nil:
			behind = w
		}
	}
	if step.Op == task.Select || step.Op == task.Fill {
		for e := range s.All() {
			if e.Type == "select" && e.Usable() && len(step.In) == 0 && named(e) && !slices.ContainsFunc(offered, func(o decide.Option) bool { return o.Element == e }) {
				return &Withheld{decide.Option{Op: task.Click, Element: e}, LacksEntry}
			}
		}
	}
	return behind
}
