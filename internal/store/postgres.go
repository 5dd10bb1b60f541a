package store

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

const (
	// A process says that it is alive at every beat, and is taken for dead after a silence.
	// Being wrong about that costs a review, and never a second send.
	beat    = 2 * time.Second
	silence = 8 * time.Second
	// databaseNow is the one clock that all machines share, in milliseconds.
	databaseNow = "(extract(epoch FROM clock_timestamp()) * 1000)::bigint"
	// migrationLock is any number that other users of the database are unlikely to lock.
	migrationLock = 0x657272616e64
	// connections are all that one process opens. Migrating takes two.
	connections = 2
)

// postgres is a store that machines share.
type postgres struct{ db *sql.DB }

var postgresDialect = dialect{
	goose: goose.DialectPostgres, bytewise: ` COLLATE "C"`,
	among: "= ANY (translate($1, '[]', '{}')::bigint[])", worker: "j.attempted_by[1]",
}

// IsShared reports whether a store's address is PostgreSQL's, and not a path.
func IsShared(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

// Describe returns a store's address without any password.
func Describe(address string) string {
	if !IsShared(address) {
		return address
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return "on PostgreSQL"
	}
	return parsed.Scheme + "://" + parsed.Host + parsed.Path
}

func openPostgres(address string) (*Store, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		// The library's message quotes the address, which may hold a password.
		return nil, errors.New("its address is not understood; write one like postgres://user@host:5432/database?sslmode=require")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	db := stdlib.OpenDB(*config)
	db.SetMaxOpenConns(connections)
	return &Store{db: db, dialect: postgresDialect, backend: postgres{db}}, nil
}

func (postgres) prepare(context.Context) error { return nil }

func (p postgres) Exclusively(ctx context.Context, work func() error) error {
	tx, err := p.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // The lock goes with the connection in any case.
	if _, err := tx.ExecContext(ctx, "SELECT pg_advisory_xact_lock($1)", migrationLock); err != nil {
		return err
	}
	return work()
}

func (p postgres) join(ctx context.Context, id string) (leave func() error, err error) {
	announce := func(ctx context.Context) error {
		_, err := p.db.ExecContext(ctx, "INSERT INTO processes (id, seen_at) VALUES ($1, "+databaseNow+") ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at", id)
		return err
	}
	if err := announce(ctx); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	var beating sync.WaitGroup
	beating.Go(func() {
		for ticks := time.Tick(beat); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
			if err := announce(ctx); err != nil && ctx.Err() == nil {
				slog.Warn("the shared store cannot be reached", "error", err)
			}
		}
	})
	return func() error {
		stop()
		beating.Wait()
		_, err := p.db.Exec("DELETE FROM processes WHERE id = $1 OR seen_at < "+databaseNow+" - $2", id, time.Hour.Milliseconds())
		return err
	}, nil
}

func (p postgres) alive(ctx context.Context) (map[string]bool, error) {
	ids, err := query(ctx, p.db, func(id *string) []any { return []any{id} }, "SELECT id FROM processes WHERE seen_at > "+databaseNow+" - $1", silence.Milliseconds())
	living := make(map[string]bool, len(ids))
	for _, id := range ids {
		living[id] = true
	}
	return living, err
}
