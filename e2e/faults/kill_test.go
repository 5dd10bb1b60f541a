//go:build linux

package faults

import (
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/errand/errand/task"
)

func TestAKillAtAnyMomentBreaksNoInvariant(t *testing.T) {
	for victim, kill := range map[string]func(*testing.T, machine, *server){
		"browser":  func(t *testing.T, m machine, _ *server) { m.signal(t, isMain, syscall.SIGKILL) },
		"renderer": func(t *testing.T, m machine, _ *server) { m.signal(t, isRenderer, syscall.SIGKILL) },
		"errand":   func(_ *testing.T, _ machine, s *server) { _ = s.Process.Kill() },
	} {
		t.Run(victim, func(t *testing.T) {
			t.Parallel()
			shop, m, endings, random := newShop(t), newMachine(t), newTally(t), rand.New(rand.NewPCG(*seed, uint64(len(victim))))
			s, results := m.start(t), map[int]*task.Result{}
			results[0] = s.finish(t, shop, 0)
			for round := range scaled(2, 40) {
				struck, after := 2*round+1, 2*round+2
				moment := time.Duration(random.Float64() * results[after-2].Metrics.ElapsedMS * 0.7 * float64(time.Millisecond))
				_, subtask := shop.order(struck)
				ended := make(chan *task.Result)
				go func() {
					result, _ := s.run(t.Context(), subtask) // A killed Errand gives none.
					ended <- result
				}()
				time.Sleep(moment)
				kill(t, m, s)
				results[struck] = <-ended
				endings.add(results[struck])
				if victim == "errand" {
					s.stop()
					m.wantNoBrowser(t)
					s = m.start(t)
				} else if results[struck] != nil && results[struck].Status == task.Done {
					_, _ = s.run(t.Context(), shop.refusedOrder()) // The kill came late, and this call may be the one to meet it.
				}
				results[after] = s.finish(t, shop, after)
			}
			s.stop()
			rows := audit(t, m.home)
			for number, result := range results {
				shop.judge(t, number, result, rows)
			}
		})
	}
}

func (m machine) signal(t testing.TB, wanted func(string) bool, signal syscall.Signal) {
	for _, p := range m.browsers(t, wanted) {
		_ = syscall.Kill(p.PID, signal) // It may have just ended.
	}
}

func (m machine) wantNoBrowser(t testing.TB) {
	t.Helper()
	eventually(t, "the browser ended", func() bool { return len(m.browsers(t, anyProcess)) == 0 })
}

func TestAFrozenBrowserIsReplaced(t *testing.T) {
	for name, padding := range map[string]int{"a short command": 0, "more than a pipe holds": 90_000} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop, m := newShop(t), newMachine(t)
			s := m.start(t)
			s.finish(t, shop, 0)
			m.signal(t, isMain, syscall.SIGSTOP)
			defer m.signal(t, isMain, syscall.SIGCONT)
			eventually(t, "the browser was given up", func() bool {
				result, err := s.run(t.Context(), task.Subtask{URL: shop.URL + "/?" + strings.Repeat("a", padding), Goal: "Look", BudgetMS: 3000})
				check(t, err)
				return result.Reason != task.Deadline
			})
			s.finish(t, shop, 1)
		})
	}
}

// busy starts a server in a call that waits for a page.
func (m machine) busy(t *testing.T) *server {
	asked := make(chan struct{}, 10)
	site := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		<-r.Context().Done()
	}))
	t.Cleanup(site.Close)
	s := m.start(t)
	go func() { _, _ = s.run(t.Context(), task.Subtask{URL: site.URL, Goal: "Click Go"}) }()
	select {
	case <-asked:
	case <-time.After(time.Minute):
		t.Fatal("the page was never asked for")
	}
	return s
}

func TestEveryOrderlyEndLeavesNothingBehind(t *testing.T) {
	for name, end := range map[string]func(*server){
		"stdin closes": func(s *server) { _ = s.stdin.Close() },
		// All that a child sees of its parent's death is that its pipes close.
		"the parent dies":             func(s *server) { _, _ = s.stdout.Close(), s.stdin.Close() },
		"nobody reads, then a signal": func(s *server) { _, _ = s.stdout.Close(), s.Process.Signal(syscall.SIGTERM) },
		"SIGINT":                      func(s *server) { _ = s.Process.Signal(syscall.SIGINT) },
		"SIGTERM":                     func(s *server) { _ = s.Process.Signal(syscall.SIGTERM) },
		"SIGHUP":                      func(s *server) { _ = s.Process.Signal(syscall.SIGHUP) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			s := m.busy(t)
			end(s)
			state, err := s.Process.Wait()
			check(t, err)
			m.wantNoBrowser(t)
			if left := m.temporaryFiles(t); len(left) > 0 || !state.Success() {
				t.Errorf("it ended with %v, and left %v", state, left)
			}
		})
	}
}

func TestTheNextStartClearsWhatAKillLeft(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	// With a path this long, the browser puts its socket in a folder of its own.
	m.temp = filepath.Join(m.temp, strings.Repeat("long", 10))
	check(t, os.Mkdir(m.temp, 0o700))
	s := m.busy(t)
	left := filepath.Join(m.temp, m.temporaryFiles(t)[0].Name())
	socket, err := os.Readlink(filepath.Join(left, "SingletonSocket"))
	check(t, err)
	m.signal(t, isMain, syscall.SIGSTOP) // So that it cannot tidy up.
	check(t, s.Process.Kill())
	m.signal(t, anyProcess, syscall.SIGKILL)
	m.wantNoBrowser(t)
	check(t, os.Chtimes(left, time.Time{}, time.Now().Add(-time.Minute)))

	m.busy(t).stop()
	if _, err := os.Stat(filepath.Dir(socket)); err == nil || len(m.temporaryFiles(t)) > 0 {
		t.Errorf("%s or %v is still there", socket, m.temporaryFiles(t))
	}
}
