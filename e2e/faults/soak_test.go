//go:build linux

package faults

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"github.com/errand/errand"
	"github.com/errand/errand/settings"
	"github.com/errand/errand/task"
)

var soakRuns = flag.Int("runs", 120, "how many runs the soak makes")

// caller makes the runs of a soak on one computer.
type caller struct {
	t      *testing.T
	x      *errand.Executor
	target task.Target
	url    string
	random *rand.Rand
}

func (c *caller) subtask(text string, steps ...task.Step) task.Subtask {
	return task.Subtask{Target: c.target, URL: c.url, Goal: "See " + text, Steps: steps, Success: []task.Condition{{Text: text}}}
}

func (c *caller) form(cache string) task.Subtask {
	subtask := c.subtask("Saved {who}", task.Step{Op: task.Fill, Name: task.Guesses{"Name"}, Input: "who"}, step(task.Click, "Save"))
	subtask.Inputs, subtask.Cache = task.Inputs{"who": task.Literal(fmt.Sprint("Person", c.random.Int()))}, cache
	return subtask
}

func (c *caller) run(subtask task.Subtask, want task.Reason) *task.Result {
	result, err := c.x.Run(c.t.Context(), subtask)
	if err != nil || result.Reason != want {
		c.t.Errorf("%s: want %s, got %+v, %v", subtask.Goal, want, result, err)
		return &task.Result{}
	}
	return result
}

func (c *caller) succeeded(_ any, err error) {
	if err != nil {
		c.t.Error(err)
	}
}

func (c *caller) open() {
	c.succeeded(c.x.Open(c.t.Context(), task.Open{Target: c.target, Move: task.Move{URL: c.url}}))
}

func (c *caller) leaveATabOpen() {
	subtask := c.subtask("How to", step(task.Click, "Help"))
	subtask.Computer = "browser:tabs"
	c.run(subtask, task.Verified)
}

var tie = task.Step{Op: task.Click, Name: task.Guesses{"Edit"}, In: task.Guesses{"Jin Kim"}}

// mix is the kinds of run.
var mix = []func(c *caller){
	func(c *caller) { c.run(c.form("off"), task.Verified) },
	func(c *caller) { c.run(c.form("auto"), task.Verified) }, // Replayed from the second on.
	func(c *caller) { c.run(c.subtask("Opened", tie), task.Ambiguous) },
	func(c *caller) {
		c.run(task.Subtask{Resume: c.run(c.subtask("Opened", tie), task.Ambiguous).RunID, Choose: "o1"}, task.Verified)
	},
	func(c *caller) { c.run(c.subtask("Deleted", step(task.Click, "Delete")), task.Irreversible) },
	func(c *caller) {
		c.run(c.subtask("Went on", step(task.Click, "Ask"), step(task.Click, "OK")), task.Verified)
	},
	(*caller).leaveATabOpen,
	func(c *caller) {
		once := c.form("off")
		once.RequestID = task.Literal(fmt.Sprint(c.random.Int()))
		c.run(once, task.Verified)
		c.run(once, task.Verified)
	},
	func(c *caller) {
		fresh := c.form("auto")
		fresh.Computer = "" // It gets a sandbox that lasts for this run.
		if result, err := c.x.RunParallel(c.t.Context(), task.Parallel{Subtasks: []task.Subtask{fresh}}); err != nil || result.Status != task.Done {
			c.t.Errorf("in parallel: %+v, %v", result, err)
		}
	},
	func(c *caller) {
		c.open()
		c.succeeded(c.x.Act(c.t.Context(), task.Act{Target: c.target, Step: step(task.Click, "Save")}))
	},
	func(c *caller) {
		c.open()
		c.succeeded(c.x.ReadUI(c.t.Context(), task.ReadUI{Target: c.target, Query: "edit"}))
		c.succeeded(c.x.ReadText(c.t.Context(), task.ReadText{Target: c.target}))
	},
	func(c *caller) {
		ctx, cancel := context.WithTimeout(c.t.Context(), time.Duration(c.random.IntN(150))*time.Millisecond)
		defer cancel()
		_, _ = c.x.Run(ctx, c.form("off")) // Any ending will do.
	},
}

// footprint is what is in use, with memory in MiB.
type footprint struct {
	Heap, Resident, Browser                       float64
	Goroutines, Descriptors, Processes, Temporary int
}

func (m machine) footprint(t *testing.T) footprint {
	const mebibyte = 1 << 20
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	self, err := procfs.Self()
	check(t, err)
	descriptors, err := self.FileDescriptorsLen()
	check(t, err)
	status, err := self.NewStatus()
	check(t, err)
	processes := m.browsers(t, anyProcess)
	f := footprint{
		Heap: float64(memory.HeapAlloc) / mebibyte, Resident: float64(status.VmRSS) / mebibyte,
		Goroutines: runtime.NumGoroutine(), Descriptors: descriptors, Processes: len(processes), Temporary: len(m.temporaryFiles(t)),
	}
	for _, p := range processes {
		usage, _ := p.ProcSMapsRollup() // One that has just ended uses none.
		f.Browser += float64(usage.Pss) / mebibyte
	}
	return f
}

// TestSoak compares the footprint near the end with that before half-way, by when every bounded cache of a long soak is full.
func TestSoak(t *testing.T) {
	m := newMachine(t)
	t.Setenv("TMPDIR", m.temp)
	site := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/help" {
			fmt.Fprint(w, "<!doctype html><link rel=icon href=data:,>How to")
		} else if r.Method == http.MethodGet {
			http.ServeFile(w, r, "testdata/desk.html")
		}
	}))
	site.Config.SetKeepAlivesEnabled(false) // Its connections would count as Errand's.
	site.Start()
	defer site.Close()
	x, err := errand.New(errand.Options{Settings: settings.Settings{Home: m.home}})
	check(t, err)
	defer x.Close()
	var callers []*caller
	for i, name := range []string{"browser", "browser:second", "browser:third"} {
		callers = append(callers, &caller{t, x, task.Target{Computer: name}, site.URL, rand.New(rand.NewPCG(*seed, uint64(i)))})
		callers[i].open()
	}
	for range 12 {
		callers[0].leaveATabOpen() // As many as are kept.
	}

	var samples []footprint
	for tenth := 1; tenth <= 10 && !t.Failed(); tenth++ {
		var made atomic.Int64
		var working sync.WaitGroup
		for _, c := range callers {
			working.Go(func() {
				for n := int(made.Add(1)); n <= *soakRuns/10; n = int(made.Add(1)) {
					mix[(tenth**soakRuns/10+n)%len(mix)](c)
				}
			})
		}
		working.Wait()
		f := m.footprint(t)
		samples = append(samples, f)
		t.Logf("%5d runs: heap %.1f MiB, resident %.0f MiB, browser %.0f MiB, %d goroutines, %d descriptors, %d processes, %d temporary folders",
			tenth**soakRuns/10, f.Heap, f.Resident, f.Browser, f.Goroutines, f.Descriptors, f.Processes, f.Temporary)
	}
	if t.Failed() {
		return
	}
	// A leak raises the floor. The peaks depend on what happens to be under way.
	flat := func(what string, slack float64, of func(footprint) float64) {
		var values []float64
		for _, f := range samples {
			values = append(values, of(f))
		}
		if before, after := slices.Max(values[2:5]), slices.Min(values[7:]); after > before+slack {
			t.Errorf("%s grew from %.1f to %.1f", what, before, after)
		}
	}
	heapSlack := 0.2
	if *soakRuns < 2000 {
		heapSlack++ // The continuations are still filling up.
	}
	flat("the heap", heapSlack, func(f footprint) float64 { return f.Heap })
	flat("goroutines", 2, func(f footprint) float64 { return float64(f.Goroutines) })
	flat("descriptors", 2, func(f footprint) float64 { return float64(f.Descriptors) })
	flat("temporary folders", 0, func(f footprint) float64 { return float64(f.Temporary) })
	flat("processes", 2, func(f footprint) float64 { return float64(f.Processes) })
	flat("the browser's memory", 250, func(f footprint) float64 { return f.Browser })
	check(t, x.Close())
	if m.wantNoBrowser(t); len(m.temporaryFiles(t)) > 0 {
		t.Errorf("it left %v", m.temporaryFiles(t))
	}
}
