package batch

import (
	"context"
	"database/sql"
	"log/slog"
	"os"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/errand/errand/internal/store"
)

const (
	// fleetQueue is the queue that `errand worker` takes rows from. A process that runs its own rows has a queue named for it.
	fleetQueue = "errand"
	// rowLimit only ends a row that has hung. Each of its calls has a budget.
	rowLimit = 40 * time.Minute
)

// ticket is the arguments of a row's River job. The row itself is found by the job's id.
type ticket struct {
	Batch string `json:"batch"`
	// Run tells one run of the batch from the next, whose job may differ.
	Run string `json:"run"`
}

func (ticket) Kind() string { return "errand_row" }

// newClient returns a River client on the store's database, whose tables it makes if need be.
func newClient(ctx context.Context, db *store.Store, config river.Config) (*river.Client[*sql.Tx], error) {
	var driver riverdriver.Driver[*sql.Tx] = riversqlite.New(db.DB())
	if db.Shared() {
		driver = riverdatabasesql.New(db.DB())
	}
	config.Logger = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: config.Logger})
	if err == nil {
		err = db.Exclusively(ctx, func() error {
			_, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	// River never tries a job again: only the batch knows whether that is safe.
	config.MaxAttempts, config.JobTimeout = 1, rowLimit
	config.CompletedJobRetentionPeriod, config.DiscardedJobRetentionPeriod = time.Minute, time.Minute
	// Without a listener, a worker needs no connection of its own, and a pooler can stand between.
	config.PollOnly, config.FetchCooldown = true, 2*time.Millisecond
	return river.NewClient(driver, &config)
}
