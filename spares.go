package errand

import (
	"slices"
	"time"

	"github.com/errand/errand/internal/store"
)

const (
	// sparePrefix starts the name of a sandbox that was made for one run.
	sparePrefix = defaultBrowser + ":~"
	// mostKept is how many of those are kept for a caller to come back to.
	mostKept = 16
)

// keptSeat is a spare sandbox that a result has named.
type keptSeat struct {
	*seat
	until time.Time
}

// spare returns the place of a new sandbox, which is there for one run.
func (c *computers) spare() (*seat, error) { return c.place(sparePrefix+store.NewID("s"), true) }

// keep leaves a spare sandbox open for as long as a continuation lasts, or until newer ones need the room.
func (c *computers) keep(s *seat) {
	c.mu.Lock()
	c.kept = slices.DeleteFunc(c.kept, func(kept keptSeat) bool { return kept.seat == s })
	c.kept = append(c.kept, keptSeat{s, time.Now().Add(continuationLife)})
	live := slices.IndexFunc(c.kept, func(kept keptSeat) bool { return time.Now().Before(kept.until) })
	old := slices.Clone(c.kept[:max(live, len(c.kept)-mostKept)])
	c.mu.Unlock()
	for _, kept := range old {
		c.discard(kept.seat)
	}
}

// discard closes a spare sandbox, unless a call is using it.
func (c *computers) discard(s *seat) {
	select {
	case s.turn <- struct{}{}:
	default:
		return
	}
	defer s.leave()
	c.mu.Lock()
	delete(c.seats, s.name)
	c.kept = slices.DeleteFunc(c.kept, func(kept keptSeat) bool { return kept.seat == s })
	c.mu.Unlock()
	s.retire()
	_ = s.stop() // Whatever is left of it goes with the browser.
}
