package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/grounder"
	"github.com/errand/errand/internal/safety"
	"github.com/errand/errand/task"
	"github.com/errand/errand/training/corpus"
)

// listed is how many of a step's own options a hand-back shows.
const listed = 6

// outcome is how a trial went under weights that were not trained on its application.
type outcome struct {
	*trial
	answer     decide.Answer
	best       int
	confidence float64
	tied       bool
	// correct is set when the likeliest option is right, and offered when a right one is among those listed.
	correct, offered bool
}

func score(t *trial, weights *grounder.Vector) outcome {
	answer := t.problem.Answer(weights)
	o, ranked := outcome{trial: t, answer: answer, tied: answer.Tied}, answer.Ranked()
	o.best, o.confidence = answer.Best()
	o.correct = slices.Contains(t.right, o.best)
	o.offered = slices.ContainsFunc(ranked[:min(len(ranked), listed)], func(i int) bool { return slices.Contains(t.right, i) })
	return o
}

func (o outcome) takenAt(threshold float64) bool { return o.confidence >= threshold && !o.tied }

// tally counts outcomes.
type tally struct{ possible, taken, right int }

func count(outcomes []outcome, keep func(outcome) bool, threshold func(outcome) float64) (t tally) {
	for _, o := range outcomes {
		if keep(o) {
			t.add(o, threshold(o))
		}
	}
	return t
}

func (t *tally) add(o outcome, threshold float64) {
	if len(o.example.Want) > 0 {
		t.possible++
	}
	if o.takenAt(threshold) {
		t.taken++
		if o.correct {
			t.right++
		}
	}
}

func (t tally) precision() float64 { return share(t.right, t.taken) }

func (t tally) String() string {
	return fmt.Sprintf("%.1f%% | %.2f%% (%d wrong of %d)", 100*share(t.right, t.possible), 100*t.precision(), t.taken-t.right, t.taken)
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

func fixed(threshold float64) func(outcome) float64 {
	return func(outcome) float64 { return threshold }
}

// thresholdsFor returns the thresholds that cover the most steps while precise enough over all.
func thresholdsFor(outcomes []outcome) map[decide.Kind]float64 {
	// Above 0.94 a kind would hand back names that differ only in an ending. Below 0.85 it would pay for the other kind's precision.
	tallies := func(kind decide.Kind) (at [95]tally) {
		for percent := 85; percent < len(at); percent++ {
			at[percent] = count(outcomes, func(o outcome) bool { return o.question.Kind == kind }, fixed(float64(percent)/100))
		}
		return at
	}
	elements, fields := tallies(decide.Element), tallies(decide.Field)
	best, most := map[decide.Kind]float64{decide.Element: 0.99, decide.Field: 0.99}, 0
	for i, e := range elements {
		for j, f := range fields {
			if right := e.right + f.right; e.taken > 0 && f.taken > 0 && right > most && share(right, e.taken+f.taken) >= wantedPrecision {
				best[decide.Element], best[decide.Field], most = float64(i)/100, float64(j)/100, right
			}
		}
	}
	return best
}

func report(w io.Writer, outcomes []outcome, thresholds map[decide.Kind]float64) {
	all, hard := func(outcome) bool { return true }, func(o outcome) bool { return o.origin == labelled }
	chosen := func(o outcome) float64 { return thresholds[o.question.Kind] }
	fmt.Fprintln(w, "| Threshold | All steps: coverage | precision | Labelled only: coverage | precision |\n|---|---|---|---|---|")
	for _, threshold := range []float64{0.5, 0.7, 0.8, 0.9, 0.95, 0.98} {
		fmt.Fprintf(w, "| %v | %v | %v |\n", threshold, count(outcomes, all, fixed(threshold)), count(outcomes, hard, fixed(threshold)))
	}
	fmt.Fprintf(w, "| In use: %v | %v | %v |\n\n", thresholds, count(outcomes, all, chosen), count(outcomes, hard, chosen))

	fmt.Fprintln(w, "| Confidence | Steps | Mean confidence | Right |\n|---|---|---|---|")
	edges := []float64{0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.99, 1.001}
	for i := range edges[1:] {
		steps, right, sum := 0, 0, 0.0
		for _, o := range outcomes {
			if o.best >= 0 && !o.tied && o.confidence >= edges[i] && o.confidence < edges[i+1] {
				steps, sum = steps+1, sum+o.confidence
				if o.correct {
					right++
				}
			}
		}
		fmt.Fprintf(w, "| %v to %.2g | %d | %.3f | %.3f |\n", edges[i], edges[i+1], steps, sum/float64(max(steps, 1)), share(right, steps))
	}
	handedBack, offered := 0, 0
	for _, o := range outcomes {
		if len(o.example.Want) > 0 && !o.takenAt(chosen(o)) {
			handedBack++
			if o.offered {
				offered++
			}
		}
	}
	fmt.Fprintf(w, "\nOf %d steps handed back that had a right option, it was among the first %d in %.1f%%.\n", handedBack, listed, 100*share(offered, handedBack))
}

func listMistakes(w io.Writer, outcomes []outcome, thresholds map[decide.Kind]float64) {
	for _, o := range outcomes {
		s, verdict := o.question.Screen, "handed back"
		switch taken := o.takenAt(thresholds[o.question.Kind]); {
		case taken == o.correct && (taken || len(o.example.Want) == 0):
			continue
		case taken:
			verdict = "WRONG"
		case len(o.right) == 0:
			verdict = "not an option"
		}
		picked, wanted := "nothing", "nothing"
		if o.best >= 0 {
			picked = s.Describe(o.question.Options[o.best].Element)
		}
		if o.correct {
			wanted = "that"
		} else if len(o.example.Want) > 0 {
			wanted = s.Describe(&s.Elements[o.example.Want[0]])
		}
		fmt.Fprintf(w, "%s %.2f %s/%s: %s => %.90s; wanted %.90s\n", verdict, o.confidence, o.app, o.screen, o.example.Step, picked, wanted)
	}
}

// reportSafety measures the irreversible check on the labelled controls.
func reportSafety(w io.Writer, apps []corpus.App, list bool) {
	var irreversible, missed, harmless, alarms int
	for _, app := range apps {
		for _, labels := range app.Labels {
			capture := app.Captures[labels.Screen]
			s, shown := capture.Screen, 0
			for i := range s.Elements {
				e := &s.Elements[i]
				if shown += corpus.Listed(e); shown > corpus.MostListed || corpus.Listed(e) == 0 || !e.Usable() || e.IsField() || slices.Contains(labels.Unsure, i) {
					continue
				}
				why, mistake := safety.Irreversible(safety.Step{Screen: s, Op: task.Click, Element: e, Edited: capture.Edited}), ""
				if slices.Contains(labels.Irreversible, i) {
					if irreversible++; why == "" {
						missed, mistake = missed+1, "MISSED"
					}
				} else if harmless++; why != "" {
					alarms, mistake = alarms+1, "false alarm"
				}
				if list && mistake != "" {
					fmt.Fprintf(w, "%s %s/%s: %.100s %s\n", mistake, app.Name, labels.Screen, s.Describe(e), why)
				}
			}
		}
	}
	fmt.Fprintf(w, "On %d applications, the irreversible check missed %d of %d irreversible controls, and held %d of %d harmless ones.\n", len(apps), missed, irreversible, alarms, harmless)
}
