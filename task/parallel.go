package task

import (
	"cmp"
	"errors"
)

// Limits on running many at once.
const (
	MaxParallel = 8
	MaxRollouts = 5
)

// Parallel asks for independent subtasks, each on a computer of its own.
type Parallel struct {
	Once
	Subtasks []Subtask `json:"subtasks"`
	// MaxParallel is how many may run at a time. BudgetMS and MaxCostUSD are for all of them together.
	MaxParallel int     `json:"max_parallel,omitempty"`
	BudgetMS    int     `json:"budget_ms,omitempty"`
	MaxCostUSD  float64 `json:"max_cost_usd,omitempty"`
}

// Partial is the status of a parallel call of which some subtasks are done.
const Partial Status = "partial"

// ParallelResult is the reply to Parallel.
type ParallelResult struct {
	// Status is Done, Partial or, when no subtask is done, Failed.
	Status Status `json:"status"`
	// Reason and Message are set only for a repeat of a call that never finished.
	Reason  Reason    `json:"reason,omitempty"`
	Message string    `json:"message,omitempty"`
	Results []*Result `json:"results"`
	Usage
}

// Rollout is one of the tries of a subtask with best_of.
type Rollout struct {
	// Outcome is "won", "lost", or the reason for which it stopped by itself.
	Outcome string `json:"outcome"`
	// Guesses are the options that it took where the decider was unsure.
	Guesses []string `json:"guesses,omitempty"`
	// Reached is the last step that it took, or was about to take.
	Reached string `json:"reached,omitempty"`
}

// Validate returns the first thing wrong with the request.
func (p *Parallel) Validate() error {
	switch {
	case len(p.Subtasks) == 0:
		return invalid("subtasks", "is empty; send at least one")
	case p.MaxCostUSD < 0:
		return invalid("max_cost_usd", "is negative; send an amount in US dollars, or leave it out")
	}
	return cmp.Or(
		each("subtasks", p.Subtasks, MaxParallel, func(field string, subtask *Subtask) error { return Within(field, subtask.Validate()) }),
		within("max_parallel", p.MaxParallel, MaxParallel),
		within("budget_ms", p.BudgetMS, MaxBudgetMS),
	)
}

// Within makes the error about a field say which part of the request that belongs to.
func Within(part string, err error) error {
	if wrong, ok := errors.AsType[*FieldError](err); ok {
		return &FieldError{part + "." + wrong.Field, wrong.Problem}
	}
	return err
}

// Rollouts returns how many tries the subtask asks for.
func (s *Subtask) Rollouts() int { return max(s.BestOf, len(s.RolloutURLs), 1) }

func (s *Subtask) validateRollouts() error {
	urls := len(s.RolloutURLs)
	switch {
	case s.Rollouts() > 1 && s.Resume != "":
		return invalid("best_of", "is for the first call of a subtask; leave it and rollout_urls out of a resume")
	case urls == 1:
		return invalid("rollout_urls", "needs a start page for each of at least two rollouts; for one, send url")
	case urls > 0 && s.BestOf != 0 && s.BestOf != urls:
		return invalid("rollout_urls", "has %d pages for %d rollouts; send one for each", urls, s.BestOf)
	}
	seen := map[string]bool{}
	return cmp.Or(within("best_of", s.BestOf, MaxRollouts), each("rollout_urls", s.RolloutURLs, MaxRollouts, func(field string, address *string) error {
		if seen[*address] || *address == "" {
			return invalid(field, "is empty or repeats another; each rollout writes to a back end of its own, so for a shared one send url and best_of")
		}
		seen[*address] = true
		return nil
	}))
}
