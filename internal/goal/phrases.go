package goal

import (
	"slices"
	"strings"

	"github.com/errand/errand/task"
)

// maxPhrase bounds a phrase in tokens, which also keeps reading linear.
const maxPhrase = 10

// phrase is a noun phrase: a control, a place or a value.
type phrase struct {
	noun
	nounText string
	// name holds guesses at what the thing is called.
	name task.Guesses
	// text is the phrase as written, without its determiner, or what it quotes.
	text string
	// lead is the words ahead of the name, as in `the username "ann"`.
	lead string
	nth  int
	// named is set when it is written like a label and not like a description.
	named      bool
	quoted     bool
	determined bool
	pronoun    bool
	both       bool
	// opened is set on a subject that was clicked or chosen.
	opened bool
	// verbal is set when it may be an instruction with an unknown verb, as in `notify "Ada"`.
	verbal bool
	places []place
}

// step returns a step on the control that the phrase describes.
func (p phrase) step(op task.Op) task.Step {
	step := task.Step{Op: op, Name: p.name, Nth: p.nth}
	if p.class <= opener && (p.class != field && p.class != chooser || len(p.name) == 0) {
		step.Role = p.role // A "field" with a name may well be a list, and the reverse.
	}
	return step
}

// phrase reads a noun phrase, up to the first of the prepositions in until at most.
func (r *reader) phrase(until string) (p phrase, ok bool) {
	start, owned := r.at, false
	if r.peek(0).plain() && (r.take("it|them") || r.sees("this|that|there") && r.breaksAt(1) && r.take("this|that|there")) {
		return phrase{pronoun: true}, true
	}
	if t := r.peek(0); determiners[t.lower] && (t.plain() || t.lower == "the" && r.startsSentence()) && !r.breaksAt(1) {
		p.determined = true
		owned = r.sees("its|their|his|her") && len(r.subject.name) > 0
		r.at++
		r.take("same")
	}
	p.both = r.take("both")
	if t := r.peek(0); p.determined && !t.capitalised() && r.match(1, "name|names") == 0 {
		if p.nth = ordinal(t.lower); r.sees("top|topmost") && nouns[r.peek(1).lower].class == record {
			p.nth = 1
		}
		if p.nth != 0 {
			r.at++
		}
	}
	if r.sees("row|result") && r.peek(0).plain() && p.nth == 0 && len(r.peek(1).lower) <= 2 && cardinal(r.peek(1).lower) > 0 {
		// A number this small is a position. A longer one is more likely what the row says.
		p.noun, p.nounText, p.text, p.nth = nouns[r.peek(0).lower], r.peek(0).lower, r.peek(0).lower, cardinal(r.peek(1).lower)
		r.at += 2
		return p, true
	}
	words := r.phraseWords(until)
	if len(words) == 0 || !interpret(&p, words) {
		r.at = start
		return p, false
	}
	// What was opened has the screen to itself, though its buttons may still be in its row.
	if owned && (!r.subject.opened || p.class == control || p.class == toggle || p.class == record || p.nounText == "menu") {
		p.places = append(p.places, place{"of", r.subject})
	}
	p.verbal = !p.determined && len(words) > 1 && words[0].plain() && nouns[words[0].lower].class == unclassed
	p.both = p.both && !p.named // "both A and B" is only a list
	r.label(&p, until)
	r.attempt(func() bool { return r.take("that|which") && r.take(appears) })
	if r.breaksAt(1) {
		r.take("below|above")
	}
	return p, true
}

// label reads a name that follows its noun: "the button labelled Save", "the row for Ada".
func (r *reader) label(p *phrase, until string) {
	if p.named || p.class == region && r.sees("labelled|labeled") { // The label is that of a control in it.
		return
	}
	const naming = "labelled|labeled|named|called|titled|marked|that says|that reads|saying|reading|" +
		"with the text|with the label|with the name|with the title|with text|with label|with name|with title"
	r.attempt(func() bool {
		if r.sees("or") && p.nounText != "" && nouns[r.peek(1).lower].class != unclassed && r.match(2, naming) > 0 {
			r.at += 2 // "the link or button named X"
			p.role = ""
		}
		byDetail := r.attempt(func() bool { return r.detailOf(p) })
		byDetail = byDetail || p.role == "link" && len(p.name) == 0 && r.take("to")
		if !byDetail && !r.take(naming) && (p.class != record && p.class != section || !r.take("for|of|with|containing|that contains|showing")) {
			return false
		}
		var inner phrase
		inner.determined = r.take("the")
		if words := r.phraseWords(until); len(words) == 0 || !interpret(&inner, words) || (inner.determined || byDetail) && !inner.named {
			return false
		}
		p.name, p.text, p.quoted, p.named = inner.name, inner.text, inner.quoted, true
		return true
	})
}

// detailOf reads the words that lead to something a record says: "the comment by", "the row where Name is".
func (r *reader) detailOf(p *phrase) bool {
	if p.class != record && p.class != entity || len(p.name) > 0 {
		return false
	}
	return r.take("by|sent by|written by|posted by") || sentThings[p.nounText] && r.take("from") || r.take("where|whose") && r.skipTo("is")
}

// phraseWords takes the tokens that belong to one phrase.
func (r *reader) phraseWords(until string) []token {
	start := r.at
	for !r.breaksAt(0) && r.at-start < maxPhrase && r.continuesPhrase(r.tokens[start:r.at], until) {
		r.at++
	}
	return r.tokens[start:r.at]
}

// continuesPhrase reports whether the next token belongs with the words so far.
func (r *reader) continuesPhrase(words []token, until string) bool {
	t := r.peek(0)
	afterQuote := slices.ContainsFunc(words, func(w token) bool { return w.kind == quoted })
	switch {
	case t.kind == aside, t.kind == alias && len(words) == 0, strings.IndexAny(t.text, `"“(`) == 0 && t.kind == word:
		return false
	case t.kind == alias:
		return true
	case t.kind == quoted:
		return !afterQuote || isPossessive(words[len(words)-1])
	case len(words) == 0:
		return !t.plain() || !qualifiers[t.lower] && !prepositions[t.lower] || r.breaksAt(1) && r.sees("no|on|next")
	case r.match(1, "times") > 0 && cardinal(t.lower) > 0, r.runsOn():
		return false
	case !t.plain():
		return !afterQuote || nouns[t.lower].class != unclassed || isPossessive(words[len(words)-1])
	case r.sees("as") && words[0].capitalised() && asVerbs[words[0].lower] && !afterQuote && r.peek(1).plain() && !determiners[r.peek(1).lower]:
		return true
	case adverbs[t.lower], r.sees("right|over|up|down") && r.match(1, beside+"|at|on|the existing|the current|the old") > 0 && r.match(-1, "top|bottom|the") == 0:
		return false
	case r.sees(until) && (!r.sees("to|from|with|as|in") || r.match(1, until) == 0 && !r.breaksAt(1)): // but not in "set Valid to to May"
		return false
	}
	label := words[0].capitalised() && !afterQuote
	switch {
	case r.sees("labelled|labeled|named|called|titled|containing|showing|saying|belonging to|corresponding to|please|optional|first|rather|sent by|written by|posted by"):
		return label && r.sees("first") && (!r.breaksAt(1) || qualifiers[words[0].lower]) // "Oldest first"
	case labelWords[t.lower]:
		return label && len(words) == 1
	case qualifiers[t.lower]:
		// A few may end a label: "the Unread only box", "set Valid until to May".
		return label && (r.sees("only|until|after|before") && nouns[r.peek(1).text].class.isControl() && r.peek(1).text != "select" ||
			r.sees("until|after|before") && r.match(1, until) > 0)
	case determiners[t.lower]:
		return label && (len(words) == 1 && r.sees("a|an|this|my|your") || r.match(-1, "to my") > 0)
	case prepositions[t.lower]:
		return !afterQuote && r.prepositionInName(words)
	}
	// A verb ends a leading place: "under Roles tick Admin".
	return until != untilVerb || r.verbAhead() == nil || nouns[t.lower].class != unclassed && r.breaksAt(1) ||
		(nouns[r.peek(1).text].class.isControl() || r.peek(1).text == "bar") && (r.breaksAt(2) || r.verbAt(2) != nil || label && prepositions[r.peek(2).text])
}

// untilVerb ends a phrase at a verb. It matches no token.
const untilVerb = "<verb>"

// prepositionInName tells "Add to basket" and "Valid from" from "Edit in the row".
func (r *reader) prepositionInName(words []token) bool {
	next, first := r.peek(1), words[0]
	switch {
	case r.sees("to my") && len(words) == 1 && first.capitalised(), r.sees("above|below|under") && first.capitalised() && r.match(1, "field|box|checkbox|dropdown") > 0:
		return true
	case r.sees("next to|under|below|above|beneath|beside|near|into|inside|within|using|via|by clicking|by pressing|to the") || r.sees("to") && r.match(1, harmlessPurposes) > 0 && next.plain():
		return false
	case r.sees("to") && next.plain() && r.match(2, "the|it") > 0: // "to edit the profile"
		return false
	case r.breaksAt(1) || next.plain() && (prepositions[next.lower] || r.match(1, "field|box|button|link|dropdown|checkbox") > 0):
		return true
	case !first.capitalised() || next.kind == quoted || determiners[next.lower] || next.text[0] == '{':
		return false
	case len(words) > 1 && words[len(words)-1].plain() && endsName(nouns[words[len(words)-1].lower].class):
		return false
	case r.sees("to|as|by|with|at|of") || r.sees("for later|for review|for approval|in new|in a"):
		return true
	case len(words) == 1 && (r.sees("in|on|from") && phrasalVerbs[first.lower] || r.sees("for") && r.match(-1, "search|apply|check") > 0):
		return true
	case next.plain():
		return len(words) > 1 && nouns[next.lower].class == unclassed || r.sees("from")
	}
	return r.sees("on") && len(words) > 1 && !isPossessive(next) && !isPossessive(r.peek(2))
}

func (c class) isControl() bool { return c >= control && c <= opener }

// endsName reports whether a noun of the class is seldom followed by more of a label.
func endsName(c class) bool { return c.isControl() || c >= section }

func isPossessive(t token) bool { return strings.HasSuffix(t.lower, "'s") }
