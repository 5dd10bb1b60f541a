package replay

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/grounder"
	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/internal/redact"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// Target describes a control by its role, name and surroundings, never by its position.
type Target struct {
	Op   task.Op `json:"op"`
	Role string  `json:"role"`
	// Unmarked is set for a control that its author gave no role.
	Unmarked bool `json:"unmarked,omitempty"`
	// Name has <1> where the step's first guess stood, <2> for its second, and so on.
	Name Text `json:"name"`
	// Section is the name of its section or dialog.
	Section Text `json:"section,omitempty"`
	// Record is how its row or card begins, when the step does not say which.
	Record Text `json:"record,omitempty"`
	// Whole is set when the step's `in` was a whole cell or line of that row, and not part of one.
	Whole bool `json:"whole,omitempty"`
	// Only is a digest of the words that the step had, when the control cannot be told from other words.
	Only string `json:"only,omitempty"`
}

// Text is folded screen text or, where that happens to hold an input's value, '#' and its digest.
type Text string

func textOf(folded string, filter redact.Filter) Text {
	if filter.Text(folded) != folded || strings.HasPrefix(folded, "#") {
		return Text("#" + Digest(folded))
	}
	return Text(folded)
}

func (t Text) is(folded string) bool {
	if strings.HasPrefix(string(t), "#") {
		return string(t[1:]) == Digest(folded)
	}
	return string(t) == folded
}

// Context is the step that a control is described or sought for, with its references expanded.
type Context struct {
	Step   *task.Step
	Inputs task.Inputs
	Redact redact.Filter
}

// varying returns the guesses that hold an input's value, and so may differ next time.
func (c Context) varying(guesses ...string) []string {
	return slices.DeleteFunc(slices.Clone(guesses), func(guess string) bool { return c.Redact.Text(guess) == guess })
}

// guesses returns what the step calls its control. An entry of a list is called by the choice.
func (c Context) guesses(o *decide.Option) []string {
	if o.Value == "" || o.Opens || o.Op != task.Click && o.Op != task.Check {
		return c.Step.Name
	}
	if c.Step.Input != "" {
		return []string{string(c.Inputs[c.Step.Input])}
	}
	return c.Step.Value
}

// form folds text, and marks the place of the first guess that it holds.
func form(text string, guesses []string) (folded string, marked bool) {
	folded = screen.Fold(text)
	for i, guess := range guesses {
		if guess = screen.Fold(guess); guess != "" && strings.Contains(folded, guess) {
			return strings.Replace(folded, guess, "<"+strconv.Itoa(i+1)+">", 1), true
		}
	}
	return folded, false
}

func (c Context) name(o *decide.Option) (string, bool) {
	if name, marked := form(o.Element.Name, c.guesses(o)); marked || len(c.guesses(o)) > 0 {
		return name, marked
	}
	// An unnamed control takes its name from its row, which the step picks.
	return form(o.Element.Name, c.Step.In)
}

func (c Context) section(s *screen.Screen, e *screen.Element) string {
	for r := range s.Around(e) {
		if r.Name != "" && r.Name != e.Name || r.Kind == screen.Dialog {
			return c.regionName(r)
		}
	}
	return ""
}

func (c Context) regionName(r *screen.Region) string {
	return r.Noun() + " " + screen.Fold(c.Redact.Text(screen.Line(r.Name, 80)))
}

func (t *Target) looser(o *decide.Option) bool { return t.Whole && o.Fit.Quality < screen.Whole }

// Excludes reports whether an option cannot be the target, moved: its row only
// resembles the step's, or it is a button outside a section that is still there.
func (c Context) Excludes(t *Target, s *screen.Screen, o *decide.Option) bool {
	if t.looser(o) || !o.Submits() {
		return t.looser(o)
	}
	e := o.Element
	for r := range s.Around(e) {
		if c.regionName(r) == string(t.Section) {
			return false
		}
	}
	return len(c.Step.In) == 0 && slices.ContainsFunc(s.Regions, func(r screen.Region) bool { return r.Name != "" && c.regionName(&r) == string(t.Section) })
}

// Renamed reports whether an option is of the target's kind, stands in its place, and is called what the step says or a close synonym.
func (c Context) Renamed(t *Target, s *screen.Screen, o *decide.Option) bool {
	e := o.Element
	placed := len(c.Step.In) > 0 || t.Record == "" && string(t.Section) == c.section(s, e)
	return placed && o.Op == t.Op && e.Role == t.Role && e.Is(screen.Unmarked) == t.Unmarked && len(c.varying(c.Step.Name...)) == 0 &&
		slices.ContainsFunc(c.Step.Name, func(name string) bool {
			match := phrase.Compare(phrase.New(name), phrase.New(e.Name))
			return match.CloseRecall == 1 && !match.Widens && !match.Opposed && !e.Navigates() || match.CloseRecall+match.ClosePrecision == 2
		})
}

func recordOf(s *screen.Screen, e *screen.Element) string {
	record := s.Record(e)
	if record == nil {
		return ""
	}
	for line := range strings.FieldsFuncSeq(s.TextOf(record), func(r rune) bool { return r == '\n' || r == '\t' }) {
		if screen.HasWords(line) && strings.TrimSpace(line) != e.Name {
			return screen.Fold(screen.Line(line, 80))
		}
	}
	return ""
}

// Describe returns the target of an option on a screen.
func (c Context) Describe(s *screen.Screen, o *decide.Option) *Target {
	e := o.Element
	name, marked := c.name(o)
	t := &Target{Op: o.Op, Role: e.Role, Whole: o.Fit.Quality == screen.Whole && o.Fit.Region.Kind == screen.Row, Unmarked: e.Is(screen.Unmarked), Name: textOf(name, c.Redact), Section: Text(c.section(s, e))}
	if len(c.Step.In) > 0 && e.Is(screen.Guessed) && len(c.Step.Name) == 0 || len(c.Step.Name) == 0 && len(c.varying(c.Step.In...)) > 0 && !hasNamesake(s, e) {
		t.Name = "" // The row is all that the step goes by, and the name is that row's own.
	}
	if len(c.Step.In) == 0 && c.Step.Nth == 0 && hasNamesake(s, e) {
		t.Record = textOf(recordOf(s, e), c.Redact)
	}
	if !marked && len(c.varying(c.guesses(o)...)) > 0 || o.Partial {
		t.Only = c.words()
	}
	return t
}

func (c Context) words() string { return Digest(c.Step, c.Inputs[c.Step.Input]) }

func hasNamesake(s *screen.Screen, e *screen.Element) bool {
	return slices.ContainsFunc(s.Elements, func(other screen.Element) bool {
		return other.ID != e.ID && other.Role == e.Role && other.Name == e.Name
	})
}

// Find returns the one option that is the target, or nil if there is none or more than one.
func (c Context) Find(t *Target, s *screen.Screen, options []decide.Option) *decide.Option {
	if t.Only != "" && t.Only != c.words() {
		return nil
	}
	var matches []decide.Option
	for _, o := range options {
		if t.Op == task.Hover && o.Op == task.Click {
			o.Op = task.Hover
		}
		if o.Element.Role != t.Role || o.Element.Is(screen.Unmarked) != t.Unmarked || o.Op != t.Op && (!o.Op.Edits() || !t.Op.Edits()) || o.Partial && t.Only == "" || t.looser(&o) {
			continue
		}
		if name, _ := c.name(&o); (t.Name == "" || t.Name.is(name)) && (t.Record == "" || t.Record.is(recordOf(s, o.Element))) {
			matches = append(matches, o)
		}
	}
	// With a row to go by, its section's name may be the row's own; any other must be as it was.
	if len(c.Step.In) == 0 && c.Step.Nth == 0 {
		matches = c.inSection(t, s, matches)
	}
	// What is left must be one control by the same rules as a first run: the closest row, and no tie.
	rest := grounder.Analyse(&decide.Question{Step: &task.Step{Op: c.Step.Op, In: c.Step.In, Nth: c.Step.Nth}, Screen: s, Options: matches})
	if len(rest.Rows) != 1 || len(c.Step.In) > 0 && grounder.Rivalled(&decide.Question{Step: c.Step, Screen: s, Options: options}, &matches[rest.Rows[0].Option]) {
		return nil
	}
	return &matches[rest.Rows[0].Option]
}

// freshID is an id that a title ends with, as in "New folder (7uxoz-ria9h)".
var freshID = regexp.MustCompile(` \((\w+-[\w-]+|\w*\d\w*)\)$`)

// inSection keeps the options in the target's section. A field may be in one that differs only by an id made anew each time.
func (c Context) inSection(t *Target, s *screen.Screen, options []decide.Option) []decide.Option {
	keep := func(form func(string) string) []decide.Option {
		return slices.DeleteFunc(slices.Clone(options), func(o decide.Option) bool { return form(string(t.Section)) != form(c.section(s, o.Element)) })
	}
	if same := keep(func(name string) string { return name }); len(same) > 0 || !t.Op.Edits() {
		return same
	}
	return keep(func(name string) string { return freshID.ReplaceAllString(name, "()") })
}
