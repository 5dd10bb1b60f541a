package goal

import (
	"slices"
	"strings"

	"github.com/errand/errand/task"
)

// span returns the words as written.
func span(words []token) string {
	if len(words) == 1 {
		return words[0].text
	}
	texts := make([]string, len(words))
	for i, t := range words {
		if texts[i] = t.text; t.kind == alias {
			texts[i] = "(" + t.text + ")"
		}
	}
	return strings.Join(texts, " ")
}

// interpret finds the owner, the noun and the name among a phrase's words.
func interpret(p *phrase, words []token) bool {
	var aliases []string
	if end := words[len(words)-1]; end.kind == alias {
		p.text = span(words)
		words = words[:len(words)-1]
		other := strings.TrimPrefix(end.text, "the ")
		if name, ok := strings.CutSuffix(other, " icon"); ok || symbolNames[other] != nil {
			p.text, aliases = "", []string{name}
		}
	}
	withAlias := p.text
	words = cutOwner(p, words)
	if p.determined {
		words = withoutLooks(words)
	}
	p.text = span(words)

	if i := slices.IndexFunc(words, func(t token) bool { return t.kind == quoted }); i >= 0 {
		if !interpretQuoted(p, words[:i], words[i], words[i+1:]) {
			return false
		}
	} else {
		interpretBare(p, words)
		if withAlias != "" {
			p.name, p.text = append(task.Guesses{withAlias}, p.name...), withAlias
		}
	}
	p.name = guesses(append(p.name, aliases...)...)
	if p.class == record && len(p.name) == 0 && len(p.places) == 1 && p.places[0].named && p.nth == 0 { // "Ada's row"
		p.name, p.named, p.places = p.places[0].name, true, nil
	}
	return true
}

// cutOwner turns "Ada's" in "Ada's Edit link" into a place. "What's new" is left whole.
func cutOwner(p *phrase, words []token) []token {
	i := slices.IndexFunc(words, isPossessive)
	if i < 0 || i == len(words)-1 || words[i].lower == "what's" {
		return words
	}
	owners := slices.Clone(words[:i+1])
	last := &owners[i]
	last.text, last.lower = strings.TrimRight(last.text[:len(last.text)-1], "'’"), strings.TrimSuffix(last.lower, "'s")
	if last.text == "" {
		owners = owners[:i]
	}
	owner := phrase{determined: p.determined}
	if len(owners) == 0 || !interpret(&owner, owners) {
		return words
	}
	p.places, p.determined = append(p.places, place{"of", owner}), true
	return words[i+1:]
}

func interpretQuoted(p *phrase, before []token, name token, after []token) bool {
	p.named, p.quoted, p.text, p.lead = true, true, name.text, span(before)
	p.name = task.Guesses{name.text}
	if !strings.HasSuffix(name.text, "..") {
		p.name = append(p.name, strings.TrimRight(name.text, ".,"))
	}
	if len(before) > 0 && before[0].capitalised() {
		p.name = append(task.Guesses{p.lead + " " + name.text}, p.name...)
	}
	if _, ok := p.cutNoun(after); !ok {
		p.cutNoun(before)
		return len(after) <= 1 && len(before) <= 4 // One word such as "recipe" only says what it is.
	}
	return len(after) <= 3 && len(before) <= 2
}

func interpretBare(p *phrase, words []token) {
	lead := slices.IndexFunc(words, func(t token) bool { return !t.plain() })
	p.named = lead >= 0
	rest, hasNoun := p.cutNoun(words)
	switch {
	case hasNoun && len(rest) == 0:
	case p.nounText == "bar" && (rest[len(rest)-1].lower == "search" || rest[len(rest)-1].lower == "filter"):
		p.noun, p.name = nouns["field"], task.Guesses{rest[len(rest)-1].text}
	case lead == 1 && hasNoun && (p.role == "link" || !p.class.isControl()) && nouns[words[0].lower].class >= record:
		// In "the card Launch post" the last word is part of the name.
		p.cutNoun(words[:1])
		p.lead, p.name = words[0].text, task.Guesses{span(words[1:]), span(rest[1:])}
	case lead > 0 && lead <= 2 && (hasNoun || p.determined || nouns[words[lead-1].lower].class != unclassed):
		// "the link Pricing", "the blue Save button"
		if !hasNoun {
			p.cutNoun(words[:lead])
		}
		p.lead, p.name = span(words[:lead]), task.Guesses{span(rest[lead:]), span(rest)}
		if p.class == entity && !words[lead].capitalised() && !p.determined {
			slices.Reverse(p.name)
		}
	case hasNoun && (p.determined || !p.named):
		if p.class == field && rest[0].text == "new" && (len(rest) == 1 || positions[rest[1].text]) {
			rest = rest[1:]
		}
		whole := span(rest)
		for len(rest) > 0 && rest[0].plain() && positions[rest[0].lower] && p.class >= field && p.class != entity {
			rest = rest[1:]
		}
		if len(rest) > 0 {
			p.name = task.Guesses{span(rest), p.text}
			if p.class == field || p.class == chooser { // "the end date field"
				p.name = slices.Insert(p.name, 0, whole)
			}
		}
	case hasNoun && (p.role == "tab" || p.nounText == "dropdown"):
		p.name = task.Guesses{span(rest), p.text}
	case hasNoun:
		// With no article the noun may be part of the label, as in "Copy link" and "Add row".
		p.name, p.lead = task.Guesses{p.text}, span(rest)
		if p.class.isControl() {
			p.name = append(p.name, p.lead)
		}
	case len(words) == 2 && !p.named && nouns[words[0].lower].class != unclassed && !describesField[words[1].lower] && !furniture[words[1].lower]:
		// "user ann"
		p.cutNoun(words[:1])
		p.name, p.named = task.Guesses{p.text, words[1].text}, true
		if p.class != entity {
			p.name = p.name[1:]
		}
	case len(words) > 1 && words[len(words)-1].lower == "again":
		p.name = task.Guesses{p.text, span(words[:len(words)-1])}
	case p.determined && lead == 0 && len(words) > 1 && words[len(words)-1].plain() && !isAction(words[0].lower):
		// The last word may only say what kind of thing it is: "the Schedule step".
		p.name = task.Guesses{p.text, span(words[:len(words)-1])}
	default:
		p.name = task.Guesses{p.text}
	}
}

func isAction(word string) bool { return commitWords[word] || recordActions[word] }

// describesField holds the words that make "the page title" a field and not a page called "title".
var describesField = newSet("name names text title description type number id code date term body content contents address path settings details")

// cutNoun takes a noun of one or two lower-case words off the end.
func (p *phrase) cutNoun(words []token) (rest []token, ok bool) {
	for size := min(2, len(words)); size > 0; size-- {
		tail := words[len(words)-size:]
		text := tail[0].text
		if size == 2 {
			text += " " + tail[1].text
		}
		if n, ok := nouns[text]; ok && tail[0].kind == word {
			p.noun, p.nounText = n, text
			return words[:len(words)-size], true
		}
	}
	return words, false
}
