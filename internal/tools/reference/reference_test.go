package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/errand/errand/task"
)

const root = "../../.."

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTheGeneratedDocsAreCurrent(t *testing.T) {
	for name, generate := range files {
		if kept, _ := os.ReadFile(filepath.Join(root, "docs", name)); !bytes.Equal(kept, must(generate())) {
			t.Errorf("docs/%s is out of date; run `make docs`", name)
		}
	}
}

func TestTheSchemaAndErrandAgree(t *testing.T) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(must(subtaskSchema()), &schema); err != nil {
		t.Fatal(err)
	}
	resolved := must(schema.Resolve(nil))
	cases := map[string]bool{
		`{"goal": "x", "inputs": {"n": 1.5, "on": true}, "steps": [{"op": "select", "name": ["A", 2], "value": 2024}], "success": [{"name": "A", "value": 3}]}`: true,
		`{"goal": "x", "checks": []}`: false, `{"goal": "x", "steps": [{"op": "tap", "name": "A"}]}`: false, `{"goal": "x", "steps": [{"name": "A"}]}`: false,
		`{"goal": "x", "inputs": {"a": ["b"]}}`: false, `{"goal": "x", "cache": "on"}`: false, `{"goal": "x", "max_steps": 101}`: false, `{}`: false,
	}
	cases[string(must(os.ReadFile(filepath.Join(root, "examples", "move.json"))))] = true
	// So is each subtask that the manual shows.
	for _, page := range append(must(filepath.Glob(root+"/docs/*.md")), root+"/README.md", root+"/skills/errand/SKILL.md") {
		for _, block := range regexp.MustCompile("(?s)```json\n(\\{\"url\".*?)```").FindAllSubmatch(must(os.ReadFile(page)), -1) {
			if filepath.Base(page) != "batches.md" { // Its inputs come from a table's rows.
				cases[string(block[1])] = true
			}
		}
	}
	for text, valid := range cases {
		var tree any
		var file struct {
			task.Subtask
			Schema string `json:"$schema"`
		}
		byErrand := task.Decode([]byte(text), &file)
		if _ = json.Unmarshal([]byte(text), &tree); byErrand == nil {
			byErrand = file.Validate()
		}
		if bySchema := resolved.Validate(tree); (bySchema == nil) != valid || (byErrand == nil) != valid {
			t.Errorf("%s: the schema says %v, and Errand %v", text, bySchema, byErrand)
		}
	}
}
