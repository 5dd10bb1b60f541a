//go:build linux

package faults

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/prometheus/procfs"

	"github.com/errand/errand/internal/cli"
	"github.com/errand/errand/task"
)

// asErrand makes the test binary the errand command.
const asErrand = "FAULTS_AS_ERRAND"

func TestMain(m *testing.M) {
	if os.Getenv(asErrand) != "" {
		os.Exit(cli.Main())
	}
	m.Run()
}

// eventually waits for a condition. Its limit only keeps a broken test from hanging.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for end := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("it never came about that %s", what)
		}
	}
}

// machine is a folder of state and one for temporary files, by whose name its browsers are known.
type machine struct{ home, temp string }

func newMachine(t testing.TB) machine {
	temp, err := os.MkdirTemp("", "faults") //nolint:usetesting // t.TempDir's path is too long for the browser's socket.
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	return machine{t.TempDir(), temp}
}

// browsers returns the processes of the machine's browsers whose command line passes a test.
func (m machine) browsers(t testing.TB, wanted func(line string) bool) []procfs.Proc {
	all, err := procfs.AllProcs()
	check(t, err)
	return slices.DeleteFunc(all, func(p procfs.Proc) bool {
		words, _ := p.CmdLine() // One that has just ended has none.
		line := strings.Join(words, " ")
		return !strings.Contains(line, m.temp+"/") || !wanted(line)
	})
}

func anyProcess(string) bool      { return true }
func isRenderer(line string) bool { return strings.Contains(line, "--type=renderer") }
func isMain(line string) bool {
	return strings.Contains(line, "--remote-debugging-pipe") && !strings.Contains(line, "--type=")
}

func (m machine) temporaryFiles(t testing.TB) []os.DirEntry {
	entries, err := os.ReadDir(m.temp)
	check(t, err)
	return entries
}

// server is a running `errand mcp`.
type server struct {
	*exec.Cmd
	stdin   io.WriteCloser
	stdout  io.ReadCloser
	session *mcp.ClientSession
}

func (m machine) start(t testing.TB) *server {
	s := &server{Cmd: exec.Command(os.Args[0], "mcp")}
	s.Env, s.Stderr = append(os.Environ(), asErrand+"=1", "ERRAND_HOME="+m.home, "TMPDIR="+m.temp, "GORACE=atexit_sleep_ms=0"), t.Output()
	var errs [3]error
	s.stdin, errs[0] = s.StdinPipe()
	s.stdout, errs[1] = s.StdoutPipe()
	errs[2] = s.Start()
	check(t, errors.Join(errs[:]...))
	t.Cleanup(s.stop)
	var err error
	s.session, err = mcp.NewClient(&mcp.Implementation{Name: "faults"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: s.stdout, Writer: s.stdin}, nil)
	check(t, err)
	return s
}

func (s *server) stop() {
	_ = s.stdin.Close()
	_ = s.Wait() // Many are killed.
}

// run returns a subtask's result, or the reason that there is none.
func (s *server) run(ctx context.Context, subtask task.Subtask) (result *task.Result, err error) {
	reply, err := s.session.CallTool(ctx, &mcp.CallToolParams{Name: "run_subtask", Arguments: subtask})
	if err != nil {
		return nil, err
	}
	text := reply.Content[0].(*mcp.TextContent).Text
	if reply.IsError {
		return nil, errors.New(text)
	}
	return result, json.Unmarshal([]byte(text), &result)
}

// finish runs an order that meets no fault, and so must be done.
func (s *server) finish(t testing.TB, shop *shop, number int) *task.Result {
	t.Helper()
	_, subtask := shop.order(number)
	result, err := s.run(t.Context(), subtask)
	if err != nil || result.Status != task.Done {
		t.Fatalf("order %d met no fault, and gave %+v, %v", number, result, err)
	}
	return result
}
