// Package sheet reads CSV files as people and spreadsheets save them, and writes ones in which no cell is a formula.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// mostTitleRows may stand above the header.
const mostTitleRows = 50

// Sheet is a CSV file whose header has been found.
type Sheet struct {
	Header []string
	// Columns gives the place of each name that was asked for.
	Columns map[string]int

	data      []byte
	separator rune
	// headerLine is where the header starts.
	headerLine int
}

// Row is one row below the header, with a cell for each column, exactly as written.
type Row struct {
	// Line is the line of the file on which it starts.
	Line  int
	Cells []string
}

// New finds the header of a file, which is the first row that has all the names under any usual separator, and checks the rows below it.
func New(data []byte, names []string) (*Sheet, error) {
	if !utf8.Valid(data) {
		at := bytes.IndexRune(data, utf8.RuneError)
		return nil, fmt.Errorf("line %d is not UTF-8; save the file as \"CSV UTF-8\"", 1+bytes.Count(data[:at], []byte("\n")))
	}
	if !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	var best *Sheet
	for _, separator := range ",;\t|" {
		reader := newReader(data, separator)
		for range mostTitleRows {
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil || blank(cells) {
				continue
			}
			s := &Sheet{Header: cells, Columns: columnsOf(cells, names), data: data, separator: separator}
			s.headerLine, _ = reader.FieldPos(0)
			if best == nil || len(s.Columns) > len(best.Columns) || len(s.Columns) == len(best.Columns) && s.named() > best.named() && len(s.Columns) < len(names) {
				best = s
			}
		}
	}
	if best == nil {
		return nil, errors.New("it is empty; its first row must name the columns")
	}
	return best, best.check(names)
}

func newReader(data []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(data))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	return reader
}

// fold leaves what matters of a column's name: not its case, nor what stands between its words.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func columnsOf(cells, names []string) map[string]int {
	columns := map[string]int{}
	for _, name := range names {
		if at := slices.IndexFunc(cells, func(cell string) bool { return fold(cell) == fold(name) }); at >= 0 {
			columns[name] = at
		}
	}
	return columns
}

func blank(cells []string) bool { return strings.TrimSpace(strings.Join(cells, "")) == "" }

func padded(cells []string) bool {
	return len(cells) > 1 && !slices.ContainsFunc(cells[1:], func(cell string) bool { return !strings.HasPrefix(cell, " ") })
}

// named counts the columns that have a name.
func (s *Sheet) named() int { return len(s.Columns) + len(s.Unused()) }

func (s *Sheet) check(names []string) error {
	for _, name := range names {
		at, found := s.Columns[name]
		if !found {
			return fmt.Errorf("there is no column %q; line %d has %.40q", name, s.headerLine, s.Header[:min(len(s.Header), 30)])
		}
		if len(columnsOf(s.Header[at+1:], []string{name})) > 0 {
			return fmt.Errorf("line %d has two columns called %q; rename or remove one", s.headerLine, name)
		}
	}
	return s.checkRows()
}

// Unused returns the names of the columns that were not asked for.
func (s *Sheet) Unused() []string {
	unused := slices.Clone(s.Header)
	for _, at := range s.Columns {
		unused[at] = ""
	}
	return slices.DeleteFunc(unused, func(name string) bool { return fold(name) == "" })
}

// Rows yields the rows that are not empty.
func (s *Sheet) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		s.read()(func(row Row, _ error) bool { return yield(row) }) // New has met any error.
	}
}

// read is Rows, and ends at the first row that cannot be read for certain.
func (s *Sheet) read() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for reader := newReader(s.data, s.separator); ; {
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			var row Row
			if broken, ok := errors.AsType[*csv.ParseError](err); ok {
				row.Line, err = broken.StartLine, fmt.Errorf("line %d: %w; put the cell in quotes, and double each quote in it", broken.StartLine, broken.Err)
			} else {
				row.Line, _ = reader.FieldPos(0)
			}
			if row.Line <= s.headerLine || err == nil && blank(cells) {
				continue
			}
			if err == nil {
				row.Cells, err = s.fit(row.Line, cells)
			}
			if !yield(row, err) || err != nil {
				return
			}
		}
	}
}

// fit returns a row's cells, one for each column.
func (s *Sheet) fit(line int, cells []string) ([]string, error) {
	width := len(s.Header)
	for width > 0 && fold(s.Header[width-1]) == "" {
		width--
	}
	switch {
	case len(cells) > width && !blank(cells[width:]):
		return nil, fmt.Errorf("line %d has more cells than the header's %d; put a cell with %q in it in quotes", line, width, s.separator)
	case len(cells) < width:
		return nil, fmt.Errorf("line %d has %d of the header's %d cells; complete it, or remove it if it is no row", line, len(cells), width)
	case padded(s.Header[:width]) && padded(cells[:width]):
		return nil, fmt.Errorf("line %d has a space after each %q, as the header does, and it would be typed; remove those spaces", line, s.separator)
	case slices.Equal(cells[:width], s.Header[:width]):
		return nil, fmt.Errorf("line %d repeats the header; remove it", line)
	}
	return append(cells[:width], make([]string, len(s.Header)-width)...), nil
}
