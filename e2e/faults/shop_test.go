//go:build linux

package faults

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/task"
)

var (
	full = flag.Bool("full", false, "try every fault, and not a sample")
	seed = flag.Uint64("seed", 1, "the seed of the random moments")
)

// scaled returns how many times to try something.
func scaled(sample, whole int) int {
	if *full {
		return whole
	}
	return sample
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shop is an application in which no write can be repeated harmlessly.
type shop struct {
	*httptest.Server
	mu sync.Mutex
	// writes holds what was received for each customer.
	writes map[string][]string
}

// The writes of a whole order, and the control that causes each.
var (
	wholeOrder = []string{"/item", "/search", "/save Large on"}
	causes     = map[string]string{"/item": `"One more"`, "/search": "Enter on", "/save": `"OK"`}
)

// barred is a customer whose writes are refused.
const barred = "Barred"

func newShop(t testing.TB) *shop {
	s := &shop{writes: map[string][]string{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/order":
			http.ServeFile(w, r, "testdata/order.html")
		case r.Method != http.MethodPost:
			fmt.Fprint(w, `<!doctype html><link rel=icon href=data:,><a href=/order>New order</a>`)
		case r.FormValue("customer") == barred, r.URL.Path == "/item" && r.FormValue("customer") == "":
			w.WriteHeader(http.StatusForbidden)
		default:
			s.mu.Lock()
			defer s.mu.Unlock()
			customer := r.FormValue("customer")
			s.writes[customer] = append(s.writes[customer], strings.TrimSpace(r.URL.Path+" "+r.FormValue("size")+" "+r.FormValue("gift")))
			fmt.Fprint(w, `<!doctype html><link rel=icon href=data:,><p>The order was saved.`)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *shop) received(customer string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.writes[customer])
}

func step(op task.Op, name string) task.Step { return task.Step{Op: op, Name: task.Guesses{name}} }

var fillCustomer = task.Step{Op: task.Fill, Name: task.Guesses{"Customer"}, Input: "who"}

// order is a job with most kinds of action. Its check sees only the last, so a step that is lost on the way shows as a false done.
// Its goal has a number, by which its rows are found in the audit.
func (s *shop) order(number int) (customer string, subtask task.Subtask) {
	customer = fmt.Sprintf("Buyer%d", number)
	return customer, task.Subtask{
		URL: s.URL, Goal: goalOf(number), Inputs: task.Inputs{"who": task.Literal(customer)}, Cache: "off",
		Steps: []task.Step{
			step(task.Click, "New order"), fillCustomer, {Op: task.Select, Name: task.Guesses{"Size"}, Value: task.Guesses{"Large"}}, step(task.Check, "Gift"),
			step(task.Click, "One more"), {Op: task.Key, Name: task.Guesses{"Stock"}, Key: "Enter"}, step(task.Click, "Save"), step(task.Click, "OK"),
		},
		Success: []task.Condition{{Text: "was saved"}},
	}
}

func goalOf(number int) string { return fmt.Sprintf("Enter order %d", number) }

// refusedOrder is a job that the page says has worked, and the server refuses.
func (s *shop) refusedOrder() task.Subtask {
	return task.Subtask{
		URL: s.URL + "/order", Goal: "Add an item", Inputs: task.Inputs{"who": barred}, Cache: "off",
		Steps: []task.Step{fillCustomer, step(task.Click, "One more")}, Success: []task.Condition{{Text: "item was noted"}},
	}
}

// audit opens the store, which must be possible after any fault, and returns its rows.
func audit(t testing.TB, home string) []store.Action {
	t.Helper()
	db, err := store.Open(t.Context(), filepath.Join(home, "errand.db"))
	check(t, err)
	defer db.Close()
	rows, err := db.Actions(t.Context(), "", 1<<20)
	check(t, err)
	return rows
}

// judge holds an order to the invariants. result is that of its first call, and nil if that gave none.
func (s *shop) judge(t testing.TB, number int, result *task.Result, rows []store.Action) {
	t.Helper()
	customer, _ := s.order(number)
	writes := s.received(customer)
	if result != nil && result.Status == task.Done && !slices.Equal(slices.Sorted(slices.Values(writes)), slices.Sorted(slices.Values(wholeOrder))) {
		t.Errorf("order %d is done, but the shop received %q; the steps were %+v", number, writes, result.Steps)
	}
	seen := map[string]bool{}
	for _, write := range writes {
		path, _, _ := strings.Cut(write, " ")
		if seen[path] {
			t.Errorf("order %d: %s was sent twice", number, path)
		}
		seen[path] = true
		if !slices.ContainsFunc(rows, func(row store.Action) bool {
			return row.Goal == goalOf(number) && strings.Contains(row.Target, causes[path]) && row.Effect != task.NotSent
		}) {
			t.Errorf("order %d: the shop received %s, and the audit has no such action", number, path)
		}
	}
}

// tally counts how calls ended, for the log.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (c *tally) add(result *task.Result) {
	c.mu.Lock()
	defer c.mu.Unlock()
	ending := "no result"
	if result != nil {
		ending = string(result.Reason)
	}
	c.counts[ending]++
}

func newTally(t testing.TB) *tally {
	c := &tally{counts: map[string]int{}}
	t.Cleanup(func() { t.Log("endings:", c.counts) })
	return c
}
