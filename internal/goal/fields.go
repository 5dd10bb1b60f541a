package goal

import (
	"slices"
	"strings"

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
	opening := r.match(-1, ".|,") > 0 && len(r.drafts) > 0
	into, ok := r.phrase("")
	if ok && opening && r.sees(">") && r.inputWritten(r.peek(1).text) != "" && r.match(2, ".|,") > 0 && !strings.HasSuffix(into.text, "s") {
		r.at++ // "Email > {email}", where "Users > {name}" is a path
		return r.valueFor(into, task.Fill)
	}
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
	// After a form is sent, or at the end, "is" tells what the screen says.
	telling := !into.named || isAction(firstWord(r.openedBy())) || r.at+3 >= len(r.tokens)
	return ok && !into.pronoun && (r.take(stated) || !telling && r.take("is")) && r.inputWritten(r.peek(0).text) != "" && r.valueFor(into, task.Fill)
}

// fields reads a list of fields, each with or without a value. A value follows one of the links.
func (r *reader) fields(links string, fallback task.Op, accept func(phrase) bool) bool {
	first := len(r.drafts)
	r.take(":")
	ok := r.list(func() bool {
		r.attempt(func() bool {
			return r.take("what is in|what's in|whatever is in") || r.take("the existing|the current|the old|the whole|the entire|the") && r.take("contents of|content of|text of|text in|value of|value in")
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
	if !r.inField() && (len(p.places) == 0 || p.places[0].class != field && p.places[0].class != chooser && r.inputHolding(p.text) == "") {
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
	loose := r.peek(-1).lower == "complete" // A task is completed, and not filled in.
	return r.fields("with|as", task.Fill, func(p phrase) bool { return !p.pronoun && (!loose || p.named || p.class != entity) })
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
	if last := r.last(); last.Op == task.Check && len(last.Name) > 0 && len(last.In) == 0 && r.take("it to") { // The box enables a field of its name.
		return r.valueFor(phrase{name: last.Name, text: last.Name[0], named: true}, task.Select)
	}
	return r.fields("to read|to say|to be|to|with|as|"+soItReads, task.Select, func(p phrase) bool {
		// A description of what some record has is a job to be planned, and not a field on this screen.
		ofRecord := slices.ContainsFunc(p.places, func(at place) bool { return at.class == entity || at.class == unclassed })
		isJob := ofRecord || verb == "update" && !r.sees("to")
		return (p.named || p.class.isControl() || !isJob) && (!p.pronoun || r.inField()) && (!needsValue[verb] || r.sees("to|"+soItReads) && (p.named || p.class.isControl() || verb == "edit" || r.inputWritten(r.peek(1).text) != "")) &&

			(p.class != entity || !p.named || !p.determined || r.sees("to"))
	})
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
