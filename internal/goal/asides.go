package goal

import "slices"

// resolveAsides replaces each remark in parentheses with what it amounts to:
// nothing, part of a name, a value, or ordinary words. One that is none of
// these stays, and no rule accepts it.
func (r *reader) resolveAsides(tokens []token) []token {
	out := make([]token, 0, len(tokens))
	for _, t := range tokens {
		if t.kind != aside {
			out = append(out, t)
			continue
		}
		inner := cursor{tokens: r.tokenize(t.start+1, t.end-1)}
		switch {
		case inner.attempt(inner.contrast) && inner.done(), isPositionRemark(inner.tokens), isDescription(inner.tokens):
		case len(inner.tokens) == 1 && (inner.peek(0).kind == quoted || r.inputWritten(t.text) != ""):
			out = append(out, mark(colon, t.start, t.start), inner.peek(0))
		case len(inner.tokens) > 1 && inner.sees(placeWords+"|if|with|using|via|by"), inner.sees("optional"):
			out = append(out, inner.tokens...)
		case len(inner.tokens) > 1 && (inner.verbAhead() != nil || inner.sees(negations+"|leave|keep")):
			out = append(append(append(out, mark(comma, t.start, t.start)), inner.tokens...), mark(comma, t.end, t.end))
		case len(inner.tokens) <= 3 && !slices.ContainsFunc(inner.tokens, func(w token) bool { return w.kind != word || qualifiers[w.lower] }):
			t.kind = alias
			out = append(out, t)
		default:
			out = append(out, t)
		}
	}
	return out
}

// contrast reads "not X", which warns of a near namesake. An exact match wins anyway.
func (c *cursor) contrast() bool {
	return c.take("not|rather than|instead of") && !c.breaksAt(0) && !c.sees("yet|now|before|if|when") && c.skipRemark()
}

var iconWords = newSet("icon button three vertical dots")

// isPositionRemark reports whether the words only say where to look, as in "three dots, top right".
func isPositionRemark(words []token) bool {
	return slices.ContainsFunc(words, func(t token) bool { return positions[t.lower] }) &&
		!slices.ContainsFunc(words, func(t token) bool {
			return t.capitalised() || t.kind != comma && !iconWords[t.lower] && !looks[t.lower] && symbolNames[t.lower] == nil && !positions[t.lower] && !prepositions[t.lower] && !determiners[t.lower] && nouns[t.lower].class != vague && !furniture[t.lower]
		})
}

// isDescription reports whether the words only describe what was just named:
// "the blue button at the bottom", "currently 20".
func isDescription(words []token) bool {
	inner := reader{cursor: cursor{tokens: words}}
	if inner.take("currently|was|it is currently|it's currently") {
		return inner.skipRemark() && inner.done()
	}
	if inner.take("you may need to scroll|you may have to scroll|you might need to scroll") {
		inner.take("down|up")
		return inner.done()
	}
	if inner.take("it is|it's") {
		return isPositionRemark(words[inner.at:])
	}
	if inner.attempt(func() bool { return inner.whereabouts() && inner.done() }) {
		return true
	}
	if inner.verbAhead() != nil {
		return false
	}
	// An icon's look, or a label, is another name for it and is worth keeping.
	p, ok := inner.target("", "")
	return ok && inner.done() && p.class.isControl() && !p.named && (p.nounText != "icon" || len(p.places) > 0) &&
		(p.determined || len(p.name) == 0 || ordinal(words[0].lower) != 0)
}
