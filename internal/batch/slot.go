package batch

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/errand/errand"
	"github.com/errand/errand/computer"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/task"
)

const (
	// mostTries are given to a row whose browser breaks before anything is sent.
	mostTries = 3
	// rowsPerSandbox bounds what a sandbox can gather, in tabs, storage and memory: Chromium may keep over a MiB of each page that was left.
	rowsPerSandbox = 100
)

// The reasons that only a row can end for.
const (
	setupFailed task.Reason = "setup_failed"
	workerLost  task.Reason = "worker_lost"
)

// SlotName returns the computer on which a worker runs the ith of the rows that it runs at once.
func SlotName(i int) string { return fmt.Sprint("browser:batch-", i+1) }

// slot runs one row at a time. Rows of one batch share its sandbox, which costs as much to make as a row does to run, for as long as each is verified.
type slot struct {
	x       *errand.Executor
	sandbox string
	// batch is the one that the sandbox has been set up for, prepared the computer that this was done on, and rows how many it has run since.
	batch    *running
	prepared computer.Computer
	rows     int
}

// run runs a row. It calls begin before the first action, and reports whether that let it act.
func (s *slot) run(ctx context.Context, batch *running, inputs task.Inputs, begin func(context.Context) (bool, error)) (state store.RowState, ending outcome, begun bool) {
	name := s.sandbox
	if !batch.Sandboxed() {
		name = batch.Subtask.Computer
	}
	var mu sync.Mutex // Rollouts act at the same time.
	withdrawn := false
	guarded := errand.WithCheckpoint(ctx, func(ctx context.Context) (err error) {
		mu.Lock()
		defer mu.Unlock()
		switch {
		case begun:
		case batch.Setup != nil && s.computer(name) != s.prepared:
			err = fmt.Errorf("%w since its setup", computer.ErrBroken)
		default:
			if begun, err = begin(ctx); err == nil && !begun {
				withdrawn, err = true, errors.New("the row has been withdrawn")
			}
		}
		return err
	})
	var result *task.Result
	for try, broke := 0, true; try < mostTries && broke && !begun && !withdrawn; try++ {
		if result, broke = s.prepare(ctx, batch, name); result == nil {
			result = ended(batch.run(guarded, s.x, name, inputs))
			broke = isBreak(result)
		}
		// What a row that was not verified leaves behind, such as a draft, must not become part of the next.
		if s.rows++; result.Status != task.Done && batch.Sandboxed() {
			s.batch = nil
		}
	}
	ending = outcome{Reason: result.Reason, Message: result.Message, RunID: result.RunID, Text: result.Text, Downloads: result.Downloads}
	switch {
	case result.Status == task.Done:
		state = store.Done
	case result.Reason == task.Irreversible || result.Reason == task.Watched:
		state = store.Held
	case begun:
		state = store.Review
	default:
		state = store.Failed
	}
	return state, ending, begun
}

func isBreak(result *task.Result) bool {
	return result.Reason == task.DriverError || result.Reason == task.NotStarted
}

func ended(result *task.Result, err error) *task.Result {
	if err != nil {
		return &task.Result{Status: task.Failed, Reason: task.NotStarted, Message: err.Error()}
	}
	return result
}

// prepare readies the computer for a row. It returns nil, or how that failed and whether the browser broke.
func (s *slot) prepare(ctx context.Context, batch *running, name string) (failure *task.Result, broke bool) {
	worn := batch.Sandboxed() && (batch.Isolate || s.rows >= rowsPerSandbox)
	lost := batch.Setup != nil && (s.prepared == nil || s.computer(name) != s.prepared || !s.prepared.Alive())
	if s.batch != batch || worn || lost {
		if s.batch, s.prepared, s.rows = nil, nil, 0; batch.Sandboxed() {
			_ = s.x.Reset(ctx, name) // It is dropped, even if it does not close cleanly.
		}
		if batch.Setup != nil {
			setup := *batch.Setup
			setup.Computer = name
			if result := ended(s.x.Run(ctx, setup)); result.Status != task.Done {
				return &task.Result{Status: task.Failed, Reason: setupFailed, RunID: result.RunID, Message: fmt.Sprintf("The setup ended %s: %s", result.Reason, result.Message)}, isBreak(result)
			}
		}
		s.batch, s.prepared = batch, s.computer(name)
	}
	// Going to a fragment of the page that is open would not load it again.
	if strings.Contains(batch.Subtask.URL, "#") {
		_, _ = s.x.Open(ctx, task.Open{Target: task.Target{Computer: name}, Move: task.Move{URL: "about:blank"}}) // The row meets any failure again.
	}
	return nil, false
}

func (s *slot) computer(name string) computer.Computer {
	for _, station := range s.x.Stations() {
		if station.Name == name {
			return station.Computer
		}
	}
	return nil
}
