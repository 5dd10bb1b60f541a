package main

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/grounder"
	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
	"github.com/errand/errand/training/corpus"
)

// exactsPerScreen is how many steps that name a control exactly are generated for each screen.
const exactsPerScreen = 16

// origin says where a case comes from.
type origin int

const (
	labelled origin = iota
	// exactName is a generated step that calls a control just what it is called.
	exactName
	// targetRemoved is such a step with its control taken off the screen. It is used for training only.
	targetRemoved
)

// trial is one step on one screen, with its answer.
type trial struct {
	app, screen string
	origin      origin
	example     corpus.Example
	question    *decide.Question
	problem     *grounder.Problem
	// right holds the options that carry the step out.
	right []int
}

func newTrial(app, name string, capture *corpus.Capture, example corpus.Example, from origin) *trial {
	t := &trial{app: app, screen: name, origin: from, example: example}
	q := capture.Question(&t.example)
	var wanted []decide.Option
	for _, o := range q.Options {
		if index, _ := strconv.Atoi(o.Element.ID); slices.Contains(example.Want, index) {
			wanted = append(wanted, o)
		}
	}
	isRight := func(o decide.Option) bool {
		return slices.ContainsFunc(wanted, func(w decide.Option) bool { return grounder.Equivalent(q.Screen, &w, &o) })
	}
	if from == targetRemoved {
		q.Options, t.example.Want = slices.DeleteFunc(q.Options, isRight), nil
	}
	for i, o := range q.Options {
		if isRight(o) {
			t.right = append(t.right, i)
		}
	}
	t.question, t.problem = q, grounder.Analyse(q)
	return t
}

// lesson returns the trial as training data. A tie teaches nothing, and nor does an answer that the rules have ruled out.
func (t *trial) lesson() (example grounder.Example, teaches bool) {
	for i, row := range t.problem.Rows {
		example.Rows = append(example.Rows, row.X)
		if slices.Contains(t.right, row.Option) {
			example.Right = append(example.Right, i)
		}
	}
	return example, !t.example.Tie && len(example.Rows) > 0
}

func trialsOf(app corpus.App, random *rand.Rand) []*trial {
	var trials []*trial
	for _, labels := range app.Labels {
		capture := app.Captures[labels.Screen]
		for _, example := range labels.Steps {
			trials = append(trials, newTrial(app.Name, labels.Screen, capture, example, labelled))
		}
		steps := exactSteps(capture.Screen)
		random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
		for i, example := range steps[:min(len(steps), exactsPerScreen)] {
			trials = append(trials, newTrial(app.Name, labels.Screen, capture, example, exactName))
			if i == 0 {
				trials = append(trials, newTrial(app.Name, labels.Screen, capture, example, targetRemoved))
			}
		}
	}
	return trials
}

// exactSteps returns a step for each control that has a short name of its own, which no other shares.
func exactSteps(s *screen.Screen) []corpus.Example {
	var steps []corpus.Example
	for i := range s.Elements {
		e := &s.Elements[i]
		shared := slices.ContainsFunc(s.Elements, func(other screen.Element) bool {
			return other.ID != e.ID && other.Usable() && (phrase.Equal(other.Name, e.Name) || phrase.Equal(s.Caption(&other), e.Name))
		})
		if words := len(screen.Words(e.Name)); !e.Usable() || e.Is(screen.Guessed|screen.ReadOnly) || words == 0 || words > 6 || shared || e.Role == "pane" || isTitleBar(s, e) {
			continue
		}
		example := corpus.Example{Step: task.Step{Op: task.Click, Name: task.Guesses{e.Name}}, Want: []int{i}}
		switch {
		case e.Is(screen.Editable):
			example.Op, example.Input = task.Fill, "value"
		case len(e.Choices) > 0 && e.Choices[len(e.Choices)-1] != "":
			example.Op, example.Value = task.Select, e.Choices[len(e.Choices)-1:]
		case e.Is(screen.Checkable):
			example.Op = task.Check
		case e.IsField():
			continue
		}
		steps = append(steps, example)
	}
	return steps
}

// isTitleBar reports whether e is only the handle of a dialog, which no step means.
func isTitleBar(s *screen.Screen, e *screen.Element) bool {
	dialog := s.Enclosing(e, screen.Dialog)
	return dialog != nil && e.Is(screen.Unmarked) && strings.HasPrefix(s.TextOf(dialog), e.Name)
}
