package goal

import (
	"slices"
	"strings"

	"github.com/errand/errand/task"
)

// clauses reads the goal to its end, or to the first clause that it cannot read.
func (r *reader) clauses() {
	for r.at = 0; ; {
		r.skipConnectives()
		if r.done() {
			break
		}
		r.clauseStart = r.peek(0).start
		if !r.clause() {
			r.giveUp(r.clauseStart)
			return
		}
	}
	if len(r.scope) > 0 && !r.scopeUsed {
		r.giveUp(r.clauseStart) // a place with nothing to do in it
	}
}

// skipConnectives moves to the next clause, and ends what lasts for one sentence.
func (r *reader) skipConnectives() {
	for !r.done() {
		switch t := r.peek(0); {
		case t.kind == stop:
			if r.at++; r.scopeUsed {
				r.scope = nil
			}
			r.optional = false
		case t.kind == comma || t.kind == arrow || t.kind == colon:
			r.at++
		case r.scopeUsed && len(r.scope) > 0 && !r.scope[0].outlastsThen() && r.take("then"):
			r.scope = nil
		case t.capitalised() && r.sees("next|first") && (!r.startsSentence() || r.match(1, ",") == 0 && r.verbAt(1) == nil):
			return // a label
		case r.sees("you should see|next to|there is"):
			return
		case !r.take(fillers + "|from there|followed by|thanks|thank you|do the following|steps :|note :|task :|goal :"):
			return
		}
	}
}

func (r *reader) startsSentence() bool { return r.peek(-1).kind == stop }

// clause reads one instruction, or one remark or place that leads up to it.
func (r *reader) clause() bool {
	if r.remark() || r.condition() || r.leadingPlace() {
		return true
	}
	first, start := len(r.drafts), r.at
	r.attempt(r.means)
	r.attempt(func() bool {
		return r.take("after") && r.sees(byDoing) && first == 0
	})
	for _, read := range []func() bool{r.assignment, r.statedValue, r.command, r.byControl, r.bareKey, r.bareClick} {
		saved := *r
		if read() && r.clauseEnd(min(first, len(r.drafts))) {
			r.offerJoinedName(first, start)
			return true
		}
		*r = saved
	}
	return false
}

// clauseEnd reads what may trail the steps from first on.
func (r *reader) clauseEnd(first int) bool {
	for steps := r.drafts[first:]; ; {
		switch {
		case r.take("please|first|again|once|too|as well|when done|when finished|when you are done|when you're done|when you're finished|there|here|afterwards|afterward"):
		case r.last().Op.Edits() && !r.sees("instead of") && r.take("instead"):
		case r.last().Op.Edits() && r.attempt(r.instrument):
		case r.last().Op == task.Fill && r.attempt(r.fromInputs):
		case r.attempt(r.ifItAppears), r.attempt(func() bool { return r.take(",") && r.ifItAppears() && r.match(0, ".|, then|then") > 0 }):
			for i := range steps {
				steps[i].Optional = true
			}
		case (r.last().Op == task.Check || r.last().Op == task.Uncheck || r.last().Role == "tab") && r.attempt(r.unlessAlready):
		case r.attempt(r.purpose):
		case r.attempt(func() bool { r.take(", but|but|,"); return r.contrast() }):
		case len(steps) == 1 && (r.sees("twice") || r.match(1, "times") > 0):
			return r.repeat(steps[0]) && r.breaksAt(0)
		default:
			return r.breaksAt(0) || r.runsOn() || r.match(1, byDoing) > 0 && r.take("before")
		}
	}
}

// runsOn reports whether an instruction starts here with no comma before it: "tick Remote click Save".
func (c *cursor) runsOn() bool {
	return c.peek(0).plain() && c.sees("click|press|hit") && !c.breaksAt(1) && (!c.peek(1).plain() || commitWords[c.peek(1).lower])
}

// repeat reads "twice" and "3 times".
func (r *reader) repeat(step draft) bool {
	times := 2
	if !r.take("twice") {
		times = cardinal(r.peek(0).lower)
		r.at += 2
	}
	if times < 1 || times > task.MaxSteps {
		return false
	}
	r.drafts = append(r.drafts, slices.Repeat([]draft{step}, times-1)...)
	return true
}

// ifItAppears reads the one kind of condition that a step can carry.
func (r *reader) ifItAppears() bool {
	if r.take("optional|optionally") {
		return true
	}
	if !r.take("if") {
		return false
	}
	if r.take("present|shown|visible|prompted|asked|needed|necessary|available|offered|any|there is one|you see it|you see one|it's there") {
		r.take("to confirm|for confirmation")
		return true
	}
	if !r.take("it|one|they") {
		if p, ok := r.phrase(appears); !ok || p.class != region && !p.class.isControl() {
			return false
		}
	}
	return r.take(appears)
}

// unlessAlready reads a condition that ticking a box or opening a tab meets by itself.
func (r *reader) unlessAlready() bool {
	ok := r.take("if it is not|if it isn't|if it's not|if not|unless it is|unless") && r.take("already")
	r.take("ticked|checked|enabled|selected|on|set|open|active|showing")
	return ok
}

// condition reads "If a dialog appears," which makes the rest of the sentence optional.
func (r *reader) condition() bool {
	start := r.at
	if !r.attempt(r.ifItAppears) {
		return false
	}
	r.optional = true
	for _, t := range r.tokens[start:r.at] {
		if n := nouns[t.lower]; n.class == region || t.lower == "prompted" || t.lower == "asked" {
			return r.enter(place{"in", phrase{noun: nouns["dialog"]}})
		}
	}
	return true
}

// command reads a verb and what it acts on.
func (r *reader) command() bool {
	v := r.verbAhead()
	if v == nil || r.isLabelAhead() && r.peek(-1).kind == arrow {
		return false
	}
	r.take(v.pattern)
	return v.read(r)
}

// isLabelAhead reports whether the next word, though it may be a verb, is written like the start of a label.
func (r *reader) isLabelAhead() bool {
	next := r.peek(1)
	return r.peek(0).capitalised() && next.kind != quoted && !determiners[next.lower] && next.lower != "it" && !r.sees("click|press|tick|untick|fill in")
}

// bareKey reads "..., then Enter" after typing or another key.
func (r *reader) bareKey() bool {
	return (r.last().Op == task.Fill || r.last().Op == task.Key) && r.sees("enter|return|escape|esc") && r.key()
}

// bareClick reads a control that is named with no verb: "..., then Save" or one stop on a path.
func (r *reader) bareClick() bool {
	opening, onPath := r.startsSentence(), r.peek(-1).kind == arrow
	if r.last().Op == task.Click && r.match(-1, "then|and") > 0 {
		r.take("on|to") // "click on Events, then on New"
	}
	first, start := r.peek(0), r.at
	p, ok := r.target("", "")
	if !ok || p.determined && !p.named || p.pronoun || p.verbal && p.lead != "" && r.peek(0).kind != arrow {
		return false
	}
	onPath = onPath || r.sees(">") || r.sees(":") && r.verbAt(1) != nil && p.named && (p.class == opener || !strings.Contains(p.text, " "))
	switch oneWord := !strings.Contains(p.text, " "); {
	case onPath, first.kind == quoted, buttonWords[first.lower] && oneWord:
	case !opening && (first.capitalised() || buttonWords[first.lower] && len(p.places) == 0) && len(r.drafts) > 0:
	case !opening && p.determined && (p.class.isControl() || p.quoted) && (r.last().Op == task.Click || r.last().Op == task.Select && p.class != field && p.class != chooser):
	case opening && r.peek(0).kind == stop && len(p.places) == 0 && r.isListedLabel(start):
	case oneWord && first.capitalised() && len(r.drafts) > 0 && len(p.places) == 0:
	default:
		return false
	}
	return r.click(task.Click, p)
}

// offerJoinedName covers "Save and close", which may be one control or two.
func (r *reader) offerJoinedName(first, start int) {
	if first == 0 || first >= len(r.drafts) || start < 2 {
		return
	}
	before, and, after := r.tokens[start-2], r.tokens[start-1], r.tokens[start]
	left, right := &r.drafts[first-1], r.drafts[first]
	if and.lower != "and" || before.kind != word || after.kind != word || left.Op != task.Click || right.Op != task.Click ||
		len(left.Name) == 0 || firstWord(right.Name.First()) != after.lower {
		return
	}
	if name := left.Name[len(left.Name)-1]; strings.HasSuffix(name, before.text) {
		left.Name = slices.Insert(slices.Clone(left.Name), 0, name+" and "+right.Name.First())
	}
}

// isListedLabel reports whether the words from start on are all that a numbered item says, and are written as a label: "2. Add Variant".
func (r *reader) isListedLabel(start int) bool {
	words := r.tokens[start:r.at]
	return start > 0 && r.tokens[start-1].end-r.tokens[start-1].start > 2 && len(words) <= 3 && !slices.ContainsFunc(words, func(t token) bool { return !t.capitalised() })
}
