package server

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/errand/errand/task"
)

// job is what a client script does: it connects to URL or else starts Command, makes the calls, and gives the answers in turn.
type job struct {
	Command string `json:"command"`
	URL     string `json:"url"`
	Token   string `json:"token"`
	// Current picks the protocol without sessions.
	Current bool     `json:"current"`
	Calls   []call   `json:"calls"`
	Answers []string `json:"answers"`
}

// python is the interpreter for which the Makefile has installed the MCP client.
func python() string {
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	return filepath.Join(cache, "errand-tools", "mcp", "bin", "python")
}

func TestOfficialClientsFinishASubtaskAndAnApproval(t *testing.T) {
	t.Parallel()
	for script, program := range map[string]string{"client.py": python(), "client.js": "node"} {
		for _, transport := range []string{"stdio", "http"} {
			for _, current := range []bool{false, true} {
				t.Run(fmt.Sprintf("%s/%s/current=%t", script, transport, current), func(t *testing.T) {
					t.Parallel()
					a, h := newApp(t), newHome(t, patient)
					work := job{
						Command: binary, Current: current, Answers: []string{"decline", "accept"},
						Calls: []call{a.add("Dev Rao"), deletion("Ana Silva"), deletion("Ben Okafor")},
					}
					if transport == "http" {
						s := h.serve(t)
						work.URL, work.Token = s.url+"/mcp", s.personToken
					}
					output, err := h.command(program, filepath.Join("testdata", script), string(encode(work))).Output()
					if err != nil {
						t.Fatalf("%v; docs/server.md says how to install the clients", err)
					}
					got := decode[struct {
						Protocol string
						Results  []task.Result
					}](t, output)
					if (got.Protocol >= currentProtocol) != current {
						t.Errorf("the protocol was %q", got.Protocol)
					}
					for i, want := range []task.Status{task.Done, task.Denied, task.Done} {
						ended(t, got.Results[i], want)
					}
					a.wasSent("add Dev Rao", "delete Ben Okafor")
				})
			}
		}
	}
}
