package errand

import (
	"context"

	"github.com/errand/errand/internal/store"
)

type checkpointKey struct{}

// WithCheckpoint returns a context whose calls ask pass before they send an action, other than a page load, a scroll or a hover.
// An error from it ends the call with that action unsent. A host that writes down what it let pass knows, after a crash, which calls did nothing.
func WithCheckpoint(ctx context.Context, pass func(context.Context) error) context.Context {
	return context.WithValue(ctx, checkpointKey{}, pass)
}

// Reset closes a computer that Errand started, so that the next call finds a new one. A sandbox loses its cookies and storage.
func (x *Executor) Reset(ctx context.Context, computer string) error {
	place, err := x.computers.seat(computer)
	if err != nil || place.hosted {
		return err
	}
	x.calls.RLock()
	defer x.calls.RUnlock()
	if err := place.take(ctx); err != nil {
		return err
	}
	defer place.leave()
	return place.stop()
}

// Store returns the executor's open store, for the parts of Errand that keep their own records in it.
func (x *Executor) Store(ctx context.Context) (db *store.Store, err error) {
	err = x.withStore(ctx, func(open *store.Store) error {
		db = open
		return nil
	})
	return db, err
}
