// Package store keeps Errand's records in SQLite, or in PostgreSQL for machines to share.
// Callers replace inputs' values by their names first.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

const (
	// flushDelay is how long a write that need not be durable waits for one that must, to share its sync.
	flushDelay = 200 * time.Millisecond
	// writeLimit bounds a write to a database that has stopped answering.
	writeLimit = 30 * time.Second
)

// Store is an open database. Several processes may share it.
type Store struct {
	db *sql.DB
	backend
	dialect dialect

	writeMu sync.Mutex // keeps queued writes in order

	mu     sync.Mutex // guards the fields below
	queued []statement
	timer  *time.Timer
	// runs counts, by key, the runs of recordings that are yet to be written, and counting is due to write them.
	runs     map[string]int
	counting *time.Timer

	joinMu sync.Mutex // guards the fields below
	self   string
	leave  func() error
}

// backend is what SQLite and PostgreSQL do differently.
type backend interface {
	presence
	// prepare comes before the migrations.
	prepare(ctx context.Context) error
	// Exclusively does work, such as a migration, while no other process does.
	Exclusively(ctx context.Context, work func() error) error
}

// dialect is what they say differently.
type dialect struct {
	goose goose.Dialect
	// bytewise makes a column compare as bytes, among tests one against $1, a list of numbers in JSON, and worker is who took River's job j.
	bytewise, among, worker string
}

type statement struct {
	query string
	args  []any
}

// Open opens the store at a path or a PostgreSQL address, making or upgrading it as needed.
func Open(ctx context.Context, address string) (*Store, error) {
	open := openSQLite
	if IsShared(address) {
		open = openPostgres
	}
	s, err := open(address)
	if err == nil {
		if err = s.Exclusively(ctx, func() error { return s.migrate(ctx) }); err != nil {
			err = errors.Join(err, s.db.Close())
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the store %s cannot be used: %w", Describe(address), err)
	}
	return s, nil
}

func (s *Store) migrate(ctx context.Context) error {
	if err := s.prepare(ctx); err != nil {
		return err
	}
	files, _ := fs.Sub(migrations, "migrations")
	provider, err := goose.NewProvider(s.dialect.goose, s.db, files)
	if err != nil {
		return err
	}
	current, latest, err := provider.GetVersions(ctx)
	switch {
	case err != nil:
	case current > latest:
		err = fmt.Errorf("a newer Errand wrote it (format %d; this one reads up to %d), and it was left as it is; upgrade Errand", current, latest)
	case current < latest:
		_, err = provider.Up(ctx)
	}
	return err
}

// Close writes what is queued and closes the database.
func (s *Store) Close() error {
	err := s.flushRuns(context.Background())
	s.joinMu.Lock()
	defer s.joinMu.Unlock()
	if s.leave != nil {
		err, s.leave = errors.Join(err, s.leave()), nil
	}
	return errors.Join(err, s.db.Close())
}

// Flush writes what is queued.
func (s *Store) Flush(ctx context.Context) error { return s.commit(ctx) }

// later queues a write whose loss in a crash would do no harm.
func (s *Store) later(query string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queued = append(s.queued, statement{query, args})
	if s.timer == nil {
		s.timer = after(flushDelay, s.Flush)
	}
}

func after(delay time.Duration, flush func(context.Context) error) *time.Timer {
	return time.AfterFunc(delay, func() {
		if err := flush(context.Background()); err != nil {
			slog.Warn("decisions, effects or counts were not recorded", "error", err)
		}
	})
}

// commit makes the queued writes and the given ones durable, in one transaction.
func (s *Store) commit(ctx context.Context, statements ...statement) error {
	_, err := s.change(ctx, statements...)
	return err
}

// change is commit, and reports whether the last statement changed a row.
func (s *Store) change(ctx context.Context, statements ...statement) (changed bool, err error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	s.mu.Lock()
	statements, s.queued = append(s.queued, statements...), nil
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
	}
	s.mu.Unlock()
	if len(statements) == 0 {
		return false, nil
	}
	// The queue holds other calls' writes, which this call's cancellation must not lose.
	err = s.transact(context.WithoutCancel(ctx), func(ctx context.Context, tx *sql.Tx) (err error) {
		changed, err = execute(ctx, tx, statements...)
		return err
	})
	return changed && err == nil, err
}

func (s *Store) transact(ctx context.Context, work func(context.Context, *sql.Tx) error) error {
	if s.Shared() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, writeLimit)
		defer cancel()
	}
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(ctx, tx); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

func execute(ctx context.Context, tx *sql.Tx, statements ...statement) (changed bool, err error) {
	for _, write := range statements {
		for i, arg := range write.args {
			// A page's text can hold bytes that PostgreSQL refuses.
			value, _ := driver.DefaultParameterConverter.ConvertValue(arg)
			if text, ok := value.(string); ok {
				write.args[i] = strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "?"), "?")
			}
		}
		result, err := tx.ExecContext(ctx, write.query, write.args...)
		if err != nil {
			return false, err
		}
		rows, _ := result.RowsAffected() // Both drivers count them.
		changed = rows > 0
	}
	return changed, nil
}

// Shared reports whether the store is on PostgreSQL.
func (s *Store) Shared() bool { return s.dialect.goose == goose.DialectPostgres }

// NewID returns a unique id with the given prefix. Later ids sort after earlier ones.
func NewID(prefix string) string {
	idMu.Lock()
	defer idMu.Unlock()
	lastID = max(lastID+1, time.Now().UnixMicro())
	return prefix + "_" + strconv.FormatInt(lastID, 36) + strings.ToLower(rand.Text()[:5])
}

var (
	idMu   sync.Mutex
	lastID int64
)

// collect is query, after writing what is queued.
func collect[T any](ctx context.Context, s *Store, fields func(*T) []any, text string, args ...any) ([]T, error) {
	if err := s.Flush(ctx); err != nil {
		return nil, err
	}
	return query(ctx, s.db, fields, text, args...)
}

// one is query for a single row, and returns nil if there is none.
func one[T any](ctx context.Context, s *Store, fields func(*T) []any, text string, args ...any) (*T, error) {
	found, err := query(ctx, s.db, fields, text, args...)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// query scans each row with fields, which returns the places for its columns.
func query[T any](ctx context.Context, db *sql.DB, fields func(*T) []any, text string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, text, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}
