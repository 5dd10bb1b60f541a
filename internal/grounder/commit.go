package grounder

import (
	"cmp"
	"slices"

	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

var (
	// saveWords and assentWords are what a planner calls the button that ends a form, and the one that answers a question.
	saveWords   = []string{"save", "submit", "apply", "create", "done", "changes", "settings"}
	assentWords = []string{"ok", "okay", "yes", "confirm"}
	// asideWords mark the buttons that do something else with a form than put it into effect.
	asideWords = phrase.New("cancel close dismiss no not dont keep back next skip later preview diff test check reset discard search help upload another draft")
	deleteWord = phrase.New("delete")
	commitWord = phrase.New("save ok done")
)

// consistsOf reports whether a phrase is a command made of the given words alone.
func consistsOf(p phrase.Phrase, words []string) bool {
	return p.Commands() && !slices.ContainsFunc(p.Words, func(word string) bool { return !slices.Contains(words, word) })
}

// committer returns the name of the one button that puts the form just edited, or the dialog just
// opened, into effect, when the step asks for no more than that. It also returns that form or dialog.
func (a *analysis) committer() (string, *screen.Region) {
	if a.Step.Op != task.Click || len(a.guesses) == 0 || a.guesses[0].Mentions(asideWords) {
		return "", nil
	}
	s, first, edited := a.Screen, a.guesses[0], a.last != nil && a.Edited[a.Last]
	home := s.Modal()
	if edited && !a.isSearch(a.last) {
		home = s.Enclosing(a.last, screen.Form, screen.Dialog)
	} else if edited || home != nil && !s.Blocked && !a.Fresh[s.Elements[home.Last-1].ID] {
		return "", nil
	}
	if home == nil {
		return "", nil
	}
	name := soleButton(s, home, edited)
	guessed := func(words []string) bool {
		return slices.ContainsFunc(a.guesses, func(guess phrase.Phrase) bool { return consistsOf(guess, words) })
	}
	// "Rename" is the OK of what is headed "Rename file", and "Save group" a plain Save.
	button := phrase.New(name)
	title := home.Name
	for r := home; title == "" && home.Kind == screen.Form && r.Parent >= 0; r = &s.Regions[r.Parent] {
		title = r.Name
	}
	heading := phrase.New(cmp.Or(title, screen.Clip(s.TextOf(home), 80)))
	// A script's question hides the page, so only the record of the last action says what brought it up.
	again := !edited && len(a.Recent) > 0 && phrase.Compare(first, phrase.New(a.Recent[len(a.Recent)-1])).Recall == 1
	repeats := first.Commands() && (again || phrase.Compare(first, heading).CloseRecall == 1)
	switch {
	case name == "":
	case edited && guessed(saveWords), guessed(assentWords) && (s.Modal() != nil || !a.Step.Optional),
		repeats && (consistsOf(button, assentWords) || !edited && button.Mentions(first.Head())),
		edited && first.Len() > 0 && first.Words[0] == "save" && button.Run() == "save" && !first.Mentions(phrase.New("and as all")):
		return name, home
	}
	return "", nil
}

// isButton reports whether e is a button, or a link that leads nowhere and is drawn as one.
func isButton(e *screen.Element) bool {
	return e.Role == "button" && !e.Is(screen.Unmarked) || e.Role == "link" && !e.Navigates()
}

// soleButton returns the name of the only button that can put a form or dialog into effect, or "".
func soleButton(s *screen.Screen, home *screen.Region, edited bool) string {
	var all, saving []string
	for e := range s.ElementsIn(home) {
		if !isButton(e) || e.Is(screen.Guessed|screen.Expandable|screen.Checkable) || !e.Is(screen.Submits) && home.Kind != screen.Dialog {
			continue
		}
		name := phrase.New(e.Name)
		if name.Mentions(asideWords) || edited && name.Says(deleteWord) || slices.Contains(all, e.Name) {
			continue
		}
		if all = append(all, e.Name); commitWord.Says(name.Head()) && !slices.Contains(name.Words, "and") {
			saving = append(saving, e.Name)
		}
	}
	if len(all) > 1 {
		all = saving
	}
	if len(all) != 1 {
		return ""
	}
	return all[0]
}
