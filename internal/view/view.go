// Package view gives callers a bounded account of a screen.
package view

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// Bounds limit a view. Elements are dropped, least relevant first, to stay within Bytes.
type Bounds struct {
	Elements, Text, Bytes int
}

// The usual bounds.
var (
	Compact = Bounds{Elements: 60, Text: 2000, Bytes: 11_000}
	Brief   = Bounds{Elements: 12, Text: 400, Bytes: 1400}
)

// Of returns the most relevant elements in reading order or, given a query, best first.
func Of(s *screen.Screen, query string, bounds Bounds) task.View {
	v := header(s)
	if bounds.Text > 0 {
		v.Text = mainText(s, bounds.Text)
	}
	if bounds.Elements > 0 {
		v.Elements = pick(s, slices.Collect(s.All()), query, bounds.Elements, bounds.Bytes-Size(v))
	}
	return v
}

// Cache is Of, remembering its last answer so that an unchanged screen costs nothing.
type Cache struct {
	screen *screen.Screen
	query  string
	bounds Bounds
	view   task.View
}

// Of is the package's Of.
func (c *Cache) Of(s *screen.Screen, query string, bounds Bounds) task.View {
	if c.screen != s || c.query != query || c.bounds != bounds {
		*c = Cache{s, query, bounds, Of(s, query, bounds)}
	}
	v := c.view
	v.Elements = slices.Clone(v.Elements)
	return v
}

// Tabs bounds a list of tabs, keeping the current one.
func Tabs(tabs []task.Tab) []task.Tab {
	const most = 12
	var kept []task.Tab
	for i, tab := range tabs {
		if i < most || tab.Current {
			tab.Title, tab.URL = screen.Line(tab.Title, 60), screen.Clip(tab.URL, 100)
			kept = append(kept, tab)
		}
	}
	return kept
}

// Since returns what is new since an earlier screen.
func Since(before, s *screen.Screen, query string, bounds Bounds) task.View {
	v, change := header(s), screen.Diff(before, s)
	v.Since, v.Text = before.Version, screen.Clip(strings.Join(change.Appeared, "\n"), bounds.Text)
	for _, e := range change.Removed[:min(len(change.Removed), bounds.Elements)] {
		v.Removed = append(v.Removed, e.ID)
	}
	v.Elements = pick(s, append(change.Added, change.Changed...), query, bounds.Elements, bounds.Bytes-Size(v))
	return v
}

func header(s *screen.Screen) task.View {
	v := task.View{Title: screen.Line(s.Title, 150), URL: screen.Clip(s.URL, 400), Version: s.Version, Total: len(s.Elements)}
	for _, part := range s.Unread[:min(len(s.Unread), 3)] {
		v.Unread = append(v.Unread, screen.Line(part, 100))
	}
	return v
}

// Size returns the length of a value as JSON.
func Size(value any) int {
	data, _ := json.Marshal(value) // Replies hold only what encodes.
	return len(data)
}

// mainText returns the start of what the dialog in front says, or else the page: its main part, unless all of it fits.
func mainText(s *screen.Screen, limit int) string {
	part := s.Modal()
	var notices []string
	for i := range s.Regions {
		switch r := &s.Regions[i]; {
		case part == nil && r.Kind == "main" && len(s.Text) > limit*3/4:
			part = r
		case (r.Kind == "alert" || r.Kind == "status") && len(notices) < 3:
			notices = append(notices, screen.Line(s.TextOf(r), 200))
		}
	}
	start := *cmp.Or(part, &s.Regions[0])
	start.End = min(start.End, start.Start+4*limit)
	text := strings.ToValidUTF8(s.Markdown(&start), "")
	for _, notice := range notices {
		if !strings.Contains(screen.Clip(text, limit/2), notice) {
			text = notice + "\n" + text
		}
	}
	return Fit(text, limit)
}

// Fit clips text so that it takes at most limit bytes as JSON, where one character can take six.
func Fit(text string, limit int) string {
	for text = screen.Clip(text, limit); Size(text) > limit+limit/8+8; {
		text = screen.Clip(text, len(text)*3/4)
	}
	return text
}

type ranked struct {
	element *screen.Element
	place   int
	score   float64
}

func pick(s *screen.Screen, elements []*screen.Element, query string, limit, bytes int) []task.ElementView {
	want := phrase.New(query)
	order := make([]ranked, 0, len(elements))
	siblings := map[int]int{}
	for i, e := range elements {
		if e.Is(screen.Behind) || e.Role == "pane" && !e.Is(screen.Scrolls) {
			continue
		}
		score := prominence(s, e, siblings)
		if !want.Empty() {
			score = score/10 + relevance(s, e, want)
		}
		order = append(order, ranked{e, i, score})
	}
	slices.SortStableFunc(order, func(a, b ranked) int { return cmp.Compare(b.score, a.score) })
	order = order[:min(len(order), limit)]
	for i, entry := range order {
		if bytes -= Size(Element(s, entry.element)) + 1; bytes < 0 {
			order = order[:i]
			break
		}
	}
	if want.Empty() {
		slices.SortFunc(order, func(a, b ranked) int { return cmp.Compare(a.place, b.place) })
	}
	views := make([]task.ElementView, len(order))
	for i, entry := range order {
		views[i] = Element(s, entry.element)
	}
	return views
}

// prominence favours forms and dialogs, and lets no long list crowd out the rest.
func prominence(s *screen.Screen, e *screen.Element, siblings map[int]int) float64 {
	score := 0.0
	if e.IsField() || e.Is(screen.Submits) {
		score += 2
	} else if e.Role != "link" {
		score++
	}
	for r := range s.Around(e) {
		switch r.Kind {
		case screen.Dialog, "menu", "listbox":
			score += 2
		case "contentinfo":
			score -= 2
		case screen.Row, screen.ListItem:
			siblings[r.Parent]++
			score -= min(float64(siblings[r.Parent])/10, 4)
		}
	}
	return score
}

func relevance(s *screen.Screen, e *screen.Element, want phrase.Phrase) float64 {
	name := phrase.Compare(want, phrase.New(e.Name))
	around := e.Name + " " + e.Role + " " + e.Tooltip + " " + e.Placeholder + " " + e.Icon + " " + screen.Clip(e.Value, 100) + " " + s.Place(e)
	return 2*(name.Recall+name.SenseRecall) + name.Precision + 4*phrase.Compare(want, phrase.Of(screen.Words(around))).Recall
}

// Element returns an element as callers see it.
func Element(s *screen.Screen, e *screen.Element) task.ElementView {
	v := task.ElementView{
		ID: e.ID, Role: e.Role, Name: screen.Line(e.Name, 100), Value: screen.Clip(e.Value, 200), In: s.Place(e),
		Selected: e.Is(screen.Selected), Disabled: e.Is(screen.Disabled), ReadOnly: e.Is(screen.ReadOnly), Required: e.Is(screen.Required),
		Invalid: e.Is(screen.Invalid), Secure: e.Is(screen.Secure), Filled: e.Is(screen.Filled),
	}
	if e.Type != "text" && e.Type != "select" {
		v.Type = e.Type
	}
	if e.Is(screen.Checkable) {
		v.Checked = new(e.Is(screen.Checked))
	}
	if e.Is(screen.Expandable) {
		v.Expanded = new(e.Is(screen.Expanded))
	}
	const mostOptions = 12
	for _, choice := range e.Choices[:min(len(e.Choices), mostOptions)] {
		v.Options = append(v.Options, screen.Line(choice, 40))
	}
	if len(e.Choices) > mostOptions {
		v.Options = append(v.Options, "…")
	}
	return v
}
