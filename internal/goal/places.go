package goal

import (
	"slices"
	"strings"

	"github.com/errand/errand/task"
)

// place is a phrase after a preposition, such as "in the row Ada".
type place struct {
	preposition string
	phrase
}

// maxPlaces bounds the places of one control.
const maxPlaces = 4

// place reads one of the prepositions and its phrase.
func (r *reader) place(prepositions, until string) (at place, ok bool) {
	at.preposition = r.peek(0).lower
	ok = r.attempt(func() bool {
		if !r.take(prepositions) || at.preposition == "to" && r.peek(0).plain() && r.sees(harmlessPurposes) && nouns[r.peek(1).lower].class != field {
			return false
		}
		if r.sees("its name|its title") && r.breaksAt(2) && r.match(-1, "as|for") == 0 {
			r.at += 2
			at.pronoun = true
			return true
		}
		at.phrase, ok = r.phrase(until)
		return ok
	})
	return at, ok
}

// target reads a phrase and the places after it. more lists further prepositions that start one.
func (r *reader) target(until, more string) (phrase, bool) {
	p, ok := r.phrase(strings.Trim(until+"|"+more, "|"))
	// Where a record is drawn may be all that picks it out: "the row at the top".
	picked := !p.named && (p.class == record || p.class == entity)
	for ok && len(p.places) < maxPlaces && !r.sees(until) {
		if !picked && r.whereabouts() {
			continue
		}
		if r.match(1, placeWords+"|"+more) > 0 {
			r.take("just|right|straight|directly|immediately")
		}
		at, found := r.place(placeWords+"|"+more, until)
		if !found {
			break
		}
		p.places = append(append(p.places, at), at.places...)
		picked = !at.named && (at.class == record || at.class == entity)
	}
	if ok {
		r.label(&p, until)
	}
	return p, ok
}

// leadingPlace reads a place that comes before its steps: "On the Sharing tab, ...".
func (r *reader) leadingPlace() bool {
	return r.attempt(func() bool {
		if r.whereabouts() {
			return r.sees(",|"+placeWords) || r.verbAhead() != nil
		}
		if r.take("with") { // "With the Users tab open,"
			p, ok := r.phrase("open|selected|showing")
			return ok && p.role == "tab" && r.take("open|selected|showing") && r.enter(place{"in", p})
		}
		if r.last().Op == task.Click && r.take("on the next|in the next|on the following|at the next") {
			return r.take("screen|page|step|form|dialog") // where the click leads
		}
		r.take("back|still")
		at, ok := r.place(placeWords+"|using", untilVerb)
		if ok && (at.named || at.class != record && at.class != entity) {
			r.whereabouts()
		}
		if ok && r.sees(">") { // "Under Settings > Security, ..."
			return at.named && r.click(task.Click, at.phrase)
		}
		if at.preposition == "using" && at.class < field {
			return false // a tool, and not a place
		}
		return ok && !r.sees(", then") && (r.sees(",|:|"+placeWords) || r.verbAhead() != nil) && r.enter(at)
	})
}

// enter makes a place the scope of the steps that follow.
func (r *reader) enter(at place) bool {
	if r.scopeUsed {
		r.scope, r.scopeUsed = nil, false
	}
	if at.opens() {
		return r.emit(at.step(task.Click), at.places)
	}
	if at.class == opener && len(at.name) > 0 { // "From the user menu" describes one that may be open already.
		step := at.step(task.Click)
		step.Name, step.Optional = guesses(at.text), true
		r.add(step)
	}
	if at.named && (at.class == record || at.class == entity || at.class == unclassed) {
		r.subject = at.phrase
	}
	r.scope = slices.Concat([]place{at}, at.places, r.scope)
	return len(r.scope) <= 2*maxPlaces
}

// opens reports whether the place has to be clicked before its contents show.
func (at place) opens() bool {
	return at.class == opener && (at.named || at.role == "tab" && (len(at.name) > 0 || at.nth != 0))
}

// isTheOneShown reports whether the place is a bare noun, as in "the Guests tab of the event".
func (at place) isTheOneShown() bool {
	return at.class == unclassed && at.determined && !at.named && at.nth == 0 && !strings.Contains(at.text, " ")
}

// outlastsThen reports whether steps after a "then" are still in the place. Work stays
// in a record or a dialog, but "then" usually leaves a toolbar or a section.
func (at place) outlastsThen() bool {
	return at.class == record || at.class == entity || at.role == "dialog"
}

// inField reports whether a field has been named for the value that comes next.
func (r *reader) inField() bool {
	return len(r.scope) > 0 && (r.scope[0].class == field || r.scope[0].class == chooser)
}

// holder takes from a phrase's places, or from the scope, the field that a value goes into.
func (r *reader) holder(p *phrase) (phrase, bool) {
	isField := func(at place) bool {
		return at.class == field || at.class == chooser || at.nounText == "list" && at.named
	}
	if len(p.places) > 0 {
		at := p.places[0]
		if isField(at) || at.preposition != "under" && at.preposition != "next" && at.preposition != "of" && !at.pronoun &&
			(at.class == unclassed || at.named && !at.determined && !at.quoted && at.lead != "" && at.class == entity ||
				at.preposition == "as" || at.preposition == "into") {
			p.places = p.places[1:]
			return at.phrase, true
		}
	}
	i := slices.IndexFunc(r.scope, isField)
	if i < 0 && (len(r.scope) == 0 || r.scope[0].preposition != "for" || r.scope[0].class != unclassed) {
		return phrase{}, false
	}
	i = max(i, 0)
	at := r.scope[i]
	r.scope = slices.Concat(r.scope[:i], r.scope[i+1:])
	return at.phrase, true
}

// emit adds a step in the given places, innermost first, or else in the scope.
func (r *reader) emit(step task.Step, places []place) bool {
	if step.Role == "tab" && len(places) == 1 && places[0].isTheOneShown() {
		places = nil
	}
	if i := slices.IndexFunc(places, place.opens); i >= 0 {
		// The places further out are those of the tab or menu.
		if at := places[i]; !slices.Equal(r.last().Name, at.name) && !r.emit(at.step(task.Click), places[i+1:]) {
			return false
		}
		places = places[:i]
	}
	// A form's Save button is seldom inside the row or section that was edited.
	if !r.scopeUsed || step.Op != task.Click || !commitWords[firstWord(step.Name.First())] {
		places = slices.Concat(places, r.scope)
	}
	if !r.locate(&step, places) {
		return false
	}
	r.add(step)
	navigates := step.Op == task.Select && len(step.Name) == 0 && len(r.scope) > 0 && r.scope[0].role == "sidebar"
	if r.scopeUsed = true; !step.Op.Edits() || navigates {
		r.scope = nil // The screen has moved on.
	}
	return len(r.drafts) <= task.MaxSteps
}

func (r *reader) add(step task.Step) {
	step.Optional = step.Optional || r.optional
	r.drafts = append(r.drafts, draft{Step: step, clauseStart: r.clauseStart})
}

// locate narrows a step to the place that says most: a record before a section before a region.
func (r *reader) locate(step *task.Step, places []place) bool {
	best := vague
	if len(step.In) > 0 {
		best = record
	}
	for _, at := range places {
		in, rank, ok := r.textOf(at.phrase)
		if !ok {
			return false
		}
		if at.nth != 0 && at.class != opener {
			if step.Nth != 0 || at.class != record && at.class != entity {
				return false
			}
			step.Nth = at.nth
		}
		if len(in) > 0 && rank < best {
			step.In, best = in, rank
		}
	}
	return true
}

var (
	// fresh words describe a record that the step before brought up.
	fresh = newSet("new empty blank matching")
	// shown words describe the record that is in hand.
	shown = newSet("selected current open opened resulting")
)

// textOf returns the text that finds a place, which is none for a vague one.
func (r *reader) textOf(p phrase) (in task.Guesses, rank class, ok bool) {
	in = p.name
	if p.lead != "" && !p.quoted && strings.HasPrefix(p.text, p.lead) && strings.HasSuffix(p.text, " "+p.nounText) && !p.determined {
		in = guesses(p.text, p.lead) // "under Edit member", but also "in Ada row"
	}
	switch p.class {
	case vague, opener:
		if p.named && p.class == vague && p.lead == p.nounText {
			return in, entity, true // "the page Gardening" is one of many.
		}
		if p.named && (p.nounText == "page" || p.nounText == "screen" || p.nounText == "window") {
			return in, region, true // It may have to be opened.
		}
		return nil, vague, true
	case region:
		if !p.named {
			in = nil
		}
		if in = append(slices.Clone(in), p.role); p.role != "dialog" { // Bars are often marked up as navigation.
			in = append(in, "navigation")
		}
		return in, region, true
	case section:
		if !p.named && (p.nounText == "form" || p.nounText == "table") {
			return nil, vague, true
		}
		return in, section, true
	case record, entity:
		if p.class == record && fresh[in.First()] && !p.named {
			return nil, vague, true // The executor prefers what has just appeared.
		}
		if !p.named && shown[in.First()] {
			in = nil
		}
		if len(in) == 0 && p.nth == 0 && p.nounText == "result" && r.subject.opened {
			return nil, vague, true // of a search, and not what was opened before it
		}
		if len(in) == 0 && p.nth == 0 {
			// With none named before, "the project" is the one on the screen.
			return r.subject.name, record, len(r.subject.name) > 0 || p.class == entity
		}
		return in, record, p.named || p.class == record || len(in) == 0
	case unclassed:
		if p.pronoun && r.subject.opened && r.last().Op.Edits() {
			return nil, vague, true // the field, and not the page that was opened to reach it
		}
		if p.pronoun {
			return r.subject.name, record, true
		}
		if !p.named && !slices.ContainsFunc(strings.Fields(p.text), func(w string) bool { return !positions[w] && !furniture[w] }) {
			return nil, vague, true
		}
		return in, entity, p.named || !p.determined
	case field:
		if !p.named {
			return nil, vague, true
		}
		return in, entity, true
	default: // "the button next to the Email field"
		return in, entity, true
	}
}

func firstWord(text string) string {
	first, _, _ := strings.Cut(text, " ")
	return strings.ToLower(first)
}
