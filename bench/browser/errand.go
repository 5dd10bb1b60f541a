package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/errand/errand"
	"github.com/errand/errand/computer"
	"github.com/errand/errand/computer/browser"
	"github.com/errand/errand/internal/tools"
	"github.com/errand/errand/settings"
	"github.com/errand/errand/task"
)

// caller makes one call to a tool of Errand's or of another MCP server, and returns the reply.
type caller func(tool string, arguments any) ([]byte, error)

func subtaskFor(j *job, change func(*task.Subtask)) task.Subtask {
	subtask := task.Subtask{Goal: "Fill in the form and press Save.", Inputs: task.Inputs{}, Success: []task.Condition{{Text: "Stored"}}, Cache: "off"}
	for _, field := range j.fields {
		subtask.Inputs[field] = task.Literal(valueOf(field))
	}
	change(&subtask)
	return subtask
}

func filling(field string) task.Step {
	return task.Step{Op: task.Fill, Name: task.Guesses{field}, Value: task.Guesses{valueOf(field)}}
}

// through returns Errand as an interface offers it.
func through(name string, call caller, stop func()) *tool {
	t := &tool{name: name, stop: stop}
	use := func(tool string, arguments any) error {
		reply, err := call(tool, arguments)
		t.count(reply)
		return err
	}
	running := func(change func(*task.Subtask)) func(*job) error {
		return func(j *job) error { return use("run_subtask", subtaskFor(j, change)) }
	}
	saved := map[*job]bool{}
	t.open = func(url string) error { return use("open", task.Move{URL: url}) }
	t.does = map[string]func(*job) error{
		wholeTask: running(func(*task.Subtask) {}),
		replayed:  running(func(s *task.Subtask) { s.Cache = "" }),
		bestOf:    running(func(s *task.Subtask) { s.BestOf = 3 }),
		skill: func(j *job) error {
			subtask := subtaskFor(j, func(s *task.Subtask) { s.SaveAs = "order" })
			if !saved[j] {
				saved[j] = true
				return use("run_subtask", subtask)
			}
			return use("run_skill", task.RunSkill{Name: "order", Inputs: subtask.Inputs})
		},
		inSteps: func(j *job) error {
			var batch task.Batch
			for _, field := range j.fields {
				batch.Steps = append(batch.Steps, task.BatchStep{Step: filling(field)})
			}
			batch.Steps = append(batch.Steps, task.BatchStep{Step: task.Step{Op: task.Click, Name: task.Guesses{"Save"}}, Expect: &task.Condition{Text: "Stored"}})
			return use("run_batch", batch)
		},
		inParallel: func(j *job) error {
			return use("run_parallel", task.Parallel{Subtasks: slices.Repeat([]task.Subtask{subtaskFor(j, func(s *task.Subtask) { s.URL = j.url })}, 4)})
		},
		oneStep:   func(j *job) error { return use("act", filling(j.fields[0])) },
		readAgain: func(*job) error { return use("read_ui", task.ReadUI{}) },
		readText:  func(*job) error { return use("read_text", task.ReadText{}) },
		check:     func(j *job) error { return use("verify", task.Verify{Checks: []task.Condition{{Text: j.fields[0]}}}) },
		picture:   func(*job) error { return use("screenshot", task.Target{}) },
	}
	return t
}

func command(home string, args ...string) *exec.Cmd {
	cmd := exec.Command(*binary, args...)
	cmd.Env = append(os.Environ(), "ERRAND_HOME="+home, "ERRAND_TOKEN="+token)
	return cmd
}

const token = "a token for the benchmark alone"

// connect starts an MCP server, and says how long its tool list took and how large that is.
func connect(ctx context.Context, name string, cmd *exec.Cmd) (call caller, stop func(), err error) {
	started := time.Now()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(ctx, &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	list, err := session.ListTools(ctx, nil)
	took := time.Since(started)
	listed, _ := json.Marshal(list) // It has just been decoded.
	call = func(tool string, arguments any) ([]byte, error) {
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			return nil, err
		}
		var reply []byte
		for _, content := range result.Content {
			if text, ok := content.(*mcp.TextContent); ok {
				reply = append(reply, text.Text...)
			}
		}
		if result.IsError {
			return nil, errors.New(string(reply))
		}
		return reply, nil
	}
	fmt.Printf("%s listed %.1f kB of tools %d ms after its start.\n", name, float64(len(listed))/1000, took.Milliseconds())
	return call, func() { _ = session.Close() }, err
}

// peakMemory returns the most MiB that a process has had so far, or 0 on a system that does not say.
func peakMemory(process *os.Process) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int
	_, _ = fmt.Sscan(peak, &kibibytes)
	return kibibytes / 1024
}

func overMCP(ctx context.Context, home string) (*tool, error) {
	cmd := command(home, "mcp")
	call, stop, err := connect(ctx, "Errand", cmd)
	t := through("MCP", call, stop)
	t.everywhere, t.process = true, cmd.Process
	return t, err
}

func overHTTP(_ context.Context, home string) (*tool, error) {
	cmd := command(home, "serve", "--listen", "0")
	out, err := cmd.StdoutPipe()
	if err := errors.Join(err, cmd.Start()); err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	address := strings.TrimSpace(strings.TrimPrefix(line, "Listening:"))
	return through("HTTP", func(tool string, arguments any) ([]byte, error) {
		request, err := http.NewRequest(http.MethodPost, address+"/v1/tools/"+tool, bytes.NewReader(asJSON(arguments)))
		if err != nil {
			return nil, err
		}
		request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		reply, err := io.ReadAll(response.Body)
		if response.StatusCode != http.StatusOK {
			err = errors.New(string(reply))
		}
		return reply, err
	}, func() { interrupt(cmd) }), err
}

func interrupt(cmd *exec.Cmd) {
	_ = cmd.Process.Signal(os.Interrupt)
	_ = cmd.Wait()
}

func asJSON(value any) []byte {
	data, _ := json.Marshal(value) // Requests are plain data.
	return data
}

func inGo(ctx context.Context, home string) (*tool, error) {
	x, err := errand.New(errand.Options{Settings: settings.Settings{Home: home}})
	return through("Go", func(tool string, arguments any) ([]byte, error) {
		result, err := tools.Named(tool).Call(ctx, x, asJSON(arguments))
		return asJSON(result), err
	}, func() { _ = x.Close() }), err
}

func fromCLI(_ context.Context, home string) (*tool, error) {
	return &tool{name: "CLI", open: func(string) error { return nil }, stop: func() {}, does: map[string]func(*job) error{coldStart: func(j *job) error {
		cmd := command(home, "run", "-")
		cmd.Stdin = bytes.NewReader(asJSON(subtaskFor(j, func(s *task.Subtask) { s.URL = j.url })))
		return cmd.Run()
	}}}, nil
}

// theDriver is for timing a first read by itself, which every interface makes as part of opening a page.
func theDriver(ctx context.Context, _ string) (*tool, error) {
	process, err := browser.Launch(ctx, browser.Options{})
	if err != nil {
		return nil, err
	}
	driver := process.Main()
	read := func(*job) error { _, err := driver.Read(ctx, computer.Quick); return err }
	return &tool{name: "Driver", everywhere: true, stop: func() { _ = process.Close() }, does: map[string]func(*job) error{firstRead: read, readAgain: read}, open: func(url string) error {
		if err := driver.Navigate(ctx, task.Move{URL: url}); err != nil {
			return err
		}
		_, err := driver.Settle(ctx, time.Second)
		return err
	}}, nil
}
