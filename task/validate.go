package task

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxElements is the most elements that one read returns.
const MaxElements = 300

// FieldError names an argument that is wrong, and the fix.
type FieldError struct {
	Field   string
	Problem string
}

func (e *FieldError) Error() string { return e.Field + ": " + e.Problem }

func invalid(field, format string, args ...any) error {
	// Either may quote a request of any size.
	return &FieldError{fmt.Sprintf("%.200s", field), fmt.Sprintf("%.2000s", fmt.Sprintf(format, args...))}
}

func atMost(field string, count, limit int, unit string) error {
	if count > limit {
		return invalid(field, "%d %s is over the limit of %d; send less, or split the job", count, unit, limit)
	}
	return nil
}

func within(field string, value, limit int) error {
	if value < 0 || value > limit {
		return invalid(field, "%d is out of range; send 1 to %d, or leave it out", value, limit)
	}
	return nil
}

func oneOf[T ~string](field string, value T, allowed ...T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return invalid(field, "%.70q is not known; use one of %s", value, strings.ReplaceAll(strings.Trim(fmt.Sprint(allowed), "[]"), " ", ", "))
}

// literal checks text that may be typed.
func literal(field, text string) error {
	if !utf8.ValidString(text) {
		return invalid(field, "is not valid UTF-8; save it in that encoding")
	}
	if i := strings.IndexFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t' }); i >= 0 {
		r, _ := utf8.DecodeRuneInString(text[i:])
		return invalid(field, "holds the control character %U; only line breaks and tabs are allowed, so remove it", r)
	}
	return atMost(field, utf8.RuneCountInString(text), MaxValue, "characters")
}

func each[T any](field string, items []T, limit int, check func(field string, item *T) error) error {
	if err := atMost(field, len(items), limit, "entries"); err != nil {
		return err
	}
	for i := range items {
		if err := check(fmt.Sprintf("%s[%d]", field, i), &items[i]); err != nil {
			return err
		}
	}
	return nil
}

// Validate returns the first thing wrong with the subtask.
func (s *Subtask) Validate() error {
	if strings.TrimSpace(s.Goal) == "" && s.Resume == "" {
		return invalid("goal", "is empty; say in plain words what is wanted")
	}
	if s.Choose != "" && s.Resume == "" {
		return invalid("choose", "needs resume; send the continuation of the run that offered the option")
	}
	step := func(field string, step *Step) error {
		return cmp.Or(step.validate(field+"."), step.inSubtask(field+".", s))
	}
	control := func(field string, control *Step) error {
		if len(control.Name) == 0 && control.Op != Key && control.Op != Scroll {
			return invalid(field+".name", "is missing; a control is allowed by its exact name")
		}
		return cmp.Or(oneOf(field+".op", control.Op, Ops...), control.withinLimits(field+"."), control.knownInput(field+".", s))
	}
	err := cmp.Or(
		atMost("goal", utf8.RuneCountInString(s.Goal), MaxGoal, "characters"),
		atMost("context", utf8.RuneCountInString(s.Context), MaxGoal, "characters"),
		atMost("url", len(s.URL), MaxValue, "bytes"),
		atMost("returns", utf8.RuneCountInString(s.Returns), MaxName, "characters"),
		s.Inputs.validate(),
		each("steps", s.Steps, MaxSteps, step),
		each("controls", s.Controls, MaxControls, control),
		each("success", s.Success, MaxChecks, func(field string, c *Condition) error { return c.validate(field) }),
		each("constraints.ops", s.Constraints.Ops, 2*len(Ops), func(field string, op *Op) error { return oneOf(field, *op, Ops...) }),
		each("constraints.avoid", s.Constraints.Avoid, MaxControls, guess),
		each("api_options", s.APIOptions, MaxAPIOptions, func(field string, api *APIOption) error {
			return cmp.Or(guess(field+".tool", &api.Tool), atMost(field+".description", len(api.Description), MaxGoal, "bytes"))
		}),
		SkillName("save_as", cmp.Or(s.SaveAs, "none")),
		s.validateRollouts(),
		within("max_steps", s.MaxSteps, MaxActions),
		within("budget_ms", s.BudgetMS, MaxBudgetMS),
		oneOf("cache", cmp.Or(s.Cache, "auto"), "auto", "refresh", "off"),
	)
	if err != nil {
		return err
	}
	return s.FitsWith(s.Inputs)
}

var skillName = regexp.MustCompile(`^[\pL\pN][\pL\pN _.-]*$`)

// SkillName returns an error for the field unless name can name a skill, and so a file.
func SkillName(field, name string) error {
	if !skillName.MatchString(name) || utf8.RuneCountInString(name) > 64 {
		return invalid(field, "%.70q cannot name a skill; use up to 64 letters, digits, spaces, dots and dashes", name)
	}
	return nil
}

func (in Inputs) validate() error {
	if err := atMost("inputs", len(in), MaxInputs, "entries"); err != nil {
		return err
	}
	for _, name := range in.Names() {
		if strings.TrimSpace(name) == "" || strings.ContainsAny(name, "{}") || len(name) > MaxName {
			return invalid("inputs", "%.40q cannot be a name; use a short one without braces", name)
		}
		if err := literal("inputs."+name, string(in[name])); err != nil {
			return err
		}
	}
	return nil
}

func guess(field string, text *string) error {
	if strings.TrimSpace(*text) == "" {
		return invalid(field, "is empty; remove it")
	}
	return atMost(field, utf8.RuneCountInString(*text), MaxName, "characters")
}

// validate checks what every step must satisfy. prefix leads each field's name.
func (s *Step) validate(prefix string) error {
	if err := oneOf(prefix+"op", s.Op, Ops...); err != nil {
		return err
	}
	_, knownKey := KeyNamed(s.Key)
	switch {
	case s.Op == Key && !knownKey:
		return oneOf(prefix+"key", s.Key, Keys...)
	case s.Op != Key && s.Key != "":
		return invalid(prefix+"key", `belongs to op "key"; send the key as a step of its own`)
	case s.Op == Scroll && len(s.Value) > 0 && !slices.Contains(Directions, s.Value.First()):
		return oneOf(prefix+"value", s.Value.First(), Directions...)
	case s.Op == Credential && len(s.Value) != 1:
		return invalid(prefix+"value", "must be the name of one credential")
	case s.Op == Drag && len(s.Value) == 0:
		return invalid(prefix+"value", "is missing; name what to drop it on")
	case s.Op == Select && s.Input == "" && len(s.Value) == 0 && len(s.Name) == 0 && s.ID == "":
		return invalid(prefix+"value", "is missing; name the option to select")
	case s.Op != Key && s.Op != Scroll && !s.Op.Edits() && len(s.Name)+len(s.In) == 0 && s.Role == "" && s.ID == "":
		return invalid(prefix+"name", "is missing; say which control, by name, role or in")
	}
	return s.withinLimits(prefix)
}

func (s *Step) withinLimits(prefix string) error {
	return cmp.Or(
		atMost(prefix+"role", utf8.RuneCountInString(s.Role), MaxName, "characters"),
		atMost(prefix+"id", len(s.ID), MaxName, "bytes"),
		each(prefix+"name", s.Name, MaxGuesses, guess),
		each(prefix+"in", s.In, MaxGuesses, guess),
		each(prefix+"value", s.Value, MaxGuesses, func(field string, value *string) error { return literal(field, *value) }),
	)
}

var loneReference = regexp.MustCompile(`^\{([\w -]+)\}$`)

func (s *Step) inSubtask(prefix string, subtask *Subtask) error {
	if s.ID != "" {
		return invalid(prefix+"id", "is for act and run_batch; describe the control by name, role and in")
	}
	if (s.Op == Fill || s.Op == Upload) && s.Input == "" && len(s.Value) == 0 {
		return invalid(prefix+"input", "is missing; name the entry of inputs to use")
	}
	return s.knownInput(prefix, subtask)
}

// knownInput checks the inputs that a step names. Those of a resumed run are checked once they are merged.
func (s *Step) knownInput(prefix string, subtask *Subtask) error {
	if subtask.Resume != "" {
		return nil
	}
	missing := func(field, name string) error {
		if _, ok := subtask.Inputs[name]; ok {
			return nil
		}
		return invalid(prefix+field, "there is no input %q; add it to inputs, or use one of %q", name, subtask.Inputs.Names())
	}
	for field, guesses := range map[string]Guesses{"name": s.Name, "in": s.In, "value": s.Value} {
		if match := loneReference.FindStringSubmatch(guesses.First()); match != nil {
			if err := missing(field, match[1]); err != nil {
				return err
			}
		}
	}
	if s.Input == "" {
		return nil
	}
	return missing("input", s.Input)
}

// direct checks a step of act or run_batch, which carries its own text.
func (s *Step) direct(prefix string) error {
	if s.Input != "" {
		return invalid(prefix+"input", "is for run_subtask; put the text in value")
	}
	if (s.Op == Fill || s.Op == Upload) && len(s.Value) != 1 {
		return invalid(prefix+"value", "must be one text: what to fill in, or the file to upload")
	}
	return s.validate(prefix)
}

func (c *Condition) validate(field string) error {
	kinds := 0
	selects := c.Role != "" || c.Name != ""
	for _, set := range []bool{selects, c.Text != "", c.URL != "", c.Title != "", c.Ask != ""} {
		if set {
			kinds++
		}
	}
	asserts := c.Value != nil || c.Checked != nil || c.Selected != nil || c.Enabled != nil
	switch {
	case kinds == 0 || strings.TrimSpace(c.Role+c.Name+c.Text+c.URL+c.Title+c.Ask) == "":
		return invalid(field, "checks nothing; give role and name, or one of text, url, title and ask")
	case kinds > 1:
		return invalid(field, "mixes kinds; send role and name, text, url, title and ask as separate checks")
	case asserts && !selects, c.Gone != nil && !selects && c.Text == "":
		return invalid(field, "asserts a state of no element; add role or name")
	case asserts && c.Gone != nil && *c.Gone:
		return invalid(field, "asserts a state of an element that is gone; keep one or the other")
	}
	return atMost(field, utf8.RuneCountInString(strings.Join(c.texts(), "")+c.Role), MaxValue+MaxName, "characters")
}

// Validate returns the first thing wrong with the request.
func (a *Act) Validate() error { return a.direct("") }

// Validate returns the first thing wrong with the request.
func (b *Batch) Validate() error {
	if len(b.Steps) == 0 {
		return invalid("steps", "is empty; send at least one step")
	}
	return each("steps", b.Steps, MaxBatchSteps, func(field string, step *BatchStep) error {
		if err := step.direct(field + "."); err != nil || step.Expect == nil {
			return err
		}
		return step.Expect.validate(field + ".expect")
	})
}

// Validate returns the first thing wrong with the request.
func (v *Verify) Validate() error {
	if len(v.Checks) == 0 {
		return invalid("checks", "is empty; send at least one check")
	}
	return cmp.Or(
		each("checks", v.Checks, MaxChecks, func(field string, c *Condition) error { return c.validate(field) }),
		within("timeout_ms", v.TimeoutMS, MaxBudgetMS),
	)
}

// Validate returns the first thing wrong with the request.
func (r *ReadUI) Validate() error {
	return cmp.Or(within("max_elements", r.MaxElements, MaxElements), atMost("query", len(r.Query), MaxGoal, "bytes"))
}

// Validate returns the first thing wrong with the request.
func (r *ReadText) Validate() error {
	if r.Offset < 0 {
		return invalid("offset", "is negative; send the next_offset of the last reply")
	}
	return atMost("in", utf8.RuneCountInString(r.In), MaxName, "characters")
}

// Validate returns the first thing wrong with the request.
func (o *Open) Validate() error {
	given := slices.DeleteFunc([]string{o.URL, o.Go, string(o.Tab), string(o.CloseTab)}, func(s string) bool { return s == "" })
	switch size := o.Viewport; {
	case len(given) > 1:
		return invalid("url", "url, go, tab and close_tab exclude each other; send one")
	case size != nil && (min(size.Width, size.Height) < 100 || max(size.Width, size.Height) > 4096):
		return invalid("viewport", "width and height must each be 100 to 4096")
	}
	return cmp.Or(atMost("url", len(o.URL), MaxValue, "bytes"), oneOf("go", cmp.Or(o.Go, "reload"), "back", "forward", "reload"))
}

// Validate returns the first thing wrong with the request.
func (u *UseCredential) Validate() error {
	return cmp.Or(guess("name", &u.Name), oneOf("kind", cmp.Or(u.Kind, "secret"), "secret", "totp"))
}

// Validate returns the first thing wrong with the request.
func (r *RequestHuman) Validate() error {
	return cmp.Or(guess("reason", &r.Reason), within("timeout_ms", r.TimeoutMS, 2*MaxBudgetMS))
}
