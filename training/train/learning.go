package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/learn"
	"github.com/errand/errand/internal/redact"
)

// reportLearning measures learning from use. For each left-out application, a
// head learns the right answers of every other screen, and is tried on the rest; then the halves change places.
func reportLearning(w io.Writer, outcomes []outcome, thresholds map[decide.Kind]float64) {
	type half struct {
		app  string
		side int
	}
	halves, sides := map[half][]outcome{}, map[[2]string]int{}
	for _, o := range outcomes {
		key := [2]string{o.app, o.screen}
		if _, seen := sides[key]; !seen {
			sides[key] = len(sides) % 2
		}
		if o.origin == labelled && !o.tied {
			halves[half{o.app, sides[key]}] = append(halves[half{o.app, sides[key]}], o)
		}
	}
	var before, after tally
	for this, tried := range halves {
		var lessons []learn.Lesson
		for _, o := range halves[half{this.app, 1 - this.side}] {
			if len(o.right) > 0 {
				lessons = append(lessons, learn.NewLesson(o.question, o.answer, o.right[0], redact.Filter{}))
			}
		}
		head := learn.Train(slices.DeleteFunc(lessons, func(lesson learn.Lesson) bool { return lesson.Right < 0 }))
		for _, o := range tried {
			threshold := thresholds[o.question.Kind]
			before.add(o, threshold)
			if !o.takenAt(threshold) {
				lesson := learn.NewLesson(o.question, o.answer, append(o.right, -1)[0], redact.Filter{})
				pick, confidence := head.Pick(&lesson)
				o.confidence, o.correct = confidence, pick == lesson.Right
			}
			after.add(o, threshold)
		}
	}
	fmt.Fprintf(w, "Learning from half of an application's screens took the hand-backs on the other half from %d to %d, and precision from %.2f%% to %.2f%%.\n",
		before.possible-before.right, after.possible-after.right, 100*before.precision(), 100*after.precision())
}
