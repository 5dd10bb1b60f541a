package goal

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/errand/errand/task"
)

func ticking(op task.Op) func(*reader) bool {
	return func(r *reader) bool {
		// "Disable the user Ada" is a job, and not the name of a box.
		loose := r.match(-1, "enable|disable") > 0
		items, ok := r.targets("")
		for _, p := range items {
			ok = ok && (!loose || p.class != entity && p.class != record && (p.named || p.class == toggle)) && r.tick(op, p)
		}
		return ok
	}
}

// tick emits a step on a checkbox, a radio button or the box of a row.
func (r *reader) tick(op task.Op, p phrase) bool {
	if p.pronoun {
		p, r.scope = r.subject, nil
	}
	step := p.step(op)
	switch {
	case p.both:
		return false
	case p.isRow() && p.named:
		step = task.Step{Op: op, Role: "checkbox", In: p.name}
	case len(p.name) == 0 && (p.class == toggle || p.class == field || p.class == record && p.nth != 0):
		if p.role != "radio" {
			step.Role = "checkbox"
		}
	case len(p.name) == 0, !p.named && p.determined && !p.class.isControl():
		return false
	}
	ok := r.emit(step, p.places)
	if p.named {
		r.subject = p
	}
	return ok
}

func (p phrase) isRow() bool { return p.nounText == "row" || p.nounText == "rows" }

// state reads a word such as "on" or "unchecked".
func (r *reader) state() (task.Op, bool) {
	if r.take("on|checked|ticked|enabled|selected|true") {
		return task.Check, true
	}
	return task.Uncheck, r.take("off|unchecked|unticked|disabled|false|not checked|not ticked")
}

// turn reads "turn X off", and "switch X to Y".
func (r *reader) turn() bool {
	if r.attempt(func() bool { return r.list(r.flip) }) {
		return true
	}
	switch {
	case r.peek(-1).lower == "toggle":
		return pointing(task.Click)(r)
	case r.take("from"): // "switch from the Overview tab to the Logs tab"
		_, ok := r.phrase("to")
		return ok && r.take("to") && r.open()
	}
	return r.set()
}

// flip reads a switch and the state that it is to have.
func (r *reader) flip() bool {
	if p, ok := r.phrase("on|off|to|back"); ok {
		for len(p.places) < maxPlaces && !r.breaksAt(1) {
			at, found := r.place(placeWords, "on|off|to|back")
			if !found {
				break
			}
			p.places = append(append(p.places, at), at.places...)
		}
		r.take("back to|back|to")
		if op, ok := r.state(); ok {
			return r.tick(op, p)
		}
	}
	return false
}

// ensure reads "make sure X is ticked" and "ensure X is set to Y".
func (r *reader) ensure() bool {
	p, ok := r.target("", "")
	if !ok || !p.named || !r.take("is") {
		return false
	}
	if r.take("set to") {
		return r.valueFor(p, task.Select)
	}
	op, ok := r.state()
	return ok && r.tick(op, p)
}

func (r *reader) choose() bool {
	if r.attempt(r.suggestion) || r.take("nothing|none") && r.breaksAt(0) {
		return true
	}
	if r.breaksAt(1) && r.take("all") {
		return r.emit(task.Step{Op: task.Click, Name: guesses("Select all")}, nil)
	}
	items, ok := r.targets("as|with")
	if ok && len(items) == 1 && r.sees(">") {
		return r.click(task.Click, items[0])
	}
	for _, p := range items {
		ok = ok && r.choice(p)
	}
	return ok
}

// insert reads "insert X from the Y menu".
func (r *reader) insert() bool {
	p, ok := r.target("", "")
	return ok && p.named && len(p.places) > 0 && (p.places[0].class == opener || p.places[0].class == chooser) && r.choice(p)
}

// suggestion reads "take the suggestion Ada" and "pick it from the suggestions".
// The executor takes one that repeats what was typed without being told.
func (r *reader) suggestion() bool {
	const suggestions = "suggestions|suggestion list|list of suggestions|suggestion|autocomplete suggestion|autocomplete list|autocomplete|match|matches"
	if r.last().Op != task.Fill {
		return false
	}
	var entry phrase
	switch {
	case r.take("it from the|it in the|the match from the|the matching entry from the"):
		if !r.take(suggestions + "|list|dropdown") {
			return false
		}
	case r.attempt(func() bool { return r.take("the matching|the") && r.take(suggestions) }):
		if t := r.peek(0); !r.breaksAt(0) && !t.plain() || r.take("for") {
			if entry, _ = r.phrase(""); !entry.named {
				return false
			}
		}
	default:
		r.take("the suggested")
		entry, _ = r.phrase("from|in|suggestion")
		offered := r.take("suggestion") || r.take("from the|in the|among the") && r.take(suggestions)
		if !entry.named || entry.nth != 0 || !offered {
			return false
		}
	}
	r.attempt(func() bool { return r.take("that|which|when it") && r.take(appears) })
	return !entry.named || r.choice(entry)
}

// choice emits the step for one thing that is chosen.
func (r *reader) choice(p phrase) bool {
	switch {
	case p.named && (r.inField() || len(p.places) > 0 && p.places[0].class == chooser) && p.class != toggle:
		if !p.determined { // An entry may end in any noun: "Main menu".
			p.name = guesses(append([]string{p.text}, p.name...)...)
		}
	case p.class == toggle || p.isRow() || p.nounText == "box" || p.nounText == "boxes":
		return r.tick(task.Check, p)
	case p.pronoun || p.class == opener || p.class == field && p.determined || p.class == control && p.role != "":
		return r.click(task.Click, p)
	}
	from, hasField := r.holder(&p)
	if !from.named && (from.text == "options" || from.text == "choices") {
		from = phrase{}
	}
	step := from.fillStep()
	step.Op = task.Select
	switch input := r.inputMeant(p); {
	case len(p.name) == 0 && input == "", p.both, p.nth != 0:
		return false
	case input != "" && !hasField && r.inputHolding(p.text) == "" && p.text[0] != '{':
		step.Name, step.Input = p.name, input // "select the Priority"
	case input != "":
		step.Input = input
	case p.determined && !p.named && p.class != control:
		step.Name = guesses(append(step.Name, p.text)...)
		return r.resemblesInput(p.text) && r.emitWanting(step, p.places, wantOne, p.text+" "+from.text)
	case p.quoted && !hasField && strings.HasPrefix(p.name.First(), p.lead+" "):
		step.Name, step.Value = guesses(p.lead), guesses(p.text) // `choose Size "L"`
	default:
		step.Value = p.name
		if label, entry, _ := strings.Cut(p.text, " "); !hasField && !p.quoted && label != strings.ToLower(label) && isIdentifier(entry) {
			step.Value = guesses(append(step.Value, entry)...) // "choose Host db.local"
		}
	}
	ok := r.emit(step, p.places)
	if p.named {
		r.subject, r.subject.opened = p, true
	}
	return ok
}

// isIdentifier reports whether text is one word that is written like "db.local", and so is no part of a label.
func isIdentifier(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first) && strings.ContainsAny(text, "._@/") && !strings.Contains(text, " ")
}
