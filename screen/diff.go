package screen

import (
	"slices"
	"strings"
)

// Differs reports whether a person would see a change between two screens, other than the focus moving.
func Differs(a, b *Screen) bool {
	return a != b && (a.Document != b.Document || a.URL != b.URL || a.Title != b.Title || a.Text != b.Text ||
		!slices.EqualFunc(a.Elements, b.Elements, func(x, y Element) bool { return x.ID == y.ID && x.Same(&y) }))
}

// Same reports whether two reads of an element agree, the focus aside.
func (e *Element) Same(other *Element) bool {
	return e.Role == other.Role && e.Name == other.Name && e.Value == other.Value &&
		e.State&^Focused == other.State&^Focused && slices.Equal(e.Choices, other.Choices)
}

// Change is the difference between two screens.
type Change struct {
	// Added and Changed are elements of the later screen, Removed of the earlier.
	Added, Changed, Removed []*Element
	// Appeared and Vanished are lines of text.
	Appeared, Vanished []string
}

// Diff returns what changed from before to after.
func Diff(before, after *Screen) Change {
	var change Change
	old := make(map[string]*Element, len(before.Elements))
	for e := range before.All() {
		old[e.ID] = e
	}
	for e := range after.All() {
		if was := old[e.ID]; was == nil {
			change.Added = append(change.Added, e)
		} else if !was.Same(e) {
			change.Changed = append(change.Changed, e)
		}
		delete(old, e.ID)
	}
	for e := range before.All() {
		if old[e.ID] != nil {
			change.Removed = append(change.Removed, e)
		}
	}
	if before.Text != after.Text {
		change.Appeared, change.Vanished = linesNotIn(before.Text, after.Text), linesNotIn(after.Text, before.Text)
	}
	return change
}

// linesNotIn returns the lines of text that other lacks, or has fewer of.
func linesNotIn(other, text string) []string {
	count := map[string]int{}
	for line := range strings.Lines(other) {
		count[strings.TrimSpace(line)]++
	}
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if count[line]--; count[line] < 0 && HasWords(line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// FreshSince returns the ids of the elements of now that were not there on an earlier read of the same page.
func FreshSince(earlier, now *Screen) map[string]bool {
	if earlier == nil || earlier.Document != now.Document || earlier.Text == now.Text && len(earlier.Elements) == len(now.Elements) {
		return nil
	}
	fresh := make(map[string]bool)
	for e := range now.All() {
		// Plain text is listed only on request, so its words tell whether it is new.
		if e.Role != "text" || !strings.Contains(earlier.Text, now.Caption(e)) {
			fresh[e.ID] = true
		}
	}
	for e := range earlier.All() {
		delete(fresh, e.ID)
	}
	return fresh
}
