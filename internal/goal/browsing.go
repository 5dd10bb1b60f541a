package goal

import (
	"slices"
	"strings"

	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// listInHand skips "the table" in "sort the table by Price".
func (r *reader) listInHand() {
	r.attempt(func() bool {
		p, ok := r.phrase("by|for")
		return ok && (p.pronoun || p.determined && !p.named) && r.sees("by|for")
	})
}

// sortBy reads "sort by Price". A direction is not read, as one click may give either.
func (r *reader) sortBy() bool {
	r.listInHand()
	if !r.take("by") {
		return false
	}
	p, ok := r.target("", "")
	if !ok || len(p.name) == 0 || p.nth != 0 || slices.ContainsFunc(screen.Words(p.text), func(w string) bool { return sortOrders[w] }) {
		return false
	}
	// A click also finds the entry of that name in a "Sort by" list.
	return r.emit(task.Step{Op: task.Click, Name: guesses(append([]string{"Sort by " + p.name[0]}, p.name...)...)}, p.places)
}

// filterBy reads `filter by Status "Open"`, `filter by Status: Open` and `filter the list by "lamp"`.
func (r *reader) filterBy() bool {
	r.listInHand()
	if !r.take("by|for") {
		return false
	}
	if r.attempt(r.assignment) {
		return true
	}
	p, ok := r.target("", "")
	if ok && p.lead == "" && r.inputMeant(p) != "" {
		return r.searchFor(p, "Filter", "Search")
	}
	return ok && p.quoted && r.choice(p)
}

func (r *reader) search() bool {
	r.listInHand()
	r.take("for")
	query, ok := r.target("", "using|with")
	return ok && r.searchFor(query, "Search", "Filter", "Find")
}

// searchFor types a query, in the field that it names or else in one of the usual names, and sends it.
func (r *reader) searchFor(query phrase, usual ...string) bool {
	into, hasField := r.holder(&query)
	if hasField && into.class == unclassed && into.quoted {
		return false // `search Users for "ann"` has its query last
	}
	if len(query.places) == 1 && query.places[0].pronoun && r.last().Op == task.Click {
		return r.put(phrase{}, query, task.Fill) // A list that was opened narrows as one types.
	}
	if !hasField {
		into = namedField(usual...)
	}
	into.places = query.places
	if !r.put(into, query, task.Fill) {
		return false
	}
	if n := r.match(0, ", then|, and|and then|and|,|then"); n == 0 || r.match(n, "click|press|hit") == 0 ||
		r.match(n+1, "search|go|find|the search button|on search") == 0 && r.peek(n+1).text != "Search" {
		r.add(task.Step{Op: task.Key, Key: "Enter"})
		r.last().implied = true
	}
	return true
}

// searchAgain reads "type it in the Search box" after "search for X", which only says where.
func (r *reader) searchAgain() bool {
	if !r.last().implied || r.last().Op != task.Key || !r.take("it") {
		return false
	}
	at, ok := r.place("in|into", "")
	if len(at.name) > 0 {
		r.drafts[len(r.drafts)-2].Name = at.name
	}
	return ok
}

// turnPage reads "the next page".
func (r *reader) turnPage() bool {
	r.take("the")
	way := r.peek(0).lower
	if !r.take("next page|previous page") {
		return false
	}
	sign := map[string]string{"next": "›", "previous": "‹"}[way]
	way = strings.ToUpper(way[:1]) + way[1:]
	return r.emit(task.Step{Op: task.Click, Name: guesses(way+" page", way, sign)}, nil)
}

// scroll reads "scroll down", "scroll to the end of the Log panel" and "scroll the Log panel to the end".
func (r *reader) scroll() bool {
	var pane phrase
	if r.peek(-1).lower == "scroll" && r.sees("the") {
		pane, _ = r.phrase("to|up|down")
	}
	r.take("all the way")
	r.take("down to|up to|to")
	r.take("the")
	direction := r.peek(0).lower
	if direction == "end" {
		direction = "bottom"
	}
	if !slices.Contains(task.Directions, direction) {
		return false
	}
	r.at++
	if at, ok := r.place("of|in", ""); ok && (pane.text == "" || at.named) {
		pane = at.phrase
	}
	step := task.Step{Op: task.Scroll}
	if pane.class != vague || pane.named {
		step = pane.step(task.Scroll)
	}
	step.Value = guesses(direction)
	return r.emit(step, nil)
}
