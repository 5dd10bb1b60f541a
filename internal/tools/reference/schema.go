package main

import (
	"encoding/json"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/errand/errand/internal/tools"
	"github.com/errand/errand/task"
)

// subtaskSchema describes a file for `errand run`. The tool's own schema is kept short for a planner,
// so the shape comes from the Go type, and only the words and choices from the table.
func subtaskSchema() ([]byte, error) {
	literal := &jsonschema.Schema{Types: []string{"string", "number", "boolean"}}
	op := &jsonschema.Schema{Type: "string"}
	for _, name := range task.Ops {
		op.Enum = append(op.Enum, string(name))
	}
	schema, err := jsonschema.For[task.Subtask](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[task.Literal](): literal, reflect.TypeFor[task.Op](): op,
		reflect.TypeFor[task.Guesses](): {Types: []string{"string", "number", "boolean", "array"}, Items: literal, MaxItems: new(task.MaxGuesses)},
	}})
	if err != nil {
		return nil, err
	}
	describe(schema, tools.Named("run_subtask").Schema)
	fields := schema.Properties
	for name, most := range map[string]int{"steps": task.MaxSteps, "success": task.MaxChecks, "controls": task.MaxControls, "api_options": task.MaxAPIOptions} {
		fields[name].MaxItems = &most
	}
	for name, most := range map[string]float64{"max_steps": task.MaxActions, "budget_ms": task.MaxBudgetMS} {
		fields[name].Minimum, fields[name].Maximum = new(0.0), &most
	}
	fields["goal"].MaxLength, fields["inputs"].MaxProperties = new(task.MaxGoal), new(task.MaxInputs)
	fields["$schema"] = &jsonschema.Schema{Type: "string"}
	schema.Schema, schema.Title, schema.Required = "https://json-schema.org/draft/2020-12/schema", "An Errand subtask", []string{"goal"}
	data, err := json.MarshalIndent(schema, "", "  ")
	return append(data, '\n'), err
}

func describe(schema, told *jsonschema.Schema) {
	if schema == nil || told == nil {
		return
	}
	if schema.Description = told.Description; told.Enum != nil {
		schema.Enum = told.Enum
	}
	describe(schema.Items, told.Items)
	for name, field := range schema.Properties {
		describe(field, told.Properties[name])
	}
}
