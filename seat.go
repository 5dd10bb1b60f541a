package errand

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/internal/view"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// seat is one computer and what is remembered about its screen between calls.
// Only the call that holds its turn touches the fields after that one.
type seat struct {
	name    string
	sandbox bool
	start   func(context.Context) (computer.Computer, error)
	// headless is set when the person can see it only through the live view, and hosted when the host supplied it.
	headless, hosted bool
	// lease, when set, keeps other processes off the computer during a call.
	lease *flock.Flock
	turn  chan struct{}

	mu        sync.Mutex // guards these two, and changes to computer
	takenOver bool
	grants    map[string]grant

	computer computer.Computer
	// pinned is the window that a desktop shows, and inFront whether it may be raised.
	pinned  *task.Window
	inFront bool
	screen  *screen.Screen
	// changed is when the screen was last seen to differ.
	changed time.Time
	// before is the screen on which the last action was taken, and last the id of its element.
	before *screen.Screen
	last   string
	// edited holds the ids of the fields that have been changed in this document.
	edited   map[string]bool
	document string
	// shown holds the latest screens that callers were given, newest last.
	shown []*screen.Screen
	views view.Cache
	// waiting is the run that last handed back here.
	waiting *run
}

func newSeat(name string, sandbox bool, start func(context.Context) (computer.Computer, error)) *seat {
	return &seat{name: name, sandbox: sandbox, start: start, turn: make(chan struct{}, 1), edited: map[string]bool{}, grants: map[string]grant{}}
}

// take waits for the seat's turn, which leave gives up.
func (s *seat) take(ctx context.Context) error {
	if err := s.lock(ctx); err != nil {
		return fmt.Errorf("the computer %q is busy with another call; try again, or name another computer: %w", s.name, err)
	}
	return nil
}

func (s *seat) lock(ctx context.Context) error {
	select {
	case s.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	if s.lease == nil {
		return nil
	}
	err := os.MkdirAll(filepath.Dir(s.lease.Path()), 0o700)
	if err == nil {
		_, err = s.lease.TryLockContext(ctx, 20*time.Millisecond)
	}
	if err != nil {
		<-s.turn
	}
	return err
}

func (s *seat) leave() {
	if s.lease != nil {
		_ = s.lease.Unlock() // It goes with the process in any case.
	}
	<-s.turn
}

func (s *seat) isTakenOver() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.takenOver
}

func (s *seat) grant(where, by string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.grants[where] = grant{by, time.Now().Add(grantLife)}
}

// granted returns how the person approved a site or application, or "" if they have not, or not lately.
func (s *seat) granted(where string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if given := s.grants[where]; time.Now().Before(given.until) {
		return given.by
	}
	return ""
}

func (s *seat) setComputer(c computer.Computer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.computer = c
}

// wake starts the computer if it is not running, or has died since the last call.
func (s *seat) wake(ctx context.Context) error {
	if s.computer != nil && s.computer.Alive() {
		return nil
	}
	_ = s.stop() // It is past saving.
	started, err := s.start(ctx)
	if err == nil {
		s.setComputer(started)
	}
	return err
}

// retire keeps another computer from taking the place of the one that is there.
func (s *seat) retire() {
	s.start = func(context.Context) (computer.Computer, error) {
		return nil, fmt.Errorf("the computer %q has stopped", s.name)
	}
}

func (s *seat) stop() error {
	stopped := s.computer
	s.setComputer(nil)
	s.pinned, s.screen, s.before, s.shown, s.waiting, s.document = nil, nil, nil, nil, nil, ""
	if stopped == nil {
		return nil
	}
	return stopped.Close()
}

// saw takes in a new read.
func (s *seat) saw(now *screen.Screen) {
	if s.screen != nil && screen.Differs(s.screen, now) {
		s.changed = time.Now()
	}
	if now.Document != s.document && !now.Blocked {
		s.document, s.edited = now.Document, map[string]bool{}
	}
	s.screen = now
}

// show notes that a caller has been given the current screen.
func (s *seat) show() {
	const kept = 4
	if !slices.Contains(s.shown, s.screen) {
		s.shown = append(slices.Clone(s.shown[max(0, len(s.shown)-kept+1):]), s.screen)
	}
}
