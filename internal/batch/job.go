// Package batch runs one subtask or skill for each row of a file, and never acts on a row twice.
//
// The process that has the file runs the batch: it feeds rows to a River queue a few at a time, and
// watches them end. Workers, in that process or on other machines, take them from the queue. River only hands
// rows out. What keeps a row from being sent twice is store.BeginRow, which a worker must pass before its first action.
package batch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/errand/errand"
	"github.com/errand/errand/internal/seal"
	"github.com/errand/errand/task"
)

// Job is what is done for each row.
type Job struct {
	// Subtask is run with the row's inputs. For a Skill, it only describes the skill, and gives the start page and limits.
	Subtask task.Subtask `json:"subtask"`
	Skill   string       `json:"skill,omitempty"`
	// Fixed are the inputs that are the same for every row.
	Fixed task.Inputs `json:"fixed,omitempty"`
	// Setup is run in each new sandbox before its first row, to sign in.
	Setup *task.Subtask `json:"setup,omitempty"`
	// Isolate gives every row a new sandbox.
	Isolate bool `json:"isolate,omitempty"`
}

var reference = regexp.MustCompile(`\{([\pL\pN_][\pL\pN_ .-]*)\}`)

// Columns returns the names of the inputs that rows must supply: all that the subtask lists or refers to, less the fixed ones.
// The values that it lists are examples, and are never typed.
func (j *Job) Columns() []string {
	t := j.Subtask
	names := t.Inputs.Names()
	for _, step := range slices.Concat(t.Steps, t.Controls) {
		names = append(names, step.Input)
	}
	t.Inputs = nil
	text, _ := json.Marshal(t) // It is plain data, and JSON's own braces are followed by a quote.
	for _, match := range reference.FindAllSubmatch(text, -1) {
		names = append(names, string(match[1]))
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { _, fixed := j.Fixed[name]; return fixed || name == "" })
}

// Validate returns the first thing wrong with the job.
func (j *Job) Validate() error {
	columns := task.Inputs{}
	for _, name := range j.Columns() {
		columns[name] = ""
	}
	switch t := &j.Subtask; {
	case len(columns) == 0:
		return errors.New(`the subtask takes nothing from a row; list the columns' names in its "inputs"`)
	case len(t.Success) == 0:
		return errors.New(`the subtask has no "success" checks, so no row could be verified; add one`)
	case t.URL == "" && !t.NamesWindow():
		return errors.New(`the subtask has no "url", so a row would start where the last one ended; add one, or use --url`)
	case t.Resume+t.SaveAs+string(t.RequestID) != "" || j.Setup != nil && j.Setup.Resume+string(j.Setup.RequestID) != "":
		return errors.New("resume, save_as and request_id are for a single run; remove them")
	}
	subtask := j.subtask(columns)
	return subtask.Validate()
}

// Sandboxed reports whether rows run in throw-away browsers, any number at once and on any machine.
func (j *Job) Sandboxed() bool {
	name := j.Subtask.Computer
	return name == "" || name == "browser" || strings.HasPrefix(name, "browser:")
}

// digest changes with what the job does to a row, and not with how long it may take or where it runs.
func (j *Job) digest(salt string) string {
	t := &j.Subtask
	return seal.New([]any{t.URL, t.Goal, t.Steps, j.Columns(), j.Fixed}, salt, 1).Digest()
}

func (j *Job) subtask(row task.Inputs) task.Subtask {
	t := j.Subtask
	t.Inputs = maps.Clone(row)
	maps.Copy(t.Inputs, j.Fixed)
	return t
}

// run does the job for one row, on a computer.
func (j *Job) run(ctx context.Context, x *errand.Executor, computer string, row task.Inputs) (*task.Result, error) {
	t := j.subtask(row)
	if t.Computer = computer; j.Skill == "" {
		return x.Run(ctx, t)
	}
	return x.RunSkill(ctx, task.RunSkill{Target: t.Target, Name: j.Skill, Inputs: t.Inputs, URL: t.URL, BudgetMS: t.BudgetMS})
}

// Describe says what the job does to a row.
func (j *Job) Describe(row task.Inputs) string {
	t := j.subtask(row)
	lines := []string{"Start: " + cmp.Or(t.Inputs.ExpandAddress(t.URL), t.App), "Goal: " + t.Inputs.Expand(t.Goal)}
	for i, step := range t.Steps {
		lines = append(lines, fmt.Sprintf("Step %d: %s", i+1, t.Inputs.ExpandStep(step)))
	}
	return strings.Join(append(lines, "Inputs: "+DescribeInputs(t.Inputs)), "\n")
}

// DescribeInputs puts inputs on one line.
func DescribeInputs(inputs task.Inputs) string {
	names := inputs.Names()
	for i, name := range names {
		names[i] = fmt.Sprintf("%s = %.200q", name, inputs[name])
	}
	return strings.Join(names, ", ")
}
