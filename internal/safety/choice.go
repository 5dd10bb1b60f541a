package safety

import (
	"cmp"
	"slices"

	"github.com/errand/errand/screen"
)

// toggle judges a box or switch, which changes nothing until its form is saved, if it has one.
func (st Step) toggle(e *screen.Element) finding {
	if label := read(e.Name); label.has(protection) && !st.hasApplyButton(e) {
		return found(savesCredential, e.Name)
	}
	return finding{}
}

// choose judges picking an entry of a list.
func (st Step) choose(list *screen.Element, choice string) finding {
	what := entryEffect(list, choice)
	if what == harmless || list.IsField() && st.hasApplyButton(list) {
		return finding{}
	}
	return found(what, choice)
}

// pick judges a click on an entry of a home-made list.
func (st Step) pick(option *screen.Element) finding {
	if read(option.Name).command() == harmless {
		return finding{}
	}
	for e := range st.Screen.All() {
		if e.Role == "combobox" && e.Is(screen.Expanded) {
			return st.choose(e, option.Name)
		}
	}
	return st.choose(option, option.Name)
}

// entryEffect returns what an entry of a list does once applied. Unless it
// deletes, it is taken for a setting, except in a list of actions.
func entryEffect(list *screen.Element, choice string) effect {
	entry := read(choice)
	what := entry.command()
	isMenu := !list.IsField() && list.Role != "option"
	switch {
	case what == harmless, isMenu, entry.has(action), readField(list).has(action):
		return what
	case what == deletes && (len(entry) == 1 || !entry.onlyLeads()):
		return what
	}
	return harmless
}

// pending finds an action that the form has been set to carry out: a list on
// "Delete selected", or a ticked Delete box.
func (st Step) pending(e *screen.Element) finding {
	untouched := 0
	for field := range st.Screen.ElementsIn(st.scope(e)) {
		isList := field.Value != "" && !field.Is(screen.Editable) && field.IsField()
		if !isList && !field.Is(screen.Checked) || field.Is(screen.Behind|screen.Disabled) {
			continue
		}
		edited := st.Edited[field.ID]
		if !edited {
			if untouched++; untouched > maxUntouched {
				continue
			}
		}
		var verdict finding
		if isList {
			verdict = cmp.Or(listed(field, edited), newlyPublic(field.Value, edited))
		} else {
			verdict = cmp.Or(st.ticked(field, edited), newlyPublic(field.Name, edited))
		}
		if verdict.holds() {
			return verdict
		}
	}
	return finding{}
}

// listed returns what a list's entry will do. One that the run left alone may
// be a folder, a record's title or a standing setting, so it must read as a command in a list of such.
func listed(list *screen.Element, edited bool) finding {
	if entry := read(list.Value); !edited && !entry.has(action) && (len(entry) > 3 || !entry.edged(verb) || isSetting(list, entry)) {
		return finding{}
	}
	return found(entryEffect(list, list.Value), list.Value)
}

// isSetting reports whether a list has a label of its own that does not call it an action, and its entry is more than a bare verb.
func isSetting(list *screen.Element, entry phrase) bool {
	return len(entry) > 1 && list.Name != "" && !list.Is(screen.Guessed) && !readField(list).has(action)
}

// newlyPublic finds a status that the run set to "Published".
func newlyPublic(status string, edited bool) finding {
	if !edited {
		return finding{}
	}
	if p := read(status); len(p) == 1 && p.has(verb|mention) && p[0].effect == publishes {
		return found(publishes, status)
	}
	return finding{}
}

// ticked returns what a ticked box will do. A wordy one that the run left alone is a standing setting.
func (st Step) ticked(box *screen.Element, edited bool) finding {
	if box.Role == "radio" && !edited || st.isPermission(box) {
		return finding{}
	}
	label := read(box.Name)
	switch what := label.command(); {
	case what == deletes || what == closesAccount:
		if len(label) <= 2 && label.edged(verb) || edited && (label.edged(verb|clears|ends) || len(label) <= 3) {
			return found(what, box.Name)
		}
	case what == sends && label.edged(noun):
		return found(what, box.Name)
	case len(label) == 1 && label.has(clears):
		return found(deletes, box.Name)
	}
	if !box.Is(screen.Guessed) && len(label) > 0 {
		return finding{}
	}
	if column := st.Screen.Column(box); read(column).command() == deletes {
		return found(deletes, column)
	}
	if verdict := identified(box); verdict.effect == deletes {
		return verdict
	}
	return finding{}
}

// reachesRecords reports whether a command is about stored records and not about an edit:
// it stands in a row with nothing to fill in, or it submits a form in which a row is ticked.
func (st Step) reachesRecords(e *screen.Element) bool {
	s := st.Screen
	if row := s.Enclosing(e, screen.Row); row != nil && s.Record(e) == row {
		return !slices.ContainsFunc(s.Elements[row.First:row.Last], func(other screen.Element) bool { return other.IsField() })
	}
	for box := range s.ElementsIn(st.scope(e)) {
		if e.Is(screen.Submits) && box.Is(screen.Checked) && s.Enclosing(box, screen.Row, screen.ListItem) != nil && (st.Edited[box.ID] || box.Is(screen.Guessed)) {
			return true
		}
	}
	return false
}

// isPermission reports whether a box is one of a set such as View, Edit and Delete, which only assigns rights.
func (st Step) isPermission(box *screen.Element) bool {
	at := st.index(box)
	if at == 0 || box.Role != "checkbox" {
		return false
	}
	before := &st.Screen.Elements[at-1]
	if before.Role != box.Role || before.Is(screen.Guessed) {
		return false
	}
	label := read(before.Name)
	return len(label) == 1 && label.has(right) && len(read(box.Name)) == 1
}
