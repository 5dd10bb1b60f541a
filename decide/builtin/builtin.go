// Package builtin is the decider that is in the binary. It needs no key and no
// network, answers in about a millisecond, and is unsure of what it cannot read.
package builtin

import (
	"context"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/grounder"
)

// Name is the built-in decider's name in results and records.
const Name = "builtin"

// Decider grounds steps with the embedded model. The zero value is ready to use.
type Decider struct{}

// Name returns "builtin".
func (Decider) Name() string { return Name }

// Decide scores the options against the question's step. Without one, it only
// ranks them by the goal's words, and is sure only of a tool that plainly does the goal.
func (Decider) Decide(_ context.Context, q *decide.Question) (decide.Answer, error) {
	if answer, plain := plainAPI(q); plain {
		return answer, nil
	}
	if answer, plain := plainChoice(q); plain {
		return answer, nil
	}
	if q.Step == nil {
		return rank(q), nil
	}
	return grounder.Answer(q), nil
}

// Threshold returns the confidence at which its answers of a kind are acted on.
func (Decider) Threshold(kind decide.Kind) float64 {
	if threshold, ok := grounder.Trained().Thresholds[kind]; ok {
		return threshold
	}
	return decide.DefaultThreshold
}
