package sheet

import (
	"regexp"
	"sync"
)

// formula finds where a spreadsheet would start one: also after a semicolon or a tab, at which it may split a cell.
var formula = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[;\t])([\s"]*[=+\-@])`) })

// Inert returns cells that a spreadsheet takes for text.
func Inert(cells ...string) []string {
	safe := make([]string, len(cells))
	for i, cell := range cells {
		safe[i] = formula().ReplaceAllString(cell, "$1'$2")
	}
	return safe
}
