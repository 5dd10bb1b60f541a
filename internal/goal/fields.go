package goal

import (
	"slices"
	"strings"

	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// fillStep returns a fill of the field that p describes.
func (p phrase) fillStep() task.Step {
	step := p.step(task.Fill)
	if !p.class.isControl() && !p.quoted && p.nounText != "list" {
		step.Name = guesses(append([]string{p.text}, p.name...)...) // "Parent task" is a field, not a task.
	}
	if !p.named && len(step.Name) > 0 {
		short := strings.TrimPrefix(step.Name[0], "new ")
		step.Name = append(step.Name, short)
		if owner, rest, _ := strings.Cut(short, " "); nouns[owner].class == entity || nouns[owner].class == vague {
			step.Name = append(step.Name, rest) // "the page title"
		}
		step.Name = guesses(step.Name...)
	}
	return step
}

// put emits the step that gives a field a value. A literal that is not an input gets the fallback operation.
func (r *reader) put(into, value phrase, fallback task.Op) bool {
	step := into.fillStep()
	if last := r.last(); (into.pronoun || into.text == "" && len(into.name) == 0) && (last.onField || last.want == wantEmpty) {
		step.Name, step.Role, step.In = last.Name, "", last.In // "click the Title field and type X", or "clear" it
		r.dropLast()
	}
	if into.both {
		first, second := into, into
		first.both, first.nth, second.both, second.nth = false, 1, false, 2
		return r.put(first, value, fallback) && r.put(second, value, fallback)
	}
	switch step.Input = r.inputMeant(value); {
	case value.pronoun || value.nth != 0:
		return false
	case step.Input != "":
	case value.determined && !value.named:
		return (into.named || into.class.isControl() || r.resemblesInput(value.text)) &&
			r.emitWanting(step, into.places, wantOne, value.text+" "+into.text)
	case fallback == task.Select && into.class != field:
		step.Op, step.Value = task.Select, guesses(append([]string{value.text}, value.name...)...)
		if value.determined {
			step.Value = value.name
		}
	default:
		step.Value = task.Guesses{value.text}
	}
	return r.emit(step, into.places)
}

// valueFor reads the value that a field is to have.
func (r *reader) valueFor(into phrase, fallback task.Op) bool {
	if start := r.at; r.peek(0).plain() && r.inputHolding(r.peek(0).text) == "" {
		if op, ok := r.state(); ok && r.breaksAt(0) {
			return r.tick(op, into)
		}
		r.at = start
	}
	value, ok := r.target("", "")
	into.places = slices.Concat(into.places, value.places)
	return ok && r.put(into, value, fallback)
}

// assignment reads "Field: value" and `Field = "value"`.
func (r *reader) assignment() bool {
	if v := r.verbAhead(); v != nil && (!r.peek(0).capitalised() || r.match(0, "set|change|enter|fill|select|choose") > 0 || !r.isLabelAhead()) && r.peek(1).kind != colon {
		return false
	}
	into, ok := r.phrase("")
	if !ok || into.determined && !into.named || into.pronoun || !r.take(":") || r.verbAhead() != nil && (r.peek(0).plain() || !r.isLabelAhead()) {
		return false
	}
	return r.valueFor(into, task.Select)
}

// statedValue reads `Title should be "Hi"` and "the name goes in Title". A value that is not an input may be a thing to check instead.
func (r *reader) statedValue() bool {
	if r.verbAhead() != nil {
		return false
	}
	start := r.at
	into, ok := r.phrase("gets|becomes|goes|go")
	if ok && r.sees("goes in|goes into|go in|go into") {
		// Without its verb, it is what follows "type".
		r.tokens, r.at = slices.Concat(r.tokens[:r.at], r.tokens[r.at+1:]), start
		return r.inputMeant(into) != "" && r.enterText()
	}
	const stated = "should be changed to|should be set to|should be|should read|should say|must be|gets|becomes"
	return ok && !into.pronoun && r.take(stated) && r.inputWritten(r.peek(0).text) != "" && r.valueFor(into, task.Fill)
}

// fields reads a list of fields, each with or without a value. A value follows one of the links.
func (r *reader) fields(links string, fallback task.Op, accept func(phrase) bool) bool {
	first := len(r.drafts)
	r.take(":")
	ok := r.list(func() bool {
		r.attempt(func() bool {
			return r.take("the") && r.take("contents of|content of|text of|text in|value of|value in")
		})
		into, ok := r.target(links+"|from", "")
		if !ok || !accept(into) || into.verbal && into.named && len(r.drafts) > first && !r.resemblesInput(into.lead) {
			return false
		}
		r.attempt(r.fromInputs)
		if r.take("from") {
			if _, ok := r.phrase("to"); !ok || !r.sees("to") {
				return false
			}
		}
		switch holder, inField := r.holderOfValue(&into); {
		case r.take(links + "|:"):
			if inField {
				into = holder // "in the Size list change S to L"
			}
			return r.valueFor(into, fallback)
		case inField:
			return r.put(holder, into, fallback)
		case into.quoted && into.lead != "":
			return r.put(phrase{name: guesses(into.lead), text: into.lead, places: into.places}, into, fallback)
		}
		return r.emitWanting(into.fillStep(), into.places, wantOne, into.text)
	})
	r.shareLastPlace(first)
	return ok
}

// holderOfValue returns the field in which p stands, when p is a value and not itself a field.
func (r *reader) holderOfValue(p *phrase) (phrase, bool) {
	inField := func(places []place) bool {
		return len(places) > 0 && (places[0].class == field || places[0].class == chooser)
	}
	if !inField(p.places) && !inField(r.scope) && (len(p.places) == 0 || r.inputHolding(p.text) == "") {
		return phrase{}, false
	}
	holder, ok := r.holder(p)
	holder.places = p.places
	return holder, ok
}

// shareLastPlace gives the place of a list's last field to those before it that have none.
func (r *reader) shareLastPlace(first int) {
	for i := first; i < len(r.drafts); i++ {
		if d := &r.drafts[i]; len(d.In) == 0 && d.Op.Edits() {
			d.In = r.last().In
		}
	}
}

func (r *reader) fillIn() bool {
	if r.attempt(r.wholeForm) {
		// A colon, or "with" and the fields themselves, says what goes in the form.
		return r.sees(":") || r.take("with") && r.fillIn() || r.emitWanting(task.Step{Op: task.Fill}, nil, wantRest, "")
	}
	return r.fields("with|as", task.Fill, func(p phrase) bool { return !p.pronoun })
}

// wholeForm reads "the form", "the remaining fields" and "the sign-up form with the given values".
func (r *reader) wholeForm() bool {
	if !r.take("all the|all|the rest of the|the other|the") || !r.skipTo("form|fields|details") {
		return false
	}
	if r.peek(-1).lower == "fields" && r.peek(-2).capitalised() {
		return false // "the City and Zip fields"
	}
	r.attempt(r.fromInputs)
	return r.breaksAt(0) || r.sees("with")
}

// fromInputs reads "with the given values", which is where every value comes from.
func (r *reader) fromInputs() bool {
	const given = "the|given|provided|supplied|input"
	if !r.take("with|using|from") {
		return false
	}
	r.takeAll(given)
	ok := r.take("values|inputs|details|data|information")
	r.takeAll(given)
	return ok
}

const soItReads = "so it reads|so that it reads|so it says|so that it says"

// needsValue holds the verbs that are about a field only when they say what it becomes.
var needsValue = newSet("edit correct adjust amend modify raise lower increase decrease reduce bump")

func (r *reader) set() bool {
	verb := r.peek(-1).lower
	return r.fields("to read|to say|to be|to|with|as|"+soItReads, task.Select, func(p phrase) bool {
		// A description of what some record has is a job to be planned, and not a field on this screen.
		ofRecord := slices.ContainsFunc(p.places, func(at place) bool { return at.class == entity || at.class == unclassed })
		isJob := ofRecord || verb == "update" && !r.sees("to")
		return (p.named || p.class.isControl() || !isJob) && !p.pronoun && (!needsValue[verb] || r.sees("to|"+soItReads)) &&
			(p.class != entity || !p.named || !p.determined || r.sees("to"))
	})
}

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
	if !p.named && !p.class.isControl() && len(p.places) > 1 && p.places[0].preposition == "of" && !p.places[0].named {
		p.places = p.places[1:] // "the copy's name in Name"
	}
	into, hasField := r.heading(&p)
	if !hasField {
		into, hasField = r.holder(&p)
	}
	switch {
	case hasField && into.class == entity && into.determined && into.named && r.inputMeant(p) == "":
		return false // "put the report into the Tax folder"
	case hasField && several && len(into.name) == 0 && p.lead == "" && r.inputWritten(p.text) == "":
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

// heading takes from a value's places the column or label that it is typed under. That may
// be a section instead, so a value that could name a field in it must resemble the label.
func (r *reader) heading(value *phrase) (phrase, bool) {
	if len(value.places) == 0 || !value.places[0].named {
		return phrase{}, false
	}
	at := value.places[0]
	literal := r.inputWritten(value.text) != ""
	isLabel := at.preposition == "under" && at.class == unclassed && (literal || !value.named && overlap(screen.Words(value.text), screen.Words(at.text)) > 0)
	if !isLabel && (at.nounText != "column" || value.named && !literal) {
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

// giveName reads "name it X" and "call the rule X".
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
	return r.enterText()
}

// insert reads "insert X from the Y menu".
func (r *reader) insert() bool {
	p, ok := r.target("", "")
	return ok && p.named && len(p.places) > 0 && (p.places[0].class == opener || p.places[0].class == chooser) && r.choice(p)
}

// namedField returns a field that the goal implies, by its usual names.
func namedField(names ...string) phrase {
	return phrase{name: names, noun: nouns["field"], named: true}
}

func (r *reader) clear() bool {
	items, ok := r.targets("")
	for _, p := range items {
		if p.class == toggle {
			ok = ok && r.tick(task.Uncheck, p)
		} else {
			ok = ok && (p.named || p.class == field) && r.emitWanting(p.fillStep(), p.places, wantEmpty, p.text)
		}
	}
	return ok
}

func (r *reader) upload() bool {
	file, ok := r.target("", "to|into|as|using|with|via")
	into, _ := r.holder(&file)
	step := task.Step{Op: task.Upload, Name: into.name, Input: r.inputMeant(file)}
	if step.Input != "" {
		return ok && r.emit(step, file.places)
	}
	return ok && !file.named && r.emitWanting(step, file.places, wantOne, file.text+" "+into.text)
}
