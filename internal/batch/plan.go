package batch

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/task"
)

// Batch is a job and its rows, under a name by which a later run continues it.
type Batch struct {
	Name string
	Job  *Job
	Rows *Rows
	// Changed accepts a job or a file that differs from the last run's.
	Changed bool
	// Retry lists the lines of rows that the person has reviewed and wants run again, and RetryAll stands for all that are in review or held.
	Retry    []int
	RetryAll bool
	// Concurrency is how many rows this process runs at once. With none, the fleet's workers run them.
	Concurrency int
	// PerMinute limits how many rows start. Zero is no limit.
	PerMinute float64
	// KeepGoing goes on however many rows fail.
	KeepGoing bool
	// Progress, when set, is told how the batch stands, several times a second.
	Progress func(Progress)
}

// Tally counts the file's rows by their state. Those that have not been run, or are to be run again, are Queued.
type Tally map[store.RowState]int

// plan is what earlier runs have left of a batch.
type plan struct {
	salt    string
	earlier map[string]store.BatchRow
	tally   Tally
	// proven is set if this same job has got a row done.
	proven bool
}

// Preview says how a run would begin, tells due each row that it would run, and changes nothing.
func (b *Batch) Preview(ctx context.Context, db *store.Store, due func(line int, inputs task.Inputs)) (Tally, error) {
	stored, err := db.Batch(ctx, b.Name)
	if err != nil {
		return nil, err
	}
	if stored == nil {
		stored = new(store.Batch)
	}
	p, err := b.plan(ctx, db, stored)
	if err != nil {
		return nil, err
	}
	for row := range b.dueRows(p) {
		due(row.Line, row.inputs)
	}
	return p.tally, nil
}

func (b *Batch) plan(ctx context.Context, db *store.Store, stored *store.Batch) (*plan, error) {
	rows, err := db.BatchRows(ctx, b.Name)
	if err != nil {
		return nil, err
	}
	p, done, acted := &plan{salt: stored.Salt, earlier: make(map[string]store.BatchRow, len(rows)), tally: Tally{}}, 0, 0
	for _, row := range rows {
		if p.earlier[row.Key] = row; row.State == store.Done {
			done++
		}
		if row.State != store.Queued && row.State != store.Failed {
			acted++
		}
	}
	unknown := slices.Clone(b.Retry)
	for row := range b.Rows.keyed(p.salt) {
		state := p.earlier[row.key].State
		if b.due(row, state) {
			state = store.Queued
			unknown = slices.DeleteFunc(unknown, func(line int) bool { return line == row.Line })
		}
		p.tally[state]++
	}
	same := stored.Digest == b.Job.digest(p.salt)
	p.proven = same && done > 0
	change := ""
	switch {
	case len(unknown) > 0:
		return nil, fmt.Errorf("--retry: no row that is in review or held starts on line %d", unknown[0])
	case b.Changed:
	case acted > 0 && !same:
		change = "its job has changed"
	case done > p.tally[store.Done]:
		change = fmt.Sprintf("%d rows that it has done are no longer in the file as they were", done-p.tally[store.Done])
	}
	if change != "" {
		return nil, fmt.Errorf("the batch %q has been run before, and %s. Add --changed to go on with it, running %d rows and leaving %d, or --name to start a new batch of all %d",
			b.Name, change, p.tally[store.Queued], b.Rows.Count-p.tally[store.Queued], b.Rows.Count)
	}
	return p, nil
}

// due reports whether a row that earlier runs have left in a state is to be run.
func (b *Batch) due(row row, state store.RowState) bool {
	switch state {
	case store.Done, store.Begun:
		return false
	case store.Review, store.Held:
		return b.RetryAll || slices.Contains(b.Retry, row.Line)
	}
	return true
}

// dueRows yields the rows to run: last those that have been tried, so that they cannot stop the batch before the others.
func (b *Batch) dueRows(p *plan) iter.Seq[row] {
	return func(yield func(row) bool) {
		for _, tried := range []bool{false, true} {
			for row := range b.Rows.keyed(p.salt) {
				if state := p.earlier[row.key].State; (state != "") == tried && b.due(row, state) && !yield(row) {
					return
				}
			}
		}
	}
}
