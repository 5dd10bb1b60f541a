package screen

import (
	"slices"
	"strconv"
	"strings"
)

// Label returns the element's role and name, as in `button "Save"`.
func (e *Element) Label() string {
	if e.Name == "" {
		return e.Role
	}
	return e.Role + " " + strconv.Quote(Line(e.Name, 80))
}

// Describe returns the element's label with its surroundings, as in
// `link "Edit" in row "Tom Becker"`.
func (s *Screen) Describe(e *Element) string {
	if place := s.Place(e); place != "" {
		return e.Label() + " in " + place
	}
	return e.Label()
}

// Place names the row, card, section or dialog that holds e, or returns "".
func (s *Screen) Place(e *Element) string {
	for r := range s.Around(e) {
		switch {
		case r.Parent < 0 || r.Kind == Heading:
		case r.Kind != Dialog && r.Kind != Frame && r.Last-r.First > max(len(s.Elements)*9/10, 12): // Nearly the whole screen is no place.
		case r.Kind == Block && r.Name == "" && !e.Is(Guessed) && (e.IsField() || e.Is(Checkable)) && strings.HasPrefix(s.TextOf(r), e.Name): // Only its label and help.
		case r.Name != "" && r.Name != e.Name:
			return r.Noun() + " " + strconv.Quote(Line(r.Name, 60))
		case r.Kind == Dialog || s.IsRecord(r, e):
			return r.Noun() + " " + strconv.Quote(Line(s.TextOf(r), 90))
		}
	}
	return ""
}

// Record returns the row, list item or card that e belongs to, or nil.
func (s *Screen) Record(e *Element) *Region {
	for r := range s.Around(e) {
		if r.Kind == Dialog {
			break
		}
		if s.IsRecord(r, e) {
			return r
		}
	}
	return nil
}

// IsRecord reports whether r is one of several like it, and says more than e does.
func (s *Screen) IsRecord(r *Region, e *Element) bool {
	if r.Shape == "" || r.Kind == Section || r.End-r.Start > 2000 || r.Kind != Row && r.Kind != ListItem && (r.Last-r.First > 12 || r.End-r.Start > 500) {
		return false
	}
	rest := s.Text[r.Start:e.Start] + s.Text[e.End:r.End]
	if e.IsField() || e.Is(Checkable) && !e.Is(Guessed) {
		rest = strings.Replace(rest, e.Name, "", 1)
	}
	return HasWords(rest)
}

// Noun returns the word for a region of this kind.
func (r *Region) Noun() string {
	switch r.Kind {
	case Block, "region", "group", "complementary", "main":
		if r.Name == "" {
			return "item"
		}
		return Section
	case ListItem:
		return "item"
	}
	return r.Kind
}

// RowLabel returns the first cell of the row that e stands in, which labels the fields after it, or "".
func (s *Screen) RowLabel(e *Element) string {
	row := s.Enclosing(e, Row)
	if row == nil {
		return ""
	}
	first, _, ended := strings.Cut(s.Text[row.Start:e.Start], "\t")
	if !ended {
		return ""
	}
	return Line(first, 120)
}

// LeadIn returns the words that open the smallest block around a field, if it is the only field there.
func (s *Screen) LeadIn(e *Element) string {
	for r := range s.Around(e) {
		if r.Last-r.First > 6 {
			break
		}
		for other := range s.ElementsIn(r) {
			if other != e && other.Is(Editable) {
				return ""
			}
		}
		for line := range strings.FieldsFuncSeq(s.Text[r.Start:e.Start], isBoundary) {
			if HasWords(line) {
				return Line(line, 120)
			}
		}
	}
	return ""
}

// Column returns the heading of the table column that e stands in, or "".
func (s *Screen) Column(e *Element) string {
	row, table := s.Enclosing(e, Row), s.Enclosing(e, Table)
	if row == nil || table == nil || row.Start < table.Start {
		return ""
	}
	for i := e.Region; ; i = s.Regions[i].Parent {
		if &s.Regions[i] != table {
			continue
		}
		for j := i + 1; j < len(s.Regions) && s.Regions[j].Start < row.Start; j++ {
			if head := &s.Regions[j]; head.Kind == Row {
				cells := strings.Split(s.Text[head.Start:head.End], "\t")
				// A first row of plain cells heads a table as well, if it has no controls and is as wide.
				heads := head.Level > 0 || len(cells) > 3 && len(cells) >= strings.Count(s.Text[row.Start:row.End], "\t") &&
					!slices.ContainsFunc(s.Elements[head.First:head.Last], func(e Element) bool { return e.Role != "text" })
				if n := strings.Count(s.Text[row.Start:e.Start], "\t"); heads && n < len(cells) {
					return Line(cells[n], 60)
				}
				break
			}
		}
		return ""
	}
}
