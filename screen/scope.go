package screen

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Scope answers whether elements are "in" some text: whether their row, card,
// section or dialog says it. Text in another row or card does not count.
type Scope struct {
	screen *Screen
	want   string
	words  []string
	seen   map[scopeKey]scopeMatch
	// best is the best quality among the records of each parent.
	best map[int]Quality
}

type scopeKey struct {
	region int
	// from is the shape of the child that the element is in.
	from string
}

type scopeMatch struct {
	quality Quality
	// elsewhere is set when a sibling record says it instead.
	elsewhere bool
}

// Quality says how squarely a text was found.
type Quality int

// The qualities, worst first.
const (
	NotFound  Quality = iota
	Scattered         // each of its words is there
	Fragment          // as part of a longer name, like "budget" in "budget.csv"
	Phrase            // between spaces
	Whole             // as a whole line, cell or name
)

// Fit is how an element lies in a scope. The zero value means that it does not.
type Fit struct {
	Quality Quality
	// Region is the innermost region that says the text.
	Region *Region
	// Named is set when the text is the region's name or kind; Own when it is the element's own.
	Named, Own bool
}

// Scope prepares to find elements that are in text.
func (s *Screen) Scope(text string) *Scope {
	return &Scope{screen: s, want: Fold(text), words: Words(text), seen: map[scopeKey]scopeMatch{}, best: map[int]Quality{}}
}

// kindWords are what people call each kind of region.
var kindWords = map[string][]string{
	"dialog": {"dialog", "modal", "popup", "pop-up", "confirmation", "alert", "prompt"}, "toolbar": {"toolbar"},
	"navigation": {"navigation", "nav", "navbar", "sidebar", "menu"}, "complementary": {"sidebar"}, "menu": {"menu", "dropdown"},
	"menubar": {"menu", "menu bar"}, "banner": {"header"}, "contentinfo": {"footer"}, "form": {"form"}, "table": {"table"},
	"frame": {"frame", "iframe"}, "tablist": {"tabs"}, "tree": {"tree"}, "list": {"list"}, "listbox": {"list", "suggestions", "dropdown"}, "main": {"main"},
}

// Fit finds the innermost region around e that says the scope's text.
func (sc *Scope) Fit(e *Element) Fit {
	s := sc.screen
	own := max(sc.Quality(e.Name), sc.Quality(s.Caption(e)))
	if e.IsField() {
		own = max(own, sc.Quality(e.Before))
	}
	from, namesOnly := "", false
	for i := e.Region; i >= 0; i = s.Regions[i].Parent {
		r := &s.Regions[i]
		if quality := sc.Quality(r.Name); quality > Scattered {
			return Fit{Quality: quality, Region: r, Named: true, Own: own >= quality}
		}
		if slices.Contains(kindWords[r.Kind], sc.want) {
			return Fit{Quality: Phrase, Region: r, Named: true}
		}
		if own > Scattered && i == e.Region && r.Shape == "" {
			return Fit{Quality: own, Region: r, Own: true}
		}
		if !namesOnly {
			match := sc.match(i, from)
			if quality := max(match.quality, own); quality > NotFound && sc.outdone(r, quality) {
				break
			} else if quality > NotFound {
				return Fit{Quality: quality, Region: r, Own: own == quality}
			}
			// The entries of a menu are no records, and one that names the record does not disown the others.
			namesOnly = match.elsewhere && (r.Shape != "" || !s.isEntry(e))
		}
		if r.Kind == Dialog {
			break
		}
		from = r.Shape
	}
	return Fit{}
}

// isEntry reports whether e is all that its list item holds.
func (s *Screen) isEntry(e *Element) bool {
	item := &s.Regions[e.Region]
	return item.Kind == ListItem && item.Last-item.First == 1 && s.TextOf(item) == s.Caption(e)
}

// outdone reports whether r is a row or list item with a sibling that says the text more squarely, whatever controls that one has.
func (sc *Scope) outdone(r *Region, quality Quality) bool {
	if quality == Whole || r.Shape == "" || r.Kind != Row && r.Kind != ListItem {
		return false
	}
	best, known := sc.best[r.Parent]
	for i := 0; !known && i < len(sc.screen.Regions); i++ {
		if peer := &sc.screen.Regions[i]; peer.Parent == r.Parent && peer.Shape == r.Shape {
			best = max(best, sc.Quality(sc.screen.TextOf(peer)))
		}
	}
	sc.best[r.Parent] = best
	return best == Whole
}

// match looks in region i, less the records in it that the element does not belong to.
func (sc *Scope) match(i int, from string) scopeMatch {
	key := scopeKey{i, from}
	if match, ok := sc.seen[key]; ok {
		return match
	}
	s, r := sc.screen, &sc.screen.Regions[i]
	single := r.Kind == Dialog || s.isOneRecord(i)
	var text strings.Builder
	at, element, cut := r.Start, r.First, false
	keep := func(end, last int) {
		text.WriteString(s.Text[at:end])
		text.WriteByte('\n')
		for ; element < last && r.Shape != ""; element++ {
			if e := &s.Elements[element]; e.IsField() && len(e.Value) < 200 && e.Type != "select" {
				text.WriteString(e.Value + "\n")
			}
		}
	}
	for j := i + 1; j < len(s.Regions) && s.Regions[j].Parent >= i; j++ {
		inner := &s.Regions[j]
		peer := inner.Parent == i && inner.Shape == from
		// The columns of one record are often built alike, and are not records themselves.
		other := peer && (!single || inner.Kind != Block || r.Kind == Dialog) || !single && inner.Kind != Section || inner.Kind == Row && r.Kind == Row
		if inner.Shape == "" || inner.Start < at || !other {
			continue
		}
		keep(inner.Start, inner.First)
		at, element, cut = inner.End, inner.Last, true
	}
	keep(r.End, r.Last)
	match := scopeMatch{quality: sc.Quality(text.String())}
	if match.quality == Scattered && text.Len() > 300 || match.quality == Fragment && text.Len() > 2000 {
		match.quality = NotFound
	}
	match.elsewhere = cut && match.quality == NotFound && sc.Quality(s.Text[r.Start:r.End]) > Scattered
	sc.seen[key] = match
	return match
}

// isOneRecord reports whether region i is plainly one row or card of several.
func (s *Screen) isOneRecord(i int) bool {
	r := &s.Regions[i]
	if r.Shape == "" || r.Kind == Section || r.End-r.Start > 800 {
		return false
	}
	if r.Kind != Block {
		return r.Kind == Row || r.Kind == ListItem || r.Kind == "article"
	}
	alike := 0
	for j := max(r.Parent+1, i-60); j < min(len(s.Regions), i+60); j++ {
		if s.Regions[j].Parent == r.Parent && s.Regions[j].Shape == r.Shape {
			alike++
		}
	}
	return alike >= 3
}

// Quality says how squarely text says what the scope looks for.
func (sc *Scope) Quality(text string) Quality {
	if text == "" || sc.want == "" {
		return NotFound
	}
	lined := fold(text, '\n')
	flat := strings.ReplaceAll(lined, "\n", " ")
	best := NotFound
	for at := 0; best < Whole; {
		found := strings.Index(flat[at:], sc.want)
		if found < 0 {
			break
		}
		start := at + found
		end := start + len(sc.want)
		best = max(best, min(edge(lined[:start], sc.want, true), edge(lined[end:], sc.want, false)))
		at = start + 1
	}
	if best == NotFound && len(sc.words) > 1 && len(flat) <= 300 {
		words := Words(flat)
		if !slices.ContainsFunc(sc.words, func(word string) bool { return !slices.Contains(words, word) }) {
			return Scattered
		}
	}
	return best
}

// edge rates one side of an occurrence of want, given the text beyond that side.
func edge(beyond, want string, before bool) Quality {
	next, inner := utf8.DecodeRuneInString, utf8.DecodeLastRuneInString
	trimmed := strings.TrimLeft(beyond, `:*"'.,?!)`)
	if before {
		next, inner = inner, next
		trimmed = strings.TrimRight(beyond, `"'(`)
	}
	outer, _ := next(trimmed)
	switch {
	case trimmed == "" || outer == '\n':
		return Whole
	case outer == ' ':
		return Phrase
	}
	outer, _ = next(beyond)
	// Scripts without spaces have no word edges to respect.
	if last, _ := inner(want); isWordRune(outer) && isWordRune(last) && last < 0x2e80 {
		return NotFound
	}
	// "Vogt-Lima" is another name than "Vogt", when a first name comes with it.
	if outer == '-' && strings.Contains(want, " ") {
		return NotFound
	}
	return Fragment
}

// Beats reports whether f is the closer fit: as good a match in a region inside other's, or a better one no further out.
func (f Fit) Beats(other Fit) bool {
	inside := func(a, b *Region) bool {
		return a != b && a.Start >= b.Start && a.End <= b.End && a.First >= b.First && a.Last <= b.Last && a.Parent > b.Parent
	}
	if inside(other.Region, f.Region) {
		return false
	}
	return f.Quality > other.Quality || inside(f.Region, other.Region) && f.Quality >= min(other.Quality, Phrase)
}
