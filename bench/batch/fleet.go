//go:build linux

package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"time"

	"github.com/errand/errand/internal/batch"
	"github.com/errand/errand/internal/pgtest"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/settings"
)

var rowTime = flag.Duration("row-time", 0, "fleet: how long the application takes over each row")

// fleet runs real workers, each with connections of its own, on a real PostgreSQL. Only their browsers are imitated, so that they fit on one machine.
func fleet(folder string, size int) (err error) {
	const rest = 4 * time.Second
	ctx := context.Background()
	server, err := pgtest.Start(ctx, fmt.Sprint("max_connections=", 2*size+10))
	if err != nil {
		return err
	}
	defer server.Stop()
	shared := settings.Settings{Home: folder, Database: server.Address}
	started := time.Now()
	for range size {
		x, err := imitating(shared, 1)
		if err != nil {
			return err
		}
		defer x.Close()
		worker, err := batch.StartWorker(ctx, x, 1)
		if err != nil {
			return err
		}
		defer worker.Stop() //nolint:errcheck // The measurement is over.
	}
	startup := time.Since(started)

	atRest := usageOf(server)
	time.Sleep(rest)
	before := usageOf(server)
	idle := float64(before.processor-atRest.processor) / float64(before.at.Sub(atRest.at))

	b, err := imitatedBatch()
	if err != nil {
		return err
	}
	x, err := imitating(shared, 1)
	if err != nil {
		return err
	}
	defer x.Close()
	report, err := b.Run(ctx, x)
	after := usageOf(server)
	if err = errors.Join(err, before.err, after.err); err != nil {
		return err
	}
	each := func(total int64) float64 { return float64(total) / float64(*rows) }
	fmt.Printf("%d workers: started in %.1f s; idle, PostgreSQL uses %.2f cores\n", size, startup.Seconds(), idle)
	fmt.Printf("  %d of %d rows done, %.0f a minute; %d connections; PostgreSQL has %.0f MiB\n", report.Tally[store.Done], *rows,
		float64(*rows)/after.at.Sub(before.at).Minutes(), after.connections, mebibytes(family(server.Process.Pid)))
	fmt.Printf("  a row costs PostgreSQL %.1f ms, %.1f commits, %.1f kB of log and %.1f kB of tables\n", each(int64(after.processor-before.processor))/1e6,
		each(after.commits-before.commits), each(after.log-before.log)/1e3, each(after.tables-before.tables)/1e3)
	return nil
}

// usage is what PostgreSQL has used so far.
type usage struct {
	at                                time.Time
	processor                         time.Duration
	connections, commits, log, tables int64
	err                               error
}

func usageOf(server *pgtest.Server) usage {
	u := usage{at: time.Now(), processor: processorTime(family(server.Process.Pid))}
	u.err = server.DB.QueryRow(`SELECT (SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'), txid_current(),
		(pg_current_wal_lsn() - '0/0')::bigint, pg_database_size(current_database())`).Scan(&u.connections, &u.commits, &u.log, &u.tables)
	return u
}
