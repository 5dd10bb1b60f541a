package server

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/errand/errand/computer/browser/pagetest"
	"github.com/errand/errand/task"
)

func TestADecisionTakesItsMostAndRefusesMore(t *testing.T) {
	t.Parallel()
	s := newHome(t, "").serve(t)
	options := func(count, size int) (list []object) {
		for i := range count {
			list = append(list, object{"id": fmt.Sprint(i), "text": strings.Repeat("a", size)})
		}
		return list
	}
	for most, request := range map[int]func(n int) object{
		255:      func(n int) object { return object{"options": options(n, 1)} },
		1024:     func(n int) object { return object{"options": options(2, n)} },
		4096:     func(n int) object { return object{"options": options(2, 1), "question": strings.Repeat("a", n)} },
		24 << 10: func(n int) object { return object{"options": options(2, 1), "context": strings.Repeat("a", n)} },
		300_000:  func(n int) object { return object{"options": options(2, 1), "latency_budget_ms": n} },
	} {
		for n, status := range map[int]int{most: 200, most + 1: 400, most * 100: 400} {
			body := request(n)
			if body["question"] == nil {
				body["question"] = "Which?"
			}
			s.expect(status, "POST", "/v1/decisions", encode(body))
		}
	}
}

func TestStreamsAndComputersAreCounted(t *testing.T) {
	t.Parallel()
	s := newHome(t, impatient).serve(t)
	handOver := func(n int) []byte { return encode(object{"computer": fmt.Sprint("browser:", n), "reason": "Sign in"}) }
	for n := range 64 {
		s.listen("/v1/events")
		s.expect(200, "POST", "/v1/tools/request_human", handOver(n))
	}
	s.expect(429, "GET", "/v1/events", nil)
	s.expect(400, "POST", "/v1/tools/request_human", handOver(64))
}

func TestAFileOverItsLimitIsNotRead(t *testing.T) {
	t.Parallel()
	for name, args := range map[string][]string{"config.toml": {"skills"}, "skill.json": {"skills", "import", "skill.json"}, "subtask.json": {"run", "subtask.json"}} {
		h := newHome(t, "")
		file, err := os.Create(filepath.Join(string(h), name))
		check(t, err)
		check(t, file.Truncate(64<<30)) // It is sparse.
		check(t, file.Close())
		command := h.command(binary, args...)
		command.Dir, command.Stderr = string(h), nil
		if output, _ := command.CombinedOutput(); !bytes.Contains(output, []byte("over the limit")) {
			t.Errorf("%s: %.300s", name, output)
		}
	}
}

func TestTheLargestSubtaskIsRunAndALargerOneEndsNoSession(t *testing.T) {
	t.Parallel()
	sites := pagetest.Serve(t, pagetest.Pages{"/sent": "Saved", "/": `<form method=post action=/sent><label>Notes <textarea name=notes></textarea></label><button>Save</button></form>`})
	c := connect(t, &mcp.CommandTransport{Command: newHome(t, "").command(binary, "mcp")}, olderProtocol)
	if reply := c.raw(&mcp.CallToolParams{Name: "run_subtask", Arguments: object{"goal": strings.Repeat("a", task.MaxRequest)}}); !reply.IsError {
		t.Errorf("got %+v", reply)
	}
	inputs := object{}
	for i := range task.MaxInputs {
		inputs[fmt.Sprint("text", i)] = strings.Repeat("a", task.MaxValue-2) + fmt.Sprintf("%02d", i)
	}
	subtask := call{"run_subtask", object{
		"url": sites.Home, "goal": strings.Repeat("Do it. ", task.MaxGoal/7), "inputs": inputs, "success": []object{{"text": "Saved"}}, "budget_ms": task.MaxBudgetMS,
		"steps": []object{{"op": "fill", "name": "Notes", "input": "text7"}, {"op": "click", "name": "Save"}},
	}}
	ended(t, c.call(subtask), task.Escalated) // The other inputs have no place.
	subtask.Arguments["inputs"] = object{"text7": inputs["text7"]}
	ended(t, c.call(subtask), task.Done)
	if sent := sites.Requests(sites.Home + "/sent notes="); len(sent) != 1 || sent[0] != inputs["text7"] {
		t.Errorf("it sent %.40q", sent)
	}
}
