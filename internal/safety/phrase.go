package safety

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/errand/errand/screen"
)

const (
	// maxPhrase is how many bytes of one label or sentence are read.
	maxPhrase = 600
	// signsPerWord is how many unknown Chinese, Japanese or Korean signs count as one word.
	signsPerWord = 3
)

// phrase is a label or sentence as terms, less numbers and filler words.
type phrase []term

func read(text string) phrase { return parse(split(screen.Clip(text, maxPhrase))) }

// readKey reads identifiers such as "btnDeleteUser". A leading "id" is a framework's prefix, and says nothing about the control.
func readKey(key string) phrase {
	var words []string
	for identifier := range strings.FieldsSeq(screen.Clip(key, maxPhrase)) {
		own := screen.KeyWords(identifier)
		if len(own) > 1 && own[0] == "id" {
			own = own[1:]
		}
		words = append(words, own...)
	}
	return parse(words)
}

// split is screen.Words, with a word for each Korean syllable, as endings and
// compounds are written without spaces, and for each sign that stands for one.
func split(text string) []string {
	var spaced strings.Builder
	spaced.Grow(len(text))
	for _, r := range text {
		switch word := signWord(r); {
		case word != "":
			spaced.WriteString(" " + word + " ")
		case r == 'ı': // Its capital is a plain I.
			spaced.WriteByte('i')
		case r == '\u00ad': // A soft hyphen.
		case r >= '가' && r <= '힣':
			spaced.WriteString(" " + string(r) + " ")
		default:
			spaced.WriteRune(r)
		}
	}
	return screen.Words(spaced.String())
}

func signWord(r rune) string {
	switch r {
	case '&', ',', ';', '，', '、':
		return "and"
	case '×', '✕', '✖', '⨯':
		return "close"
	case '✓', '✔':
		return "ok"
	case '🗑':
		return "trash"
	}
	return ""
}

func parse(words []string) phrase {
	root := vocabulary()
	p := make(phrase, 0, len(words))
	for signs := 0; len(words) > 0; {
		t, length := root.longest(words)
		first, _ := utf8.DecodeRuneInString(words[0])
		words = words[max(length, 1):]
		switch {
		case length > 0:
			signs = 0
			if t.class != filler {
				p = append(p, t)
			}
		case unicode.IsDigit(first):
		case unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Lm):
			if signs%signsPerWord == 0 {
				p = append(p, t)
			}
			signs++
		default:
			p = append(p, t)
		}
	}
	return p
}

func (p phrase) has(classes class) bool {
	return slices.ContainsFunc(p, func(t term) bool { return t.is(classes) })
}

// at reports whether there is an i-th term and it has one of the classes.
func (p phrase) at(i int, classes class) bool { return i >= 0 && i < len(p) && p[i].is(classes) }

// edged reports whether the first or last term has one of the classes. Languages
// put the verb of a command at one end or the other.
func (p phrase) edged(classes class) bool { return p.at(0, classes) || p.at(len(p)-1, classes) }

// clauses yields the parts between words such as "and".
func (p phrase) clauses() iter.Seq[phrase] {
	return func(yield func(phrase) bool) {
		start := 0
		for i := range p {
			if p[i].is(joins) {
				if !yield(p[start:i]) {
					return
				}
				start = i + 1
			}
		}
		yield(p[start:])
	}
}

// command returns what a control with this label does.
func (p phrase) command() effect {
	for clause := range p.clauses() {
		// After "Show" or "Edit" the rest is a name, unless the word is the object of a closing verb.
		if clause.at(0, opens) && (len(clause) != 2 || !clause.at(1, verb)) {
			continue
		}
		if what := clause.effect(verb | lead); what != harmless {
			return what
		}
	}
	return harmless
}

// title returns what a dialog or page with this heading does. There, "Order", "Post" and "Trash" are nouns.
func (p phrase) title() effect {
	what := p.command()
	if p.onlyLeads() && (what == pays || what == publishes || what == deletes) {
		return harmless
	}
	return what
}

// onlyLeads reports whether the phrase is a command only if its first word is a verb, and not a noun spelled the same.
func (p phrase) onlyLeads() bool { return p.at(0, lead) && p.effect(verb) == harmless }

// effect returns the first effect stated by a term of one of the classes, or by two terms together.
func (p phrase) effect(classes class) effect {
	for i, t := range p {
		counts := t.is(classes&^lead) ||
			t.is(classes&lead) && (i == 0 || p.at(i-1, asks)) ||
			t.is(mention|noun) && (p.at(i-1, confirms) || p.at(i+1, confirms))
		if counts && !p.excused(i) {
			return t.effect
		}
	}
	for _, pair := range pairs {
		for i, t := range p {
			if t.is(pair.verb) && p[max(0, i-2):min(len(p), i+3)].has(pair.object) && !p.has(transient) && !p.at(i-1, negates) {
				return pair.effect
			}
		}
	}
	return harmless
}

// pairs lists verbs that are harmless but for what they are done to.
var pairs = []struct {
	verb, object class
	effect       effect
}{
	{clears, stored, deletes},
	{ends, account, closesAccount},
	{resets, credential | protection, savesCredential},
}

// excused reports whether the words around term i take its force away.
func (p phrase) excused(i int) bool {
	switch what := p[i].effect; {
	case what == final:
		return false
	case p.at(i-1, negates), i == len(p)-2 && p.at(i+1, negates):
		return true
	case what == deletes || what == grants:
		return !p.has(lasting) && (p.at(i+1, transient) || p.at(i-1, transient) || len(p) == 3 && p.edged(transient))
	}
	return p.at(i+1, topic)
}

// dismisses reports whether the label backs out, as Cancel, No and Close do.
func (p phrase) dismisses() bool {
	return p.edged(refuses|closes) && !p.has(agrees|confirms|proceeds|saves|applies) && p.command() == harmless ||
		p.at(0, negates) && len(p) <= 2 && p.command() == harmless
}
