package task

// Open asks for a page, or another tab, and the screen there.
type Open struct {
	Target
	Once
	Move
}

// ReadUI asks for the screen's elements.
type ReadUI struct {
	Target
	// Query ranks the elements by its words.
	Query string `json:"query,omitempty"`
	// Since is an earlier version, to get only the difference from.
	Since       int `json:"since,omitempty"`
	MaxElements int `json:"max_elements,omitempty"`
}

// ReadText asks for what the screen, or one section of it, says.
type ReadText struct {
	Target
	In     string `json:"in,omitempty"`
	Offset int    `json:"offset,omitempty"`
}

// Act asks for one step.
type Act struct {
	Target
	Once
	Step
}

// Batch asks for steps in order, stopping at the first that fails.
type Batch struct {
	Target
	Once
	Steps []BatchStep `json:"steps"`
}

// BatchStep is a step with a check that must hold after it.
type BatchStep struct {
	Step
	Expect *Condition `json:"expect,omitempty"`
}

// Verify asks whether checks hold, waiting up to TimeoutMS for them to.
type Verify struct {
	Target
	Checks    []Condition `json:"checks"`
	TimeoutMS int         `json:"timeout_ms,omitempty"`
}

// RunSkill asks for a saved skill to be run with new inputs.
type RunSkill struct {
	Target
	Once
	Name   string `json:"name"`
	Inputs Inputs `json:"inputs,omitempty"`
	// URL replaces the skill's start page.
	URL string `json:"url,omitempty"`
	// AllowIrreversible is the constraint of that name, which no skill carries by itself.
	AllowIrreversible bool `json:"allow_irreversible,omitempty"`
	BudgetMS          int  `json:"budget_ms,omitempty"`
}

// Skills asks for the saved skills, after forgetting one if Forget names it.
type Skills struct {
	Target
	Forget string `json:"forget,omitempty"`
}

// SkillList is the reply to Skills.
type SkillList struct {
	Skills []SkillSummary `json:"skills"`
	// Total counts the skills, of which Skills may be only the most used.
	Total int `json:"total"`
}

// SkillSummary is a skill, its inputs and its record.
type SkillSummary struct {
	Name   string   `json:"name"`
	Goal   string   `json:"goal"`
	Inputs []string `json:"inputs"`
	// Runs counts those that verified, and Failures those that did not.
	Runs     int `json:"runs"`
	Failures int `json:"failures"`
}
