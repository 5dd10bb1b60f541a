package grounder

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// namesOf returns the texts that an option is known by. An entry goes by the label of its group.
func (a *analysis) namesOf(o *decide.Option) []string {
	e := o.Element
	switch {
	case a.Step.Op == task.Click && o.Op == task.Select:
		return []string{o.Value}
	case a.isEntry(o):
		return a.groupLabels(e)
	}
	names := []string{withoutShortcut(screen.Undoubled(e.Name))}
	if caption := a.Screen.Caption(e); caption != e.Name && caption != "" && len(caption) < 200 && !e.IsField() {
		names = append(names, caption)
	}
	// An entry or a card may go on to describe itself, below its title.
	if title, _, described := strings.Cut(a.Screen.Caption(e), "\n"); described && !e.IsField() && !e.Is(screen.Unmarked) && e.Role != screen.Row {
		names = append(names, strings.TrimSpace(title))
	}
	if e.Placeholder != "" && e.Placeholder != e.Name {
		names = append(names, e.Placeholder)
	}
	// A link to a record often puts its kind or number first, as in "Bug 9: Printer jams (open)".
	if at := strings.LastIndex(e.Name, ": "); at > 0 && e.Navigates() {
		title, _, _ := strings.Cut(e.Name[at+2:], " (")
		names = append(names, e.Name[at+2:], title)
	}
	if name := withoutCount(e); name != e.Name {
		names = append(names, name)
	}
	if topic, found := strings.CutSuffix(strings.ToLower(e.Name), " settings"); found && e.Navigates() {
		names = append(names, topic)
	}
	// "New Toggle Dropdown" is the menu called New.
	if e.Is(screen.Expandable) {
		words := screen.Words(e.Name)
		for len(words) > 1 && slices.Contains([]string{"toggle", "dropdown", "menu"}, words[len(words)-1]) {
			words = words[:len(words)-1]
			names = append(names, strings.Join(words, " "))
		}
	}
	// A list with no label asks its question as its value.
	if e.Role == "combobox" && e.Is(screen.Guessed) && !e.Is(screen.Editable) && e.Value != "" {
		names = append(names, e.Value)
	}
	// A form's list shows its value, and goes by its label.
	if e.Is(screen.Expandable) && !e.IsField() && e.Before != "" && a.Screen.Enclosing(e, screen.Form) != nil && a.Screen.LeadIn(e) == e.Before {
		names = append(names, e.Before)
	}
	// A picture has no spelling, so it goes by any guess that means the same.
	if isPicture(e) {
		icon := phrase.New(e.Icon)
		for i, guess := range a.guesses {
			if match := phrase.Compare(guess, icon); match.SenseRecall == 1 && match.SensePrecision == 1 && !match.Misspelt && (guess.Commands() || guess.IsPlace()) {
				names = append(names, a.Step.Name[i])
			}
		}
	}
	if !e.IsField() {
		return names
	}
	if frame := a.Screen.Enclosing(e, screen.Frame); frame != nil && frame.Last-frame.First == 1 && frame.Name != "" && e.Type == "multiline" {
		names = append(names, frame.Name)
	}
	// A label may run on into help text, and a field with no label of its own goes by the text that leads to it.
	if label, _, helped := strings.Cut(e.Name, ": "); helped {
		names = append(names, label)
	}
	if label := necessity.ReplaceAllString(e.Name, ""); label != e.Name {
		names = append(names, label)
	}
	if label, repeats := strings.CutSuffix(e.Name, e.Placeholder); repeats && label != "" && label != e.Name {
		names = append(names, label)
	}
	if e.Is(screen.Guessed) || e.Name == e.Placeholder || e.Name == e.Tooltip {
		if lead := a.Screen.LeadIn(e); lead != "" && lead != e.Name {
			names = append(names, lead)
		}
	}
	return names
}

// withoutCount drops a badge from a name, or the count from a tab such as "Issues 3" whose address begins like the name and lacks the number.
func withoutCount(e *screen.Element) string {
	for _, cut := range []func(string, string) (string, bool){strings.CutSuffix, strings.CutPrefix} {
		if name, found := cut(e.Name, e.Badge); found && e.Badge != "" && screen.HasWords(name) {
			return strings.TrimSpace(name)
		}
	}
	name, page := strings.TrimRight(e.Name, "0123456789() "), lastSegment(e.Href)
	if name != e.Name && e.Navigates() && len(name) > 2 && len(page) > 2 && strings.EqualFold(name[:3], page[:3]) && !strings.ContainsAny(page, "0123456789") {
		return name
	}
	return e.Name
}

func isPicture(e *screen.Element) bool { return e.Is(screen.Guessed) && e.Name == e.Icon }

// lastSegment returns the part of an address that names its page.
func lastSegment(address string) string {
	path := strings.TrimRight(address, "/")
	return path[strings.LastIndexAny(path, "/=")+1:]
}

// necessity is the note that ends many labels.
var necessity = regexp.MustCompile(`\b:? (Optional|Required)$`)

var shortcut = regexp.MustCompile(`(?i)( -)? (\[.\]|\[?(ctrl|alt|shift|cmd|meta)( ?[-+] ?\S+)+)$`)

// withoutShortcut drops a hint such as "[e]" or "Ctrl + S" from the end of a name.
func withoutShortcut(name string) string {
	if !strings.ContainsAny(name, "]+-") {
		return name
	}
	return shortcut.ReplaceAllString(name, "")
}

// isEntry reports whether the element is the choice itself, and not the widget that holds it.
func (a *analysis) isEntry(o *decide.Option) bool {
	return (a.Step.Op == task.Select || a.Step.Op == task.Fill) && (o.Op == task.Click || o.Op == task.Check) && !o.Opens && o.Value != ""
}

func (a *analysis) groupLabels(e *screen.Element) []string {
	s := a.Screen
	var labels []string
	for r := range s.Around(e) {
		lead, _, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(screen.Clip(s.Text[r.Start:s.Elements[r.First].Start], 200), "\t", "\n")), "\n")
		labels = append(labels, r.Name, lead, s.Elements[r.First].Before)
		if len(labels) > 12 || r.Kind == screen.Form || r.Kind == screen.Dialog || r.Kind == "radiogroup" && r.Name != "" {
			break
		}
	}
	return slices.DeleteFunc(labels, func(label string) bool { return label == "" || label == e.Name })
}

// exactRank returns the place of the first guess that is exactly one of the names, or the number of guesses.
func (a *analysis) exactRank(names []string) int {
	rank := len(a.guesses)
	if rank == 0 {
		return 0
	}
	for _, name := range names {
		words := screen.Words(name)
		for i, guess := range a.guesses[:rank] {
			if slices.Equal(guess.Words, words) && (len(words) > 0 || phrase.Equal(a.Step.Name[i], name)) {
				rank = i
				break
			}
		}
	}
	return rank
}

// nearsEarlierGuess reports whether a name says all of a guess that comes before rank.
func (a *analysis) nearsEarlierGuess(names []string, rank int) bool {
	return rank > 0 && slices.ContainsFunc(names, func(name string) bool {
		text := phrase.New(name)
		return slices.ContainsFunc(a.guesses[:rank], func(guess phrase.Phrase) bool {
			match := phrase.Compare(guess, text)
			return match.Same || match.Recall == 1 && guess.Len() > 1
		})
	})
}

// source is one text of an element, and how far it is from being its name.
type source struct {
	text phrase.Phrase
	by   Feature
}

// byName marks a source that is a name, which has no feature of its own.
const byName Feature = -1

func (a *analysis) sourcesOf(o *decide.Option, names []string) []source {
	e := o.Element
	sources := a.sources[:0]
	seen := make([]string, 0, 16)
	add := func(text string, by Feature) {
		if text = screen.Undoubled(text); text != "" && !slices.Contains(seen, text) {
			seen, sources = append(seen, text), append(sources, source{phrase.New(text), by})
		}
	}
	for _, name := range names {
		add(name, byName)
	}
	if a.isEntry(o) {
		sources = append(sources, source{phrase.Of(screen.KeyWords(e.Key)), byIdentifier})
		return sources
	}
	for _, clue := range []string{e.Tooltip, e.Placeholder} {
		add(clue, byClue)
	}
	if caption := a.Screen.Caption(e); strings.ContainsAny(caption, "\n\t") && len(caption) < 400 {
		for line := range strings.FieldsFuncSeq(caption, func(r rune) bool { return r == '\n' || r == '\t' }) {
			if e.Role == screen.Row || e.Is(screen.Unmarked) {
				add(line, byClue)
			} else {
				add(line, byLine)
			}
		}
	}
	if holder := e.IsField() || o.Opens; holder || e.Is(screen.Guessed) {
		if holder || e.Is(screen.Checkable) {
			add(e.Before, byClue)
			add(a.Screen.Column(e), byClue)
			add(a.Screen.RowLabel(e), byClue)
		}
		if e.Is(screen.Editable) && e.Is(screen.Guessed) {
			add(ownSection(a.Screen, e), byClue)
		}
		if len(e.Choices) > 0 && e.Is(screen.Guessed) {
			add(e.Choices[0], byClue)
		}
		if e.Type == "select" || o.Opens {
			add(e.Value, byIdentifier)
		}
	}
	add(e.Icon, byIdentifier)
	for key := range strings.FieldsSeq(e.Key) {
		add(strings.Join(slices.DeleteFunc(screen.KeyWords(key), func(word string) bool { return word == "id" || word == "btn" }), " "), byIdentifier)
	}
	if e.Navigates() {
		add(lastSegment(e.Href), byIdentifier)
	}
	a.sources = sources
	return sources
}

// ownSection returns the name of the section in which e is the only field to type in, or "".
func ownSection(s *screen.Screen, e *screen.Element) string {
	for r := range s.Around(e) {
		if r.Last-r.First > 30 || slices.ContainsFunc(s.Elements[r.First:r.Last], func(other screen.Element) bool { return other.ID != e.ID && other.Is(screen.Editable) }) {
			break
		}
		if r.Name != "" {
			return r.Name
		}
	}
	return ""
}

// name sets the features that compare the step's guesses with the option's texts.
func (a *analysis) name(row *Row) {
	o, x := row.option, &row.X
	if len(a.guesses) == 0 {
		x[nameless], row.tier = 1, tierExact
		return
	}
	listed := a.Screen.Enclosing(o.Element, screen.Row, screen.ListItem, "article") != nil && !o.Element.IsField() &&
		a.Screen.Enclosing(o.Element, "navigation", "menu", "menubar", "tablist") == nil
	best, agreeing := 0.0, 0
	exactAt := a.ranks[row.Option]
	if exactAt < len(a.guesses) {
		x[exact], x[laterExact], row.tier, row.guess = 1, float32(min(exactAt, 1)), tierExact, exactAt
		x.set(pictured, isPicture(o.Element) && !phrase.Equal(a.Step.Name[exactAt], o.Element.Name))
		return
	}
	var matched source
	for _, from := range a.sourcesOf(o, a.names[row.Option]) {
		agrees := false
		for rank, guess := range a.guesses {
			match := phrase.Compare(guess, from.text)
			if match.SenseRecall == 0 {
				continue
			}
			if core := a.cores[rank]; match.Recall < 1 && core.Len() < guess.Len() {
				guess, match = core, phrase.Compare(core, from.text)
			}
			agrees = agrees || match.SenseRecall == 1 && !match.Opposed
			candidate, grade := matchFeatures(match, guess, from, listed)
			candidate[laterGuess] = float32(min(rank, 1))
			if score := candidate.Dot(prior); score > best || row.tier == tierNone {
				best, *x, row.tier, row.guess, matched = score, candidate, grade, rank, from
			}
		}
		if agrees {
			agreeing++
		}
	}
	x.set(corroborated, agreeing > 1)
	if row.tier > tierNone && len(a.guesses) > 1 {
		x[allGuesses] = a.support(matched.text)
	}
	x.set(saysNothing, row.tier == tierNone)
	if row.tier == tierSome && x[sensePrecision] == 1 && x[senseRecall] < 1 {
		whole := phrase.Of(append(screen.Words(a.surroundings(o.Element)), matched.text.Words...))
		x.set(completed, phrase.Compare(a.guesses[row.guess], whole).SenseRecall == 1)
	}
	if row.tier < tierContains {
		a.recordSays(row)
	}
}

// support returns how well the guesses, on average, bear a text out.
func (a *analysis) support(text phrase.Phrase) float32 {
	sum := 0.0
	for _, guess := range a.guesses {
		sum += phrase.Compare(guess, text).SenseRecall
	}
	return float32(sum/float64(len(a.guesses))) - 0.5
}

// showing are the commands that only lead to the thing that they name.
var showing = phrase.New("view go edit")

func matchFeatures(m phrase.Match, guess phrase.Phrase, from source, listed bool) (x Vector, grade tier) {
	if from.by != byName {
		x[from.by] = 1
	}
	if from.by == byLine && !m.Same {
		x[byLine], x[byClue] = 0, 1
	}
	if m.Same {
		x[same] = 1
		x.set(sameWords, (from.by == byName || from.by == byLine) && guess.Run() == from.text.Run())
		x.set(onlyAddsAside, len(from.text.Words) > len(guess.Words) && slices.Equal(from.text.Words[:len(guess.Words)], guess.Words))
		if from.by == byIdentifier {
			return x, tierContains
		}
		return x, tierSame
	}
	x[recall], x[precision] = float32(m.Recall), float32(m.Precision)
	x[senseRecall], x[sensePrecision] = float32(m.SenseRecall), float32(m.SensePrecision)
	x.set(sameSense, m.SenseRecall == 1 && m.SensePrecision == 1 && m.Recall < 1)
	x[closeRecall] = float32(m.CloseRecall)
	x.set(closeSense, m.CloseRecall == 1 && m.ClosePrecision == 1 && m.Recall < 1)
	x.set(within, m.Precision == 1 && m.Recall < 1)
	x.set(withinLeads, m.Recall < 1 && m.SensePrecision == 1 && m.SenseRecall < 1 && guess.Head().Says(from.text.Head()))
	x.set(withinRecord, x[within] > 0 && listed)
	x.set(dropsNumber, m.Recall < 1 && slices.ContainsFunc(guess.Words, func(word string) bool {
		return strings.ContainsFunc(word, unicode.IsDigit) && !slices.Contains(from.text.Words, word)
	}))
	x.set(senseContains, m.SenseRecall == 1 && m.Recall < 1)
	x.set(bothDiffer, m.SenseRecall < 1 && m.SensePrecision < 1)
	x.set(longText, from.text.Len() > guess.Len()+4)
	x.set(opposed, m.Opposed)
	x.set(widens, m.Widens)
	x.set(misspelt, m.Misspelt)
	x.set(misspeltInRecord, m.Misspelt && listed)
	if m.Recall < 1 {
		return x, tierSome
	}
	x[contains] = 1
	x.set(containsSeveral, guess.Len() > 1)
	x.set(quotes, guess.Len() > 2 && strings.Contains(" "+strings.Join(from.text.Words, " ")+" ", " "+strings.Join(guess.Words, " ")+" "))
	x.set(containsInRecord, listed)
	x.set(leads, m.Leads)
	x.set(addsCommand, !guess.Commands() && from.text.Commands() && !m.Leads && !showing.Says(from.text.Head()))
	x.set(opposed, x[addsCommand] > 0 && guess.IsPlace())
	x.set(ends, m.Ends)
	x.set(onlyAddsCount, !listed && !slices.ContainsFunc(from.text.Words, func(word string) bool {
		return !slices.Contains(guess.Words, word) && !unicode.IsDigit(rune(word[0]))
	}))
	if from.by == byIdentifier {
		return x, tierSome
	}
	return x, tierContains
}

// surroundings returns the names of the places around e, which may supply the words its own name leaves out.
func (a *analysis) surroundings(e *screen.Element) string {
	s := a.Screen
	texts := []string{s.Column(e), e.Href, strings.Join(screen.KeyWords(e.Key), " ")}
	if record := s.Record(e); record != nil {
		texts = append(texts, screen.Clip(s.TextOf(record), 200))
	} else {
		texts = append(texts, s.Title)
	}
	for r := range s.Around(e) {
		texts = append(texts, r.Name)
	}
	return strings.Join(texts, " ")
}

// recordSays notes a guess that names not the control but its row, when the control stands for that row.
func (a *analysis) recordSays(row *Row) {
	e := row.option.Element
	box := e.Is(screen.Checkable) && a.Step.Op != task.Select && a.Step.Op != task.Fill
	if !box && (e.Role != "link" || a.Step.Op != task.Click) {
		return
	}
	if !slices.ContainsFunc(a.scopes(), func(scope *screen.Scope) bool { return scope != nil }) {
		return
	}
	record := a.Screen.Record(e)
	if record == nil {
		return
	}
	for other := range a.Screen.ElementsIn(record) {
		if other != e && other.Role == e.Role && (box || other.Start < e.Start) {
			return
		}
	}
	for rank, scope := range a.scopes() {
		if scope == nil || scope.Quality(a.Screen.TextOf(record)) != screen.Whole {
			continue
		}
		// Where the row has a control of that very name, the step means that one.
		for other := range a.Screen.ElementsIn(record) {
			if !box && scope.Quality(other.Name) == screen.Whole {
				return
			}
		}
		row.X, row.tier, row.guess = Vector{}, tierContains, rank
		row.X.set(recordSaysBox, box)
		row.X.set(recordSaysLink, !box)
		return
	}
}
