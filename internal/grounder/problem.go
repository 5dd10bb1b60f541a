package grounder

import (
	"net/url"
	"slices"
	"strings"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// Problem is a question reduced to the options that the rules leave, with their features.
type Problem struct {
	Rows    []Row
	options int
	screen  *screen.Screen
	// rival is an option that is tied with the only other, or -1.
	rival int
}

// Row is one option.
type Row struct {
	// Option is an index into the question's options.
	Option int
	X      Vector

	option *decide.Option
	tier   tier
	// guess is the place of the guess that matched best.
	guess int
}

// tier is a coarse grade of how a name matches.
type tier int

const (
	tierNone tier = iota
	tierSome
	tierContains
	tierSame
	tierExact
)

// Analyse reduces a question that has a step.
func Analyse(q *decide.Question) *Problem {
	a := newAnalysis(q)
	p := &Problem{options: len(q.Options), screen: q.Screen, rival: -1}
	candidates := a.exactFirst()
	p.Rows = make([]Row, len(candidates))
	for n, i := range candidates {
		row := &p.Rows[n]
		row.Option, row.option = i, &q.Options[i]
		a.name(row)
		a.context(row)
	}
	// What has just been typed is not overwritten on a loose match.
	p.Rows = slices.DeleteFunc(p.Rows, func(row Row) bool { return row.X[alreadyEdited] > 0 && row.tier < tierContains })
	// A link away from a form that has just been edited would lose the edit, so it is not that form's button.
	if slices.ContainsFunc(p.Rows, func(row Row) bool { return row.X[commits] > 0 }) && a.Edited[a.Last] {
		p.Rows = slices.DeleteFunc(p.Rows, func(row Row) bool {
			return row.option.Element.Navigates() && q.Screen.Enclosing(row.option.Element, a.home.Kind) != a.home
		})
	}
	p.keepRecordItself(a)
	p.keepFocused(a)
	p.dropFallbacksInMenus()
	p.dropVaguer(a)
	p.closestFit()
	p.mergeEquivalents()
	if q.Step.Nth != 0 {
		p.keepNth(q.Step.Nth)
	}
	// Another form's button would lose the edit, however few rivals it has by name.
	astray := len(q.Step.In) == 0 && !slices.ContainsFunc(p.Rows, func(row Row) bool { return row.X[submitsEdit] > 0 })
	if at := slices.IndexFunc(p.Rows, func(row Row) bool { return len(p.Rows) == 1 || astray && row.tier == tierExact }); at >= 0 && q.Step.Nth == 0 {
		if p.rival = a.rival(p.Rows[at].option); p.rival >= 0 {
			twin := p.Rows[at]
			twin.Option, twin.option = p.rival, &q.Options[p.rival]
			p.Rows = []Row{p.Rows[at], twin}
		}
	}
	p.markOnlyContainer()
	p.markLinksAbove()
	p.markLinksAway()
	if !slices.ContainsFunc(p.Rows, func(row Row) bool { return row.option.Fit.Region != nil }) {
		p.markRepeated()
	}
	return p
}

// Rivalled reports whether another of a question's options has as good a claim as the chosen one, under another name.
func Rivalled(q *decide.Question, chosen *decide.Option) bool {
	return q.Step.Nth == 0 && newAnalysis(q).rival(chosen) >= 0
}

// rival returns an option that means the same as chosen and stands in as good a
// place, or -1: in another row that fits as well, or in the form just edited when chosen is not.
func (a *analysis) rival(chosen *decide.Option) int {
	e := chosen.Element
	astray := a.last != nil && a.Edited[a.Last] && chosen.Submits() && !a.submitsEdit(e) && len(a.Step.In) == 0 && !a.Fresh[e.ID]
	if !astray && chosen.Fit.Region == nil {
		return -1
	}
	return slices.IndexFunc(a.Options, func(o decide.Option) bool {
		placed := astray && a.submitsEdit(o.Element) && o.Element.Is(screen.Submits)
		if fit := chosen.Fit; fit.Region != nil && fit.Region.Kind == screen.Row && o.Fit.Region != nil {
			placed = o.Fit.Region != fit.Region && o.Fit.Region.Parent == fit.Region.Parent && o.Fit.Quality >= fit.Quality && o.Element.Role == e.Role
		}
		return placed && slices.ContainsFunc(a.guesses, func(guess phrase.Phrase) bool {
			match := phrase.Compare(guess, phrase.New(o.Element.Name))
			return match.SenseRecall == 1 && !match.Widens && !match.Misspelt && !match.Opposed && (astray || !e.Navigates())
		})
	})
}

// markRepeated marks a control that every record has, when one of that name also
// stands alone. A step that meant a record's would have said which.
func (p *Problem) markRepeated() {
	type kind struct{ role, name, shape string }
	kinds, count := make([]kind, len(p.Rows)), map[kind]int{}
	for i, row := range p.Rows {
		if e := row.option.Element; row.tier >= tierSame && row.X[nameless]+row.X[nearLast] == 0 {
			kinds[i] = kind{e.Role, e.Name, ""}
			for r := range p.screen.Around(e) {
				// A record that is too large to be called one still shows in the addresses of its links.
				if p.screen.IsRecord(r, e) || r.Kind == screen.Block && r.Shape != "" && e.Navigates() && strings.ContainsAny(e.Href, "0123456789") {
					kinds[i].shape = r.Shape
					break
				}
			}
			count[kinds[i]]++
		}
	}
	if !slices.ContainsFunc(kinds, func(k kind) bool { return count[k] == 1 }) {
		return
	}
	for i, k := range kinds {
		p.Rows[i].X.set(oneOfMany, count[k] > 1 && k.shape != "")
	}
}

// markOnlyContainer marks the one option that says all of a guess, if no other does.
func (p *Problem) markOnlyContainer() {
	contains := func(row Row) bool { return row.tier >= tierContains }
	if at := slices.IndexFunc(p.Rows, contains); at >= 0 && p.Rows[at].tier == tierContains && !slices.ContainsFunc(p.Rows[at+1:], contains) {
		p.Rows[at].X[onlyContainer] = 1
	}
}

// markLinksAbove marks, among a few links of one name, those that lead to a parent of another's address.
func (p *Problem) markLinksAbove() {
	if len(p.Rows) > 4 {
		return
	}
	for i := range p.Rows {
		e := p.Rows[i].option.Element
		p.Rows[i].X.set(leadsAbove, e.Navigates() && slices.ContainsFunc(p.Rows, func(other Row) bool {
			below := other.option.Element
			return below != e && below.Name == e.Name && strings.HasPrefix(below.Href, strings.TrimSuffix(e.Href, "/")+"/")
		}))
	}
}

// markLinksAway marks, among a few links of one name, those that leave the part of the site that another stays in.
func (p *Problem) markLinksAway() {
	here, err := url.Parse(p.screen.URL)
	if err != nil || len(p.Rows) > 4 || len(p.Rows) < 2 {
		return
	}
	shared, from := make([]int, len(p.Rows)), strings.Split(here.Path, "/")
	for i, row := range p.Rows {
		e := row.option.Element
		there, err := here.Parse(e.Href)
		if err != nil || !e.Navigates() || row.tier < tierSame || row.guess != p.Rows[0].guess || row.X[nameless] > 0 || p.screen.Enclosing(e, screen.Row) != nil {
			return
		}
		to := strings.Split(there.Path, "/")
		for there.Host == here.Host && shared[i] < min(len(from), len(to)-1) && from[shared[i]] == to[shared[i]] {
			shared[i]++
		}
	}
	for i := range p.Rows {
		p.Rows[i].X.set(leadsAway, shared[i] < slices.Max(shared) && p.Rows[i].X[leadsAbove] == 0)
	}
}

// exactFirst returns the options worth scoring. When some are called exactly
// what a guess says, later guesses and partial matches of it are out.
func (a *analysis) exactFirst() []int {
	all := make([]int, len(a.Options))
	a.names, a.ranks = make([][]string, len(all)), make([]int, len(all))
	ranks, first := a.ranks, len(a.guesses)
	for i := range all {
		a.names[i] = a.namesOf(&a.Options[i])
		if all[i], ranks[i] = i, a.exactRank(a.names[i]); ranks[i] < first && a.shutsOut(&a.Options[i]) {
			first = ranks[i]
		}
	}
	if first == len(a.guesses) {
		return all
	}
	exacts := slices.DeleteFunc(slices.Clone(all), func(i int) bool { return ranks[i] != first })
	narrow := func(keep func(e *screen.Element) bool) {
		if kept := slices.DeleteFunc(slices.Clone(exacts), func(i int) bool { return !keep(a.Options[i].Element) }); len(kept) > 0 {
			exacts = kept
		}
	}
	narrow(func(e *screen.Element) bool { return e.Role != "text" })
	narrow(func(e *screen.Element) bool { return !e.Is(screen.Draggable) || !e.Is(screen.Unmarked) })
	narrow(func(e *screen.Element) bool { return e.HasRole(a.role) })
	narrow(func(e *screen.Element) bool { return !e.Is(screen.Guessed) || !e.Is(screen.Checkable) })
	if a.Step.Op == task.Click {
		narrow(func(e *screen.Element) bool {
			return !e.Is(screen.Guessed) || !e.IsField() && e.Name != e.Before && e.Name != e.After
		})
	}
	narrow(func(e *screen.Element) bool { return !a.leadsHere(e) || a.Screen.Record(e) != nil })
	narrow(func(e *screen.Element) bool { return !isPicture(e) || len(a.Step.In) > 0 || a.Step.Nth != 0 })
	if a.Step.Op == task.Key {
		narrow((*screen.Element).IsField)
	}
	if a.Step.Op != task.Select {
		spelt := bare(a.Step.Name[first])
		narrow(func(e *screen.Element) bool {
			return bare(e.Name) == spelt || bare(a.Screen.Caption(e)) == spelt || bare(withoutCount(e)) == spelt
		})
	}
	if a.Step.Op == task.Click {
		// "Admin" is the menu and "admin" the user, but a link that is called so in another case is as likely as a button that is not.
		if role := a.Options[exacts[0]].Element.Role; !slices.ContainsFunc(exacts, func(i int) bool { return a.Options[i].Element.Role != role }) {
			narrow(func(e *screen.Element) bool { return strings.Contains(e.Name, a.Step.Name[first]) })
		}
	}
	if guess := a.Step.Name[first]; strings.HasSuffix(guess, "...") || screen.Undoubled(guess) != guess {
		narrow(func(e *screen.Element) bool { return e.Name == guess })
	}
	// A form's table may have an Add of its own, for rows.
	if dialog := a.Screen.Modal(); dialog != nil && a.Edited[a.Last] && a.last != nil && a.Step.Nth == 0 && a.Screen.Enclosing(a.last, screen.Row) == nil &&
		!slices.ContainsFunc(exacts, func(i int) bool { return a.Options[i].Fit.Region != nil && !a.Options[i].Fit.Named }) {
		narrow(func(e *screen.Element) bool { return e.Role == "button" && a.Screen.Enclosing(e, screen.Row) == nil })
	}
	// Of several with that name, the one that the last action called for is meant.
	if len(a.Step.In) == 0 && a.Step.Nth == 0 {
		narrow(a.submitsEdit)
	}
	if len(a.Step.In) == 0 && a.Step.Nth == 0 && a.last != nil && (a.last.Is(screen.Expandable) || !a.Edited[a.Last] && !a.last.IsField() && len(a.Fresh) < len(a.Screen.Elements)/2) {
		narrow(func(e *screen.Element) bool {
			return a.Fresh[e.ID] && (a.last.Is(screen.Expandable) || a.Screen.Enclosing(e, screen.Row) == nil)
		})
	}
	for i := range all {
		if o := &a.Options[i]; ranks[i] < first || ranks[i] > first && (a.nearsEarlierGuess(a.names[i], first) || ranks[i] < len(a.guesses) && a.submitsEdit(o.Element)) {
			exacts = append(exacts, i)
		}
	}
	slices.Sort(exacts)
	return exacts
}

// shutsOut reports whether an option is so plainly of the kind a step means that its exact name settles the matter.
func (a *analysis) shutsOut(o *decide.Option) bool {
	switch e := o.Element; {
	case a.Step.Op == task.Select:
		return !o.Opens || a.holders == 0
	case e.Navigates() && a.home != nil && a.Edited[a.Last]:
		return a.Screen.Enclosing(e, a.home.Kind) == a.home
	case isPicture(e) && !slices.ContainsFunc(a.Step.Name, func(name string) bool { return phrase.Equal(name, e.Name) }):
		return false
	case e.Is(screen.Unmarked) && e.Role != "link", a.leadsHere(e) && a.Screen.Record(e) == nil, a.role != "" && !e.HasRole(a.role):
		return false
	case a.Step.Op == task.Click:
		return !e.Is(screen.Editable) && o.Op == task.Click
	}
	return true
}

// bare is a name without the marks that forms and menus add to it.
func bare(name string) string { return strings.Trim(screen.Fold(screen.Undoubled(name)), " :*.") }

// closestFit marks the options whose place another, named at least as well, fits more closely.
func (p *Problem) closestFit() {
	var closest [tierExact + 1]screen.Fit
	for _, row := range p.Rows {
		for t := tierNone; t <= row.tier && row.option.Fit.Region != nil; t++ {
			if closest[t].Region == nil || row.option.Fit.Beats(closest[t]) {
				closest[t] = row.option.Fit
			}
		}
	}
	for i := range p.Rows {
		row := &p.Rows[i]
		row.X.set(beatenFit, row.option.Fit.Region != nil && closest[row.tier].Beats(row.option.Fit))
	}
	p.Rows = slices.DeleteFunc(p.Rows, func(row Row) bool { return row.X[beatenFit] > 0 && row.tier >= tierContains })
}

// mergeEquivalents keeps the best of each set of options that do the same thing.
func (p *Problem) mergeEquivalents() {
	kept := p.Rows[:0]
	places := make(map[effect]int, len(p.Rows))
	for _, row := range p.Rows {
		key := effectOf(p.screen, row.option)
		at, seen := places[key]
		seen = seen && !p.onlyLookAlike(kept[at].option.Element, row.option.Element)
		if last := len(kept) - 1; !seen && last >= 0 && nested(kept[last].option, row.option) {
			at, seen = last, true
		}
		if !seen {
			places[key], kept = len(kept), append(kept, row)
		} else if row.X.Dot(prior) > kept[at].X.Dot(prior) {
			kept[at] = row
		}
	}
	p.Rows = kept
}

// onlyLookAlike reports whether two links of one address stand in different
// records and may act on each, as scripted links do. A link that spells its name in its address goes there.
func (p *Problem) onlyLookAlike(a, b *screen.Element) bool {
	if a.Is(screen.Expandable) && !a.Navigates() {
		return peerOf(p.screen, a, b) != nil && peerOf(p.screen, b, a) != nil
	}
	if a.Href == "" || a.Name != b.Name || peerOf(p.screen, a, b) == nil || peerOf(p.screen, b, a) == nil || p.screen.Record(a) == nil || p.screen.Record(b) == nil {
		return false
	}
	last := lastSegment(a.Href)
	return strings.Trim(last, "0123456789") != "" && (!phrase.Equal(last, a.Name) || phrase.New(a.Name).Says(phrase.New("delete")))
}

// effect identifies what an option does.
type effect struct {
	op         task.Op
	what, with string
	where      *screen.Region
}

func effectOf(s *screen.Screen, o *decide.Option) effect {
	e := o.Element
	switch {
	case o.Op != task.Click:
	case e.Role == "tab" && e.Is(screen.Selected):
		return effect{o.Op, "stay", "", nil}
	case e.Navigates() && len(e.Href) < 300:
		return effect{o.Op, e.Href, "", s.Enclosing(e, screen.Frame)}
	case e.Is(screen.Expandable) && !o.Opens && toolbarOf(s, e) != "":
		// A long page repeats its toolbar at the foot.
		return effect{o.Op, e.Name, toolbarOf(s, e), nil}
	case e.Sends != "" && s.Record(e) == nil:
		return effect{o.Op, e.Name, e.Sends, s.Enclosing(e, screen.Frame)}
	case e.Is(screen.Submits) && s.Enclosing(e, screen.Row, screen.ListItem) == nil && s.Enclosing(e, screen.Form) != nil:
		return effect{o.Op, e.Name, "", s.Enclosing(e, screen.Form)}
	}
	return effect{o.Op, e.ID, o.Value, nil}
}

// toolbarOf returns the names of the few controls that e stands among, if that is all there is around it.
func toolbarOf(s *screen.Screen, e *screen.Element) string {
	for r := range s.Around(e) {
		if count := r.Last - r.First; count > 10 || r.Shape != "" && count > 1 {
			break
		} else if count > 2 {
			var names strings.Builder
			for other := range s.ElementsIn(r) {
				names.WriteString(other.Name + "\n" + other.Href + "\n")
			}
			return names.String()
		}
	}
	return ""
}

// nested reports whether one element only wraps the other, as a tab does its link.
func nested(outer, inner *decide.Option) bool {
	a, b := outer.Element, inner.Element
	return outer.Op == inner.Op && a != b && a.Name == b.Name && (b.Start < b.End || outer.Opens && inner.Opens && a.Start < a.End) && a.Start <= b.Start && b.End <= a.End
}

// Equivalent reports whether two options do the same thing.
func Equivalent(s *screen.Screen, a, b *decide.Option) bool {
	return effectOf(s, a) == effectOf(s, b) || nested(a, b) || nested(b, a)
}

// keepNth keeps the nth of the best matches, in reading order.
func (p *Problem) keepNth(nth int) {
	best := tierNone
	for _, row := range p.Rows {
		best = max(best, row.tier)
	}
	p.Rows = slices.DeleteFunc(p.Rows, func(row Row) bool { return row.tier < max(best, tierContains) || row.X[beatenFit] > 0 })
	at := nth - 1
	if nth < 0 {
		at = len(p.Rows) + nth
	}
	if at < 0 || at >= len(p.Rows) {
		p.Rows = nil
		return
	}
	p.Rows = p.Rows[at : at+1]
	// The caller has said which one, so where it stands no longer counts against it.
	for _, f := range []Feature{containsInRecord, inRecord, inSearch, actedOnLast, current, wideFit} {
		p.Rows[0].X[f] = 0
	}
}

// tied reports whether other is another record that matches as well as best does.
func (p *Problem) tied(best, other *Row) bool {
	if p.rival >= 0 {
		return true
	}
	a, b := best.option.Element, other.option.Element
	if best.tier < tierContains || other.tier < best.tier || other.guess != best.guess || a.Role != b.Role {
		return false
	}
	for _, f := range []Feature{fresh, nearLast, submitsEdit, beatenFit, ownText, partialChoice, alreadyEdited} {
		if best.X[f] != other.X[f] {
			return false
		}
	}
	if a == b {
		return true
	}
	first, second := peerOf(p.screen, a, b), peerOf(p.screen, b, a)
	return first != nil && second != nil && first.Shape == second.Shape && (first.Kind != screen.Block || p.screen.Record(a) != nil)
}

// peerOf returns the outermost region that holds e but not other, if it is one of several alike.
func peerOf(s *screen.Screen, e, other *screen.Element) *screen.Region {
	var outermost *screen.Region
	for r := range s.Around(e) {
		for around := range s.Around(other) {
			if around == r {
				if outermost == nil || outermost.Shape == "" {
					return nil
				}
				return outermost
			}
		}
		outermost = r
	}
	return nil
}
