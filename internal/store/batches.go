package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
)

// Batch is the record of a batch, which outlasts each run of it.
type Batch struct {
	Name, Salt string
	// Digest is that of the job that was last run, and Job the job itself while it runs.
	Digest, Job string
	owner       string
}

// RowState is how far a row of a batch has got.
type RowState string

// The states. A row leaves Queued once, so only one worker ever acts on it.
const (
	Queued RowState = "queued" // nothing has been sent
	Begun  RowState = "begun"  // an action may have been sent
	Done   RowState = "done"
	Review RowState = "review" // it was begun, and not verified
	Held   RowState = "held"   // it stopped before a step that needs the person
	Failed RowState = "failed" // it ended with nothing sent
)

// Ended reports whether no worker has anything more to do with the row.
func (s RowState) Ended() bool { return s != Queued && s != Begun }

// BatchRow is one row of a batch.
type BatchRow struct {
	Key    string
	Ticket int64
	State  RowState
	// Inputs is JSON, and Result is sealed.
	Inputs, Result string
}

// ErrRunning is returned for a batch that a living process is running.
var ErrRunning = errors.New("another process is running it")

// DB returns the database, for River to keep its jobs in.
func (s *Store) DB() *sql.DB { return s.db }

// Batch returns the batch of that name, or nil.
func (s *Store) Batch(ctx context.Context, name string) (*Batch, error) {
	fields := func(b *Batch) []any { return []any{&b.Name, &b.Salt, &b.Digest, &b.Job, &b.owner} }
	return one(ctx, s, fields, "SELECT name, salt, digest, job, owner FROM batches WHERE name = $1", name)
}

// TakeBatch makes a batch this process's, and makes the batch if it is new. The rows that an earlier run left queued are withdrawn.
func (s *Store) TakeBatch(ctx context.Context, name string) (*Batch, error) {
	self, err := s.Self(ctx)
	if err == nil {
		err = s.commit(ctx, statement{"INSERT INTO batches (name, salt, digest, job, owner) VALUES ($1, $2, '', '', '') ON CONFLICT DO NOTHING", []any{name, rand.Text()}})
	}
	if err != nil {
		return nil, err
	}
	batch, err := s.Batch(ctx, name)
	if err != nil {
		return nil, err
	}
	if alive, err := s.Alive(ctx, batch.owner); err != nil || alive {
		return nil, errors.Join(err, ErrRunning)
	}
	taken, err := s.change(ctx, statement{"UPDATE batches SET owner = $1 WHERE name = $2 AND owner = $3", []any{self, name, batch.owner}})
	if !taken {
		return nil, errors.Join(err, ErrRunning)
	}
	return batch, s.Withdraw(ctx, name)
}

// SetJob says what a batch's rows are to be run with.
func (s *Store) SetJob(ctx context.Context, name, digest, job string) error {
	return s.commit(ctx, statement{"UPDATE batches SET digest = $1, job = $2 WHERE name = $3", []any{digest, job, name}})
}

// Withdraw deletes a batch's rows that have not been begun, so that no worker can begin them.
func (s *Store) Withdraw(ctx context.Context, name string) error {
	return s.commit(ctx, statement{"DELETE FROM batch_rows WHERE batch = $1 AND state = $2", []any{name, Queued}})
}

// LeaveBatch ends this process's run of a batch.
func (s *Store) LeaveBatch(ctx context.Context, name string) error {
	if err := s.Withdraw(ctx, name); err != nil {
		return err
	}
	err := s.commit(ctx, statement{"UPDATE batches SET job = '', owner = '' WHERE name = $1", []any{name}})
	if err == nil && !s.Shared() {
		_, err = s.db.ExecContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)") // The log still holds the rows' values.
	}
	return err
}

// Enqueue stores rows, and sets their tickets, in one transaction with the jobs that issue makes for them.
// A row that is already there is replaced only if it is in the given row's state.
func (s *Store) Enqueue(ctx context.Context, batch string, rows []BatchRow, issue func(context.Context, *sql.Tx) ([]int64, error)) error {
	return s.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		tickets, err := issue(ctx, tx)
		for i := 0; err == nil && i < len(rows); i++ {
			rows[i].Ticket = tickets[i]
			var stored bool
			stored, err = execute(ctx, tx, statement{`INSERT INTO batch_rows (batch, key, ticket, state, inputs, result) VALUES ($1, $2, $3, $4, $5, '')
				ON CONFLICT (batch, key) DO UPDATE SET ticket = excluded.ticket, state = excluded.state, inputs = excluded.inputs, result = '' WHERE batch_rows.state = $6`,
				[]any{batch, rows[i].Key, tickets[i], Queued, rows[i].Inputs, rows[i].State}})
			if !stored {
				rows[i].Ticket = 0
			}
		}
		return err
	})
}

// QueuedRow returns the row that a ticket is for, or nil if it has been withdrawn, begun or given another.
func (s *Store) QueuedRow(ctx context.Context, ticket int64) (*BatchRow, error) {
	return one(ctx, s, (*BatchRow).fields, "SELECT "+batchRowColumns+" FROM batch_rows WHERE ticket = $1 AND state = $2", ticket, Queued)
}

// BeginRow reports whether the ticket's holder may act. Once it has said so, that is on disk, and it never says so again.
func (s *Store) BeginRow(ctx context.Context, ticket int64) (bool, error) {
	return s.change(ctx, statement{"UPDATE batch_rows SET state = $1 WHERE ticket = $2 AND state = $3", []any{Begun, ticket, Queued}})
}

// EndRow moves a row on from a state, and forgets its values.
func (s *Store) EndRow(ctx context.Context, ticket int64, from, to RowState, result string) error {
	return s.commit(ctx, statement{"UPDATE batch_rows SET state = $1, result = $2, inputs = '' WHERE ticket = $3 AND state = $4", []any{to, result, ticket, from}})
}

const batchRowColumns = "key, ticket, state, inputs, result"

func (r *BatchRow) fields() []any { return []any{&r.Key, &r.Ticket, &r.State, &r.Inputs, &r.Result} }

// BatchRow returns one row of a batch, or nil.
func (s *Store) BatchRow(ctx context.Context, batch, key string) (*BatchRow, error) {
	return one(ctx, s, (*BatchRow).fields, "SELECT "+batchRowColumns+" FROM batch_rows WHERE batch = $1 AND key = $2", batch, key)
}

// BatchRows returns a batch's rows, without their values and results.
func (s *Store) BatchRows(ctx context.Context, batch string) ([]BatchRow, error) {
	return query(ctx, s.db, (*BatchRow).fields, "SELECT key, ticket, state, '', '' FROM batch_rows WHERE batch = $1", batch)
}

// Standing is where a row stands, with its job.
type Standing struct {
	Ticket int64
	State  RowState
	// Job is River's state of its job, or empty if that has gone. Worker is the process that took the job.
	Job, Worker string
}

// Standings returns those of the rows that still have the given tickets.
func (s *Store) Standings(ctx context.Context, tickets []int64) ([]Standing, error) {
	fields := func(r *Standing) []any { return []any{&r.Ticket, &r.State, &r.Job, &r.Worker} }
	return query(ctx, s.db, fields, "SELECT r.ticket, r.state, COALESCE(CAST(j.state AS TEXT), ''), COALESCE("+s.dialect.worker+", '')"+
		" FROM batch_rows r LEFT JOIN river_job j ON j.id = r.ticket WHERE r.ticket "+s.dialect.among, JSON[[]int64]{tickets})
}
