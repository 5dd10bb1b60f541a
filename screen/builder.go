package screen

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Builder assembles a Screen from a walk in reading order. Drivers report what
// is there; the builder works out sections and names for unnamed controls.
// The zero value is ready to use.
type Builder struct {
	screen Screen
	text   strings.Builder
	open   []opened
	region int
}

// opened is an element, or a region, that has not been closed yet.
type opened struct {
	index    int
	element  bool
	implicit bool
}

// Grow makes room for a screen about the size of an earlier one.
func (b *Builder) Grow(like *Screen) {
	b.text.Grow(len(like.Text))
	b.screen.Elements = make([]Element, 0, len(like.Elements))
	b.screen.Regions = make([]Region, 0, len(like.Regions))
}

// Text adds visible text.
func (b *Builder) Text(text string) { b.text.WriteString(text) }

// OpenRegion starts a region, which lasts until the matching Close.
func (b *Builder) OpenRegion(r Region) {
	b.start()
	if r.Kind == Heading && !b.inElement() {
		for b.top().implicit && b.screen.Regions[b.region].Level >= r.Level {
			b.pop()
		}
		b.push(Region{Kind: Section, Level: r.Level, Shape: "h" + strconv.Itoa(r.Level)}, true)
	}
	b.push(r, false)
}

// OpenElement starts an element. Text until the matching Close is its caption.
func (b *Builder) OpenElement(e *Element) {
	b.start()
	b.open = append(b.open, opened{index: len(b.screen.Elements), element: true})
	b.screen.Elements = append(b.screen.Elements, *e)
	added := &b.screen.Elements[len(b.screen.Elements)-1]
	added.Region, added.Start = b.region, b.text.Len()
}

// Close ends the innermost open region or element.
func (b *Builder) Close() {
	b.start()
	for b.top().implicit {
		b.pop()
	}
	if len(b.open) > 1 {
		b.pop()
	}
}

// Screen closes whatever is open and returns the result.
func (b *Builder) Screen() *Screen {
	b.start()
	for len(b.open) > 0 {
		b.pop()
	}
	s := b.screen
	s.Text = b.text.String()
	s.unshapeLoneRegions()
	s.nameRegions()
	s.informWrappers()
	s.nameElements()
	return &s
}

func (b *Builder) start() {
	if len(b.screen.Regions) == 0 {
		b.region = -1
		b.push(Region{Kind: "document"}, false)
		b.screen.Regions[0].Start = 0
	}
}

func (b *Builder) top() opened { return b.open[len(b.open)-1] }

func (b *Builder) inElement() bool { return b.top().element }

func (b *Builder) push(r Region, implicit bool) {
	r.Parent, r.Start, r.First = b.region, b.text.Len(), len(b.screen.Elements)
	b.region = len(b.screen.Regions)
	b.open = append(b.open, opened{index: b.region, implicit: implicit})
	b.screen.Regions = append(b.screen.Regions, r)
}

func (b *Builder) pop() {
	top := b.top()
	b.open = b.open[:len(b.open)-1]
	if top.element {
		b.screen.Elements[top.index].End = b.text.Len()
		return
	}
	r := &b.screen.Regions[top.index]
	r.End, r.Last = b.text.Len(), len(b.screen.Elements)
	b.region = r.Parent
}

// unshapeLoneRegions takes the shape from a form or group with no sibling of its kind, which is then no record.
func (s *Screen) unshapeLoneRegions() {
	type family struct {
		parent int
		kind   string
	}
	members := map[family][]int{}
	for i, r := range s.Regions {
		if r.Shape == r.Kind && r.Kind != Row && r.Kind != ListItem && r.Kind != "article" {
			members[family{r.Parent, r.Kind}] = append(members[family{r.Parent, r.Kind}], i)
		}
	}
	for _, regions := range members {
		if len(regions) == 1 {
			s.Regions[regions[0]].Shape = ""
		}
	}
}

// informWrappers gives a control that only wraps another, as a menu's entry does its button, the state of that one.
func (s *Screen) informWrappers() {
	for i := len(s.Elements) - 1; i > 0; i-- {
		if outer, inner := &s.Elements[i-1], &s.Elements[i]; inner.Start < inner.End && inner.End <= outer.End && outer.Name == inner.Name {
			outer.State |= inner.State & (Disabled | Expandable | Expanded)
		}
	}
}

// nameRegions gives each heading's text to the unnamed regions that it opens.
func (s *Screen) nameRegions() {
	for i := range s.Regions {
		heading := &s.Regions[i]
		if heading.Kind != Heading {
			continue
		}
		heading.Name = Line(s.TextOf(heading), 120)
		for p := heading.Parent; p > 0; p = s.Regions[p].Parent {
			r := &s.Regions[p]
			if heading.Start-r.Start > 40 || HasWords(s.Text[r.Start:heading.Start]) && r.Kind != Dialog {
				break
			}
			r.Name = cmp.Or(r.Name, heading.Name)
			if r.Kind != Section && r.Kind != Block && r.Kind != "banner" || r.Kind == Block && r.Shape != "" {
				break
			}
		}
	}
}

// nameElements notes the text beside each field, and names controls that have no usable name.
func (s *Screen) nameElements() {
	for i := range s.Elements {
		e := &s.Elements[i]
		named := HasWords(e.Name)
		if named && !e.IsField() && !e.Is(Checkable|Expandable|Unmarked) {
			continue
		}
		e.Before, e.After = s.beside(i)
		if e.Type == "multiline" && !hasLetters(e.Before) {
			e.Before = s.aboveEditor(i)
		}
		if named {
			continue
		}
		guess := cmp.Or(e.Tooltip, e.Placeholder)
		switch {
		case e.Is(Checkable) && s.inMatrix(i):
			guess, e.Before, e.After = cmp.Or(guess, s.Column(e)), "", ""
		case e.Is(Checkable) && e.Before != "" && s.labelsLead(e):
			guess, e.After = cmp.Or(guess, e.Before), ""
		case e.Is(Checkable):
			guess = cmp.Or(guess, e.After, e.Before)
		case e.IsField() && s.inGrid(e):
			guess = cmp.Or(s.Column(e), guess)
		case e.IsField():
			guess = cmp.Or(guess, e.Before, s.RowLabel(e), s.LeadIn(e))
			if section := s.Regions[e.Region]; section.Last-section.First < 6 {
				guess = cmp.Or(guess, section.Name)
			}
		case e.Name != "":
			guess = cmp.Or(guess, e.Name) // A sign such as "×" or "+" is what a person would call it.
		}
		e.Name = cmp.Or(guess, e.Icon, strings.Join(KeyWords(e.Key), " "), Line(s.Caption(e), 120), e.Before, e.After)
		e.State |= Guessed
	}
}

// inGrid reports whether a field is alone in its cell, under a heading, in a row with other fields.
func (s *Screen) inGrid(field *Element) bool {
	row := s.Enclosing(field, Row)
	if row == nil || row.Last-row.First > 30 {
		return false
	}
	before := s.Text[row.Start:field.Start]
	return !HasWords(before[strings.LastIndexByte(before, '\t')+1:]) && s.Column(field) != "" &&
		slices.ContainsFunc(s.Elements[row.First:row.Last], func(e Element) bool { return e.ID != field.ID && e.IsField() })
}

// inMatrix reports whether box i is one of several in its row that have only their columns' headings to go by.
func (s *Screen) inMatrix(i int) bool {
	box, row := &s.Elements[i], s.Enclosing(&s.Elements[i], Row)
	if row == nil {
		return false
	}
	beside := func(j int) bool {
		if j < row.First || j >= row.Last || s.Elements[j].Role != box.Role {
			return false
		}
		between := s.Text[s.Elements[min(i, j)].End:s.Elements[max(i, j)].Start]
		return strings.Contains(between, "\t") && !HasWords(between)
	}
	return (beside(i-1) || beside(i+1)) && s.Column(box) != ""
}

// labelsLead reports whether the line after a box is the next one's label, as the block that they share ends in a box and not in words.
func (s *Screen) labelsLead(box *Element) bool {
	for r := range s.Around(box) {
		if r.Last-r.First == 1 && !HasWords(s.TextOf(r)) {
			continue
		}
		end := r.End
		for i := r.Last - 1; i >= max(r.First, r.Last-20); i-- {
			e := &s.Elements[i]
			if e.IsField() || e.Is(Checkable) {
				return e.Is(Checkable) && (e == box || !HasWords(e.Name)) && !HasWords(s.Text[e.End:max(e.End, end)])
			}
			if e.Role == "button" {
				end = e.Start
			}
		}
		break
	}
	return false
}

// beside returns the line before and the line after element i, stopping at
// other fields and at the edge of its row.
func (s *Screen) beside(i int) (before, after string) {
	e := &s.Elements[i]
	from, to := max(0, e.Start-400), min(len(s.Text), e.End+400)
	for r := range s.Around(e) {
		// A frame that is nothing but an editor is labelled from outside.
		bounds := r.Kind == Frame && (r.Last-r.First > 1 || HasWords(s.TextOf(r)))
		if bounds || r.Kind == Row || r.Kind == ListItem || r.Kind == Dialog {
			from, to = max(from, r.Start), min(to, r.End)
			break
		}
	}
	for j := i - 1; j >= max(0, i-4) && s.Elements[j].End > from; j-- {
		if other := &s.Elements[j]; other.End <= e.Start && (other.Role != "link" && (!other.Is(Unmarked) || other.Start == other.End) || !e.IsField() && !e.Is(Checkable)) {
			from = other.End
		}
	}
	for j := i + 1; j < min(len(s.Elements), i+4) && s.Elements[j].Start < to; j++ {
		if other := &s.Elements[j]; other.Start >= e.End && (other.IsField() || other.Is(Checkable)) {
			to = other.Start
		}
	}
	rest := s.Text[e.End:to]
	if own := &s.Regions[e.Region]; e.Is(Checkable) && own.End < to && HasWords(s.Text[own.Start:own.End]) {
		rest = s.Text[e.End:own.End] // A box's label does not lie beyond the block that has one.
	}
	for line := range strings.FieldsFuncSeq(rest, isBoundary) {
		if HasWords(line) {
			after = line
			break
		}
	}
	return lastLine(s.Text[from:e.Start], HasWords), Line(strings.ToValidUTF8(after, ""), 120)
}

// aboveEditor returns the line that labels editor i from beyond its toolbar and line numbers, or "".
func (s *Screen) aboveEditor(i int) string {
	e := &s.Elements[i]
	limit, end := max(0, e.Start-400), e.Start
	if row := s.Enclosing(e, Row, ListItem, Dialog); row != nil {
		limit = max(limit, row.Start)
	}
	for j := i - 1; end > limit && j >= i-60; j-- {
		start := limit
		if j >= 0 {
			start = min(end, max(limit, s.Elements[j].End))
		}
		if line := lastLine(s.Text[start:end], hasLetters); line != "" || j < 0 || s.Elements[j].Is(Editable) {
			return line
		}
		end = s.Elements[j].Start
	}
	return ""
}

// lastLine returns the last line or cell of text that passes a test.
func lastLine(text string, passes func(string) bool) (last string) {
	for line := range strings.FieldsFuncSeq(text, isBoundary) {
		if passes(line) {
			last = line
		}
	}
	return Line(strings.ToValidUTF8(last, ""), 120)
}

func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func isBoundary(r rune) bool { return r == '\n' || r == '\t' }
