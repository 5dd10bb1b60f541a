//go:build linux

package batch

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/errand/errand/internal/cli"
)

// The test program is also the errand command, for the processes that the tests start.
func TestMain(m *testing.M) {
	if os.Getenv("BE_ERRAND") != "" {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// desk is a folder of files, with the settings that every machine has.
type desk struct {
	t                 *testing.T
	folder            string
	settings, address string
}

func newDesk(t *testing.T) *desk { return &desk{t: t, folder: t.TempDir()} }

func (d *desk) write(name, format string, args ...any) {
	path := filepath.Join(d.folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		d.t.Fatal(err)
	}
	if err := os.WriteFile(path, fmt.Appendf(nil, format, args...), 0o600); err != nil {
		d.t.Fatal(err)
	}
}

// writeRows writes rows.csv, whose nth row is "Person n" with a postcode that has leading zeros.
func (d *desk) writeRows(count int) {
	var rows strings.Builder
	for n := range count {
		fmt.Fprintf(&rows, "Person %d,%06[1]d\n", n)
	}
	d.write("rows.csv", "name,postcode\n%s", rows.String())
}

// results returns the rows of the results file, each as line, status, reason, name and the rest.
func (d *desk) results() [][]string {
	return must(csv.NewReader(bytes.NewReader(must(os.ReadFile(filepath.Join(d.folder, "rows.results.csv"))))).ReadAll())[1:]
}

// process is a running errand.
type process struct {
	*exec.Cmd
	output bytes.Buffer
	exited chan struct{}
}

// command prepares errand on a machine, which is a home of its own.
func (d *desk) command(machine string, args ...string) *process {
	d.write(machine+"/config.toml", "%s", d.settings)
	p := &process{Cmd: exec.Command(must(os.Executable()), args...), exited: make(chan struct{})}
	p.Dir, p.Stdout, p.Stderr = d.folder, &p.output, &p.output
	p.Env = append(os.Environ(), "BE_ERRAND=1", "ERRAND_HOME="+filepath.Join(d.folder, machine), "ERRAND_DATABASE="+d.address)
	return p
}

func (d *desk) start(machine string, args ...string) *process {
	return d.launch(d.command(machine, args...))
}

func (d *desk) launch(p *process) *process {
	if err := p.Start(); err != nil {
		d.t.Fatal(err)
	}
	go func() { _ = p.Wait(); close(p.exited) }()
	d.t.Cleanup(func() {
		p.end(syscall.SIGKILL)
		if said := p.output.String(); d.t.Failed() || strings.Contains(said, "DATA RACE") {
			d.t.Errorf("%q said: %s", p.Args[1:], said)
		}
	})
	return p
}

// end sends a signal and returns once the process has gone.
func (p *process) end(signal syscall.Signal) {
	_ = p.Process.Signal(signal)
	<-p.exited
}

// said waits for the process to end, and returns its output.
func (p *process) said() string {
	<-p.exited
	return p.output.String()
}

func (p *process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// killBrowser kills the browser that the process has started, and reports whether it had one.
func (p *process) killBrowser() bool {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		stat, _ := os.ReadFile(path)
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > 1 && fields[0] != "Z" && fields[1] == strconv.Itoa(p.Process.Pid) {
			return syscall.Kill(-must(strconv.Atoi(filepath.Base(filepath.Dir(path)))), syscall.SIGKILL) == nil
		}
	}
	return false
}

// until waits for a condition, or for the process to end.
func (p *process) until(ready func() bool) {
	for p.running() && !ready() {
		time.Sleep(10 * time.Millisecond)
	}
}

// startDjango returns the host of a new application, whose database is app.db on the desk.
func (d *desk) startDjango() string {
	cmd := exec.Command("/usr/bin/python3", "testdata/contacts.py", filepath.Join(d.folder, "app.db"))
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	out := must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	host, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		_ = cmd.Wait()
		d.t.Fatal("Django did not start; install python3-django: ", complaints.String())
	}
	return strings.TrimSpace(host)
}
