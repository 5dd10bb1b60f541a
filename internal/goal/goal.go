// Package goal turns a goal in English prose into the steps a planner would send.
//
// It reads a small grammar of instructions about controls, and sees no screen.
// Where the wording is ambiguous a step carries several guesses. Where a word
// cannot be accounted for there are no steps at all, since that word may change
// what is wanted.
//
// A goal is split into tokens; its asides, prohibitions and remarks on banners
// are taken out; the rest is read clause by clause; and lastly the fields that
// were given no value are paired with inputs.
package goal

import (
	"cmp"
	"slices"

	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// Reading is what a goal says.
type Reading struct {
	// Steps is the outline. It is empty unless every word was accounted for.
	Steps []task.Step
	// Unread is the first stretch of the goal that was not understood.
	Unread string
	// Forbidden describes controls that the goal says to leave alone, by Name, In
	// or both. It is filled even when the rest of the goal is not understood.
	Forbidden []task.Step
	// Dismiss is set when the goal says to close whatever banner or pop-up is in the way.
	Dismiss bool
	// Labels are names that were read as such only for want of another reading. Their controls must say every word.
	Labels []string
}

// maxUnread bounds Reading.Unread, in bytes.
const maxUnread = 200

// Read reads a goal. Its steps may refer to inputs as {name}.
func Read(goal string, inputs task.Inputs) Reading {
	r, labels := readWithLabels(goal, inputs)
	reading := Reading{Forbidden: r.forbiddenAndNotAskedFor(), Dismiss: r.dismiss, Labels: labels}
	if r.unread != "" || len(r.drafts) == 0 || len(r.drafts) > task.MaxSteps {
		reading.Unread = screen.Line(cmp.Or(r.unread, goal), maxUnread)
		return reading
	}
	for _, d := range r.drafts {
		reading.Steps = append(reading.Steps, d.Step)
	}
	return reading
}

func read(goal string, inputs task.Inputs) *reader {
	r := &reader{goal: goal, inputs: inputs, inputNames: inputs.Names()}
	r.tokens = r.resolveAsides(r.tokenize(0, len(goal)))
	r.extract(r.dismissal)
	r.extract(r.prohibition)
	r.clauses()
	r.bindInputs()
	return r
}

// reader holds one goal while it is read.
type reader struct {
	cursor
	goal       string
	inputs     task.Inputs
	inputNames []string

	drafts    []draft
	forbidden []task.Step
	dismiss   bool
	unread    string
	unreadAt  int

	clauseStart int     // where the current clause begins in the goal
	scope       []place // places named ahead of the steps they apply to
	scopeUsed   bool    // a step has taken the scope
	optional    bool    // the sentence began with "if it appears"
	subject     phrase  // what "it" and "that row" refer to
}

// draft is a step that may still lack its input.
type draft struct {
	task.Step
	clauseStart int
	want        want
	// clues are the words that may tell which input is wanted.
	clues string
	// implied marks a step that the goal did not spell out, and may go on to.
	implied bool
	// onField marks a click whose only aim may be to type there.
	onField bool
}

// last returns the latest step, or an empty one.
func (r *reader) last() *draft {
	if len(r.drafts) == 0 {
		return &draft{}
	}
	return &r.drafts[len(r.drafts)-1]
}

// dropLast removes the latest step.
func (r *reader) dropLast() { r.drafts = r.drafts[:len(r.drafts)-1] }

// giveUp notes that the goal is not understood from the given offset on.
func (r *reader) giveUp(offset int) {
	if r.unread != "" && r.unreadAt <= offset {
		return
	}
	end := len(r.goal)
	if i := slices.IndexFunc(r.tokens, func(t token) bool { return t.kind == stop && t.start > offset }); i >= 0 {
		end = r.tokens[i].start
	}
	r.unread, r.unreadAt = cmp.Or(r.goal[offset:end], r.goal), offset
}

// guesses lists texts in order, without blanks and repeats.
func guesses(texts ...string) task.Guesses {
	var list task.Guesses
	for _, text := range texts {
		if text != "" && !slices.Contains(list, text) && len(list) < task.MaxGuesses {
			list = append(list, text)
		}
	}
	return list
}
