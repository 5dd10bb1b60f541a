// Package learn turns verified decisions into a local head for each kind of
// decision. Nothing leaves the machine, and a head only chooses among options: the gate judges its choices like any other.
//
// A head adds to the built-in score what this user's applications and planners
// have shown: that a guess means a certain label. Traits that reach further, such
// as words that may be missing, save few more hand-backs and cost precision.
package learn

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/grounder"
	"github.com/errand/errand/internal/redact"
	"github.com/errand/errand/screen"
)

// mostCandidates is how many of a decision's best options are kept, and looked at by a head.
const mostCandidates = 10

// Lesson is a decision whose answer was verified.
type Lesson struct {
	Kind       decide.Kind `json:"kind"`
	Step       string      `json:"step"`
	Candidates []Candidate `json:"candidates"`
	// Right is the index of the candidate that was right, or -1 if none was.
	Right int `json:"right"`
}

// Candidate is one option of a lesson.
type Candidate struct {
	Label string `json:"label"`
	// Score is the built-in decider's, and Traits name what a head can learn about.
	Score  float64  `json:"score"`
	Traits []string `json:"traits,omitempty"`
	option int
}

// NewLesson describes a question with the built-in decider's answer to it, and its right option. Pass -1 when that is not known, or none is.
func NewLesson(q *decide.Question, answer decide.Answer, right int, filter redact.Filter) Lesson {
	lesson := Lesson{Kind: q.Kind, Step: filter.Text(q.Step.String()), Right: -1}
	none := max(answer.None(), 1e-15)
	for option, p := range answer.Probs {
		if p > 0 {
			// "None of these" scores zero, so an option's score is its log odds against that.
			lesson.Candidates = append(lesson.Candidates, Candidate{Score: math.Round(math.Log(p/none)*100) / 100, option: option})
		}
	}
	slices.SortStableFunc(lesson.Candidates, func(a, b Candidate) int { return cmp.Compare(b.Score, a.Score) })
	isRight := func(c Candidate) bool {
		return right >= 0 && grounder.Equivalent(q.Screen, &q.Options[c.option], &q.Options[right])
	}
	if at := slices.IndexFunc(lesson.Candidates, isRight); at >= mostCandidates {
		lesson.Candidates[mostCandidates-1] = lesson.Candidates[at]
	}
	lesson.Candidates = lesson.Candidates[:min(len(lesson.Candidates), mostCandidates)]
	lesson.Right = slices.IndexFunc(lesson.Candidates, isRight)
	wordsOf := func(text string) string { return strings.Join(screen.Words(filter.Text(text)), " ") }
	for i := range lesson.Candidates {
		c := &lesson.Candidates[i]
		e := q.Options[c.option].Element
		c.Label = filter.Text(e.Label())
		for _, guess := range q.Step.Name {
			if said, name := wordsOf(guess), wordsOf(screen.Clip(e.Name, 80)); said != name {
				c.Traits = append(c.Traits, said+" => "+e.Role+" "+name)
			}
		}
		slices.Sort(c.Traits)
		c.Traits = slices.Compact(c.Traits)
	}
	return lesson
}

// Weights is a head: what each trait adds to an option's score.
type Weights map[string]float64

func (w Weights) probabilities(lesson *Lesson) []float64 {
	scores := make([]float64, len(lesson.Candidates))
	for i, c := range lesson.Candidates {
		scores[i] = c.Score
		for _, trait := range c.Traits {
			scores[i] += w[trait]
		}
	}
	return grounder.Softmax(scores)
}

// Pick returns the candidate that the head finds likeliest, or -1 if there is none, and its probability.
func (w Weights) Pick(lesson *Lesson) (int, float64) {
	return (&decide.Answer{Probs: w.probabilities(lesson)}).Best()
}

// Train fits a head to lessons by gradient descent. The same lessons give the same head.
func Train(lessons []Lesson) Weights {
	const passes, rate, decay = 40, 1.0, 0.995
	weights := Weights{}
	for range passes {
		for i := range lessons {
			for n, p := range weights.probabilities(&lessons[i]) {
				if n == lessons[i].Right {
					p--
				}
				for _, trait := range lessons[i].Candidates[n].Traits {
					if math.Abs(p) > 0.005 {
						weights[trait] = weights[trait]*decay - rate*p
					}
				}
			}
		}
	}
	for trait, weight := range weights {
		if weights[trait] = math.Round(weight*100) / 100; math.Abs(weight) < 0.05 {
			delete(weights, trait)
		}
	}
	return weights
}
