package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
)

// job is a page with a form on it to fill in and send.
type job struct {
	name   string
	fields []string
	// rest is what else the page holds.
	rest string
	// thorough has every feature and tool measured on it, and alone no peer, as one would take minutes.
	thorough, alone bool
	url             string
}

func repeat(count int, format string) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

func jobs() []job {
	contact := []string{"Company", "Contact", "Street", "Town"}
	table := func(rows int) string {
		return "<table>" + repeat(rows, "<tr><td>%[1]d<td>Order %[1]d<td>Open<td><button>View %[1]d</button>") + "</table>"
	}
	return []job{
		{name: "Short form", fields: contact, thorough: true},
		{name: "18 fields", fields: strings.Fields(repeat(18, "Field%d "))},
		{name: "2,000 rows", fields: contact, rest: table(2000), thorough: true},
		{name: "1,000 cards", fields: contact, rest: `<style>.card{display:inline-flex;gap:4px;padding:6px}.icon::before{content:"*"}</style>` +
			repeat(1000, `<div class=card><div class=body><h3 class=title><a href=/item/%[1]d>Item %[1]d</a></h3><p class=note>In stock</div><div class=actions><button class=btn><i class=icon></i> Keep</button></div></div>`)},
		{name: "500 components", fields: contact, rest: repeat(500, `<x-tile><template shadowrootmode=open><label><input type=checkbox><slot></slot></label></template>Tile %d</x-tile>`)},
		{name: "Long article", fields: contact, rest: repeat(600, `<h2>Part %[1]d</h2><p>Some <em>words</em> that go on for a line, with <a href=/more/%[1]d>a link</a> and <code>code</code> among them.`)},
		{name: "20,000 rows", fields: contact, rest: table(20_000), alone: true},
	}
}

// shop serves the jobs' pages, and counts the forms that arrive complete.
type shop struct {
	job      atomic.Pointer[job]
	accepted atomic.Int64
}

func valueOf(field string) string { return "my " + strings.ToLower(field) }

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	current := s.job.Load()
	fmt.Fprint(w, "<!doctype html><title>Shop</title><link rel=icon href=data:,>")
	if r.Method != http.MethodPost {
		fmt.Fprint(w, "<form method=post>")
		for _, field := range current.fields {
			fmt.Fprintf(w, "<p><label>%s <input name=%[1]s></label>", field)
		}
		fmt.Fprint(w, "<p><button>Save</button></form>", current.rest)
		return
	}
	for _, field := range current.fields {
		if r.FormValue(field) != valueOf(field) {
			return
		}
	}
	s.accepted.Add(1)
	fmt.Fprint(w, "<h1>Stored</h1>")
}
