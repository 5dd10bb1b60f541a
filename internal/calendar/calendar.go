// Package calendar reads dates, and the months that a date picker shows.
package calendar

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/errand/errand/screen"
)

// Reasons why a text is no date.
var (
	ErrNoDate    = errors.New("not a date")
	ErrAmbiguous = errors.New("its day and month could be either way round")
)

var layouts = []string{"2006-1-2", "2006/1/2", "1/2/2006", "2/1/2006", "2.1.2006", "2 January 2006", "2 Jan 2006", "January 2 2006", "Jan 2 2006"}

// Parse reads a date that can mean only one day.
func Parse(text string) (time.Time, error) {
	var days []time.Time
	for _, layout := range layouts {
		if day, err := time.Parse(layout, strings.TrimSpace(strings.ReplaceAll(text, ",", ""))); err == nil && !slices.Contains(days, day) {
			days = append(days, day)
		}
	}
	switch len(days) {
	case 0:
		return time.Time{}, ErrNoDate
	case 1:
		return days[0], nil
	}
	return time.Time{}, ErrAmbiguous
}

// Month is one month of a date picker.
type Month struct {
	// First is its first day.
	First time.Time
	// Days holds the controls of its own days, and Header those that come just before them.
	Days   map[int]*screen.Element
	Header []*screen.Element
}

// Until returns how many months later day is.
func (m *Month) Until(day time.Time) int {
	return 12*(day.Year()-m.First.Year()) + int(day.Month()-m.First.Month())
}

const (
	// fewestDays is more than the days of the next month that fill up the last weeks.
	fewestDays = 15
	// headerControls and headerText bound what is taken for the header.
	headerControls, headerText = 14, 120
)

// Shown returns the months on a screen: each run of controls that count upwards, under an English month's name and a year.
func Shown(s *screen.Screen) []Month {
	var months []Month
	controls := slices.DeleteFunc(slices.Collect(s.All()), func(e *screen.Element) bool { return e.Role == "text" || e.Is(screen.Concealed) })
	for start := 0; start < len(controls); {
		month, end, last := Month{Days: map[int]*screen.Element{}}, start, 0
		for ; end < len(controls); end++ {
			e := controls[end]
			day, err := strconv.Atoi(s.Caption(e))
			// A cell and the link in it are one day.
			if err != nil || day < last || day > 31 {
				break
			}
			month.Days[day], last = e, day
		}
		if len(month.Days) >= fewestDays && month.readHeader(s, controls[max(0, start-headerControls):start], controls[start].Start) {
			months = append(months, month)
		}
		start = max(end, start+1)
	}
	return months
}

var yearPattern = regexp.MustCompile(`^(19|20|21)\d\d$`)

// readHeader finds the month and year in the text that ends at end, or in the values of the controls there.
func (m *Month) readHeader(s *screen.Screen, controls []*screen.Element, end int) bool {
	from := max(0, end-headerText)
	var said strings.Builder
	for _, e := range controls {
		if e.Start >= from && !e.Is(screen.ReadOnly) {
			said.WriteString(s.Text[from:e.Start] + " " + e.Value + " ")
			m.Header, from = append(m.Header, e), e.Start
		}
	}
	var year int
	var month time.Month
	for _, word := range screen.Words(said.String() + s.Text[from:end]) {
		for _, layout := range []string{"January", "Jan"} {
			if named, err := time.Parse(layout, word); err == nil {
				month = named.Month()
			}
		}
		if yearPattern.MatchString(word) {
			year, _ = strconv.Atoi(word)
		}
	}
	m.First = time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)
	return year != 0 && month != 0
}

// Turner returns the one control that shows the next month or the one before, or nil.
func (m *Month) Turner(forward bool) *screen.Element {
	words, signs := []string{"prev", "previous"}, "‹<◀←"
	if forward {
		words, signs = []string{"next"}, "›>▶→"
	}
	var found []*screen.Element
	for _, e := range m.Header {
		said := screen.Words(e.Name + " " + e.Tooltip + " " + e.Icon)
		turns := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(said, word) }) || e.Name != "" && strings.Contains(signs, e.Name)
		if turns && e.Usable() && !e.Navigates() && !e.Is(screen.Submits) && !slices.Contains(said, "year") {
			found = append(found, e)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// Says reports whether a field's text has the numbers of a day, in whatever order.
func Says(text string, day time.Time) bool {
	var numbers []int
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < '0' || r > '9' }) {
		number, _ := strconv.Atoi(word)
		numbers = append(numbers, number)
	}
	return slices.Contains(numbers, day.Day()) && (slices.Contains(numbers, int(day.Month())) || strings.Contains(screen.Fold(text), screen.Fold(day.Format("Jan"))))
}
