package goal

import (
	"slices"
	"strings"

	wording "github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// want is the input that a step still needs.
type want int

const (
	wantNothing want = iota
	wantOne
	wantEmpty // an empty one, to clear a field
	wantRest  // each that no other step uses
)

func (r *reader) emitWanting(step task.Step, places []place, w want, clues string) bool {
	if !r.emit(step, places) {
		return false
	}
	r.last().want, r.last().clues = w, clues
	return true
}

// inputHolding returns the name of an input with the given value, preferring one not used yet.
func (r *reader) inputHolding(text string) (found string) {
	for _, name := range r.inputNames {
		if string(r.inputs[name]) == text && (found == "" || r.isUsed(found)) {
			found = name
		}
	}
	return found
}

// inputWritten returns the input that text gives by its value or as {name}.
func (r *reader) inputWritten(text string) string {
	if name, ok := strings.CutPrefix(text, "{"); ok && slices.Contains(r.inputNames, strings.TrimSuffix(name, "}")) {
		return strings.TrimSuffix(name, "}")
	}
	return r.inputHolding(text)
}

// inputMeant returns the input that a phrase gives by its value or by its name.
func (r *reader) inputMeant(p phrase) string {
	if p.pronoun {
		return ""
	}
	if name := r.inputWritten(p.text); name != "" {
		return name
	}
	if p.quoted {
		if p.lead == "input" && slices.Contains(r.inputNames, p.text) {
			return p.text
		}
		return r.inputHolding(strings.TrimRight(p.text, ".,"))
	}
	if slices.Contains(r.inputNames, p.text) {
		return p.text
	}
	if len(p.name) > 1 && strings.HasSuffix(p.text, ")") { // "600 (seconds)"
		return r.inputWritten(p.name[1])
	}
	words := keyWords(p.text)
	for _, name := range r.inputNames {
		if p.determined && len(words) > 0 && slices.Equal(words, keyWords(name)) {
			return name
		}
	}
	return ""
}

// resemblesInput reports whether text shares a word with an input's name, or calls itself given.
func (r *reader) resemblesInput(text string) bool {
	words := keyWords(text)
	return givenWords[firstWord(text)] || slices.ContainsFunc(r.inputNames, func(name string) bool { return overlap(words, keyWords(name)) > 0 })
}

func (r *reader) isUsed(name string) bool {
	return slices.ContainsFunc(r.drafts, func(d draft) bool { return d.Input == name })
}

// keyWords returns the words of a name that tell it from others.
func keyWords(name string) []string {
	words := screen.KeyWords(strings.ReplaceAll(strings.ReplaceAll(name, "e-m", "em"), "E-m", "Em"))
	return slices.DeleteFunc(words, func(w string) bool { return givenWords[w] && w != "new" || w == "the" })
}

// overlap scores how alike two names are, from 0 to 1.
func overlap(a, b []string) float64 {
	shared := 0
	for _, w := range b {
		if w != "new" && slices.ContainsFunc(a, func(other string) bool { return sameStem(w, other) }) {
			shared++
		}
	}
	if shared == 0 {
		return 0
	}
	if slices.Contains(a, "new") && slices.Contains(b, "new") {
		shared++
	}
	return float64(2*shared) / float64(len(a)+len(b))
}

// sameStem matches "tag" with "tags" and "desc" with "description".
func sameStem(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return a == b || a+"s" == b || len(a) >= 4 && strings.HasPrefix(b, a)
}

// bindInputs gives an input to each step that wants one, or gives up.
func (r *reader) bindInputs() {
	if r.unread != "" {
		return
	}
	r.bindByName()
	var open []*draft
	for i := range r.drafts {
		if d := &r.drafts[i]; d.want == wantEmpty && d.Input == "" {
			if d.Input = r.inputHolding(""); d.Input == "" {
				d.Value = task.Guesses{""}
			}
		} else if d.want == wantOne && d.Input == "" && !r.bindRepeat(i) {
			open = append(open, d)
		}
	}
	if free := r.freeInputs(); len(open) == 1 && len(free) == 1 {
		open[0].Input = free[0]
	} else if len(open) > 0 {
		r.giveUp(open[0].clauseStart)
	}
	r.fillRest()
}

// freeInputs lists the inputs that the goal has not placed.
func (r *reader) freeInputs() []string {
	referenced := r.inputs.Referenced(r.goal)
	return slices.DeleteFunc(slices.Clone(r.inputNames), func(name string) bool {
		value := string(r.inputs[name])
		return r.isUsed(name) || slices.Contains(referenced, name) || slices.ContainsFunc(r.drafts, func(d draft) bool {
			return d.Op != task.Fill && slices.Contains(d.Name, value) || slices.Contains(d.In, value)
		})
	})
}

// bindByName pairs fields with inputs, the most alike first. A tie pairs nothing.
func (r *reader) bindByName() {
	type pair struct {
		draft *draft
		input string
		score float64
	}
	var pairs []pair
	free := r.freeInputs()
	inputWords := make([][]string, len(free))
	for i, name := range free {
		inputWords[i] = keyWords(name)
	}
	for i := range r.drafts {
		d := &r.drafts[i]
		if d.want != wantOne && d.want != wantEmpty {
			continue
		}
		words := keyWords(d.clues)
		for j, name := range free {
			score := overlap(words, inputWords[j])
			if strings.Join(words, "") == strings.Join(inputWords[j], "") {
				score = 1 // "Post code" and "postcode"
			}
			if score == 0 {
				score = wording.Compare(wording.Of(inputWords[j]), wording.New(strings.TrimRight(d.clues, "0123456789"))).SenseRecall / 10 // "street" and "Address"
			}
			if score > 0 && (d.want == wantOne || r.inputs[name] == "") {
				pairs = append(pairs, pair{d, name, score})
			}
		}
	}
	for len(pairs) > 0 {
		best := pairs[0]
		for _, p := range pairs {
			if p.score > best.score {
				best = p
			}
		}
		rival := func(p pair) bool { return p.draft == best.draft || p.input == best.input }
		if !slices.ContainsFunc(pairs, func(p pair) bool { return p != best && p.score == best.score && rival(p) }) {
			best.draft.Input = best.input
		}
		pairs = slices.DeleteFunc(pairs, rival)
	}
}

var repeatWords = newSet("confirm confirmation repeat retype again verify")

// bindRepeat gives "Confirm email" the input of the field before it.
func (r *reader) bindRepeat(i int) bool {
	words := keyWords(r.drafts[i].clues)
	if i > 0 && slices.ContainsFunc(words, func(w string) bool { return repeatWords[w] }) && overlap(words, keyWords(r.drafts[i-1].clues)) > 0 {
		r.drafts[i].Input = r.drafts[i-1].Input
	}
	return r.drafts[i].Input != ""
}

// fillRest turns "fill in the form" into a fill for each free input.
func (r *reader) fillRest() {
	for i := 0; i < len(r.drafts); i++ {
		form := r.drafts[i]
		if form.want != wantRest {
			continue
		}
		var fills []draft
		for _, name := range r.freeInputs() {
			fill := draft{Step: form.Step}
			fill.Name, fill.Input = guesses(strings.ReplaceAll(name, "_", " ")), name
			fills = append(fills, fill)
		}
		if len(fills) == 0 {
			r.giveUp(form.clauseStart)
			return
		}
		r.drafts = slices.Replace(r.drafts, i, i+1, fills...)
	}
}
