package batch

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/errand/errand"
	"github.com/errand/errand/internal/store"
)

const (
	// tick is how often the rows under way are looked at, and roll how often their workers are.
	tick = 100 * time.Millisecond
	roll = time.Second
	// Until one is done, rows are run one at a time, and so many that fail stop the batch. After that, it takes mostFailures in a row.
	trialRows    = 3
	mostFailures = 20
	// mostLosses is how many workers may die under a row that they have not begun.
	mostLosses = 5
	// leastBacklog rows wait in the queue, so that no worker does. mostAtOnce are added in one transaction.
	leastBacklog = 32
	mostAtOnce   = 2000
)

// Progress is how a batch stands.
type Progress struct {
	Tally Tally
	// Unattended is set while rows wait and no worker has any.
	Unattended bool
}

// Report is how a run of a batch ended.
type Report struct {
	Tally Tally
	// Stopped says why rows were left, if any were.
	Stopped string
}

// feeder is one run of a batch.
type feeder struct {
	*Batch
	*plan
	db     *store.Store
	client *river.Client[*sql.Tx]
	job    river.InsertManyParams

	next func() (row, bool)
	// left counts the rows that are yet to be fed, and out holds those that have been and have not ended, by ticket.
	left int
	out  map[int64]*fed
	// waiting and taken count those that are in the queue and with a worker, and ended those that ended in the last tick.
	waiting, taken, ended int
	failures              int
	// allowance is how many rows the rate lets start, as of allowedAt.
	allowance           float64
	allowedAt, rolledAt time.Time
	stopped             string
}

// fed is a row that is out. One that an earlier run began has no inputs, and is counted only if it is still in the file.
type fed struct {
	store.BatchRow
	counted store.RowState
	losses  int
}

// Run runs the rows that are due. When ctx ends, it starts no more, and waits for those that have been begun.
func (b *Batch) Run(ctx context.Context, x *errand.Executor) (report *Report, err error) {
	db, err := x.Store(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := db.TakeBatch(ctx, b.Name)
	if err != nil {
		return nil, fmt.Errorf("the batch %q: %w", b.Name, err)
	}
	interrupted := ctx.Done()
	ctx = context.WithoutCancel(ctx)
	defer func() { err = errors.Join(err, db.LeaveBatch(ctx, b.Name)) }()
	f := &feeder{Batch: b, db: db, out: map[int64]*fed{}, allowance: 1, allowedAt: time.Now()}
	if f.plan, err = b.plan(ctx, db, stored); err != nil {
		return nil, err
	}
	stop, err := f.start(ctx, x)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, stop()) }()
	rows, release := iter.Pull(b.dueRows(f.plan))
	defer release()
	f.next, f.left = rows, f.tally[store.Queued]
	f.adopt()

	for ticks := time.Tick(tick); err == nil; {
		if err = errors.Join(f.look(ctx), f.feed(ctx)); b.Progress != nil {
			b.Progress(Progress{f.tally, f.waiting > 0 && f.taken+f.ended == 0})
		}
		if len(f.out) == 0 && (f.left == 0 || f.stopped != "") {
			break
		}
		select {
		case <-ticks:
		case <-interrupted:
			interrupted, err = nil, errors.Join(err, f.stop(ctx, "it was interrupted"))
		}
	}
	return &Report{f.tally, f.stopped}, err
}

// start publishes the job, and starts this process's own worker unless the fleet is to run the rows.
func (f *feeder) start(ctx context.Context, x *errand.Executor) (stop func() error, err error) {
	job := *f.Job
	job.Subtask.Inputs = nil
	text, _ := json.Marshal(job) // It is plain data.
	if err := f.db.SetJob(ctx, f.Name, f.Job.digest(f.salt), string(text)); err != nil {
		return nil, err
	}
	f.job = river.InsertManyParams{Args: ticket{f.Name, store.NewID("b")}, InsertOpts: &river.InsertOpts{Queue: fleetQueue}}
	if f.Concurrency == 0 {
		f.client, err = newClient(ctx, f.db, river.Config{})
		return func() error { return nil }, err
	}
	f.job.InsertOpts.Queue = store.NewID("q")
	worker, err := startWorker(ctx, x, f.job.InsertOpts.Queue, f.Concurrency)
	if err != nil {
		return nil, err
	}
	f.client = worker.client
	return worker.Stop, nil
}

// adopt takes over the rows that an earlier run began. Their workers may still be alive.
func (f *feeder) adopt() {
	for _, row := range f.earlier {
		if row.State == store.Begun {
			f.out[row.Ticket] = &fed{BatchRow: row}
		}
	}
	if len(f.out) == 0 {
		return
	}
	for row := range f.Rows.keyed(f.salt) {
		if earlier := f.earlier[row.key]; earlier.State == store.Begun {
			f.out[earlier.Ticket].counted = store.Begun
		}
	}
}

// look takes in what has become of the rows that are out.
func (f *feeder) look(ctx context.Context) error {
	f.waiting, f.taken, f.ended = 0, 0, 0
	if len(f.out) == 0 {
		return nil
	}
	standings, err := f.db.Standings(ctx, slices.Collect(maps.Keys(f.out)))
	// Read second, this holds every worker that had taken a row by then and is still alive.
	var living map[string]bool
	if err == nil && time.Since(f.rolledAt) >= roll {
		living, err = f.db.Living(ctx)
		f.rolledAt = time.Now()
	}
	if err != nil {
		return err
	}
	before, lost := f.out, []store.Standing{}
	f.out = make(map[int64]*fed, len(standings))
	for _, now := range standings {
		row := before[now.Ticket]
		if now.State.Ended() {
			f.count(row, now.State)
			continue
		}
		switch f.out[now.Ticket] = row; {
		case now.Job == string(rivertype.JobStateAvailable):
			f.waiting++
		case now.Job == string(rivertype.JobStateRunning) && (living == nil || living[now.Worker]):
			f.taken++
		default:
			lost = append(lost, now)
		}
	}
	for _, now := range lost {
		if err := f.recover(ctx, now); err != nil {
			return err
		}
	}
	switch {
	case f.KeepGoing || f.left+len(f.out) == 0:
	case !f.proven && f.failures >= trialRows:
		return f.stop(ctx, fmt.Sprintf("its first %d rows all failed", trialRows))
	case f.failures >= mostFailures:
		return f.stop(ctx, fmt.Sprintf("%d rows in a row failed", mostFailures))
	}
	return nil
}

func (f *feeder) count(row *fed, state store.RowState) {
	if f.ended++; row.counted != "" {
		f.tally[row.counted]--
		f.tally[state]++
	}
	if state == store.Done {
		f.proven, f.failures = true, 0
	} else if row.losses == 0 {
		f.failures++
	}
}

// recover deals with a row whose worker has gone. Each write holds only if the row is still as it was seen, so a worker that is in fact alive does no harm.
func (f *feeder) recover(ctx context.Context, now store.Standing) error {
	row := f.out[now.Ticket]
	switch row.losses++; {
	case now.State == store.Begun:
		return f.db.EndRow(ctx, now.Ticket, store.Begun, store.Review, "")
	case row.losses >= mostLosses:
		return f.db.EndRow(ctx, now.Ticket, store.Queued, store.Failed, "")
	}
	again := []store.BatchRow{{Key: row.Key, Inputs: row.Inputs, State: store.Queued}}
	if err := f.enqueue(ctx, again); err != nil || again[0].Ticket == 0 {
		return err
	}
	delete(f.out, now.Ticket)
	f.out[again[0].Ticket] = row
	return nil
}

// room returns how many rows may be added to the queue now.
func (f *feeder) room() int {
	backlog := leastBacklog + f.taken + 4*f.ended
	room := backlog - f.waiting
	if f.PerMinute > 0 {
		// No more than a second's worth is saved up or left waiting, so that rows never start in a burst.
		burst, now := max(1, f.PerMinute/60), time.Now()
		f.allowance, f.allowedAt = min(f.allowance+f.PerMinute*now.Sub(f.allowedAt).Minutes(), burst+f.PerMinute*tick.Minutes()), now
		room = min(int(f.allowance), int(burst)-f.waiting)
	} else if room < backlog/2 {
		room = 0
	}
	if !f.proven && !f.KeepGoing {
		room = min(room, 1-len(f.out))
	}
	return min(room, f.left, mostAtOnce)
}

func (f *feeder) feed(ctx context.Context) error {
	room := f.room()
	if room <= 0 || f.stopped != "" {
		return nil
	}
	rows := make([]store.BatchRow, room)
	for i := range rows {
		row, _ := f.next()
		inputs, _ := json.Marshal(row.inputs) // They are text.
		rows[i] = store.BatchRow{Key: row.key, Inputs: string(inputs), State: f.earlier[row.key].State}
	}
	if err := f.enqueue(ctx, rows); err != nil {
		return err
	}
	f.left, f.allowance = f.left-room, f.allowance-float64(room)
	for _, row := range rows {
		if row.Ticket == 0 {
			return errors.New("another process has taken the batch over")
		}
		f.out[row.Ticket] = &fed{BatchRow: row, counted: store.Queued}
	}
	return nil
}

func (f *feeder) enqueue(ctx context.Context, rows []store.BatchRow) error {
	return f.db.Enqueue(ctx, f.Name, rows, func(ctx context.Context, tx *sql.Tx) ([]int64, error) {
		jobs, err := f.client.InsertManyTx(ctx, tx, slices.Repeat([]river.InsertManyParams{f.job}, len(rows)))
		tickets := make([]int64, len(jobs))
		for i, inserted := range jobs {
			tickets[i] = inserted.Job.ID
		}
		return tickets, err
	})
}

// stop withdraws the rows that have not been begun.
func (f *feeder) stop(ctx context.Context, why string) error {
	if f.stopped != "" {
		return nil
	}
	f.stopped = why
	return f.db.Withdraw(ctx, f.Name)
}
