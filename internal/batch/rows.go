package batch

import (
	"errors"
	"fmt"
	"iter"

	"github.com/errand/errand/internal/seal"
	"github.com/errand/errand/internal/sheet"
	"github.com/errand/errand/task"
)

// Limits on a file of rows.
const (
	MaxFile = 256 << 20 // bytes
	MaxRows = 1_000_000
)

// Rows is a file whose every row suits a job.
type Rows struct {
	*sheet.Sheet
	Count int
	// First is the first row's inputs.
	First task.Inputs
}

// ReadRows checks a whole CSV file against a job.
func ReadRows(data []byte, job *Job) (*Rows, error) {
	found, err := sheet.New(data, job.Columns())
	if err != nil {
		return nil, err
	}
	rows := &Rows{Sheet: found}
	for row := range found.Rows() {
		subtask := task.Subtask{Goal: job.Subtask.Goal, Inputs: rows.inputs(row)}
		if err := subtask.Validate(); err != nil {
			return nil, fmt.Errorf("line %d: %w", row.Line, err)
		}
		if rows.Count++; rows.Count == 1 {
			rows.First = subtask.Inputs
		} else if rows.Count > MaxRows {
			return nil, fmt.Errorf("it is over the limit of %d rows; split it", MaxRows)
		}
	}
	if rows.Count == 0 {
		return nil, errors.New("it has no rows below its header")
	}
	return rows, nil
}

func (r *Rows) inputs(row sheet.Row) task.Inputs {
	inputs := make(task.Inputs, len(r.Columns))
	for name, at := range r.Columns {
		inputs[name] = task.Literal(row.Cells[at])
	}
	return inputs
}

// row is known by its values, not its place, so a file can be sorted or added to between runs.
type row struct {
	sheet.Row
	inputs task.Inputs
	key    string
}

// keyed yields the rows with their keys in a batch.
func (r *Rows) keyed(salt string) iter.Seq[row] {
	return func(yield func(row) bool) {
		seen := map[seal.Key]int{}
		for next := range r.Rows() {
			inputs := r.inputs(next)
			secret := sealOf(inputs, salt)
			key := secret.Digest()
			// Equal rows are each run.
			if seen[secret]++; seen[secret] > 1 {
				key += fmt.Sprint("-", seen[secret])
			}
			if !yield(row{next, inputs, key}) {
				return
			}
		}
	}
}

func sealOf(inputs task.Inputs, salt string) seal.Key { return seal.New(inputs, salt, 1) }

// outcome is what is kept of a row's result.
type outcome struct {
	Reason    task.Reason `json:"reason"`
	Message   string      `json:"message,omitempty"`
	RunID     string      `json:"run_id,omitempty"`
	Text      string      `json:"text,omitempty"`
	Downloads []string    `json:"downloads,omitempty"`
}
