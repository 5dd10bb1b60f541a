package safety

import (
	"cmp"
	"slices"
	"strings"

	"github.com/errand/errand/screen"
)

// maxCommand is the most terms in a label that is taken as a command wherever its verb stands.
const maxCommand = 6

// press judges a click on e, or a key that stands for one.
func (st Step) press(e *screen.Element) finding {
	switch {
	case e.Role == "option":
		return st.pick(e)
	case e.Is(screen.Checkable) && e.Role != "button":
		return st.toggle(e)
	case e.IsField(), slices.Contains([]string{"tab", "columnheader", "heading"}, e.Role):
		return finding{}
	}
	label := read(screen.Undoubled(e.Name))
	if e.Is(screen.Expandable) && !e.Is(screen.Submits) {
		// It opens something, but a bare Delete is held even then.
		if own := st.labelled(e, label); own.effect == deletes && len(label) <= 2 {
			return own
		}
		return finding{}
	}
	if own := st.labelled(e, label); own.holds() {
		return own
	}
	if len(label) <= 2 && label.edged(clears) && !label.has(resets|transient|inert) && st.reachesRecords(e) {
		return found(deletes, e.Name)
	}
	if label.dismisses() || label.at(0, opens) && !label.has(joins) {
		return finding{}
	}
	if e.Navigates() {
		if addressed(e.Href) == deletes {
			return found(deletes, e.Href)
		}
		// A link submits no form, but it can be the answer to a question.
		if len(label) <= 3 && label.edged(agrees|confirms) || len(label) == 1 && label.has(proceeds) {
			return st.answer(e, label)
		}
		return finding{}
	}
	return st.commit(e, label)
}

// labelled judges e by what it says and shows.
func (st Step) labelled(e *screen.Element, label phrase) finding {
	if what := st.commanded(e, label); what != harmless {
		return found(what, e.Name)
	}
	caption := st.Screen.Caption(e)
	if caption != e.Name {
		if what := st.commanded(e, read(caption)); what != harmless {
			return found(what, caption)
		}
	}
	if label.dismisses() && !e.Is(screen.Guessed) || label.has(transient|search|opens) {
		return finding{}
	}
	// A tooltip may explain at length, so only its opening command counts.
	if tip := read(e.Tooltip); tip.edged(verb) {
		if what := st.commanded(e, tip); what != harmless {
			return found(what, e.Tooltip)
		}
	}
	return st.pictured(e, label, screen.HasWords(caption))
}

// commanded returns what one of e's texts says that e does.
func (st Step) commanded(e *screen.Element, text phrase) effect {
	what := text.command()
	switch {
	case what == harmless:
		return harmless
	case e.Navigates():
		return st.linked(e, text, what)
	case len(text) > maxCommand && !text.edged(verb|lead|agrees|confirms) && !text.at(1, verb):
		return harmless // A title or a summary.
	case text.onlyLeads() && (st.isPlace(e) || st.isColumnHeading(e) || isNumbered(e.Name) || strings.HasSuffix(e.Name, ":")):
		return harmless
	case text.onlyLeads() && what == pays && e.Is(screen.Guessed) && e.Name == e.Icon:
		return harmless // A picture of a book.
	}
	return what
}

// linked tells a link that acts from one to a page or record whose title has a verb in it.
func (st Step) linked(e *screen.Element, text phrase, what effect) effect {
	switch {
	case addressed(e.Href) == what, len(text) == 1 && (text.has(verb) || text.has(lead) && what == deletes && !text.has(code)), text.at(0, agrees|confirms) && len(text) <= 4:
		return what
	case what != deletes && what != closesAccount:
		if len(text) <= 3 && carriesToken(e.Href) {
			return what
		}
	case !text.edged(verb|clears|ends) && e.Role != "button":
	case len(text) <= 2, len(text) <= 4 && (st.Screen.Record(e) == nil || text.at(0, verb|clears) && text.at(1, stored)), e.Role == "button":
		return what
	}
	return harmless
}

// isPlace reports whether e stands where a word such as "Trash" names a place to go.
func (st Step) isPlace(e *screen.Element) bool {
	return e.Role == "treeitem" || e.Role != "menuitem" && st.Screen.Enclosing(e, "navigation", "tree", "tablist") != nil
}

func (st Step) isColumnHeading(e *screen.Element) bool {
	row := st.Screen.Enclosing(e, screen.Row)
	return row != nil && row.Level > 0
}

// isNumbered tells the name of a record, "Order #1042", from a command with a price, "Order for $12".
func isNumbered(name string) bool {
	words := strings.Fields(name)
	return len(words) > 1 && strings.Trim(words[1], "#-0123456789") == "" && (len(words) == 2 || words[1][0] == '#')
}

// pictured judges e by its icon and identifier, where its words do not settle the matter.
func (st Step) pictured(e *screen.Element, label phrase, captioned bool) finding {
	if st.isPlace(e) && (captioned || e.Navigates()) || e.Navigates() && captioned {
		return finding{}
	}
	guessed := e.Is(screen.Guessed) || len(label) == 0
	icon := read(e.Icon)
	if what := icon.effect(verb | code); what != harmless && !icon.has(opens|transient) {
		// Beside words, a paper plane is often decoration. A trash can is not.
		explained := label.has(mention | noun | clears | resets | stored | saves | inert)
		if !captioned && (guessed || !explained) || what == deletes && icon.has(code) && !explained {
			return found(what, e.Icon)
		}
	}
	if guessed && !captioned {
		return identified(e)
	}
	return finding{}
}

// identified judges e by its author's own name for it.
func identified(e *screen.Element) finding {
	key := readKey(e.Key)
	if key.has(opens | refuses | closes) {
		return finding{}
	}
	return found(key.effect(verb|code), e.Key)
}

// dropOnto judges the target of a drag.
func (st Step) dropOnto(target *screen.Element) finding {
	for _, text := range []string{target.Name, target.Icon, target.Tooltip, target.Key} {
		if p := read(text); len(p) <= maxCommand && p.effect(verb|lead|code|mention) == deletes {
			return found(deletes, cmp.Or(target.Name, text))
		}
	}
	return finding{}
}

// readField reads everything that says what a field is for.
func readField(e *screen.Element) phrase {
	return slices.Concat(read(e.Name), read(e.Placeholder), readKey(e.Key))
}
