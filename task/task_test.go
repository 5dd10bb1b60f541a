package task_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/errand/errand/task"
)

func parse(text string) (subtask task.Subtask, err error) {
	if err := task.Decode([]byte(text), &subtask); err != nil {
		return subtask, err
	}
	return subtask, subtask.Validate()
}

func TestBadInputNamesItsField(t *testing.T) {
	for text, want := range map[string]string{
		`{"goal": "x", "checks": []}`:                                "checks: is not a known field",
		`{"goal": "x", "steps": [{"op": "click", "label": "Save"}]}`: "steps[0].label: is not a known field",
		`{"goal": " "}`: "goal: is empty",
		`{"goal": "` + strings.Repeat("é", task.MaxGoal+1) + `"}`:                   "goal: 4097 characters is over the limit",
		`{"goal": "x", "steps": [{"op": "tap", "name": "Save"}]}`:                   `steps[0].op: "tap" is not known`,
		`{"goal": "x", "steps": [{"op": "fill", "name": "City", "input": "town"}]}`: `steps[0].input: there is no input "town"`,
		`{"goal": "x", "steps": [{"op": "click", "name": "Edit", "in": "{who}"}]}`:  `steps[0].in: there is no input "who"`,
		`{"goal": "x", "steps": [{"op": "key", "key": "Control+V"}]}`:               "steps[0].key",
		`{"goal": "x", "steps": [{"op": "click", "id": "e1.2"}]}`:                   "steps[0].id",
		`{"goal": "x", "inputs": {"a": "b\u001b"}}`:                                 "inputs.a: holds the control character U+001B",
		`{"goal": "x", "inputs": {"a": ["b"]}}`:                                     "inputs.a: must be text",
		`{"goal": "x", "inputs": {"a": null}}`:                                      "inputs.a: must be text",
		`{"goal": "x", "max_steps": 101}`:                                           "max_steps: 101 is out of range",
		`{"goal": "x", "budget_ms": "5"}`:                                           "budget_ms: must be a whole number",
		`{"goal": "x", "success": [{"text": "a", "url": "b"}]}`:                     "success[0]: mixes kinds",
		`{"goal": "x", "success": [{"checked": true}]}`:                             "success[0]: checks nothing",
		`{"goal": "x", "choose": "o1"}`:                                             "choose: needs resume",
		`{"goal": "x", "save_as": "../x"}`:                                          "save_as",
		"{\n\"goal\": \"x\",\n}":                                                    "broken at line 2",
		"{\"goal\": \"caf\xe9\"}":                                                   "not UTF-8",
		strings.Repeat("[", 100_000):                                                "broken",
		`[]`:                                                                        "must be an object",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s gave %v, want %q", text, err, want)
		}
	}
}

func TestNumbersAndBooleansAreTakenAsWritten(t *testing.T) {
	subtask, err := parse(`{"goal": "x", "inputs": {"price": 1.50, "id": 12345678901234567890, "on": true, "note": "a\n\tb"}, "steps": [{"op": "select", "name": ["A", "B"], "value": 2024}], "max_steps": 10.0}`)
	if in := subtask.Inputs; err != nil || in["price"] != "1.50" || in["id"] != "12345678901234567890" || in["on"] != "true" || subtask.Steps[0].Value[0] != "2024" || subtask.MaxSteps != 10 {
		t.Fatal(err, subtask)
	}
}

func TestKeysHaveTheirUsualSpellings(t *testing.T) {
	for written, want := range map[string]string{"esc": "Escape", "Page Down": "PageDown", "down": "ArrowDown", "Ctrl-S": "Control+S", "return": "Enter", "a": "", "Alt+F4": ""} {
		if got, _ := task.KeyNamed(written); got != want {
			t.Errorf("%q is %q, want %q", written, got, want)
		}
	}
}

func TestValueIsNeverExpandedAgain(t *testing.T) {
	if got := (task.Inputs{"a": "{b}", "b": "x"}).Expand("{a} {b} {c}"); got != "{b} x {c}" {
		t.Fatal(got)
	}
}

func TestStepSurvivesJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		guesses := rapid.SliceOfN(rapid.String(), 1, 3)
		step := task.Step{Op: rapid.SampledFrom(task.Ops).Draw(t, "op"), Name: guesses.Draw(t, "name"), In: guesses.Draw(t, "in"), Nth: rapid.IntRange(-3, 3).Draw(t, "nth")}
		data, _ := json.Marshal(step)
		var back task.Step
		if err := task.Decode(data, &back); err != nil || back.String() != step.String() || back.Nth != step.Nth {
			t.Fatal(err, back)
		}
	})
}
