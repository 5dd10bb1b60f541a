//go:build linux

package faults

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/errand/errand"
	"github.com/errand/errand/computer"
	"github.com/errand/errand/computer/browser"
	"github.com/errand/errand/settings"
	"github.com/errand/errand/task"
)

// silence is how long a call is left to wait for a reply that will not come. The invariants hold wherever this cuts it off.
const silence = 1500 * time.Millisecond

// rig is a browser with a tap in its connection.
type rig struct {
	tap
	process *browser.Process
	home    string
}

func newRig(t *testing.T) *rig {
	r := &rig{home: t.TempDir()}
	var err error
	r.process, err = browser.Launch(t.Context(), browser.Options{Tap: r.wrap})
	check(t, err)
	t.Cleanup(func() { check(t, r.process.Close()) })
	return r
}

// interrupted are the hand-backs that say nothing against going on.
var interrupted = []task.Reason{task.Cancelled, task.Deadline, task.UnknownEffect, task.LoadFailed, task.LoadingTimeout, task.NoProgress, task.NoMatch}

// trial is a subtask that met a fault.
type trial struct {
	// first is how the call ended, and last how it did once resumed for as long as a planner blindly might.
	first, last *task.Result
	method      string
	commands    []string
}

// try runs a subtask in a new sandbox, whose set-up is counted among its commands.
func (r *rig) try(t *testing.T, subtask task.Subtask, nth int, f fault) (got trial) {
	sandbox, err := r.process.NewSandbox(t.Context())
	check(t, err)
	x, err := errand.New(errand.Options{Settings: settings.Settings{Home: r.home}, Sandboxes: map[string]computer.Computer{"browser": sandbox}})
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var method atomic.Value
	r.arm(nth, f, func(struck string) {
		if method.Store(struck); !f.answered {
			time.AfterFunc(silence, cancel)
		} else {
			time.AfterFunc(4*silence, cancel)
		}
	})
	got.first, err = x.Run(ctx, subtask)
	check(t, err)
	got.commands, got.last = r.arm(0, fault{}, nil), got.first
	got.method, _ = method.Load().(string)
	for range scaled(1, 2) {
		if next := got.last.Continuation; next != nil && slices.Contains(interrupted, got.last.Reason) {
			got.last, err = x.Run(t.Context(), task.Subtask{Resume: next.Resume, BudgetMS: int(silence.Milliseconds())})
			check(t, err)
		}
	}
	check(t, x.Close())
	return got
}

// eachCommand calls try for every command of a run and every fault or, by default, for one in every so many.
func eachCommand(t *testing.T, oneIn int, clean func(*testing.T, *rig) []string, try func(t *testing.T, r *rig, nth int, f fault) trial) {
	endings := newTally(t)
	for i, f := range faults {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			commands, stride := clean(t, r), scaled(oneIn, 1)
			t.Logf("a run has %d commands", len(commands))
			for index, method := range commands {
				nth := index + 1
				// A sample also has what once ended in a false done.
				if known := i == 0 && slices.Contains([]string{"Network.enable", "Input.insertText", "Input.dispatchKeyEvent"}, method); !known && nth%stride != i*stride/len(faults) {
					continue
				}
				t.Run(fmt.Sprint(nth), func(t *testing.T) {
					got := try(t, r, nth, f)
					if endings.add(got.first); t.Failed() {
						t.Logf("the command was %s", got.method)
					}
				})
			}
		})
	}
}

func TestNoFailedCommandBreaksAnInvariant(t *testing.T) {
	s := newShop(t)
	var orders atomic.Int64
	order := func(t *testing.T, r *rig, nth int, f fault) trial {
		number := int(orders.Add(1))
		customer, subtask := s.order(number)
		got := r.try(t, subtask, nth, f)
		s.judge(t, number, got.first, audit(t, r.home))
		// A resume passes over a click whose effect is unknown, but the form must be saved as it was meant.
		if got.last.Status == task.Done && !slices.Contains(s.received(customer), wholeOrder[2]) {
			t.Errorf("the resumed run is done, and the shop received %q", s.received(customer))
		}
		return got
	}
	eachCommand(t, 20, func(t *testing.T, r *rig) []string {
		got := order(t, r, 0, fault{})
		if got.first.Status != task.Done {
			t.Fatalf("with no fault: %+v", got.first)
		}
		return got.commands
	}, order)
}

func TestNoFailedCommandHidesARefusedWrite(t *testing.T) {
	subtask := newShop(t).refusedOrder()
	eachCommand(t, 16, func(t *testing.T, r *rig) []string {
		got := r.try(t, subtask, 0, fault{})
		if got.first.Reason != task.RequestFailed {
			t.Fatalf("with no fault: %+v", got.first)
		}
		return got.commands
	}, func(t *testing.T, r *rig, nth int, f fault) trial {
		got := r.try(t, subtask, nth, f)
		if got.last.Status == task.Done {
			t.Errorf("it is done, though the shop refused it; the first call ended %s: %+v", got.first.Reason, got.first.Steps)
		}
		return got
	})
}
