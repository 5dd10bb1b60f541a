package server

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/errand/errand/computer/browser/pagetest"
	_ "github.com/errand/errand/internal/cli" // So that a change to the binary is not hidden by cached results.
	"github.com/errand/errand/task"
)

const (
	agentToken = "the-agents-token"
	// impatient makes a call that nobody answers return at once, and patient keeps it waiting.
	impatient = "answer_wait_ms = 1\n"
	patient   = "answer_wait_ms = 120000\n"
	// withMine adds a kept profile, which is the person's.
	withMine = "[computers.mine]\n"
)

type object = map[string]any

var binary string

// buildFlags build a program as the tests were, so that a race makes it exit with an error.
func buildFlags() []string {
	flags := []string{"-buildvcs=false", "-ldflags=-s -w"}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		flags = append(flags, "-race")
	}
	return flags
}

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "errand-server-test")
	binary = filepath.Join(folder, "errand")
	build := exec.Command("go", slices.Concat([]string{"build", "-o", binary}, buildFlags(), []string{"../../cmd/errand"})...)
	build.Stderr = os.Stderr
	if err == nil {
		err = build.Run()
	}
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(folder)
	os.Exit(code)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func decode[T any](t testing.TB, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatalf("%v: %s", err, data)
	}
	return value
}

func encode(value any) []byte {
	data, _ := json.Marshal(value)
	return data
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

// home is a folder of state with a settings file.
type home string

func newHome(t testing.TB, settings string) home {
	folder := t.TempDir()
	check(t, os.WriteFile(filepath.Join(folder, "config.toml"), []byte(settings), 0o600))
	return home(folder)
}

func (h home) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Env = append(os.Environ(), "ERRAND_HOME="+string(h), "ERRAND_TOKEN="+agentToken, "ERRAND_VIEW_TOKEN=", "GORACE=atexit_sleep_ms=0")
	command.Stderr = os.Stderr
	return command
}

// served is a running server.
type served struct {
	home
	t                      testing.TB
	url, link, personToken string
	client                 *http.Client
	// stop interrupts it, and returns how it ended.
	stop func() error
}

func newServed(t testing.TB, h home, link string) *served {
	s := &served{home: h, t: t, link: link, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 100}}}
	s.url, s.personToken, _ = strings.Cut(link, "/?token=")
	return s
}

func (h home) serve(t testing.TB) *served {
	command := h.command(binary, "serve", "--listen", "127.0.0.1:0", "--allow-host", "proxy.test")
	output, err := command.StdoutPipe()
	check(t, err)
	check(t, command.Start())
	stop := sync.OnceValue(func() error {
		_ = command.Process.Signal(os.Interrupt)
		return command.Wait()
	})
	t.Cleanup(func() { check(t, stop()) })
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if link, ok := strings.CutPrefix(lines.Text(), "Live view: "); ok {
			s := newServed(t, h, link)
			s.stop = stop
			t.Cleanup(s.client.CloseIdleConnections)
			return s
		}
	}
	t.Fatal("the server printed no link")
	return nil
}

// send makes a request with the agent's token, unless headers, in pairs, say otherwise.
func (s *served) send(ctx context.Context, method, path string, body []byte, headers ...string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+agentToken)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host = request.Header.Get("Host")
	return s.client.Do(request)
}

// do returns a reply's status and body, or 0 and an error's text. Any goroutine may call it.
func (s *served) do(method, path string, body []byte, headers ...string) (int, []byte) {
	response, err := s.send(s.t.Context(), method, path, body, headers...)
	if err != nil {
		return 0, []byte(err.Error())
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	return response.StatusCode, reply
}

func (s *served) expect(want int, method, path string, body []byte, headers ...string) []byte {
	s.t.Helper()
	status, reply := s.do(method, path, body, headers...)
	if status != want {
		s.t.Fatalf("%s %s %q gave %d, want %d: %.500s", method, path, headers, status, want, reply)
	}
	return reply
}

func (s *served) tool(c call) task.Result {
	s.t.Helper()
	return decode[task.Result](s.t, s.expect(200, "POST", "/v1/tools/"+c.Name, encode(c.Arguments)))
}

// start makes a call, and returns a wait for its reply.
func (s *served) start(c call) func() []byte {
	replied := make(chan []byte, 1)
	go func() {
		_, reply := s.do("POST", "/v1/tools/"+c.Name, encode(c.Arguments))
		replied <- reply
	}()
	return func() []byte { return <-replied }
}

// listen opens a stream, and returns a function that gives the data of its next event, or nil at its end.
func (s *served) listen(path string) func() []byte {
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*time.Minute)
	response, err := s.send(ctx, "GET", path, nil) //nolint:bodyclose // The end of ctx closes it.
	s.t.Cleanup(cancel)
	check(s.t, err)
	lines := bufio.NewScanner(response.Body)
	return func() []byte {
		for lines.Scan() {
			if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				return []byte(data)
			}
		}
		return nil
	}
}

func (s *served) viewPath(route string) string { return "/view/" + s.personToken + "/" + route }

// question waits for one to be open, and returns it as the person sees it.
func (s *served) question() task.Question {
	for next := s.listen(s.viewPath("state")); ; {
		if open := decode[struct{ Questions []task.Question }](s.t, next()).Questions; len(open) > 0 {
			return open[0]
		}
	}
}

func (s *served) answer(yes bool) {
	s.expect(200, "POST", s.viewPath("answer"), encode(object{"id": s.question().ID, "yes": yes}))
}

// app is the application that runs work on.
type app struct {
	*pagetest.Sites
	t testing.TB
}

func newApp(t testing.TB) app {
	pages := pagetest.Pages{"/sent": ""}
	for _, name := range []string{"team", "signin"} {
		html, err := os.ReadFile(filepath.Join("testdata", name+".html"))
		check(t, err)
		pages["/"+name] = string(html)
	}
	return app{pagetest.Serve(t, pages), t}
}

func (a app) sent() []string { return a.Requests(a.Home + "/sent ") }

// wasSent fails unless the application has been sent just those things, once each.
func (a app) wasSent(want ...string) {
	a.t.Helper()
	if got := a.sent(); !slices.Equal(got, want) {
		a.t.Fatalf("the application was sent %q, want %q", got, want)
	}
}

type call struct {
	Name      string `json:"name"`
	Arguments object `json:"arguments"`
}

// onMine moves a call to the computer that withMine adds to the settings.
func (c call) onMine() call {
	c.Arguments["computer"] = "mine"
	return c
}

func (a app) open(page string) call { return call{"open", object{"url": a.Home + page}} }

func (a app) add(name string) call {
	return call{"run_subtask", object{
		"url": a.Home + "/team", "goal": "Add {name} to the Support team", "inputs": object{"name": name}, "success": []object{{"text": "was added"}},
		"steps": []object{{"op": "fill", "name": "Name", "input": "name"}, {"op": "select", "name": "Team", "value": "Support"}, {"op": "click", "name": "Save"}},
	}}
}

func deletion(name string) call {
	return call{"act", object{"op": "click", "name": "Delete", "in": name}}
}

func ended(t testing.TB, result task.Result, want task.Status) {
	t.Helper()
	if result.Status != want {
		t.Fatalf("the call ended %q (%s), want %q: %s", result.Status, result.Reason, want, result.Message)
	}
}
