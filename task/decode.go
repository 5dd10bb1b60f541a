package task

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Limits on the JSON of one request.
const (
	MaxRequest = 8 << 20 // bytes
	// MaxTokens counts names, values and brackets, each of which takes far more memory than its bytes.
	MaxTokens = 200_000
	// longestList is more than any field takes, so that such a list need not be built to be refused.
	longestList = 1000
)

// Decode reads JSON into a request. Its errors name the field and the fix.
func Decode(data []byte, request any) error {
	if err := atMost("the request", len(data), MaxRequest, "bytes"); err != nil {
		return err
	}
	if !utf8.Valid(data) {
		return errors.New("the text is not UTF-8; save it in that encoding")
	}
	if err := wellFormed(data); err != nil {
		return err
	}
	var tree any
	if err := json.Unmarshal(data, &tree); err != nil {
		return fmt.Errorf("the JSON is broken: %w", err)
	}
	if err := conforms("", tree, reflect.TypeOf(request)); err != nil {
		return err
	}
	return jsonv2.Unmarshal(data, request, wholeNumbers)
}

// wholeNumbers takes 10.0 for 10, which is how some models' APIs write it.
var wholeNumbers = jsonv2.WithUnmarshalers(jsonv2.UnmarshalFunc(func(data []byte, whole *int) error {
	var number float64
	err := json.Unmarshal(data, &number)
	*whole = int(number)
	return err
}))

// wellFormed checks the syntax without building anything. It also refuses a name that is
// given twice and half a surrogate pair, both of which encoding/json would quietly make something of.
func wellFormed(data []byte) error {
	tokens := jsontext.NewDecoder(bytes.NewBuffer(data))
	for count := 0; count <= MaxTokens; count++ {
		_, err := tokens.ReadToken()
		if errors.Is(err, io.EOF) && count > 0 {
			return nil
		}
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			line := 1 + bytes.Count(data[:min(int(syntax.ByteOffset), len(data))], []byte("\n"))
			if errors.Is(err, jsontext.ErrDuplicateName) {
				return fmt.Errorf("%.80q is given twice, again at line %d; keep one", syntax.JSONPointer.LastToken(), line)
			}
			return fmt.Errorf("the JSON is broken at line %d: %w", line, syntax.Err)
		} else if err != nil {
			return errors.New("there is no JSON in it")
		}
	}
	return invalid("the request", "it is over the limit of %d names and values; send less, or split the job", MaxTokens)
}

// conforms checks a decoded value against a type, since encoding/json does not say where a wrong field is.
func conforms(path string, value any, t reflect.Type) error {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	list, isList := value.([]any)
	object, isObject := value.(map[string]any)
	number, isNumber := value.(float64)
	fits, wanted := value == nil, ""
	switch {
	case t == reflect.TypeFor[Literal]() || t == reflect.TypeFor[Guesses]() && !isList:
		fits, wanted = !isList && !isObject && (value != nil || t.Kind() == reflect.Slice), "text, a number or a boolean"
	case t.Kind() == reflect.String:
		fits, wanted = fits || reflect.TypeOf(value).Kind() == reflect.String, "text in quotes"
	case t.Kind() == reflect.Bool:
		fits, wanted = fits || reflect.TypeOf(value).Kind() == reflect.Bool, "true or false"
	case t.Kind() == reflect.Int:
		fits, wanted = fits || isNumber && number == float64(int32(number)), "a whole number, with no quotes"
	case t.Kind() == reflect.Float64:
		fits, wanted = fits || isNumber, "a number"
	case t.Kind() == reflect.Slice:
		fits, wanted = fits || isList, "a list"
	default:
		fits, wanted = fits || isObject, "an object"
	}
	if !fits {
		return invalid(strings.TrimPrefix(orRequest(path), "."), "must be %s", wanted)
	}
	if len(list) > longestList {
		return invalid(strings.TrimPrefix(path, "."), "%d entries is far over the limit; send less, or split the job", len(list))
	}
	for i, item := range list {
		inner := t.Elem()
		if t == reflect.TypeFor[Guesses]() {
			inner = reflect.TypeFor[Literal]()
		}
		if err := conforms(fmt.Sprintf("%s[%d]", path, i), item, inner); err != nil {
			return err
		}
	}
	return objectConforms(path, object, t)
}

func objectConforms(path string, object map[string]any, t reflect.Type) error {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		var inner reflect.Type
		if t.Kind() == reflect.Map {
			inner = t.Elem()
		} else if fields := jsonFields(t); fields[name] != nil {
			inner = fields[name]
		} else {
			return invalid(strings.TrimPrefix(path+"."+name, "."), "is not a known field; use one of %s", strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
		}
		if err := conforms(path+"."+name, object[name], inner); err != nil {
			return err
		}
	}
	return nil
}

// knownFields holds what jsonFields has found, by type.
var knownFields sync.Map

func jsonFields(t reflect.Type) map[string]reflect.Type {
	if known, ok := knownFields.Load(t); ok {
		return known.(map[string]reflect.Type)
	}
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = field.Type
		}
	}
	knownFields.Store(t, fields)
	return fields
}

func orRequest(path string) string {
	if path == "" {
		return "the request"
	}
	return path
}
