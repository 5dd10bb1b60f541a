package tools

import (
	"cmp"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/errand/errand/task"
)

// The schemas only describe; package task validates. Every byte is in the planner's context, so they are terse.

type (
	schema = jsonschema.Schema
	fields = map[string]*schema
)

func text(about string) *schema    { return &schema{Type: "string", Description: about} }
func integer(about string) *schema { return &schema{Type: "integer", Description: about} }
func boolean(about string) *schema { return &schema{Type: "boolean", Description: about} }
func anyObject() *schema           { return &schema{Type: "object"} }

func list(items *schema, about string) *schema {
	return &schema{Type: "array", Items: items, Description: about}
}

func guesses(about string) *schema {
	return &schema{AnyOf: []*schema{text(""), list(text(""), "")}, Description: about}
}

func choice[T ~string](values ...T) *schema {
	s := text("")
	for _, value := range values {
		s.Enum = append(s.Enum, string(value))
	}
	return s
}

func plainObject(properties fields, required ...string) *schema {
	return &schema{Type: "object", Properties: properties, Required: required}
}

// object is the arguments of a tool that works on a computer.
func object(properties fields, required ...string) *schema {
	for name, property := range (fields{"computer": text(""), "app": text(""), "pid": integer(""), "window_id": text(""), "delivery_mode": text("")}) {
		if properties[name] == nil {
			properties[name] = property
		}
	}
	return plainObject(properties, required...)
}

// acting is object for a tool that acts.
func acting(properties fields, required ...string) *schema {
	properties["request_id"] = cmp.Or(properties["request_id"], text(""))
	return object(properties, required...)
}

func step() *schema {
	return plainObject(fields{
		"op":       choice(task.Ops...),
		"name":     guesses("The control's label, or guesses, best first"),
		"role":     text("button, link, textbox, checkbox, tab..."),
		"in":       guesses("Text that only its row, card, section or dialog has; a list is alternatives"),
		"nth":      integer("1 is the first match, -1 the last"),
		"input":    text("Name of the input to fill, select or upload"),
		"value":    guesses("Option to select, scroll direction or drop target"),
		"key":      text("Enter, Tab, Escape, ArrowDown, Control+S..."),
		"optional": boolean("Skip if nothing matches"),
	}, "op")
}

func directStep() fields {
	return fields{
		"op": choice(task.Ops...), "id": text("From read_ui"), "name": guesses(""), "role": text(""), "in": guesses(""),
		"nth": integer(""), "value": guesses(""), "key": text(""), "optional": boolean(""),
	}
}

func check() *schema {
	return plainObject(fields{
		"text": text("Visible text, not a field's contents"), "url": text(""), "title": text(""),
		"ask":  text("Yes/no question; needs a decision model"),
		"role": text(""), "name": text("With role, selects a control; alone, asserts that it exists"),
		"value": text(""), "checked": boolean(""), "selected": boolean(""), "enabled": boolean(""), "gone": boolean(""),
	})
}

func subtaskSchema() *schema {
	return acting(fields{
		"goal":     text("The job in plain words. Required unless resuming"),
		"url":      text("Open this first"),
		"inputs":   {Type: "object", AdditionalProperties: text(""), Description: "Name to literal: the only text that is typed. Never secrets. {name} in a step or check stands for one"},
		"steps":    list(step(), "Your outline, in order; up to 40"),
		"success":  list(check(), "Each is one of text, url, title (substrings), or role/name with states. All must hold, and one must have been false before the last submit"),
		"returns":  text(`A section's name, or "page": its text comes back`),
		"controls": list(anyObject(), "Allowlist of steps, by exact name"),
		"constraints": plainObject(fields{
			"ops": list(text(""), ""), "avoid": list(text(""), "Name substrings never used"),
			"allow_irreversible": boolean("Go up to a delete, send or payment and return it unsent, for act to ask the person"),
		}),
		"api_options": list(plainObject(fields{"tool": text(""), "description": text("")}), "Your own tools that might do the job; choosing one ends use_api"),
		"best_of":     integer("Up to 5 rollouts try the routes that Errand is unsure of; only the winner writes"), "rollout_urls": list(text(""), "A start page for each, on its own back end"),
		"save_as":   text("Keep the verified run as a skill of this name"),
		"max_steps": integer("Default 20"), "budget_ms": integer("Default 45000"), "cache": choice("auto", "refresh", "off"),
		"request_id": text("A repeat with this id gets the first result and does nothing"),
		"resume":     text("From continuation; other arguments override the first call's"), "choose": text("An option's id"), "context": text("A note for the decider"),
		"computer": text(`Default "browser". "browser:NAME" is another with its own cookies; "desktop" is native windows`),
		"app":      text("On a desktop, picks the window, as do pid and window_id. read_ui with none lists them"), "delivery_mode": choice("background", "foreground"),
	})
}
