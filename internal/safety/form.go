package safety

import (
	"cmp"
	"iter"
	"sort"

	"github.com/errand/errand/screen"
)

const (
	// commits are the labels that put a form or a question into effect.
	commits = agrees | confirms | proceeds | saves | applies
	// maxUntouched bounds the controls of one form that are read though the run did not change them.
	maxUntouched = 100
	// nearby is how many controls away a button still belongs to a field when no form joins them.
	nearby = 6
)

// commit judges a control whose label does not say what it does, by its form and the question it answers.
func (st Step) commit(e *screen.Element, label phrase) finding {
	if verdict := st.answer(e, label); verdict.holds() {
		return verdict
	}
	if !e.Is(screen.Submits) && !label.has(commits|composes) && !label.has(credential) {
		return finding{}
	}
	if label.has(search|transient) && !label.has(saves) && !e.Is(screen.Submits) {
		return finding{}
	}
	return cmp.Or(st.pending(e), st.changedCredential(e, label), st.purpose(e, label))
}

// scope returns e's form or dialog, or else its whole document.
func (st Step) scope(e *screen.Element) *screen.Region {
	return cmp.Or(st.Screen.Enclosing(e, screen.Form, screen.Dialog, screen.Frame), &st.Screen.Regions[0])
}

// around yields the controls of e's form or dialog that are near enough to belong with it.
func (st Step) around(e *screen.Element) iter.Seq[*screen.Element] {
	span := *st.scope(e)
	reach := maxUntouched
	if span.Kind != screen.Form && span.Kind != screen.Dialog {
		reach = nearby
	}
	at := st.index(e)
	span.First, span.Last = max(span.First, at-reach), min(span.Last, at+reach+1)
	return st.Screen.ElementsIn(&span)
}

// purpose finds what a form is for from its address and fields, when its button says only "Submit".
func (st Step) purpose(e *screen.Element, label phrase) finding {
	form := st.scope(e)
	if form.Kind == screen.Form && e.Is(screen.Submits) && addressed(form.URL) == deletes {
		return found(deletes, form.URL)
	}
	if mode := st.sendingMode(e); mode != "" && label.has(saves) {
		return found(sends, mode)
	}
	if label.has(saves|search|signsIn|transient) && !label.has(composes) {
		return finding{}
	}
	var addressee, body *screen.Element
	for field := range st.around(e) {
		if !field.Is(screen.Editable) || field.Is(screen.Behind) {
			continue
		}
		about := readField(field)
		switch {
		case about.has(card):
			return found(pays, field.Name)
		case about.has(recipient):
			addressee = field
		case isMessageBox(field) && !label.has(proceeds|applies) && (field.Value != "" || len(label) == 1 && field.Type == "multiline"):
			return found(sends, field.Name)
		case field.Type == "multiline":
			body = field
		}
	}
	if label.has(composes) && (body != nil || addressee != nil) || body != nil && addressee != nil {
		return found(sends, cmp.Or(addressee, e).Name)
	}
	if own := identified(e); len(label) == 1 && (own.effect == deletes || own.effect == pays || own.effect == publishes) {
		return own
	}
	return finding{}
}

// sendingMode returns the choice, such as "Reply to customer", that makes a message of a form with addressees and a body, or "".
func (st Step) sendingMode(e *screen.Element) string {
	var mode string
	var addressed, written bool
	for field := range st.around(e) {
		if field.Type == "select" && (read(field.Value).at(0, composes) || read(field.Value).command() == sends) {
			mode = field.Value
		}
		addressed = addressed || field.Is(screen.Editable) && readField(field).has(recipient)
		written = written || field.Type == "multiline"
	}
	if !addressed || !written {
		return ""
	}
	return mode
}

// isMessageBox reports whether what is typed in e is meant for other people to receive.
func isMessageBox(e *screen.Element) bool {
	// "Message type" and "Search messages" are about messages, and "Type a message" is one. Each text is read by itself.
	says := func(about phrase) bool {
		for i := range about {
			if about.at(i, message) && !about.at(i+1, search|topic|transient) && !about[:i].has(search|transient) {
				return true
			}
		}
		return false
	}
	name := read(e.Name)
	return e.Role != "searchbox" && !name.edged(search) && (says(name) || says(read(e.Placeholder)) || !name.has(topic|transient) && says(readKey(e.Key)))
}

// hasApplyButton reports whether a change to e waits for a button.
func (st Step) hasApplyButton(e *screen.Element) bool {
	for other := range st.around(e) {
		if other.IsField() || other.Navigates() || other.Is(screen.Checkable|screen.Behind|screen.Concealed) {
			continue
		}
		if label := read(other.Name); label.edged(commits) && !label.has(search|transient|proceeds) {
			return true
		}
	}
	return false
}

// index returns e's place among the screen's elements.
func (st Step) index(e *screen.Element) int {
	all := st.Screen.Elements
	at := st.firstFrom(e.Start)
	for i := at; i < len(all) && all[i].Start == e.Start; i++ {
		if all[i].ID == e.ID {
			return i
		}
	}
	return at
}

// firstFrom returns the index of the first element that starts at or after an offset in the text.
func (st Step) firstFrom(offset int) int {
	all := st.Screen.Elements
	return sort.Search(len(all), func(i int) bool { return all[i].Start >= offset })
}
