package options

import (
	"slices"

	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/screen"
)

var searchWord = phrase.New("search")

// IsSearchBox reports whether a field takes a query, and not something to store.
func IsSearchBox(s *screen.Screen, e *screen.Element) bool {
	return e.Role == "searchbox" || s.Enclosing(e, "search") != nil || e.Is(screen.Editable) && e.Type != "multiline" && phrase.New(e.Name+" "+e.Placeholder).Says(searchWord) ||
		e.Is(screen.Guessed) && e.Type == "text" && phrase.Of(screen.KeyWords(e.Key)).Says(searchWord)
}

// Results returns the main link of each result of a search. The results are the
// one list or table, outside the page's frame of menus, in which every record repeats the query.
func Results(s *screen.Screen, query string) []*screen.Element {
	type list struct {
		parent int
		shape  string
	}
	scope, links, mixed := s.Scope(query), map[list][]*screen.Element{}, map[list]bool{}
	for i := range s.Regions {
		record := &s.Regions[i]
		if record.Shape == "" || record.Kind == screen.Section || record.Kind == screen.Form || record.Last-record.First > 20 {
			continue
		}
		var main *screen.Element
		for e := range s.ElementsIn(record) {
			better := main == nil || scope.Quality(main.Name) == screen.NotFound && scope.Quality(e.Name) > screen.NotFound
			if better && e.Navigates() && e.Usable() && !e.Is(screen.Guessed) && s.Enclosing(e, "navigation", "banner", "contentinfo", "complementary") == nil {
				main = e
			}
		}
		if key := (list{record.Parent, record.Shape}); main != nil {
			links[key] = append(links[key], main)
			mixed[key] = mixed[key] || scope.Quality(s.TextOf(record)) == screen.NotFound || phrase.New(main.Name).Head().Says(createWord)
		}
	}
	var results []*screen.Element
	for key, found := range links {
		if mixed[key] {
			continue
		}
		if results != nil && !slices.Equal(results, found) {
			return nil
		}
		results = found
	}
	return results
}

var createWord = phrase.New("create")
