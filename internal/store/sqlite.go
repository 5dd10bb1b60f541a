package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// sqliteFile is a store on this machine. A process is alive while it holds the lock on a file of its own.
type sqliteFile struct {
	db   *sql.DB
	path string
}

var sqliteDialect = dialect{
	goose: goose.DialectSQLite3,
	among: "IN (SELECT value FROM json_each($1))", worker: "json_extract(j.attempted_by, '$[0]')",
}

func openSQLite(path string) (*Store, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close() // Made here only to make it private.
	}
	// secure_delete leaves nothing in the file of a batch's rows once they are finished.
	options := url.Values{"_txlock": {"immediate"}, "_pragma": {"busy_timeout(10000)", "synchronous(FULL)", "secure_delete(ON)"}}
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+"?"+options.Encode())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	return &Store{db: db, dialect: sqliteDialect, backend: sqliteFile{db, path}}, nil
}

func (f sqliteFile) prepare(ctx context.Context) error {
	var tables int
	if err := f.db.QueryRowContext(ctx, "SELECT count(*) FROM sqlite_schema").Scan(&tables); err != nil {
		// A full disk fails here too, and is no reason to give the store up.
		if failure, ok := errors.AsType[*sqlite.Error](err); !ok || failure.Code() != sqlite3.SQLITE_NOTADB && failure.Code()&0xff != sqlite3.SQLITE_CORRUPT {
			return fmt.Errorf("check that its disk has room and can be written to: %w", err)
		}
		return fmt.Errorf("it is damaged, and was left as it is; restore it from a backup or move it away: %w", err)
	}
	if tables > 0 {
		return nil
	}
	_, err := f.db.ExecContext(ctx, "PRAGMA journal_mode = WAL")
	return err
}

func (f sqliteFile) Exclusively(ctx context.Context, work func() error) error {
	lock := flock.New(f.path + ".lock")
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

func (f sqliteFile) processes() string { return f.path + ".processes" }

func (f sqliteFile) join(ctx context.Context, id string) (leave func() error, err error) {
	if err := os.MkdirAll(f.processes(), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(f.processes(), id))
	// Between its making and its locking, the file must not be cleared away as a dead process's.
	err = f.Exclusively(ctx, lock.Lock)
	return func() error {
		defer os.Remove(lock.Path())
		return lock.Close()
	}, err
}

func (f sqliteFile) alive(ctx context.Context) (map[string]bool, error) {
	living := map[string]bool{}
	return living, f.Exclusively(ctx, func() error {
		entries, err := os.ReadDir(f.processes())
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		for _, entry := range entries {
			lock := flock.New(filepath.Join(f.processes(), entry.Name()))
			if free, _ := lock.TryLock(); !free {
				living[entry.Name()] = true
			} else if lock.Close() == nil {
				_ = os.Remove(lock.Path()) // The next look tries again.
			}
		}
		return err
	})
}
