// Package grounder scores the options on a screen against a step.
//
// The contract's rules come first: an exact name beats a partial one, a closer
// row beats a wider one, and records that nothing tells apart are a tie. What
// those leave open goes to a log-linear model, whose softmax runs over the
// options and "none of these".
package grounder

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"sync"

	"github.com/errand/errand/decide"
)

// Model is a set of weights, with the confidence needed to act on each kind of decision.
type Model struct {
	Weights    Vector                  `json:"weights"`
	Thresholds map[decide.Kind]float64 `json:"thresholds"`
}

//go:embed model.json
var trained []byte

// Trained returns the model that `make train` wrote.
var Trained = sync.OnceValue(func() *Model {
	model := new(Model)
	if err := json.Unmarshal(trained, model); err != nil {
		panic("the embedded model is damaged: " + err.Error())
	}
	return model
})

// MarshalJSON writes the values that are not zero, by name.
func (v Vector) MarshalJSON() ([]byte, error) {
	named := map[string]float64{}
	for i, value := range v {
		if value != 0 {
			named[features[i].name] = math.Round(float64(value)*1000) / 1000
		}
	}
	return json.Marshal(named)
}

// UnmarshalJSON reads values by name. A feature that is not named is zero.
func (v *Vector) UnmarshalJSON(data []byte) error {
	var named map[string]float32
	if err := json.Unmarshal(data, &named); err != nil {
		return fmt.Errorf("reading features: %w", err)
	}
	for i, feature := range features {
		v[i] = named[feature.name]
	}
	return nil
}

// Answer answers a question that has a step, with the trained model.
func Answer(q *decide.Question) decide.Answer { return Analyse(q).Answer(&Trained().Weights) }

// Answer gives each of the problem's options its probability under weights.
func (p *Problem) Answer(weights *Vector) decide.Answer {
	answer := decide.Answer{Probs: make([]float64, p.options)}
	scores, best := make([]float64, len(p.Rows)), 0
	for i := range p.Rows {
		if scores[i] = p.Rows[i].X.Dot(weights); scores[i] > scores[best] {
			best = i
		}
	}
	if len(p.Rows) == 0 {
		return answer
	}
	for i := range p.Rows {
		if i != best && p.tied(&p.Rows[best], &p.Rows[i]) {
			scores[i], answer.Tied = scores[best], true
		}
	}
	for i, probability := range Softmax(scores) {
		answer.Probs[p.Rows[i].Option] = probability
	}
	answer.Exact = p.Rows[best].tier >= tierSame && p.Rows[best].X[partialChoice] == 0
	return answer
}

// Softmax turns scores into probabilities, in place, leaving a share for a "none" that scores zero.
func Softmax(scores []float64) []float64 {
	top := 0.0
	for _, score := range scores {
		top = max(top, score)
	}
	total := math.Exp(-top)
	for i, score := range scores {
		scores[i] = math.Exp(score - top)
		total += scores[i]
	}
	for i := range scores {
		scores[i] /= total
	}
	return scores
}
