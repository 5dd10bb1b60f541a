package goal

import "github.com/errand/errand/task"

// list reads "A, B and C", and stops before a clause that follows it.
func (r *reader) list(item func() bool) bool {
	if !item() {
		return false
	}
	for {
		saved := *r
		if !r.take(", and|,|and") || r.startsClause() || !item() || !r.breaksAt(0) && !r.sees("if|to|please|using|before|over|there|afterwards") ||
			r.sees(":") || r.sees(">") && !r.resemblesInput(r.peek(-1).text) {
			*r = saved
			return true
		}
	}
}

// startsClause reports whether the words after a comma or "and" are a new instruction.
func (r *reader) startsClause() bool {
	t := r.peek(0)
	switch {
	case t.kind != word:
		return t.kind != quoted
	case r.sees("save|submit"), commitWords[t.lower] && r.breaksAt(1):
		return true
	case t.plain():
		return r.sees(fillers) && r.match(1, "name") == 0 || r.verbAhead() != nil || prepositions[t.lower] ||
			r.sees("wait for|wait until|"+closingVerbs) && r.match(1, "it|the|with|using|by|for|until") > 0
	}
	return r.verbAhead() != nil && !r.isLabelAhead()
}

// targets reads a list of phrases. Places after the last one hold for those that have none.
func (r *reader) targets(more string) (items []phrase, ok bool) {
	starts := []int{}
	ok = r.list(func() bool {
		start := r.at
		p, ok := r.target("", more)
		if p.verbal && len(items) > 0 && (items[0].named || p.named) && !r.resemblesInput(p.lead) {
			return false // After a label, "and notify staff" is an instruction and not another label.
		}
		if len(items) > 0 {
			p = continued(items[len(items)-1], p)
		}
		items, starts = append(items, p), append(starts, start)
		return ok && len(items) <= task.MaxSteps
	})
	for len(items) > 0 && starts[len(items)-1] >= r.at {
		items = items[:len(items)-1] // read ahead, and given back
	}
	for i := range items {
		if len(items[i].places) == 0 {
			items[i].places = items[len(items)-1].places
		}
	}
	return items, ok
}

// continued reads "Bob" in "the checkboxes for Ada and Bob" as the place of one more checkbox,
// and in "the rows Ada and Bob" as one more row.
func continued(before, p phrase) phrase {
	if before.nounText == "rows" && p.class == unclassed {
		p.noun, p.nounText, p.named = before.noun, before.nounText, true
	}
	if before.nounText != "checkboxes" && before.nounText != "boxes" || len(before.name) > 0 || len(before.places) == 0 || p.class.isControl() {
		return p
	}
	before.places = append([]place{{before.places[0].preposition, p}}, p.places...)
	return before
}
