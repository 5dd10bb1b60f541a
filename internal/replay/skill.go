package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/errand/errand/task"
)

// Format is the version of the skill file.
const Format = 1

// MaxSkill is the most bytes in a skill file.
const MaxSkill = 1 << 20

// Skill is a subtask with its recording, as a file that can be read and shared. It grants nothing.
type Skill struct {
	Format   int              `json:"format"`
	Name     string           `json:"name"`
	Goal     string           `json:"goal"`
	URL      string           `json:"url,omitempty"`
	Inputs   []string         `json:"inputs"`
	Success  []task.Condition `json:"success"`
	Returns  string           `json:"returns,omitempty"`
	Controls []task.Step      `json:"controls,omitempty"`
	Ops      []task.Op        `json:"ops,omitempty"`
	Avoid    []string         `json:"avoid,omitempty"`
	Recording
}

// ParseSkill reads and checks a skill file.
func ParseSkill(data []byte) (*Skill, error) {
	var version struct {
		Format int `json:"format"`
	}
	if json.Unmarshal(data, &version) == nil && version.Format > Format {
		return nil, fmt.Errorf("format: %d is from a newer Errand, which this one cannot read; upgrade it", version.Format)
	}
	skill := new(Skill)
	if err := task.Decode(data, skill); err != nil {
		return nil, err
	}
	return skill, skill.validate()
}

func (s *Skill) validate() error {
	switch {
	case s.Format != Format:
		return &task.FieldError{Field: "format", Problem: fmt.Sprintf("must be %d", Format)}
	case len(s.Entries) == 0 || len(s.Entries) > task.MaxActions:
		return &task.FieldError{Field: "steps", Problem: fmt.Sprintf("must have 1 to %d entries", task.MaxActions)}
	case len(s.Success) == 0:
		return &task.FieldError{Field: "success", Problem: "is empty; a skill needs checks to be verified by"}
	}
	blank := task.Inputs{}
	for _, name := range s.Inputs {
		if _, twice := blank[name]; twice {
			return &task.FieldError{Field: "inputs", Problem: fmt.Sprintf("lists %.70q twice; keep one", name)}
		}
		blank[name] = ""
	}
	for i, entry := range s.Entries {
		field := fmt.Sprintf("steps[%d]", i)
		if entry.Step == nil || entry.From != 0 {
			return &task.FieldError{Field: field, Problem: "must be a step, with an op"}
		}
		if slices.ContainsFunc(entry.Via, func(t Target) bool { return t.Op != task.Click && t.Op != task.Hover }) {
			return &task.FieldError{Field: field + ".via", Problem: "may only click or hover"}
		}
		one := task.Subtask{Goal: s.Goal, Inputs: blank, Steps: []task.Step{*entry.Step}}
		if err := one.Validate(); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	subtask := s.Subtask(blank)
	return cmp.Or(task.SkillName("name", s.Name), subtask.Validate())
}

// Subtask returns the skill's job for some inputs. Its steps are those of the recording.
func (s *Skill) Subtask(inputs task.Inputs) task.Subtask {
	return task.Subtask{
		Goal: s.Goal, URL: s.URL, Inputs: inputs, Success: s.Success, Returns: s.Returns, Controls: s.Controls,
		Constraints: task.Constraints{Ops: s.Ops, Avoid: s.Avoid}, MaxSteps: min(task.DefaultActions+2*len(s.Entries), task.MaxActions),
	}
}

// FitsWith returns an error if its steps' references would stand for too much of those inputs.
func (s *Skill) FitsWith(inputs task.Inputs) error {
	var whole task.Subtask
	for _, entry := range s.Entries {
		whole.Steps = append(whole.Steps, *entry.Step)
	}
	return whole.FitsWith(inputs)
}

// File returns the skill as JSON that is easy to read and to compare.
func (s *Skill) File() ([]byte, error) {
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(s)
	return file.Bytes(), err
}
