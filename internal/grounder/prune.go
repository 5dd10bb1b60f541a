package grounder

import (
	"slices"

	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// The rules here drop options that another one plainly outdoes, so that they take no share of its probability.

// keepRecordItself drops a record's icons from a click that names only the record, when that can be clicked itself.
func (p *Problem) keepRecordItself(a *analysis) {
	if a.Step.Op == task.Click && a.role == "" && slices.ContainsFunc(p.Rows, func(row Row) bool { return row.X[ownText] > 0 }) {
		p.Rows = slices.DeleteFunc(p.Rows, func(row Row) bool { return row.X[ownText] == 0 && isPicture(row.option.Element) })
	}
}

// keepFocused sends text that names no field, or only "the text", to where the last click has put the keyboard.
func (p *Problem) keepFocused(a *analysis) {
	at := slices.IndexFunc(p.Rows, func(row Row) bool { return row.X[focused] > 0 })
	if at < 0 || a.Step.Nth != 0 || len(a.Step.In) > 0 || a.Last == "" || a.Edited[a.Last] {
		return
	}
	vague := a.wantsText && a.guesses[0].Len() == 1 && !slices.ContainsFunc(p.Rows, func(row Row) bool { return row.tier >= tierContains })
	if row := p.Rows[at]; (len(a.guesses) == 0 || vague) && (row.option.Element == a.last || a.Fresh[row.option.Element.ID]) {
		row.X[nameless], row.X[inSearch] = 1, 0
		p.Rows = []Row{row}
	}
}

// dropFallbacksInMenus drops the site's own menus where they have only a later guess, and the page's content has an earlier one.
func (p *Problem) dropFallbacksInMenus() {
	inMenu := func(row Row) bool {
		return row.X[fresh] == 0 && p.screen.Enclosing(row.option.Element, "navigation", "menu", "menubar", "banner") != nil
	}
	earliest := task.MaxGuesses
	for _, row := range p.Rows {
		if row.tier == tierExact && !inMenu(row) {
			earliest = min(earliest, row.guess)
		}
	}
	p.Rows = slices.DeleteFunc(p.Rows, func(row Row) bool { return row.guess > earliest && inMenu(row) })
}

// dropVaguer drops partial matches that a better one accounts for: a row, or its box, that only repeats its link,
// and a name that has one word of a later guess when another has the whole of an earlier, longer one.
func (p *Problem) dropVaguer(a *analysis) {
	if a.Step.Op != task.Click || len(a.guesses) == 0 {
		return
	}
	linked, earliest := map[*screen.Region]bool{}, len(a.guesses)
	for _, row := range p.Rows {
		if e := row.option.Element; row.tier >= tierContains && e.Role == "link" {
			linked[p.screen.Enclosing(e, screen.Row)] = true
		}
		if (row.tier >= tierContains || row.X[closeSense] > 0) && a.guesses[row.guess].Len() > 1 && row.X[widens] == 0 {
			earliest = min(earliest, row.guess)
		}
	}
	delete(linked, nil)
	p.Rows = slices.DeleteFunc(p.Rows, func(row Row) bool {
		e := row.option.Element
		repeats := (e.Role == screen.Row || e.Is(screen.Checkable) && e.Is(screen.Guessed)) && !e.HasRole(a.role) && linked[p.screen.Enclosing(e, screen.Row)]
		return row.tier < tierSame && (repeats || row.guess > earliest && a.guesses[row.guess].Len() == 1)
	})
}
