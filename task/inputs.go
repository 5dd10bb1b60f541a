package task

import (
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Inputs maps a name to a literal: the only text that a subtask may type.
type Inputs map[string]Literal

// Literal is text. In JSON, a number or boolean is taken as written.
type Literal string

// UnmarshalJSON accepts a string, number or boolean.
func (l *Literal) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, (*string)(l))
	case '{', '[', 'n':
		return errors.New("expected text, a number or a boolean")
	}
	*l = Literal(data)
	return nil
}

// Names returns the inputs' names in order.
func (in Inputs) Names() []string { return slices.Sorted(maps.Keys(in)) }

var reference = regexp.MustCompile(`\{[^{}]+\}`)

// Expand replaces each {name} in text with the input of that name. Other braces stay.
func (in Inputs) Expand(text string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if value, ok := in[match[1:len(match)-1]]; ok {
			return string(value)
		}
		return match
	})
}

// ExpandAddress is Expand for an address, in whose path and query a value stays text. One that starts the address is part of it.
func (in Inputs) ExpandAddress(address string) string {
	escaped := func(text string, escape func(string) string) string {
		values := Inputs{}
		for _, name := range in.Referenced(text) {
			values[name] = Literal(escape(string(in[name])))
		}
		return values.Expand(text)
	}
	rest, query, hasQuery := strings.Cut(address, "?")
	host := len(rest)
	if at := pathStart.FindStringIndex(rest); at != nil {
		host = at[1] - 1
	}
	address = in.Expand(rest[:host]) + escaped(rest[host:], func(value string) string { return (&url.URL{Path: value}).EscapedPath() })
	if hasQuery {
		address += "?" + escaped(query, url.QueryEscape)
	}
	return address
}

var pathStart = regexp.MustCompile(`[^:/]/`)

// ExpandStep returns the step with the references in its guesses expanded.
func (in Inputs) ExpandStep(step Step) Step {
	for _, guesses := range []*Guesses{&step.Name, &step.In, &step.Value} {
		*guesses = slices.Clone(*guesses)
		for i, guess := range *guesses {
			(*guesses)[i] = in.Expand(guess)
		}
	}
	return step
}

// Referenced returns the names of the inputs that the texts refer to as {name}.
func (in Inputs) Referenced(texts ...string) []string {
	var names []string
	for _, text := range texts {
		for _, match := range reference.FindAllString(text, -1) {
			name := match[1 : len(match)-1]
			if _, ok := in[name]; ok {
				names = append(names, name)
			}
		}
	}
	return names
}
