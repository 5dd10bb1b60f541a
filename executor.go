// Package errand runs bounded GUI subtasks for an agent.
//
// An Executor takes a goal, the literal inputs and success checks, and runs
// read, list the options, decide, gate, act, check until the checks prove the job
// done or it has to hand back. loop.go is that loop.
package errand

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/decide"
	"github.com/errand/errand/decide/builtin"
	"github.com/errand/errand/decide/models"
	"github.com/errand/errand/internal/approval"
	"github.com/errand/errand/internal/learn"
	"github.com/errand/errand/internal/policy"
	"github.com/errand/errand/internal/redact"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/settings"
	"github.com/errand/errand/task"
)

// Options configure an Executor. The zero value needs no settings file and no key.
type Options struct {
	Settings settings.Settings
	// Deciders are asked, in order, when the built-in one is unsure.
	Deciders []decide.Decider
	// Sandboxes are computers of the host's own, by name. The Executor closes them.
	Sandboxes map[string]computer.Computer
	// Computers are like Sandboxes, but are the person's, so using one needs approval.
	Computers map[string]computer.Computer
	// Watched says that the host shows the person Questions, so that a call can wait for an Answer.
	Watched bool
}

// Executor runs subtasks. It is safe for concurrent use; calls on one computer take turns.
//
// Its methods return an error only for a call that could not start. Everything
// else, a hand-back included, is a result.
type Executor struct {
	settings settings.Settings
	policy   *policy.Policy
	chain    decide.Chain
	// models are the deciders of the chain after the built-in one.
	models    []decide.Decider
	learner   *learn.Learner
	computers *computers
	waiting   continuations
	board     approval.Board
	events    events
	secrets   redact.Secrets

	// closing ends every call, and calls counts those under way.
	closing context.Context
	close   context.CancelFunc
	calls   sync.RWMutex

	storeMu sync.Mutex
	store   *store.Store
}

var errClosed = errors.New("the executor is closed")

// New checks the options. It starts no browser and opens no file until a call needs one.
func New(options Options) (*Executor, error) {
	if err := options.Settings.Validate(); err != nil {
		return nil, err
	}
	rules, err := policy.New(options.Settings.Policy)
	if err != nil {
		return nil, err
	}
	x := &Executor{settings: options.Settings, policy: rules, learner: new(learn.Learner)}
	for i, config := range options.Settings.Deciders {
		model, err := models.New(config)
		if err != nil {
			return nil, fmt.Errorf("decider %d in the settings: %w", i+1, err)
		}
		x.models = append(x.models, model)
	}
	x.models = append(x.models, options.Deciders...)
	x.chain = decide.Chain{Deciders: append([]decide.Decider{builtin.Decider{}}, x.models...), Thresholds: options.Settings.Thresholds}
	x.computers = newComputers(&x.settings, rules, options.Sandboxes, options.Computers)
	x.board.Watched, x.board.OnChange = options.Watched, func() { x.events.publish(task.Event{Type: task.Changed}) }
	x.closing, x.close = context.WithCancel(context.Background())
	return x, nil
}

// Close cancels the calls under way, ends the browsers that were launched and closes the store.
func (x *Executor) Close() error {
	x.close()
	x.board.Close()
	x.calls.Lock()
	defer x.calls.Unlock()
	err := x.computers.close()
	if x.store != nil {
		x.learner.Stop()
		err, x.store = errors.Join(err, x.store.Close()), nil
	}
	return err
}

func (x *Executor) openStore(ctx context.Context) (*store.Store, error) {
	x.storeMu.Lock()
	defer x.storeMu.Unlock()
	var err error
	if x.store == nil {
		x.store, err = store.Open(ctx, x.settings.Store())
		if err == nil {
			x.learner.Start(x.store)
		}
	}
	return x.store, err
}

// Run carries out a subtask, or continues one that handed back.
func (x *Executor) Run(ctx context.Context, subtask task.Subtask) (*task.Result, error) {
	return x.run(ctx, subtask, false)
}

// run is Run. With alone, a new subtask gets a sandbox of its own.
func (x *Executor) run(ctx context.Context, subtask task.Subtask, alone bool) (*task.Result, error) {
	if subtask.RequestID != "" {
		return once(ctx, x, subtask, func(ctx context.Context, subtask task.Subtask) (*task.Result, error) {
			return x.run(ctx, subtask, alone)
		})
	}
	switch err := subtask.Validate(); {
	case err != nil:
		return nil, err
	case subtask.Resume != "":
		return x.resume(ctx, subtask)
	case subtask.Rollouts() > 1:
		return x.bestOf(ctx, subtask, alone)
	}
	r := x.newRun(subtask)
	if alone {
		var err error
		if r.spare, err = x.computers.spare(); err != nil {
			return nil, err
		}
		r.task.Computer = r.spare.name
	}
	return r.start(ctx, nil)
}

// whileOpen does work that Close must wait for.
func (x *Executor) whileOpen(work func() error) error {
	x.calls.RLock()
	defer x.calls.RUnlock()
	if x.closing.Err() != nil {
		return errClosed
	}
	return work()
}

// withStore does work that needs the store and no computer.
func (x *Executor) withStore(ctx context.Context, work func(*store.Store) error) error {
	return x.whileOpen(func() error {
		db, err := x.openStore(ctx)
		if err != nil {
			return err
		}
		return work(db)
	})
}

type progressKey struct{}

// WithProgress returns a context under which each step of a call is reported as it happens.
func WithProgress(ctx context.Context, report func(task.StepResult)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}
