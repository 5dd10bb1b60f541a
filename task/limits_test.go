package task_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/errand/errand/task"
)

// repeated returns n items of a JSON list or object. "#" in the item stands for its number.
func repeated(item string, n int) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
	}
	return strings.Join(items, ",")
}

func letters(_ string, n int) string { return strings.Repeat("é", n) }
func ascii(_ string, n int) string   { return strings.Repeat("a", n) }
func number(_ string, n int) string  { return fmt.Sprint(n) }

type request interface{ Validate() error }

func TestEachLimitTakesItsMostAndRefusesMoreCheaply(t *testing.T) {
	const click = `{"op": "click", "name": "Save"}`
	for _, limit := range []struct {
		request    request
		most       int
		text, item string
		fill       func(item string, n int) string
	}{
		{new(task.Subtask), task.MaxGoal, `{"goal": "%s"}`, "", letters},
		{new(task.Subtask), task.MaxGoal, `{"goal": "x", "context": "%s"}`, "", letters},
		{new(task.Subtask), task.MaxValue, `{"goal": "x", "url": "%s"}`, "", ascii},
		{new(task.Subtask), task.MaxName, `{"goal": "x", "returns": "%s"}`, "", letters},
		{new(task.Subtask), task.MaxInputs, `{"goal": "x", "inputs": {%s}}`, `"a#": "b"`, repeated},
		{new(task.Subtask), task.MaxValue, `{"goal": "x", "inputs": {"a": "%s"}}`, "", letters},
		{new(task.Subtask), task.MaxName, `{"goal": "x", "inputs": {"%s": "a"}}`, "", ascii},
		{new(task.Subtask), task.MaxSteps, `{"goal": "x", "steps": [%s]}`, click, repeated},
		{new(task.Subtask), task.MaxGuesses, `{"goal": "x", "steps": [{"op": "click", "name": [%s]}]}`, `"a"`, repeated},
		{new(task.Subtask), task.MaxName, `{"goal": "x", "steps": [{"op": "scroll", "value": "up", "in": "%s"}]}`, "", letters},
		{new(task.Subtask), task.MaxControls, `{"goal": "x", "controls": [%s]}`, click, repeated},
		{new(task.Subtask), task.MaxName, `{"goal": "x", "controls": [{"op": "click", "name": "%s"}]}`, "", letters},
		{new(task.Subtask), task.MaxChecks, `{"goal": "x", "success": [%s]}`, `{"text": "a"}`, repeated},
		{new(task.Subtask), task.MaxValue + task.MaxName - 1, `{"goal": "x", "success": [{"name": "a", "value": "%s"}]}`, "", letters},
		{new(task.Subtask), task.MaxAPIOptions, `{"goal": "x", "api_options": [%s]}`, `{"tool": "a"}`, repeated},
		{new(task.Subtask), task.MaxActions, `{"goal": "x", "max_steps": %s}`, "", number},
		{new(task.Subtask), task.MaxBudgetMS, `{"goal": "x", "budget_ms": %s}`, "", number},
		{new(task.Subtask), task.MaxExpansion / 65536, `{"goal": "x", "inputs": {"a": "` + ascii("", 65536) + `"}, "success": [{"text": "%s"}]}`, "{a}", repeated},
		{new(task.Subtask), task.MaxRequest - 13, `{"goal": "x"}%s`, " ", strings.Repeat},
		{new(task.Batch), task.MaxBatchSteps, `{"steps": [%s]}`, click, repeated},
		{new(task.Verify), task.MaxChecks, `{"checks": [%s]}`, `{"text": "a"}`, repeated},
		{new(task.ReadUI), task.MaxElements, `{"max_elements": %s}`, "", number},
		{new(task.Open), 4096, `{"viewport": {"height": 100, "width": %s}}`, "", number},
	} {
		try := func(n int) (allocated uint64, err error) {
			data, request := fmt.Appendf(nil, limit.text, limit.fill(limit.item, n)), reflect.New(reflect.TypeOf(limit.request).Elem()).Interface().(request)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			if err = task.Decode(data, request); err == nil {
				err = request.Validate()
			}
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc, err
		}
		if _, err := try(limit.most); err != nil {
			t.Errorf("%.60s at %d: %v", limit.text, limit.most, err)
		}
		for _, n := range []int{limit.most + 1, limit.most + 30_000, limit.most + 200_000} {
			// All that is ever allocated bounds both the memory and, unlike a clock, the work.
			if allocated, err := try(n); err == nil || len(err.Error()) > 400 || allocated > 100<<20 {
				t.Errorf("%.60s at %d took %d MiB and gave %.400v", limit.text, n, allocated>>20, err)
			}
		}
	}
}

func TestWhatJSONLeavesOpenIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"{\"goal\": \"x\", \"success\": [{\"text\": \"a\"}],\n\"success\": [{\"url\": \"b\"}]}": `"success" is given twice, again at line 2`,
		`{"goal": "x", "inputs": {"a": "1", "a": "2"}}`:                                         `"a" is given twice`,
		`{"goal": "x", "inputs": {"a": "\ud83d"}}`:                                              "surrogate",
		`{"goal": "x"} {"goal": "y"}`:                                                           "broken",
		" ":                                                                                     "no JSON",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}

// FuzzSubtask holds that what is accepted means the same when it is written out and read again.
func FuzzSubtask(f *testing.F) {
	f.Add(`{"url": "localhost:3000", "goal": "Add {name}", "inputs": {"name": "Ana", "n": 1.50, "on": true}, "max_steps": 3, "cache": "off", "save_as": "add",
		"steps": [{"op": "fill", "name": ["Name", 2], "in": "{name}", "input": "name", "nth": -1}, {"op": "key", "key": "esc", "optional": true}, {"op": "scroll", "value": "up"}],
		"success": [{"text": "added"}, {"role": "checkbox", "name": "On", "checked": true, "value": 3}], "constraints": {"ops": ["fill"], "avoid": ["x"]}}`)
	f.Add(`{"resume": "r_1", "choose": "o1", "controls": [{"op": "click", "name": null}], "window_id": 7, "api_options": [{"tool": "t"}]}`)
	f.Add(`{"goal": "x", "max_steps": 1e1, "steps": [null], "success": [{"name": "a", "value": null}]}`)
	f.Add(`{"goal": "x", "max_steps": 10.0}`)
	f.Fuzz(func(t *testing.T, text string) {
		subtask, err := parse(text)
		if err != nil {
			if strings.Contains(err.Error(), "Go struct") || strings.Contains(err.Error(), "Go value") {
				t.Fatalf("the error speaks of Go: %v", err)
			}
			return
		}
		written, _ := json.Marshal(subtask)
		again, err := parse(string(written))
		if rewritten, _ := json.Marshal(again); err != nil || string(rewritten) != string(written) {
			t.Fatalf("%s came back as %s, %v", written, rewritten, err)
		}
		for _, step := range subtask.Steps {
			if subtask.Inputs.ExpandStep(step).String() == "" {
				t.Fatalf("%+v cannot be described", step)
			}
		}
	})
}
