package batch

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"github.com/errand/errand"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/task"
)

// MaxConcurrency is the most rows that one process runs at once.
const MaxConcurrency = 32

// How often a worker with a free slot looks for rows.
const (
	ownPoll   = 20 * time.Millisecond
	fleetPoll = 500 * time.Millisecond
)

// Worker runs rows from a queue.
type Worker struct {
	river.WorkerDefaults[ticket]
	x      *errand.Executor
	db     *store.Store
	client *river.Client[*sql.Tx]
	// ownQueue is set when the rows are this process's own, which alone may use a computer other than a sandbox.
	ownQueue bool
	slots    chan *slot

	mu sync.Mutex
	// running holds the jobs of the latest runs of batches.
	running map[ticket]*running
}

// running is a batch as its workers see it.
type running struct {
	Job
	salt string
}

// StartWorker takes rows of the fleet's batches, so many at once, until Stop.
func StartWorker(ctx context.Context, x *errand.Executor, concurrency int) (*Worker, error) {
	return startWorker(ctx, x, fleetQueue, concurrency)
}

func startWorker(ctx context.Context, x *errand.Executor, queue string, concurrency int) (*Worker, error) {
	db, err := x.Store(ctx)
	if err != nil {
		return nil, err
	}
	w := &Worker{x: x, db: db, ownQueue: queue != fleetQueue, slots: make(chan *slot, concurrency), running: map[ticket]*running{}}
	for i := range concurrency {
		w.slots <- &slot{x: x, sandbox: SlotName(i)}
	}
	config := river.Config{Workers: river.NewWorkers(), Queues: map[string]river.QueueConfig{queue: {MaxWorkers: concurrency}}, FetchPollInterval: fleetPoll}
	if w.ownQueue {
		config.FetchPollInterval = ownPoll
	}
	river.AddWorker(config.Workers, w)
	if config.ID, err = db.Self(ctx); err != nil {
		return nil, err
	}
	if w.client, err = newClient(ctx, db, config); err != nil {
		return nil, err
	}
	// An interruption lets the rows under way finish.
	return w, w.client.Start(context.WithoutCancel(ctx))
}

// Stop takes no more rows, and waits for those under way.
func (w *Worker) Stop() error { return w.client.Stop(context.Background()) }

// Work runs one row. If it returns with the row not ended, the batch deals with that as with a worker that died.
func (w *Worker) Work(ctx context.Context, job *river.Job[ticket]) error {
	row, err := w.db.QueuedRow(ctx, job.ID)
	if row == nil {
		return err
	}
	batch, err := w.batch(ctx, job.Args)
	if err != nil {
		return err
	}
	var inputs task.Inputs
	if err := json.Unmarshal([]byte(row.Inputs), &inputs); err != nil {
		return err
	}
	s := <-w.slots
	defer func() { w.slots <- s }()
	state, result, begun := s.run(ctx, batch, inputs, func(ctx context.Context) (bool, error) { return w.db.BeginRow(context.WithoutCancel(ctx), job.ID) })
	from := store.Queued
	if begun {
		from = store.Begun
	}
	return w.db.EndRow(context.WithoutCancel(ctx), job.ID, from, state, sealOf(inputs, batch.salt).Seal(result))
}

func (w *Worker) batch(ctx context.Context, of ticket) (*running, error) {
	const kept = 16
	w.mu.Lock()
	defer w.mu.Unlock()
	if known := w.running[of]; known != nil {
		return known, nil
	}
	stored, err := w.db.Batch(ctx, of.Batch)
	if stored == nil {
		return nil, errors.Join(err, errors.New("there is no such batch"))
	}
	batch := &running{salt: stored.Salt}
	if err := task.Decode([]byte(stored.Job), &batch.Job); err != nil {
		return nil, fmt.Errorf("the batch's job is not understood: %w", err)
	}
	if !batch.Sandboxed() && !w.ownQueue {
		return nil, errors.New("a worker runs rows only in sandboxes")
	}
	if len(w.running) >= kept {
		clear(w.running)
	}
	w.running[of] = batch
	return batch, nil
}
