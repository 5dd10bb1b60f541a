package goal

import (
	"slices"
	"strings"

	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

const (
	negations = "do not|don't|dont|never|without|avoid|you must not|must not|be careful not to|take care not to|make sure not to"
	// handling verbs forbid their object. Any other verb, such as "delete", names the control to avoid.
	handling = "click on|clicking on|click|clicking|press|pressing|hit|touch|touching|change|changing|modify|modifying|alter|altering|" +
		"edit|editing|use|using|open|opening|select|selecting|choose|choosing|pick|check|checking|tick|ticking|uncheck|unchecking|" +
		"untick|unticking|toggle|toggling|enable|enabling|disable|disabling|fill in|filling in|fill|type in|type into|set|follow|do|make"
	untouched = "alone|untouched|unchanged|as it is|as they are|as is|as-is|at its default|at their defaults|as default|as the default|at default|at the default|at the defaults|" +
		"at their default values|at its default value|the same|off|blank|empty|unchecked|unticked|checked|ticked|selected|enabled|disabled"
)

// gerunds gives the button for each "without ...ing".
var gerunds = map[string]string{
	"saving": "save", "deleting": "delete", "removing": "remove", "sending": "send", "submitting": "submit",
	"publishing": "publish", "closing": "close", "confirming": "confirm", "applying": "apply",
}

// prohibition reads "do not touch X or Y" and "leave X as it is".
func (r *reader) prohibition() bool {
	start, before := r.peek(0), r.peek(-1)
	startsClause := r.breaksAt(-1) || before.lower == "please"
	switch {
	case start.capitalised() && !startsClause: // a label, as in "tick Do not disturb"
		return false
	case startsClause && r.take("leave|leaving|keep|keeping"):
		return r.leaveAlone()
	case r.take("change nothing else|touch nothing else|nothing else"):
		return r.breaksAt(0)
	case !startsClause && !r.sees("without") || !r.take(negations) || r.sees("forget|fail|stop|hesitate|leave|skip"):
		return false
	}
	r.forbidEach()
	r.take("yet|at all|either")
	if !r.breaksAt(0) {
		r.giveUp(start.start) // "unless", "until" and the like
	}
	return true
}

// forbidEach reads a list of verbs and objects: "touch A or B, or delete C".
func (r *reader) forbidEach() {
	action := ""
	for count := range task.MaxSteps {
		switch t := r.peek(0); {
		case (count == 0 || t.plain()) && r.take(handling):
			action = ""
			r.attempt(func() bool { return r.take("or") && r.take(handling) })
		case t.plain() && !determiners[t.lower] && !qualifiers[t.lower] && (count == 0 || action != "" || r.verbAhead() != nil):
			if action = gerunds[t.lower]; action == "" {
				action = t.lower
			}
			r.at++
		}
		r.forbidObject(action, untouched)
		if !r.take(", or|, nor|or|nor") && !r.attempt(func() bool { return r.take(", and|,|and") && !r.startsClause() && !r.sees(negations+"|leave|keep") }) {
			return
		}
	}
}

// forbidObject reads what the action must not be done to.
func (r *reader) forbidObject(action, until string) {
	var step task.Step
	if r.everythingElse() {
		step.Name = guesses(action)
	} else {
		p, ok := r.anyTarget(until)
		switch {
		case action != "" && ok && p.named:
			step = task.Step{Name: guesses(action), In: p.name}
		case action != "":
			step.Name = guesses(action)
		case !ok || p.nth != 0 || !p.named && !p.class.isControl():
			// A description cannot be told on the screen, and the steps do only what was asked.
		case p.class == record || p.class == section:
			step.In = p.name
		default:
			step.Name = p.name
			r.locate(&step, p.places)
		}
	}
	if len(step.Name)+len(step.In) > 0 {
		r.forbidden = append(r.forbidden, step)
	}
}

// anyTarget reads a phrase that may start with "any", which only a prohibition can use.
func (r *reader) anyTarget(until string) (phrase, bool) {
	several := r.take("any of|any")
	p, ok := r.target(until, "")
	if several && p.lead != "" && p.class.isControl() && !p.quoted {
		p.name = guesses(p.lead) // "any Remove link"
	}
	return p, ok
}

// everythingElse reads "anything else", "the other fields" and the like.
func (r *reader) everythingElse() bool {
	if !r.take("anything else|anything|everything else|the rest|any of the other|any other|all the other|all other|the other|other|the others|the remaining") {
		return false
	}
	for n := 0; n < maxPhrase && r.peek(0).kind == word && !r.breaksAt(0) && !qualifiers[r.peek(0).lower] && !r.sees(untouched); n++ {
		r.at++
	}
	return true
}

func (r *reader) leaveAlone() bool {
	known := len(r.forbidden)
	// "Leave a comment on Ada" is something to do.
	isField := !r.peek(0).plain() || r.sees("it|the|its")
	for count, more := 0, true; more && count < maxPhrase; count++ {
		r.forbidObject("", untouched+"|set to|set at|at|on|as")
		more = r.take(", and|,|and|or")
	}
	if (r.take(untouched) || isField && r.attempt(r.keptValue)) && r.breaksAt(0) {
		return true
	}
	r.forbidden = r.forbidden[:known]
	return false
}

// keptValue reads "at Read" in "leave Access at Read", which is what the field already says.
func (r *reader) keptValue() bool {
	if !r.take("set to|set at|at|on|as") {
		return false
	}
	if r.breaksAt(0) {
		return r.peek(-1).lower == "on"
	}
	r.take("the default of|its default of|the default|its default")
	value, ok := r.phrase("")
	return ok && value.named && r.inputWritten(value.text) == "" // An input is there to be entered.
}

// forbiddenAndNotAskedFor drops each prohibition that would also match what the goal asks for,
// as "Save" would match "Save draft". A plain contradiction makes the goal unreadable.
func (r *reader) forbiddenAndNotAskedFor() []task.Step {
	if len(r.forbidden) == 0 {
		return nil
	}
	asked := span(r.tokens)
	for _, d := range r.drafts {
		asked += " " + d.Name.First()
	}
	asked = spaced(r.inputs.Expand(asked))
	isAsked := func(guess string) bool { return strings.Contains(asked, spaced(r.inputs.Expand(guess))) }

	var kept []task.Step
	for _, never := range r.forbidden[:min(len(r.forbidden), task.MaxSteps)] {
		for i := range r.drafts {
			d := &r.drafts[i]
			if len(never.Name) > 0 && strings.EqualFold(d.Name.First(), never.Name.First()) && d.In.First() == never.In.First() {
				r.giveUp(d.clauseStart)
			}
			if len(d.Name) > 1 && len(never.In) == 0 { // A second guess is not something asked for.
				d.Name = append(d.Name[:1:1], slices.DeleteFunc(slices.Clone(d.Name[1:]), func(guess string) bool {
					return strings.EqualFold(guess, never.Name.First())
				})...)
			}
		}
		if (len(never.Name) == 0 || isAsked(never.Name[0])) && (len(never.In) == 0 || isAsked(never.In[0])) {
			continue
		}
		for _, list := range []*task.Guesses{&never.Name, &never.In} {
			if len(*list) > 0 {
				*list = append((*list)[:1:1], slices.DeleteFunc(slices.Clone((*list)[1:]), isAsked)...)
			}
		}
		kept = append(kept, never)
	}
	return kept
}

// spaced returns text's words with a space around each, so that a search finds whole words.
func spaced(text string) string { return " " + strings.Join(screen.Words(text), " ") + " " }
