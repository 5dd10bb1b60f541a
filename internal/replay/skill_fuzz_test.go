package replay_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/errand/errand/internal/replay"
	"github.com/errand/errand/task"
)

const skillFile = `{"format": 1, "name": "move", "goal": "Move {who}", "url": "http://localhost:3000/", "inputs": ["who"], "success": [{"text": "{who} moved"}], "steps": [
	{"op": "click", "name": "Edit", "in": "{who}", "target": {"op": "click", "role": "button", "name": "<1>", "whole": true}, "via": [{"op": "hover", "role": "tab", "name": "#00"}]},
	{"op": "select", "name": "Desk", "value": ["A", "B"], "list": {"op": "click", "role": "combobox", "name": "desk"}, "skipped": true}]}`

// FuzzSkill holds that a file which is accepted can be run, exported and imported again.
func FuzzSkill(f *testing.F) {
	f.Add([]byte(skillFile))
	f.Add([]byte(strings.Replace(skillFile, `["who"]`, `["who", "who"]`, 1)))
	f.Add([]byte(`{"format": 1, "name": "a", "goal": "b", "success": [{"url": "c"}], "steps": [{}, null, {"from": 1}]}`))
	f.Fuzz(func(t *testing.T, file []byte) {
		skill, err := replay.ParseSkill(file)
		if err != nil {
			return
		}
		inputs := task.Inputs{}
		for _, name := range skill.Inputs {
			inputs[name] = "value"
		}
		if subtask := skill.Subtask(inputs); len(inputs) != len(skill.Inputs) || subtask.Validate() != nil {
			t.Fatalf("no inputs can run it: %q", skill.Inputs)
		}
		exported, _ := skill.File()
		again, err := replay.ParseSkill(exported)
		if err != nil {
			t.Fatalf("its export is refused: %v", err)
		}
		if second, _ := again.File(); !bytes.Equal(second, exported) {
			t.Fatalf("%s came back as %s", exported, second)
		}
	})
}

func TestASkillsReferencesAreBounded(t *testing.T) {
	skill, err := replay.ParseSkill([]byte(strings.Replace(skillFile, `"in": "{who}"`, `"in": "`+strings.Repeat("{who}", 100)+`"`, 1)))
	if err != nil || skill.FitsWith(task.Inputs{"who": "Ana"}) != nil || skill.FitsWith(task.Inputs{"who": task.Literal(strings.Repeat("a", task.MaxValue))}) == nil {
		t.Fatal("only the long input should be refused", err)
	}
}
