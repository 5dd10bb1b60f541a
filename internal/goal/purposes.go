package goal

import (
	"slices"
	"strings"

	wording "github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/task"
)

// harmlessPurposes say what a click does anyway, as in "click Edit to open the form".
const harmlessPurposes = "open|show|reveal|display|expand|see|view|bring up|save|apply|submit|confirm|finish|continue|proceed|close|store|commit|go to|" +
	"refresh|reload|reach|get to|return to|go back|move on|access|load|unfold|start editing|pull up"

const byDoing = "clicking|pressing|choosing|selecting|opening|hitting|ticking|unticking|picking|setting|typing|entering"

// closingVerbs say that a form is done with, whatever its button is called.
const closingVerbs = "continue|confirming|finishing|saving|submitting|proceed|send|close|finish|complete|create|commit|store|post|publish|run|wrap up|move on|go on"

// aim reads "To add a user,", "Add a user:" and "Add a user by", which the steps after it
// spell out. One that names a record says more than they do.
func (r *reader) aim() bool {
	end := ","
	if !r.startsSentence() || !r.take("to|in order to") {
		if first := r.peek(0); first.kind != word || prepositions[first.lower] || qualifiers[first.lower] || r.match(1, "a|an|the") == 0 {
			return false
		}
		end = ":|by"
	}
	start := r.at + 1
	if !r.skipTo(end) || r.at <= start || r.verbAhead() == nil || r.peek(-1).lower == "by" && !r.sees(byDoing) {
		return false
	}
	return allPlain(r.tokens[start:r.at-1]) && (r.peek(0).plain() || !r.isLabelAhead())
}

func allPlain(words []token) bool {
	return !slices.ContainsFunc(words, func(t token) bool { return !t.plain() })
}

// means skips the aim in "close the dialog by clicking X", since the means say it all.
func (r *reader) means() bool {
	if r.take(harmlessPurposes + "|dismiss|start|begin") {
		return r.skipTo("by") && r.sees(byDoing)
	}
	// Any other verb must have no object that says which record is meant.
	verb := r.peek(0)
	r.at++
	return verb.kind == word && !qualifiers[verb.lower] && len(r.drafts) > 0 && r.take("it by|by") && r.sees(byDoing)
}

// byControl reads "start a page with the New button", "continue with Next" and "mute Disk full by
// clicking its Mute button". Whatever the verb, the control says what to do.
func (r *reader) byControl() bool {
	verb, closing := r.peek(0), r.take(closingVerbs)
	if !closing {
		if verb.kind != word || prepositions[verb.lower] || qualifiers[verb.lower] || determiners[verb.lower] || !verb.plain() && !r.startsSentence() {
			return false
		}
		r.at++
	}
	const links = "with|using|via|through|by clicking on|by clicking|by pressing|by hitting"
	var object phrase
	if !r.sees(links) {
		var ok bool
		if object, ok = r.phrase(links); !ok || object.nth != 0 || len(object.places) > 0 || !object.named && !object.determined && !object.pronoun {
			return false
		}
	}
	if !r.take(links) {
		return false
	}
	pressed, start := r.match(-1, "with|using|via|through") == 0, r.at
	if object.named {
		r.subject = object
	}
	p, ok := r.target("", "")
	its := slices.ContainsFunc(r.tokens[start:r.at], func(t token) bool { return t.lower == "its" || t.lower == "it" })
	first := firstWord(p.text)
	bare := closing && r.inputMeant(p) == "" && p.class == unclassed && (object.text == "" || commitWords[first] || buttonWords[first] || first == "new")
	// More than a noun may pick a record: "the overdue invoice".
	simple := !strings.Contains(strings.TrimPrefix(object.text, "new "), " ")
	return ok && p.named && (pressed || p.class == control || bare) && (object.named && its || !object.named && simple) && r.click(task.Click, p)
}

// instrument reads "using the dropdown", which at most names the field of an edit.
func (r *reader) instrument() bool {
	if r.take("over the existing|over the current|over the old") {
		return r.last().Op == task.Fill && r.take("text|value|one|name|contents|content")
	}
	if !r.take("using|via|with") {
		return false
	}
	p, ok := r.target("", "")
	ticks := r.last().Op == task.Check || r.last().Op == task.Uncheck
	if ok && p.named && p.class == chooser && r.last().Op == task.Select && len(p.places) == 0 && p.nth == 0 {
		r.last().Name = guesses(slices.Concat(p.name, r.last().Name)...)
		return true
	}
	return ok && len(p.name) == 0 && p.nth == 0 && !slices.ContainsFunc(p.places, func(at place) bool { return at.named && at.preposition != "of" }) &&
		(p.class == toggle && ticks || p.class == chooser && !ticks)
}

// purpose reads what the last step is for, when that adds nothing to it: "to open the form",
// "click the bin to delete the draft", "click the flag to mark it as urgent".
func (r *reader) purpose() bool {
	if !r.take("to|in order to") {
		return false
	}
	if r.take(harmlessPurposes) {
		return r.take("it") && r.breaksAt(0) || r.skipRemark()
	}
	action, step := r.peek(0), r.last()
	restates := slices.ContainsFunc(step.Name, func(name string) bool { return wording.New(name).Says(wording.New(action.lower)) })
	sendsText := step.Key == "Enter" && r.sees("add|create|search|filter")
	if step.Op == task.Click && r.take("sort by it|sort the list|sort the table|sort") {
		return r.breaksAt(0)
	}
	if step.Op == task.Click && r.take("edit it|rename it|change it") { // The steps that follow must say how.
		n := r.match(0, ", then|, and|and|,|.")
		return n > 0 && r.match(n, "type|enter|set|change|replace|fill|put") > 0
	}
	// A form's last button does what the form is for.
	restates = restates || commitWords[firstWord(step.Name.First())] && r.sees("create|add|update|record|complete|keep")
	if !action.plain() || !sendsText && (step.Op != task.Click || !restates && !r.sees("mark it as")) {
		return false
	}
	r.at++
	r.take("it as|it")
	start := r.at
	if !r.breaksAt(0) && !r.skipRemark() {
		return false
	}
	// A value or a destination is a further step.
	rest := r.tokens[start:r.at]
	return allPlain(rest) && !slices.ContainsFunc(rest, func(t token) bool { return prepositions[t.lower] })
}
