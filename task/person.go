package task

// Question is something that only the person can answer, with yes or no.
type Question struct {
	ID string `json:"id"`
	// Kind is "subtask", "site", "step" or "human".
	Kind     string `json:"kind"`
	Computer string `json:"computer"`
	// Message says all that a yes allows. It quotes the caller and the screen, so it is shown only as text.
	Message string `json:"message"`
}

// Event is something that has happened on a computer.
type Event struct {
	// Type is one of the constants below.
	Type     string `json:"type"`
	RunID    string `json:"run_id,omitempty"`
	Computer string `json:"computer,omitempty"`
	Goal     string `json:"goal,omitempty"`
	// Element is the id of the element that is about to be acted on.
	Element string      `json:"element,omitempty"`
	Step    *StepResult `json:"step,omitempty"`
	// Options are the best of those that the step was chosen from.
	Options []Option `json:"options,omitempty"`
	Status  Status   `json:"status,omitempty"`
	Reason  Reason   `json:"reason,omitempty"`
	Message string   `json:"message,omitempty"`
}

// The types of event.
const (
	RunStarted = "run.started"
	Aiming     = "computer.aiming"
	Acted      = "computer.action"
	RunEnded   = "run.ended"
	// Changed says that the open questions, or who controls a computer, have changed.
	Changed = "state.changed"
)

// UseCredential asks for a stored secret to be typed into a field.
type UseCredential struct {
	Target
	Once
	// Name is the credential's, and Kind "secret" or "totp".
	Name string `json:"name"`
	Kind string `json:"kind,omitempty"`
	// ID, or else Field, Role, In and Nth, say which field, as in a step. With none, it is the one that fits.
	ID    string  `json:"id,omitempty"`
	Field Guesses `json:"field,omitempty"`
	Role  string  `json:"role,omitempty"`
	In    Guesses `json:"in,omitempty"`
	Nth   int     `json:"nth,omitempty"`
}

// RequestHuman asks the person to take over, for a sign-in or a CAPTCHA.
type RequestHuman struct {
	Target
	Reason    string `json:"reason"`
	TimeoutMS int    `json:"timeout_ms,omitempty"`
}

// Handover is the reply to RequestHuman.
type Handover struct {
	Finished bool   `json:"finished"`
	Message  string `json:"message"`
	// Waiting is as in Result.
	Waiting *Question `json:"-"`
}
