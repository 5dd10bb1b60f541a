//go:build linux

package batch

import (
	"database/sql"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/errand/errand/internal/pgtest"
)

var (
	rows  = flag.Int("rows", 24, "rows in each kill test")
	kills = flag.Int("kills", 4, "kills in each kill test")
)

var enterContacts = []string{"batch", "--setup", "signin.json", "add.json", "rows.csv"}

// contacts starts Django, writes the batch's files, and returns Django's own database.
func contacts(d *desk) *sql.DB {
	host := d.startDjango()
	d.settings = fmt.Sprintf("[policy]\ntest_sites = [%q]\n", host)
	d.write("signin.json", `{"url": "http://%s/admin/", "goal": "Fill in Username and Password and press Log in.",
		"inputs": {"username": "clerk", "password": "only-a-test"}, "success": [{"text": "Site administration"}]}`, host)
	d.write("add.json", `{"url": "http://%s/admin/auth/contact/add/", "goal": "Add the contact.", "success": [{"text": "“{name}” was added"}],
		"steps": [{"op": "fill", "name": "Name", "input": "name"}, {"op": "fill", "name": "Postcode", "input": "postcode"}, {"op": "click", "name": "Save"}]}`, host)
	d.writeRows(*rows)
	app := must(sql.Open("sqlite", filepath.Join(d.folder, "app.db")+"?_pragma=busy_timeout(30000)"))
	d.t.Cleanup(func() { _ = app.Close() })
	return app
}

func count(db *sql.DB, query string, args ...any) (n int) {
	if err := db.QueryRow(query, args...).Scan(&n); err != nil {
		panic(err)
	}
	return n
}

// awaitKill returns a random moment after the application has got the share of the rows that comes before a kill.
func awaitKill(app *sql.DB, batch *process, kill int) {
	batch.until(func() bool { return count(app, "SELECT count(*) FROM auth_contact") >= 2+kill**rows*3/4/(*kills) })
	time.Sleep(rand.N(300 * time.Millisecond))
}

// judge compares the results file with the application's database. A kill may leave no more rows to review than were under way.
func judge(d *desk, app *sql.DB, mostReviews int) {
	results, tally := d.results(), map[string]int{}
	for n, row := range results {
		status, name := row[1], fmt.Sprint("Person ", n)
		entered := count(app, "SELECT count(*) FROM auth_contact WHERE name = ? AND postcode = ?", name, fmt.Sprintf("%06d", n))
		if row[3] != name || entered > 1 || status == "done" && entered != 1 || status != "done" && status != "review" {
			d.t.Errorf("%s was entered %d times, and is reported as %q", name, entered, row)
		}
		if tally[status]++; status == "review" {
			tally["review, "+row[2]]++
			tally["review and entered"] += entered
		}
	}
	d.t.Log(tally)
	if total := count(app, "SELECT count(*) FROM auth_contact"); len(results) != *rows || total != tally["done"]+tally["review and entered"] || tally["review"] > mostReviews {
		d.t.Errorf("%d results for %d rows, and the application has %d", len(results), *rows, total)
	}
}

func TestNoRowIsEnteredTwiceWhileWorkersAndBrowsersAreKilled(t *testing.T) {
	server := must(pgtest.Start(t.Context()))
	t.Cleanup(server.Stop)
	d := newDesk(t)
	d.address = server.Address
	app := contacts(d)
	work := func(i int) *process { return d.start(fmt.Sprint("machine", i), "worker", "--concurrency", "1") }
	workers := []*process{work(0), work(1), work(2)}
	batch := d.start("office", append(enterContacts, "--fleet")...)
	killed := map[string]int{}
	for kill := 0; kill < *kills; kill++ {
		awaitKill(app, batch, kill)
		if i := rand.N(len(workers)); kill%2 == 0 && workers[i].killBrowser() {
			killed["browser"]++
		} else {
			workers[i].end(syscall.SIGKILL)
			workers[i] = work(i)
			killed["worker"]++
		}
	}
	t.Log(killed, " ", lastLine(batch.said()))
	judge(d, app, *kills)

	// What one machine recorded, the others replayed, and all of it is in one audit that holds no value.
	if replayed := count(server.DB, "SELECT count(*) FROM audit WHERE chosen_by = 'replay' AND target LIKE '%Save%'"); replayed < *rows-*kills-3 {
		t.Errorf("only %d rows were replayed", replayed)
	}
	for _, table := range []string{"audit", "decisions", "recordings", "batches", "batch_rows", "river_job"} {
		if n := count(server.DB, "SELECT count(*) FROM "+table+" t WHERE t::text ~ 'Person [0-9]|only-a-test'"); n > 0 {
			t.Errorf("%d rows of %s hold a value", n, table)
		}
	}
	for _, worker := range workers {
		worker.until(func() bool { return count(server.DB, "SELECT count(*) FROM river_job WHERE state = 'available'") == 0 })
		worker.end(syscall.SIGTERM)
	}
}

func TestNoRowIsEnteredTwiceWhileTheOneProcessIsKilled(t *testing.T) {
	d := newDesk(t)
	app := contacts(d)
	run := func() *process { return d.start("office", append(enterContacts, "--concurrency", "3")...) }
	batch, killed := run(), map[string]int{}
	for kill := 0; kill < *kills; kill++ {
		if awaitKill(app, batch, kill); kill%2 == 0 && batch.killBrowser() {
			killed["browser"]++
		} else {
			batch.end(syscall.SIGKILL)
			batch = run()
			killed["process"]++
		}
	}
	t.Log(killed, " ", lastLine(batch.said()))
	judge(d, app, 3**kills)
}

func lastLine(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return lines[len(lines)-1]
}
