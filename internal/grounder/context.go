package grounder

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/options"
	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// analysis holds what is worked out once for a question.
type analysis struct {
	*decide.Question
	guesses []phrase.Phrase
	// cores are the guesses less a last word that only says what kind of control it is.
	cores []phrase.Phrase
	// scopes find the guesses that the screen says anywhere, and are nil for the others.
	scopes func() []*screen.Scope
	role   string
	input  phrase.Phrase
	last   *screen.Element
	// wantsSearch and wantsText say whether the step's words speak of a search box, or of a body of text.
	wantsSearch, wantsText bool
	// fields, areas and holders count the options that are open fields, text areas and holders of the exact choice.
	fields, areas, holders int
	sources                []source
	// names holds the names of each option, and ranks the first guess that is exactly one of them.
	names [][]string
	ranks []int
	// commit is the name of the button that ends the form or dialog in hand, home.
	commit string
	home   *screen.Region
}

var roleNouns = map[string]bool{
	"tab": true, "button": true, "link": true, "icon": true, "field": true, "box": true, "checkbox": true, "input": true,
	"menu": true, "dropdown": true, "column": true, "section": true, "option": true, "toggle": true,
}

var senses = sync.OnceValue(func() (words struct{ search, text phrase.Phrase }) {
	words.search, words.text = phrase.New("search"), phrase.New("content")
	return words
})

func newAnalysis(q *decide.Question) *analysis {
	a := &analysis{Question: q, role: screen.RoleNamed(q.Step.Role), input: phrase.Of(screen.KeyWords(q.Step.Input)), last: q.Screen.Element(q.Last)}
	for _, name := range q.Step.Name {
		a.guesses = append(a.guesses, phrase.New(screen.Undoubled(name)))
	}
	for _, guess := range a.guesses {
		// "Details tab" is the tab called Details.
		if n := len(guess.Words); n > 1 && roleNouns[guess.Words[n-1]] {
			guess = phrase.Of(guess.Words[:n-1])
		}
		a.cores = append(a.cores, guess)
	}
	says := func(word phrase.Phrase) bool {
		return slices.ContainsFunc(a.guesses, func(guess phrase.Phrase) bool { return guess.Says(word) })
	}
	a.wantsSearch = says(senses().search) || a.input.Says(senses().search) || a.role == "searchbox"
	a.wantsText = says(senses().text)
	a.scopes = sync.OnceValue(func() []*screen.Scope {
		scopes, text := make([]*screen.Scope, len(a.guesses)), screen.Fold(q.Screen.Text)
		for i, name := range q.Step.Name {
			if strings.Contains(text, screen.Fold(name)) {
				scopes[i] = q.Screen.Scope(name)
			}
		}
		return scopes
	})
	a.commit, a.home = a.committer()
	for i := range q.Options {
		o := &q.Options[i]
		if o.Op == task.Fill && !a.Edited[o.Element.ID] && a.isSearch(o.Element) == a.wantsSearch {
			a.fields++
			if o.Element.Type == "multiline" {
				a.areas++
			}
		}
		if a.holds(o) {
			a.holders++
		}
	}
	return a
}

func (a *analysis) holds(o *decide.Option) bool {
	return !o.Partial && (o.Op == task.Select && a.Step.Op != task.Click || a.isEntry(o))
}

func (a *analysis) isSearch(e *screen.Element) bool { return options.IsSearchBox(a.Screen, e) }

// context sets the features that do not depend on the step's name.
func (a *analysis) context(row *Row) {
	o, x, s := row.option, &row.X, a.Screen
	e := o.Element
	switch a.Step.Op {
	case task.Fill, task.Upload, task.Credential:
		x[filling] = 1
	case task.Select:
		x[selecting] = 1
	case task.Check, task.Uncheck:
		x[checking] = 1
	default:
		x[clicking] = 1
		x.set(clickOnField, e.IsField() && o.Op == task.Click && e.Role != "combobox" && !e.HasRole(a.role))
		x.set(clickOnEntry, o.Op == task.Select)
		x.set(handle, e.Is(screen.Draggable) && e.Is(screen.Unmarked) && a.Step.Op != task.Drag && s.Enclosing(e, screen.Dialog) != nil)
		x.set(current, e.Is(screen.Selected) || a.leadsHere(e))
		x.set(submits, e.Is(screen.Submits))
		x.set(submitsAsAsked, e.Role == "button" && x[withinLeads]+x[sameSense]+x[leads] > 0 && (e.Is(screen.Submits) || s.Enclosing(e, screen.Dialog) != nil))
		x.set(commits, a.home != nil && isButton(e) && e.Name == a.commit && s.Enclosing(e, a.home.Kind) == a.home)
		x.set(clickOnBox, e.Role == "checkbox" && o.Op == task.Click && a.role != "checkbox")
	}
	if a.role != "" && len(a.guesses) > 0 {
		x.set(roleAgrees, e.HasRole(a.role))
		x.set(roleDiffers, !e.HasRole(a.role) && (!isPressed(a.role) || !isPressed(e.Role)))
		x.set(roleNear, !e.HasRole(a.role) && isPressed(a.role) && isPressed(e.Role))
	}
	x.set(plainText, e.Role == "text")
	x.set(unmarked, e.Is(screen.Unmarked) && e.Role != "text")
	x.set(wholeRow, e.Role == screen.Row)
	x.set(navigates, e.Navigates())
	x.set(inDialog, s.Enclosing(e, screen.Dialog) != nil)
	x.set(inNavigation, s.Enclosing(e, "navigation", "banner", "contentinfo", "complementary") != nil)
	if fit := o.Fit; fit.Region != nil {
		x.set(ownText, fit.Own && len(a.guesses) == 0)
		x.set(wideFit, !fit.Named && !fit.Own && fit.Region.Kind != screen.Dialog && fit.Region.End-fit.Region.Start > 800)
		x.set(looseFit, fit.Quality < screen.Phrase)
	} else {
		x.set(inRecord, !e.IsField() && s.Enclosing(e, screen.Row) != nil)
	}
	a.recency(e, x)
	if o.Op == task.Fill {
		a.field(o, x)
	}
	if a.Step.Op == task.Select || a.Step.Op == task.Fill && o.Op != task.Fill {
		_, toggle := options.Toggle(o.Value)
		x.set(holdsChoice, a.holds(o))
		x.set(onlyHolder, a.holds(o) && a.holders == 1 && !toggle && len(o.Value) > 2 && strings.Trim(o.Value, "0123456789") != "")
		x.set(partialChoice, o.Partial)
		x.set(opensList, o.Opens)
		x.set(choiceWidget, e.Type == "select" || e.Role == "option" || e.Role == "combobox" || e.Is(screen.Checkable))
		// With no name to go by, a closed list says nothing about what it holds.
		x.set(saysNothing, x[saysNothing] > 0 || o.Opens && len(a.guesses) == 0)
		x.set(beatenFit, o.Opens && len(a.guesses) == 0 && a.holders > 0)
	}
}

// leadsHere reports whether e is a link to the page that is showing.
func (a *analysis) leadsHere(e *screen.Element) bool {
	return e.Navigates() && len(e.Href) > 1 && strings.HasSuffix(a.Screen.URL, e.Href)
}

func isPressed(role string) bool {
	return role == "link" || role == "button" || role == "menuitem" || role == "tab"
}

// recency relates an element to the action before.
func (a *analysis) recency(e *screen.Element, x *Vector) {
	s := a.Screen
	x.set(fresh, a.Fresh[e.ID])
	if a.last == nil {
		return
	}
	says := x[contains]+x[same] > 0 || len(a.guesses) == 0 && a.Step.Op == task.Select
	x.set(suggested, says && a.Fresh[e.ID] && a.Edited[a.Last] && a.last.Is(screen.Editable) && !e.IsField() && !e.Is(screen.Submits) && s.Enclosing(e, screen.Row) == nil)
	x.set(actedOnLast, e == a.last && a.Step.Op != task.Key)
	if record := s.Record(a.last); record != nil && e != a.last && record.Kind != screen.Form {
		x.set(nearLast, s.Record(e) == record && (record.Kind != screen.Block || !e.IsField()))
	}
	x.set(submitsEdit, a.submitsEdit(e))
}

// submitsEdit reports whether e is a button of the form or dialog whose field was changed last.
func (a *analysis) submitsEdit(e *screen.Element) bool {
	if a.last == nil || !a.Edited[a.Last] || a.Step.Op != task.Click || e.Role != "button" || e.Is(screen.Unmarked) {
		return false
	}
	home := a.Screen.Enclosing(a.last, screen.Form, screen.Dialog, "region")
	return home != nil && home == a.Screen.Enclosing(e, screen.Form, screen.Dialog, "region")
}

// field relates a field to the text that would go in it.
func (a *analysis) field(o *decide.Option, x *Vector) {
	e := o.Element
	search := a.isSearch(e)
	open := !a.Edited[e.ID] && search == a.wantsSearch
	x.set(inSearch, search && !a.wantsSearch && x[exact] == 0 && (len(a.guesses) > 0 || len(a.Options) > 1))
	x.set(alreadyEdited, a.Edited[e.ID] && x[exact] == 0)
	x.set(focused, e.Is(screen.Focused))
	x.set(secure, e.Is(screen.Secure))
	x.set(onlyField, open && a.fields == 1)
	x.set(onlyFieldUnnamed, open && a.fields == 1 && (e.Is(screen.Guessed) || search))
	x.set(mainText, open && a.wantsText && a.areas == 1 && e.Type == "multiline" && x[exact]+x[same] == 0)
	for _, text := range []phrase.Phrase{phrase.New(e.Name), phrase.Of(screen.KeyWords(e.Key))} {
		if match := phrase.Compare(a.input, text); !match.Opposed {
			x[inputNamed] = max(x[inputNamed], float32(match.SenseRecall*(1+match.SensePrecision)/2))
		}
	}
	if shape, typed := shapes()[e.Type]; typed && o.Value != "" {
		x.set(typeFits, shape.MatchString(o.Value))
		x.set(typeClashes, x[typeFits] == 0 && x[exact] == 0)
	}
	if strings.Contains(o.Value, "\n") {
		x.set(typeFits, e.Type == "multiline")
		x.set(typeClashes, e.Type != "multiline" && x[exact] == 0)
	}
}

// shapes are the forms of text that each type of field expects.
var shapes = sync.OnceValue(func() map[string]*regexp.Regexp {
	number, date := regexp.MustCompile(`^[-+]?[\d.,]+$`), regexp.MustCompile(`^\d{4}-`)
	return map[string]*regexp.Regexp{
		"email": regexp.MustCompile(`^\S+@\S+`), "url": regexp.MustCompile(`^\w+://`), "tel": regexp.MustCompile(`^[-+\d ()./x]+$`),
		"number": number, "range": number, "date": date, "month": date, "week": date, "datetime-local": date,
		"time": regexp.MustCompile(`^\d\d?:\d\d`), "color": regexp.MustCompile(`^#`),
	}
})
