// Package phrase compares the short texts that controls are known by.
package phrase

import (
	"slices"
	"strings"
	"unicode"

	"github.com/errand/errand/screen"
)

// Phrase is a text prepared for comparison.
type Phrase struct {
	// Words are its words in order.
	Words []string
	terms []term
}

// term is a word that carries meaning.
type term struct {
	stem string
	// senses are the thesaurus entries that it, or a run of words around it, belongs to.
	senses []int
	// aside is set for a word in brackets, or a unit or count after the name.
	aside bool
}

// New prepares a text.
func New(text string) Phrase {
	main, aside := text, ""
	if i := strings.IndexAny(text, "(["); i > 0 && screen.HasWords(text[:i]) {
		main, aside = text[:i], text[i:]
	}
	p := Of(screen.Words(main))
	if aside != "" {
		rest := Of(screen.Words(aside))
		for _, t := range rest.terms {
			t.aside = true
			p.terms = append(p.terms, t)
		}
		p.Words = append(p.Words, rest.Words...)
	}
	return p
}

// Of prepares a text that is already split into words.
func Of(words []string) Phrase {
	book := thesaurus()
	all := make([]term, len(words))
	for i, word := range words {
		all[i].stem = stem(word)
	}
	run := make([]byte, 0, 64)
	for i := range all {
		run = run[:0]
		for j := i; j < min(i+longestEntry, len(all)); j++ {
			run = append(run, all[j].stem...)
			senses, starts := book.senses[string(run)]
			if !starts {
				break
			}
			for k := i; k <= j && len(senses) > 0; k++ {
				all[k].senses = append(slices.Clip(all[k].senses), senses...)
			}
		}
	}
	terms := all[:0]
	for i, t := range all {
		// At the end, a small word is part of the meaning: "Sign in", "Turn on". "Add new" says no more than "Add".
		t.aside = words[i] == "new" && len(terms) == 1 && (words[0] == "add" || words[0] == "create")
		if !fillers[words[i]] || i == len(words)-1 {
			terms = append(terms, t)
		}
	}
	return Phrase{Words: words, terms: terms}
}

// Empty reports whether the phrase has no words that carry meaning.
func (p Phrase) Empty() bool { return len(p.terms) == 0 }

// Len returns the number of words that carry meaning.
func (p Phrase) Len() int { return len(p.terms) }

// Head returns the first word that carries meaning.
func (p Phrase) Head() Phrase { return Phrase{terms: p.terms[:min(1, len(p.terms))]} }

// Says reports whether the phrase has word, or one that means the same.
func (p Phrase) Says(word Phrase) bool { return Compare(word, p).SenseRecall == 1 }

// Run returns the words that carry meaning as written, with no spaces: "Log out" and "Logout" give the same.
func (p Phrase) Run() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(p.Words), func(word string) bool { return fillers[word] }), "")
}

// Mentions reports whether the phrase has any of the words, as written.
func (p Phrase) Mentions(words Phrase) bool {
	return slices.ContainsFunc(p.terms, func(t term) bool { return slices.ContainsFunc(words.terms, t.is) })
}

// Commands reports whether the phrase opens with a known command. A plural, such as "Changes", is none.
func (p Phrase) Commands() bool {
	return !p.Empty() && p.terms[0].under("Commands") && (len(p.Words) == 0 || p.Words[0] != p.terms[0].stem+"s")
}

// IsPlace reports whether the phrase is short and ends in a known place or thing, with no command before that.
func (p Phrase) IsPlace() bool {
	n := len(p.terms)
	return n > 0 && n <= 3 && (p.terms[n-1].under("Places") || p.terms[n-1].under("Things")) && !p.Commands()
}

func (t term) under(heading string) bool {
	return slices.ContainsFunc(t.senses, func(sense int) bool { return thesaurus().lines[sense].heading == heading })
}

func (t term) is(other term) bool { return t.stem == other.stem }

var fillers = setOf("a an the this that of to for in on at by with your my its please")

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// stem drops an English plural or -ing ending, and evens out British and American spelling.
func stem(word string) string {
	if len(word) < 4 || word[0] <= '9' {
		return word
	}
	for _, rule := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"xes", "x"}, {"ches", "ch"}, {"ss", "ss"}, {"us", "us"}, {"news", "news"}, {"s", ""}} {
		if base, ok := strings.CutSuffix(word, rule[0]); ok {
			word = base + rule[1]
			break
		}
	}
	for _, rule := range [][2]string{{"isation", "ization"}, {"ise", "ize"}, {"our", "or"}, {"ourite", "orite"}, {"ence", "ense"}, {"tre", "ter"}} {
		if base, ok := strings.CutSuffix(word, rule[0]); ok && len(base) > 2 {
			return base + rule[1]
		}
	}
	return word
}

// Match says how much of what is wanted a text says, and how much else it says.
type Match struct {
	// Same is set when they differ only in endings, spacing, fillers or an aside.
	Same bool
	// Recall is the share of the wanted words that the text has, and Precision the share of its words that are wanted.
	Recall, Precision float64
	// SenseRecall and SensePrecision also count synonyms and near spellings.
	SenseRecall, SensePrecision float64
	// CloseRecall and ClosePrecision count only the synonyms that nearly always can stand for each other.
	CloseRecall, ClosePrecision float64
	// Leads is set when the text begins with all that is wanted; Ends when it ends with it.
	Leads, Ends bool
	// Misspelt is set when some word matched only as a near spelling.
	Misspelt bool
	// Opposed is set when one says the opposite of the other, or gives another number.
	Opposed bool
	// Widens is set when the text adds a word that makes it another command, such as "all" or "and".
	Widens bool
}

var widening = setOf("all and not no dont never without every other another as only")

// Compare matches a text against what is wanted.
func Compare(want, text Phrase) Match {
	var m Match
	if want.Empty() || text.Empty() {
		return m
	}
	wanted := cover(want.terms, text.terms)
	if wanted.sense == 0 && !spellAlike(want.terms, text.terms) {
		return m
	}
	said := cover(text.terms, want.terms)
	m = Match{
		Recall: wanted.literal, CloseRecall: wanted.close, SenseRecall: wanted.sense, Misspelt: wanted.misspelt,
		Precision: said.literal, ClosePrecision: said.close, SensePrecision: said.sense,
	}
	whole, main := joined(want.terms, true), joined(want.terms, false)
	if whole == joined(text.terms, true) || whole == joined(text.terms, false) || main == joined(text.terms, true) {
		return Match{Same: true, Recall: 1, Precision: 1, SenseRecall: 1, SensePrecision: 1, CloseRecall: 1, ClosePrecision: 1, Leads: true, Ends: true}
	}
	if n := len(want.terms); n <= len(text.terms) {
		m.Leads, m.Ends = whole == joined(text.terms[:n], true), whole == joined(text.terms[len(text.terms)-n:], true)
	}
	for _, other := range text.terms {
		if !slices.ContainsFunc(want.terms, other.is) {
			m.Widens = m.Widens || widening[other.stem] && !other.aside
			m.Opposed = m.Opposed || slices.ContainsFunc(want.terms, func(t term) bool { return !slices.ContainsFunc(text.terms, t.is) && opposed(t.stem, other.stem) })
		}
	}
	return m
}

// spellAlike reports whether two runs of terms differ only in their spacing.
func spellAlike(a, b []term) bool {
	return a[0].stem[0] == b[0].stem[0] && joined(a, true) == joined(b, true)
}

// coverage is the share of some terms that others has: as written, with close synonyms, and by any sense.
type coverage struct {
	literal, close, sense float64
	misspelt              bool
}

func cover(these, others []term) (c coverage) {
	total := 0.0
	for _, t := range these {
		weight := 1.0
		if t.aside {
			weight = 0.3
		}
		total += weight
		switch {
		case slices.ContainsFunc(others, t.is):
			c.literal, c.close = c.literal+weight, c.close+weight
		case slices.ContainsFunc(others, t.standsFor):
			c.close += weight
		case slices.ContainsFunc(others, t.means):
		case slices.ContainsFunc(others, func(o term) bool { return nearlySpelt(t.stem, o.stem) }):
			c.misspelt = true
		default:
			continue
		}
		c.sense += weight
	}
	return coverage{c.literal / total, c.close / total, c.sense / total, c.misspelt}
}

func (t term) standsFor(other term) bool {
	return slices.ContainsFunc(t.senses, func(sense int) bool { return slices.Contains(other.senses, sense) && thesaurus().lines[sense].close }) && !opposed(t.stem, other.stem)
}

func (t term) means(other term) bool {
	return slices.ContainsFunc(t.senses, func(sense int) bool { return slices.Contains(other.senses, sense) }) && !opposed(t.stem, other.stem) ||
		inflects(t.stem, other.stem) || inflects(other.stem, t.stem)
}

// inflects reports whether long is short with an ending that keeps its meaning.
func inflects(short, long string) bool {
	rest, ok := strings.CutPrefix(long, strings.TrimSuffix(short, "e"))
	return ok && len(short) > 3 && (rest == "ing" || rest == "ed" || rest == "ion" || rest == "ation" || rest == "ment" || rest == "ement")
}

func joined(terms []term, asides bool) string {
	if len(terms) == 1 {
		return terms[0].stem
	}
	var out strings.Builder
	for _, t := range terms {
		if t.aside && !asides {
			continue
		}
		if t.stem[0] <= '9' {
			out.WriteByte(' ') // "1.5" is not "15".
		}
		out.WriteString(t.stem)
	}
	return out.String()
}

// nearlySpelt reports whether two long words are one slip apart.
func nearlySpelt(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) < 6 || len(b)-len(a) > 1 || a[0] != b[0] || hasDigit(a) || hasDigit(b) {
		return false
	}
	i := 0
	for i < len(a) && a[i] == b[i] {
		i++
	}
	if len(a) < len(b) {
		return a[i:] == b[i+1:]
	}
	return i == len(a) || a[i+1:] == b[i+1:] || i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
}

func hasDigit(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }

func opposed(a, b string) bool {
	for _, prefix := range []string{"un", "de", "dis", "in", "non"} {
		if len(a) > 2 && len(b) > 2 && (prefix+a == b || prefix+b == a) {
			return true
		}
	}
	return hasDigit(a) && hasDigit(b) || thesaurus().opposites[[2]string{a, b}]
}

// Equal reports whether two texts have the same words or, having none, the same signs.
func Equal(a, b string) bool {
	if strings.EqualFold(a, b) {
		return a != ""
	}
	words := screen.Words(a)
	return slices.Equal(words, screen.Words(b)) && (len(words) > 0 || screen.Fold(a) == screen.Fold(b))
}
