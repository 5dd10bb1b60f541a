package client

import (
	"github.com/errand/errand/decide"
	"github.com/errand/errand/decide/internal/prompt"
)

// Belief gives the probability of each of a question's choices, by label. What it leaves of 1 is "none of these".
type Belief map[string]float64

const (
	rounding = 0.005 // Servers round probabilities to two places.
	epsilon  = 1e-3
)

// Verdict is a decision service's answer to one question: the probability of yes, or a choice with those of all the choices.
type Verdict struct {
	Type          string
	Yes           *float64
	Choice        string
	Probabilities Belief
}

// ReplyOf checks the verdicts on a prompt's questions, which are by name.
func ReplyOf(verdicts map[string]Verdict, tokens Tokens, p *prompt.Prompt) (reply Reply, err error) {
	reply = Reply{Beliefs: map[string]Belief{}, Tokens: tokens}
	for _, q := range p.Questions {
		if verdict, answered := verdicts[q.Name]; answered && err == nil {
			reply.Beliefs[q.Name], err = verdict.belief(q)
		}
	}
	return reply, err
}

func (v Verdict) belief(q prompt.Question) (Belief, error) {
	switch {
	case v.Type == "refusal":
		return nil, ErrRefused
	case !q.YesNo:
		return v.Probabilities, v.Probabilities.checkChoice(v.Choice, len(q.Choices))
	case v.Yes == nil:
		return nil, Malformed("a yes/no answer has no probability")
	}
	return Belief{prompt.Yes: *v.Yes, prompt.No: 1 - *v.Yes}, nil
}

// checkChoice checks that a belief is a whole distribution over n choices, and agrees with the choice that came with it.
func (b Belief) checkChoice(choice string, n int) error {
	chosen, ok := b[choice]
	switch {
	case len(b) == 0 || choice == "":
		return Malformed("an answer has no choice or no probabilities")
	case !ok:
		return errUnknownOption
	}
	total := 0.0
	for _, p := range b {
		if p > chosen+epsilon {
			return inconsistent("its choice is not the likeliest option")
		}
		total += p
	}
	if total < 1-rounding*float64(n)-epsilon {
		return inconsistent("they add up to less than 1")
	}
	return nil
}

// fill writes the reply's probabilities into the answer and its Also.
func (r Reply) fill(answer *decide.Answer, p *prompt.Prompt) error {
	for _, q := range p.Questions {
		belief, ok := r.Beliefs[q.Name]
		if !ok {
			return Malformed("a question has no answer")
		}
		probs := answer.Probs
		if q.Index > 0 {
			probs = answer.Also[q.Index-1].Probs
		}
		if err := belief.spread(q.Choices, probs); err != nil {
			return err
		}
	}
	return nil
}

// spread gives each choice's probability to the options that it stands for. It
// never scales one up, so that what rounding lost cannot carry it over a threshold.
func (b Belief) spread(choices []prompt.Choice, probs []float64) error {
	known, total, slack := 0, 0.0, epsilon
	for _, choice := range choices {
		p, ok := b[choice.Label]
		if p < 0 || p > 1+epsilon {
			return inconsistent("one is not between 0 and 1")
		}
		if ok {
			known++
		}
		if p > 0 {
			total, slack = total+p, slack+min(p, rounding)
		}
	}
	switch {
	case known < len(b):
		return errUnknownOption
	case total > 1+slack:
		return inconsistent("they add up to more than 1")
	}
	for _, choice := range choices {
		for _, option := range choice.Options {
			probs[option] = b[choice.Label] / max(total, 1) / float64(len(choice.Options))
		}
	}
	return nil
}
