// Package task holds what a caller sends to Errand and what it gets back, with
// their limits and validation.
package task

import "time"

// Limits on one call.
const (
	MaxGoal        = 4096 // characters
	MaxInputs      = 64
	MaxValue       = 100_000 // characters in one input
	MaxSteps       = 40
	MaxBatchSteps  = 50
	MaxGuesses     = 12
	MaxName        = 500 // characters in one name or guess
	MaxChecks      = 10
	MaxControls    = 120
	MaxAPIOptions  = 10
	MaxActions     = 100
	MaxBudgetMS    = 300_000
	DefaultActions = 20
	DefaultBudget  = 45 * time.Second
)

// Target says which computer a call is for. The zero value is the default one.
type Target struct {
	Computer string `json:"computer,omitempty"`
	// App, PID and WindowID pick one window of a desktop.
	App      string  `json:"app,omitempty"`
	PID      int     `json:"pid,omitempty"`
	WindowID Literal `json:"window_id,omitempty"`
	// DeliveryMode is "background", the default, or Foreground.
	DeliveryMode string `json:"delivery_mode,omitempty"`
}

// Foreground lets a desktop's window be raised, and the real keyboard be used.
const Foreground = "foreground"

// NamesWindow reports whether the target says anything about which window.
func (t Target) NamesWindow() bool { return t.App != "" || t.PID != 0 || t.WindowID != "" }

// Subtask is one bounded job.
type Subtask struct {
	Target
	Once
	// Goal says what is wanted, in plain words.
	Goal string `json:"goal,omitempty"`
	// Inputs are the only text that may be typed.
	Inputs Inputs `json:"inputs,omitempty"`
	// Steps is the caller's outline. Without it, Errand works from Goal.
	Steps []Step `json:"steps,omitempty"`
	// Success lists checks that must all hold for the run to be done.
	Success []Condition `json:"success,omitempty"`
	// Returns names a section, or "page", whose text comes back in the result.
	Returns string `json:"returns,omitempty"`
	// URL is opened first.
	URL string `json:"url,omitempty"`
	// Controls, when given, are the only steps that may be taken, in any order.
	Controls    []Step      `json:"controls,omitempty"`
	Constraints Constraints `json:"constraints,omitzero"`
	// APIOptions are tools of the caller's that may do the job with no GUI.
	APIOptions []APIOption `json:"api_options,omitempty"`
	MaxSteps   int         `json:"max_steps,omitempty"`
	BudgetMS   int         `json:"budget_ms,omitempty"`
	// Cache is "auto", "refresh" or "off".
	Cache string `json:"cache,omitempty"`
	// SaveAs keeps a verified run as a skill of that name.
	SaveAs string `json:"save_as,omitempty"`
	// BestOf is how many rollouts try the subtask. RolloutURLs gives each a start page on a back end of its own.
	BestOf      int      `json:"best_of,omitempty"`
	RolloutURLs []string `json:"rollout_urls,omitempty"`
	// Resume continues a run that handed back. Choose picks one of its options,
	// and Context is a note for whoever decides.
	Resume  string `json:"resume,omitempty"`
	Choose  string `json:"choose,omitempty"`
	Context string `json:"context,omitempty"`
}

// APIOption is a tool that the caller could call instead.
type APIOption struct {
	Tool        string `json:"tool"`
	Description string `json:"description,omitempty"`
}

// Constraints narrow what a run may do.
type Constraints struct {
	// Ops lists the allowed operations. Empty allows all.
	Ops []Op `json:"ops,omitempty"`
	// Avoid lists substrings of names that are never offered.
	Avoid []string `json:"avoid,omitempty"`
	// AllowIrreversible lets a run go up to an irreversible step and hold it for the person.
	AllowIrreversible bool `json:"allow_irreversible,omitempty"`
}

// Condition is one check on the screen. It selects elements with Role and Name
// and asserts their state, or it is one of Text, URL, Title and Ask.
type Condition struct {
	Role     string   `json:"role,omitempty"`
	Name     string   `json:"name,omitempty"`
	Value    *Literal `json:"value,omitempty"`
	Checked  *bool    `json:"checked,omitempty"`
	Selected *bool    `json:"selected,omitempty"`
	Enabled  *bool    `json:"enabled,omitempty"`
	Gone     *bool    `json:"gone,omitempty"`
	Text     string   `json:"text,omitempty"`
	URL      string   `json:"url,omitempty"`
	Title    string   `json:"title,omitempty"`
	Ask      string   `json:"ask,omitempty"`
}

// Budget returns the time the call may take.
func (s *Subtask) Budget() time.Duration {
	if s.BudgetMS == 0 {
		return DefaultBudget
	}
	return time.Duration(s.BudgetMS) * time.Millisecond
}
