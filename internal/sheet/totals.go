package sheet

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// checkRows reads every row, and refuses a last one that looks like totals: it holds a column's sum, and leaves empty one that all the others fill.
func (s *Sheet) checkRows() error {
	sums, gaps := make([]float64, len(s.Header)), make([]int, len(s.Header))
	var last Row
	count := 0
	for row, err := range s.read() {
		if err != nil {
			return err
		}
		for i, cell := range row.Cells {
			if sums[i] += number(cell); cell == "" {
				gaps[i]++
			}
		}
		last, count = row, count+1
	}
	sum, gap := -1, false
	for i, cell := range last.Cells {
		if n := number(cell); n != 0 && math.Abs(sums[i]-2*n) < 0.005 {
			sum = i
		}
		gap = gap || cell == "" && gaps[i] == 1
	}
	if count > 2 && sum >= 0 && gap {
		return fmt.Errorf("line %d looks like totals, as its %q is the sum of those above; remove it, or move it up if it is a row", last.Line, s.Header[sum])
	}
	return nil
}

// number returns a cell's value, or 0 if it is no plain number.
func number(cell string) float64 {
	n, _ := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return n
}
