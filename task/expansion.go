package task

import "slices"

// MaxExpansion is the most bytes that a subtask's {name} references may stand for, together.
const MaxExpansion = 2 << 20

// FitsWith returns an error if the subtask's references would stand for too much of those inputs.
func (s *Subtask) FitsWith(inputs Inputs) error {
	texts := []string{s.Goal, s.URL, s.Returns}
	for _, step := range slices.Concat(s.Steps, s.Controls) {
		texts = append(append(append(texts, step.Name...), step.In...), step.Value...)
	}
	for _, check := range s.Success {
		texts = append(texts, check.texts()...)
	}
	size := 0
	for _, name := range inputs.Referenced(texts...) {
		if size += len(inputs[name]); size > MaxExpansion {
			return invalid("inputs", "the {name} references to them stand for over the limit of %d bytes; refer to long ones less often", MaxExpansion)
		}
	}
	return nil
}

// texts returns the parts of a check that may hold references.
func (c *Condition) texts() []string {
	texts := []string{c.Name, c.Text, c.URL, c.Title, c.Ask}
	if c.Value != nil {
		texts = append(texts, string(*c.Value))
	}
	return texts
}
