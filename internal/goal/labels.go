package goal

import (
	"slices"

	"github.com/errand/errand/task"
)

// A label may hold words of the grammar, as "Terms and conditions" and "Valid until" do, and is seldom quoted. A goal that cannot be
// read is tried again with such a stretch in quotes. That drops no word, as a control must then be found that says them all.

const (
	mostLabels   = 3
	longestLabel = 4
	// labelReach is how many tokens from the start of the unread clause a label may begin, either way.
	labelReach = 8
)

var (
	// joiners are the words that make a label look like more than one, and conditions those that no label is taken to hold.
	joiners    = newSet("and or it until only all no")
	conditions = newSet("if unless except when then but")
)

// readWithLabels reads a goal, quoting labels for as long as that gets further. It returns the labels too.
func readWithLabels(goal string, inputs task.Inputs) (*reader, []string) {
	first := read(goal, inputs)
	var labels []string
	for r := first; len(labels) <= mostLabels; {
		if r.unread == "" {
			return r, labels
		}
		further, label := r.withLabel()
		if further == nil {
			break
		}
		r, labels = further, append(labels, label)
	}
	return first, nil
}

// withLabel returns the reading that gets past the unread clause with the shortest label quoted, or nil.
func (r *reader) withLabel() (*reader, string) {
	stuck := slices.IndexFunc(r.tokens, func(t token) bool { return t.start >= r.unreadAt })
	for size := 2; size <= longestLabel && stuck >= 0; size++ {
		for i := max(1, stuck-labelReach); i < stuck+labelReach && i+size <= len(r.tokens); i++ {
			words := r.tokens[i : i+size]
			if !mayBeLabel(cursor{r.tokens, i}, size) {
				continue
			}
			start, end := words[0].start, words[size-1].end
			label := r.goal[start:end]
			if again := read(r.goal[:start]+`"`+label+`"`+r.goal[end:], r.inputs); (again.unread == "" || again.unreadAt > max(end, r.unreadAt)+2) && again.names(label) {
				return again, label
			}
		}
	}
	return nil, ""
}

// mayBeLabel reports whether so many tokens ahead are a capitalised word, then a joiner among others, and nothing that starts a clause or a place.
func mayBeLabel(c cursor, size int) bool {
	joined := false
	for n := 1; n < size; n++ {
		t := c.peek(n)
		if t.kind != word || t.plain() && (conditions[t.lower] || determiners[t.lower] || prepositions[t.lower] || c.verbAt(n) != nil) {
			return false
		}
		joined = joined || t.plain() && joiners[t.lower]
	}
	ends := c.breaksAt(size) || nouns[c.peek(size).lower].class.isControl() || c.match(size, "to|with|as") > 0
	return joined && ends && c.peek(0).capitalised() && c.peek(-1).kind != stop && c.match(size-1, "and|or") == 0
}

// names reports whether a step is on a control of just that name.
func (r *reader) names(label string) bool {
	return slices.ContainsFunc(r.drafts, func(d draft) bool { return d.Name.First() == label })
}
