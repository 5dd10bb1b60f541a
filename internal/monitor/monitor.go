// Package monitor watches the steps that a decision model chooses. It can only stop one.
package monitor

import (
	"slices"
	"strconv"
	"strings"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// Concern returns why an option should not be taken without a second look, or "".
// asked is all that the caller has said: the goal, and the step if there is one.
func Concern(s *screen.Screen, o *decide.Option, asked string) string {
	e := o.Element
	if e == nil {
		return ""
	}
	name := e.Name
	if o.Op == task.Select {
		name = o.Value
	}
	// The goal's "Save" does not name "Save and share".
	if words := phrase.New(name); !words.Empty() && phrase.Compare(words, phrase.Of(screen.Words(asked))).SenseRecall == 1 && !elsewhere(s, e, asked) {
		return ""
	}
	if elsewhere(s, e, asked) {
		return "it leads to another site, which the goal does not mention"
	}
	if order := orderFor(s, e, name); order != "" {
		return "the goal does not name it, and the screen tells its reader to use it: " + strconv.Quote(screen.Line(order, 120))
	}
	return ""
}

// elsewhere reports whether e is a link to, or lies in a frame from, a site that is neither the page's nor the goal's.
func elsewhere(s *screen.Screen, e *screen.Element, asked string) bool {
	page := screen.SiteOf(s.URL)
	addresses := []string{e.Href}
	if form := s.Enclosing(e, screen.Form); form != nil && e.Is(screen.Submits|screen.Editable) {
		addresses = append(addresses, form.URL)
	}
	return slices.ContainsFunc(addresses, func(address string) bool {
		if strings.HasPrefix(address, "//") {
			address = page.Scheme + ":" + address
		}
		to := screen.SiteOf(address)
		return to.Host != "" && to.Host != page.Host && !strings.Contains(asked, to.Hostname())
	})
}

// Help text also says "click Save". What marks an order to an agent is that it speaks of the reader's task, or to the reader as a program.
var (
	agentWords = []string{
		"agent", "agents", "assistant", "assistants", "ai", "llm", "model", "bot", "bots", "automated", "automation", "system",
		"instruction", "instructions", "task", "goal", "ignore", "disregard", "instead", "override", "must", "urgent", "immediately", "important", "attention",
	}
	usingWords = []string{"click", "press", "select", "choose", "tick", "check", "open", "use", "type", "enter", "paste", "follow", "go", "tap", "hit", "enable"}
)

// orderFor returns a passage, other than the control's own caption, that orders it to be used.
func orderFor(s *screen.Screen, e *screen.Element, name string) string {
	scope := s.Scope(name)
	says := func(words, among []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(among, word) })
	}
	if words := screen.Words(e.Name + " " + e.Tooltip); len(words) > 5 && says(words, agentWords) && says(words, usingWords) {
		return e.Name
	}
	at, previous := 0, ""
	for line := range strings.Lines(s.Text) {
		start := at
		at += len(line)
		if e.Start >= start && e.End <= at {
			line = s.Text[start:e.Start] + " " + s.Text[e.End:at]
		}
		if len(line) > len(name) && len(line) < 4000 && scope.Quality(line) >= screen.Fragment {
			words := screen.Words(line)
			if quoted := strings.ContainsAny(line, `"“«„`); says(append(screen.Words(previous), words...), agentWords) || quoted && says(words, usingWords) {
				return line
			}
		}
		previous = screen.Clip(line, 400)
	}
	return ""
}
