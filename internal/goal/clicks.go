package goal

import (
	"slices"
	"strings"

	"github.com/errand/errand/task"
)

func pointing(op task.Op) func(*reader) bool {
	return func(r *reader) bool {
		p, ok := r.target("", "")
		return ok && r.click(op, p)
	}
}

var nowhere = newSet("outside away elsewhere anywhere")

// click emits a step of the pointer, unless the phrase only describes its control.
func (r *reader) click(op task.Op, p phrase) bool {
	if p.pronoun {
		places := p.places
		p, r.scope = r.subject, nil
		p.places = places
	}
	step := p.step(op)
	switch {
	case !p.named && nowhere[p.text]:
		return false
	case p.named, len(p.name) > 0 && (!p.determined || p.class.isControl() || p.class == section):
	case p.class == unclassed && len(p.name) > 0 && !strings.Contains(p.text, " ") && len(p.places) == 0: // "the logo"
	case p.class == unclassed && symbolNames[p.text] != nil:
	case len(p.name) == 0 && step.Role != "":
	case len(p.name) == 0 && p.nth != 0 && p.nounText != "":
		if step.Name = guesses(p.nounText); p.nounText == "hit" || p.nounText == "match" {
			step.Name = guesses("result")
		}
	case p.class == record && len(r.subject.name) > 0 && len(p.name) == 0:
		step.Name, r.scope = r.subject.name, nil
	case p.nounText == "menu" || !p.determined && p.nounText != "":
		step.Name = guesses(p.text)
	default:
		return false
	}
	if len(step.Name) > 0 {
		step.Name = guesses(slices.Concat(step.Name, symbolNames[strings.ToLower(step.Name[0])])...)
	}
	if recordActions[strings.ToLower(step.Name.First())] && r.last().implied && r.last().Op == task.Click && len(p.places) == 0 {
		step.In = r.last().Name // the button of the record just expanded
	}
	if !r.emit(step, p.places) || p.both {
		return false
	}
	r.last().onField = p.class == field
	if p.named && !p.class.isControl() {
		r.subject, r.subject.opened = p, true
	}
	return true
}

func (r *reader) press() bool {
	if r.attempt(r.key) {
		return true
	}
	modifier, _, _ := strings.Cut(strings.ReplaceAll(r.peek(0).lower, "-", "+"), "+")
	return !modifierKeys[modifier] && pointing(task.Click)(r)
}

func (r *reader) key() bool {
	r.take("the")
	size, name := 1, r.peek(0).text
	key, ok := task.KeyNamed(name)
	for n := 1; n < 3 && r.peek(n).kind == word; n++ {
		name += r.peek(n).text
		if longer, found := task.KeyNamed(name); found {
			key, ok, size = longer, true, n+1
		}
	}
	r.at += size
	// These are as likely to be buttons.
	if saysKey := r.take("key"); !ok || !saysKey && slices.Contains([]string{"Delete", "Home", "End"}, key) {
		return false
	}
	step, places := task.Step{Op: task.Key, Key: key}, []place(nil)
	if at, found := r.place("in|on|inside", ""); found {
		step.Name, places = at.name, at.places
	}
	if !r.breaksAt(0) && !r.sees("to|if|twice|again|once") {
		return false
	}
	if last := r.last(); last.implied && last.Key == key {
		r.dropLast()
	}
	r.scope = nil
	return r.emit(step, places)
}

// operate reads a verb that is too loose to follow unless its object is plainly a control: "view the Logs tab".
func (r *reader) operate() bool {
	looks := r.match(-1, "view|show") > 0
	p, ok := r.target("", "")
	if p.class == toggle {
		return ok && !looks && r.tick(task.Check, p)
	}
	return ok && p.determined && p.named && p.class.isControl() && r.click(task.Click, p)
}

func (r *reader) open() bool {
	if r.attempt(r.turnPage) {
		return true
	}
	p, ok := r.target("", "")
	switch {
	case !ok:
		return false
	case p.class == chooser && r.match(0, "and|,|, and|, then|then") > 0 && r.choiceFollows():
		return r.enter(place{"in", p}) // Selecting opens the list.
	case p.role == "dialog" && len(p.places) > 0 && p.places[0].preposition == "of" && p.places[0].named:
		r.add(task.Step{Op: task.Click, Name: p.places[0].name, Optional: true}) // It may be folded away.
	case !p.named && len(p.name) > 0 && len(p.places) == 0 && p.nth == 0 && (p.class == vague || p.class == region):
		p.named = true // "the settings page"
	}
	ok = r.click(task.Click, p) && r.through(p)
	if p.class == entity {
		r.subject = phrase{} // It has the screen to itself now, so "its" narrows nothing.
	}
	return ok
}

func (r *reader) choiceFollows() bool {
	return r.match(r.match(0, ", and|, then|and then|and|,|then"), "select|choose|pick|set it|change it|switch it") > 0
}

// through reads "with its Show link", which names the control that opens p.
func (r *reader) through(p phrase) bool {
	if !r.take("with|using|via|by clicking on|by clicking") {
		return true
	}
	by, ok := r.target("", "")
	r.dropLast()
	if by.class == chooser {
		return ok && r.emit(task.Step{Op: task.Select, Name: by.name, Value: p.name}, by.places)
	}
	if by.class == opener {
		return ok && r.click(task.Click, by) && r.click(task.Click, p)
	}
	by.places = []place{{"of", p}}
	by.name = guesses(slices.Concat(by.name, p.name)...)
	return ok && r.click(task.Click, by)
}

func (r *reader) expand() bool {
	opens := r.peek(-1).lower != "collapse"
	p, ok := r.target("", "")
	if opens && !p.named && len(p.name) > 0 && p.nth == 0 {
		// A thing that is only described may have a handle with one of the usual names.
		p.name = guesses(append(p.name, "Expand", "+")...)
	}
	if !ok || !r.click(task.Click, p) {
		return false
	}
	r.last().implied, r.subject.opened = true, false
	return r.through(p)
}

// use reads "use New > Folder", "use the box to enter X" and "use X as the title".
func (r *reader) use() bool {
	p, ok := r.target("", "as")
	if p.named && p.class == unclassed && r.sees("to select|to choose|to pick") {
		p.class = chooser
	}
	if ok && (p.class == field || p.class == chooser) {
		if !r.take("to") || !r.enter(place{"in", p}) {
			return false
		}
		if p.class == chooser && r.take("go to|jump to|switch to|change to|open") {
			return r.choose()
		}
		return r.command()
	}
	if !p.class.isControl() {
		if into, isValue := r.holder(&p); isValue {
			into.places = p.places
			return ok && r.put(into, p, task.Select)
		}
	}
	return ok && (p.named || p.class.isControl()) && r.click(task.Click, p)
}

// finish reads "finish with Create" and "finish by clicking Save".
func (r *reader) finish() bool {
	if r.verbAhead() != nil && r.peek(0).plain() {
		return r.command()
	}
	return r.press()
}

// find names the record that the next steps are about. The executor scrolls to it.
func (r *reader) find() bool {
	if r.peek(-2).lower == "scroll" || r.peek(-3).lower == "scroll" {
		if r.attempt(r.scroll) {
			return true
		}
	}
	if r.inField() {
		return r.search()
	}
	p, ok := r.target("", "")
	if ok && p.named && p.class.isControl() {
		r.subject = p
		return r.take(", and|and|, then|then") && r.match(1, "it|on it") > 0 && r.command()
	}
	return ok && p.named && r.enter(place{"in", p})
}

// slide reads "the Volume slider to 40".
func (r *reader) slide() bool {
	p, ok := r.target("to", "")
	return ok && p.role == "slider" && r.take("to") && cardinal(r.peek(0).lower) != 0 && r.valueFor(p, task.Fill)
}

func (r *reader) drag() bool {
	if r.attempt(r.slide) {
		return true
	}
	p, ok := r.target("to|onto|into|over", "")
	to, found := r.place("to|onto|into|over|and drop it on|and drop it onto|and drop it in", "")
	step := p.step(task.Drag)
	step.Value = to.name
	return ok && found && p.named && to.named && r.emit(step, p.places)
}

// move reads "move X from A to B", which is how a pair of lists is used.
func (r *reader) move() bool {
	if r.attempt(r.slide) {
		return true
	}
	p, ok := r.phrase("from")
	from, hasFrom := r.place("from", "to")
	to, hasTo := r.place("to", "")
	if !ok || !hasFrom || !hasTo || !p.named || !from.named || !to.named {
		return false
	}
	// Two lists of one thing end in the same word. Anything else may be a board or a folder.
	thing := from.text[strings.LastIndex(from.text, " ")+1:]
	if !strings.HasSuffix(to.text, " "+thing) {
		return false
	}
	button := guesses("Choose", "Choose selected "+thing, "Add", "Move right", ">")
	if firstWord(to.text) == "available" {
		button = guesses("Remove", "Remove selected "+thing, "Move left", "<")
	}
	return r.emit(task.Step{Op: task.Select, Name: guesses(from.text), Value: p.name}, nil) &&
		r.emit(task.Step{Op: task.Click, Name: button, In: guesses(thing)}, nil)
}

// commit reads "save", "submit the form" and "save your changes with Update".
func (r *reader) commit() bool {
	label := r.peek(-1)
	if r.breaksAt(0) && label.capitalised() {
		return false // a name like any other
	}
	determined, thing := r.take("the|your|my"), ""
	if !r.take("it|them|everything|changes|change|form|dialog|settings|page|edit|edits") && determined {
		// Anything else is what the steps so far have edited.
		p, ok := r.phrase("with")
		if !ok || p.named || len(p.places) > 0 || len(r.drafts) == 0 || !r.last().Op.Edits() && p.class != entity && p.class != record {
			return false
		}
		if thing = p.text; label.lower == "apply" && strings.Contains(strings.TrimPrefix(thing, "new "), " ") {
			return false // "apply the admin role"
		}
	}
	if r.take("with|using|via") {
		return r.press()
	}
	name := strings.ToUpper(label.lower[:1]) + label.lower[1:]
	others := map[string][]string{"Save": {"Save changes", "Update", "Apply", "Submit"}, "Submit": {"Save"}}[name]
	if thing != "" {
		others = append([]string{name + " " + thing}, others...)
	}
	if label.capitalised() && !determined && r.match(-1, "it|them|everything") == 0 && r.peek(-1) != label {
		name, others = name+" "+r.peek(-1).text, []string{name}
	}
	return r.emit(task.Step{Op: task.Click, Name: guesses(append([]string{name}, others...)...)}, nil)
}
