//go:build linux

package batch

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/errand/errand/internal/pgtest"
)

// site shows a page with a form, and keeps what it is sent.
type site struct {
	mu       sync.Mutex
	received []string
	loads    []time.Time
}

const form = `<form method=post><label>Name <input name=name></label><input type=hidden name=left><button>Save</button></form>`

// serve starts a site and writes add.json for it. answer may hold a write up, and returns the page after it.
func serve(d *desk, page string, answer func(name string) string) *site {
	s := new(site)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "<!doctype html><link rel=icon href=data:,>")
		s.mu.Lock()
		if r.Method != http.MethodPost {
			s.loads = append(s.loads, time.Now())
			s.mu.Unlock()
			fmt.Fprint(w, page)
			return
		}
		s.received = append(s.received, r.FormValue("name")+r.FormValue("left"))
		s.mu.Unlock()
		fmt.Fprint(w, answer(r.FormValue("name")))
	}))
	d.t.Cleanup(server.Close)
	d.write("add.json", `{"url": "%s/#new", "goal": "Add it.", "steps": [{"op": "fill", "name": "Name", "input": "name"}, {"op": "click", "role": "button"}], "success": [{"text": "Stored"}]}`, server.URL)
	return s
}

func stored(string) string { return "Stored" }

func (s *site) got() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

func (d *desk) wantSaid(p *process, want string) {
	d.t.Helper()
	if said := p.said(); !strings.Contains(said, want) {
		d.t.Fatalf("it did not say %q", want)
	}
}

var add = []string{"batch", "add.json", "rows.csv"}

func TestInterruptedBatchFinishesItsRowsAndContinues(t *testing.T) {
	d, release := newDesk(t), make(chan struct{})
	app := serve(d, form, func(name string) string {
		if name != "Person 0" {
			<-release
		}
		return "Stored"
	})
	d.writeRows(8)
	batch := d.start("office", append(add, "--concurrency", "2")...)
	batch.until(func() bool { return len(app.got()) == 3 })
	d.wantSaid(d.start("office", add...), "another process is running it")
	_ = batch.Process.Signal(os.Interrupt)
	close(release)
	d.wantSaid(batch, "not run")
	d.wantSaid(d.start("office", add...), "8 done.")
	if got := app.got(); len(got) != 8 {
		t.Error(got)
	}
}

// A worker that is only frozen is taken for dead. Its row is given to another, and it must not act when it wakes.
func TestWorkerThatWasTakenForDeadSendsNothing(t *testing.T) {
	server := must(pgtest.Start(t.Context()))
	t.Cleanup(server.Stop)
	d := newDesk(t)
	d.address = server.Address
	loading, frozen := make(chan bool, 2), make(chan struct{})
	slow := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { loading <- true; <-frozen }))
	t.Cleanup(slow.Close)
	app := serve(d, fmt.Sprintf("<script src=%s></script>", slow.URL)+form, stored)
	d.writeRows(1)
	sleeper, batch := d.start("sleeper", "worker"), d.start("office", append(add, "--fleet")...)
	<-loading
	_ = sleeper.Process.Signal(syscall.SIGSTOP)
	close(frozen)
	d.start("other", "worker")
	d.wantSaid(batch, "1 done.")
	_ = sleeper.Process.Signal(syscall.SIGCONT)
	sleeper.end(syscall.SIGTERM)
	if got := app.got(); len(got) != 1 {
		t.Error(got)
	}
}

func TestRateLimitSpacesRowsOut(t *testing.T) {
	d := newDesk(t)
	app, started := serve(d, form, stored), time.Now()
	d.writeRows(4)
	d.wantSaid(d.start("office", append(add, "--rate", "40", "--keep-going")...), "4 done.")
	for n, at := range app.loads {
		if at.Sub(started) < time.Duration(n)*1400*time.Millisecond {
			t.Errorf("row %d began after %s", n, at.Sub(started))
		}
	}
}

func TestRowThatWasNotVerifiedLeavesNothingForTheNext(t *testing.T) {
	// The page keeps a draft until it has been stored.
	const draft = `<script>document.forms[0].left.value = localStorage.draft ?? ''; oninput = e => localStorage.draft = '+' + e.target.value</script>`
	for flag, want := range map[string]string{"--keep-going": "[Person 0 Person 1+Person 0 Person 2]", "--isolate": "[Person 0 Person 1 Person 2]"} {
		d := newDesk(t)
		app := serve(d, form+draft, func(name string) string { return map[bool]string{true: "Refused", false: "Stored"}[name == "Person 1"] })
		d.writeRows(3)
		d.wantSaid(d.start("office", append(add, "--concurrency", "1", flag)...), "2 done, 1 to review.")
		if got := fmt.Sprint(app.got()); got != want {
			t.Errorf("%s: %s", flag, got)
		}
	}
}

// atTerminal runs errand at a terminal where the person has typed an answer.
func (d *desk) atTerminal(answer string, args ...string) *process {
	keyboard := must(os.OpenFile("/dev/ptmx", os.O_RDWR, 0))
	if err := unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0); err != nil {
		d.t.Fatal(err)
	}
	terminal := must(os.OpenFile(fmt.Sprint("/dev/pts/", must(unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN))), os.O_RDWR|syscall.O_NOCTTY, 0))
	defer terminal.Close()
	go func() {
		_, _ = keyboard.WriteString(answer + "\n")
		for drawn := make([]byte, 4096); ; {
			if _, err := keyboard.Read(drawn); err != nil {
				_ = keyboard.Close()
				return
			}
		}
	}()
	p := d.command("office", args...)
	p.Stdin, p.Stderr = terminal, terminal
	return d.launch(p)
}

func TestOneYesCoversTheBatchButNoIrreversibleStep(t *testing.T) {
	d := newDesk(t)
	d.settings = "[computers.mine]\n"
	d.writeRows(2)
	app, mine := serve(d, form, stored), slices.Concat(add, []string{"--computer", "mine"})
	if d.atTerminal("n", mine...).said(); len(app.loads) > 0 {
		t.Fatal("it ran after a no")
	}
	d.wantSaid(d.atTerminal("y", mine...), "2 done.")
	d.wantSaid(d.start("office", "audit"), "approved by terminal, for the batch")

	app = serve(d, strings.Replace(form, "Save", "Delete account", 1), stored)
	d.wantSaid(d.atTerminal("y", append(mine, "--name", "delete")...), "2 held.")
	if got := app.got(); len(got) > 0 {
		t.Error(got)
	}
}
