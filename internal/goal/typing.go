package goal

import (
	"strings"

	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// The rules here start from the text to type, and those in fields.go from the field.

// enterText reads "type X into Y", "enter Name and Price" and `enter the code "7"`.
func (r *reader) enterText() bool {
	if r.take(":") || r.attempt(func() bool { return r.take("the following") && r.take(":") }) {
		return true // assignments follow
	}
	if r.attempt(r.searchAgain) {
		return true
	}
	items, ok := r.targets("into|as|in|to")
	if ok && len(items) == 1 && r.take(":|with") {
		return r.valueFor(items[0], task.Fill)
	}
	for _, p := range items {
		ok = ok && r.entry(p, len(items) > 1)
	}
	return ok
}

// entry emits the fill for one thing that is entered.
func (r *reader) entry(p phrase, several bool) bool {
	if !p.named && !p.class.isControl() && len(p.places) > 1 && !p.places[0].named &&
		(p.places[0].preposition == "of" || p.places[0].preposition == "for" && p.places[0].class != field) {
		p.places = p.places[1:] // "the copy's name in Name", "a name for it in Name"
	}
	into, hasField := r.heading(&p)
	if !hasField {
		into, hasField = r.holder(&p)
	}
	switch {
	case hasField && into.class == entity && into.determined && into.named && r.inputMeant(p) == "":
		return false // "put the report into the Tax folder"
	case hasField && strings.HasSuffix(into.nounText, "s") && len(into.name) == 0 && p.lead == "" && r.inputWritten(p.text) == "":
		hasField = false // "enter Name and Price in their fields"
	}
	if p.lead != "" && (p.quoted || r.inputHolding(p.name.First()) != "") {
		if !p.quoted {
			p.text = p.name.First()
		}
		if !hasField || several && len(into.name) == 0 {
			into, hasField = phrase{text: p.lead, name: guesses(p.lead)}, true
		}
	}
	into.places = p.places
	if hasField || r.inputWritten(p.text) != "" {
		return r.put(into, p, task.Fill)
	}
	// "Enter the query" names an input, which is all the clue there is to its field.
	if input := r.inputMeant(p); input != "" && !p.named && !several {
		return r.put(into, p, task.Fill)
	}
	if p.quoted && !r.resemblesInput(p.text) || !screen.HasWords(p.text) || p.text[0] >= '0' && p.text[0] <= '9' {
		return r.put(into, p, task.Fill)
	}
	return r.emitWanting(p.fillStep(), p.places, wantOne, p.text)
}

// heading takes from a value's places the column, line or label that it is typed under. That may
// be a section instead, so a value that could name a field in it must resemble the label.
func (r *reader) heading(value *phrase) (phrase, bool) {
	if len(value.places) == 0 || !value.places[0].named {
		return phrase{}, false
	}
	at := value.places[0]
	literal := r.inputWritten(value.text) != ""
	alike := !value.named && overlap(screen.Words(value.text), screen.Words(at.name.First())) > 0
	isLabel := at.preposition == "under" && at.class == unclassed && (literal || alike) || at.nounText == "area" && alike
	if !isLabel && (at.nounText != "column" && at.nounText != "line" || value.named && !literal) {
		return phrase{}, false
	}
	value.places = value.places[1:]
	return namedField(at.name...), true
}

// addText reads "add X in the Notes box". With no field, "add" could mean anything.
func (r *reader) addText() bool {
	p, ok := r.target("", "into|to")
	return ok && len(p.places) > 0 && p.places[0].class == field && r.entry(p, false)
}

// giveName reads "name it X" and "name the rule X".
func (r *reader) giveName() bool {
	if r.peek(-1).lower == "the" {
		if r.take("new"); !r.peek(0).plain() || r.inputWritten(r.peek(1).text) == "" {
			return false
		}
		r.at++
	}
	return len(r.drafts) > 0 && r.valueFor(namedField("Name", "Title"), task.Fill)
}

// give reads "give it a Title" and `give the rule the name "X"`, about what the steps so far have begun.
func (r *reader) give() bool {
	if !r.take("it") {
		ok := r.take("the new|the") && r.peek(0).plain() && determiners[r.peek(1).lower]
		if r.at++; !ok {
			return false
		}
	}
	if len(r.drafts) == 0 {
		return false
	}
	if r.sees("the name|the title") && r.peek(1).plain() && !r.breaksAt(2) && !prepositions[r.peek(2).lower] {
		r.at += 2
		return r.valueFor(namedField("Name", "Title"), task.Fill)
	}
	return (!r.peek(1).plain() || r.resemblesInput(r.peek(1).text) || r.match(1, "name|title") > 0) && r.enterText()
}
