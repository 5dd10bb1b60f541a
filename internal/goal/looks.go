package goal

import (
	"slices"
	"strings"

	"github.com/errand/errand/task"
)

// The rules here pass over what only helps a person's eye to a control: where it is drawn and how it looks.

var (
	// positions say where a thing is drawn, which a step cannot use.
	positions = newSet(`top bottom left right upper lower corner side end middle centre center main top-right top-left bottom-right
		bottom-left upper-right upper-left lower-right lower-left left-hand right-hand far very
		current resulting following empty blank open opened`)
	// ends are positions only in "at the start of": "the start date" and "from the start" say more.
	ends = newSet("foot head start beginning edge")
	// looks describe a control and are seldom its name.
	looks = newSet(`big large small little tiny wide long round blue green red grey gray orange yellow black white purple
		highlighted floating corresponding respective appropriate relevant rich-text multi-line`)
	// furniture is what a screen has one of, so that it picks out nothing.
	furniture = newSet("filter filters search wizard calendar editor form table chart map text heading title name cart basket inbox dashboard homepage buttons icons photo picture image logo")
)

const beside = "above|below|beneath|underneath|under|next to|beside|alongside|near"

// whereabouts moves past "at the top right" and "above the table". In "at the foot of
// the Billing form" it stops before "of", where a place that matters may start.
func (r *reader) whereabouts() bool {
	return r.attempt(r.edge) || r.attempt(r.landmark)
}

func (r *reader) edge() bool {
	if r.take("further down|further up|lower down|higher up|down below|up top") {
		r.take("the page|the form|the list")
		return true
	}
	if r.take("over|up|down"); !r.peek(0).plain() || !r.take("at|in|on|near|towards|toward|along|to its right|to its left") && !r.toTheSide() {
		return false
	}
	found := positions[r.peek(-1).lower]
	if !found && r.take("the|its") {
		for ; r.peek(0).plain() && (positions[r.peek(0).lower] && !r.sees("open") || ends[r.peek(0).lower] && r.match(1, "of") > 0); r.at++ {
			found = true
		}
	}
	next := r.peek(0)
	// Anything else makes it a description: "in the top row".
	return found && (r.breaksAt(0) || next.plain() && (prepositions[next.lower] || nouns[next.lower].class == unclassed && r.verbAhead() != nil))
}

// toTheSide reads "to the left" ahead of "of". Without that, it may be part of a command: "Align to the left".
func (r *reader) toTheSide() bool {
	return r.match(3, "of") > 0 && r.take("to the right|to the left")
}

func (r *reader) landmark() bool {
	r.take("just|right|directly|immediately")
	vertical, over := !r.sees("next to|beside|alongside|near"), r.sees("above")
	if !r.peek(0).plain() || !r.take(beside) {
		return false
	}
	if r.breaksAt(0) {
		return vertical
	}
	p, ok := r.phrase(untilVerb)
	switch {
	case !ok || p.nth != 0:
		return false
	case p.pronoun: // "Next to it" after a record is found is that record's.
		return len(r.scope) == 0 && r.last().Op.Edits() && len(r.last().In) == 0 && (vertical || r.last().Op == task.Fill)
	case p.named: // What is above a titled part is not in it.
		return over && (p.class == section || p.class == vague)
	}
	last := p.text[strings.LastIndex(p.text, " ")+1:]
	return p.determined && len(p.places) == 0 && (p.class == vague || p.class == field || furniture[last] || over && p.class == unclassed && last == p.text)
}

// withoutLooks drops the adjectives from "big blue Save button" and "small x".
func withoutLooks(words []token) []token {
	n := slices.IndexFunc(words, func(t token) bool { return !looks[t.text] })
	if n <= 0 {
		return words
	}
	// In "the large size option" the adjective is part of the name, and "the red button" has no other.
	rest := words[n:]
	if !rest[0].plain() || symbolNames[rest[0].text] != nil || nouns[span(rest)].class == field {
		return rest
	}
	return words
}
