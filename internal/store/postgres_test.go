//go:build unix

package store_test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/errand/errand/internal/pgtest"
	"github.com/errand/errand/internal/store"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestMachinesShareAStoreOnPostgreSQL(t *testing.T) {
	ctx := t.Context()
	server, err := pgtest.Start(ctx)
	must(t, err)
	t.Cleanup(server.Stop)

	// They start together on an empty database, and race for one request.
	stores := make([]*store.Store, 4)
	var started sync.WaitGroup
	var claims atomic.Int32
	for i := range stores {
		started.Go(func() {
			stores[i] = open(t, server.Address)
			if first, err := stores[i].ClaimRequest(ctx, "id", "arguments"); err != nil || first != nil && !first.Running {
				t.Error(first, err)
			} else if first == nil {
				claims.Add(1)
			}
		})
	}
	if started.Wait(); claims.Load() != 1 {
		t.Fatal(claims.Load(), "claims won")
	}

	a, b := stores[0], stores[1]
	must(t, a.Audit(ctx, store.Action{ID: "a_1", Target: "bytes\x00\xff of a page", DecisionID: "d_1"}),
		a.PutRecordings(ctx, store.Recording{Key: "skill:add", Data: "{}", Runs: 1}, store.Recording{Key: "skillful", Data: "{}"}), a.PutHead(ctx, "field", "{}"))
	a.AddFullDecision(store.FullDecision{Decision: store.Decision{ID: "d_1", At: 1 << 50, Confidence: 0.5}})
	a.SetEffect("a_1", "confirmed")
	a.AddLesson("field", "{}")
	a.CountRun("skill:add")
	must(t, a.CountFailure(ctx, "skill:add"), a.Label(ctx, "d_1", store.Success, "o1"), a.Prune(ctx))
	steps, stepsErr := b.LatestSteps(ctx, 10)
	skills, skillsErr := b.Skills(ctx)
	lessons, lessonsErr := b.Lessons(ctx, "field", "")
	must(t, stepsErr, skillsErr, lessonsErr)
	if len(steps) != 1 || steps[0].Effect != "confirmed" || steps[0].Confidence != 0.5 || len(lessons) != 1 || len(skills) != 1 || skills[0].Runs != 2 || skills[0].Failures != 1 {
		t.Error(steps, skills, lessons)
	}

	_, err = server.DB.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, true)")
	must(t, err)
	if _, err := store.Open(ctx, strings.Replace(server.Address, "@", ":hunter2@", 1)); err == nil || !strings.Contains(err.Error(), "newer Errand") || strings.Contains(err.Error(), "hunter2") {
		t.Error(err)
	}
}
