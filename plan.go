package errand

import (
	"slices"
	"strings"

	"github.com/errand/errand/internal/goal"
	"github.com/errand/errand/internal/options"
	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/internal/replay"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// plan is the steps of a run and how far it has got.
type plan struct {
	outline []item
	next    int
	try     attempt
	// open is set when there is no outline, as the goal could not be read. unread is the part that was not understood.
	open   bool
	unread string
	// claimed is set when whoever decides says that an open plan is finished. Only the checks can tell.
	claimed bool
	// direct is set for act and run_batch, whose steps are the caller's own and need no proof.
	direct bool
	// forbidden and dismiss are what the goal says besides its steps.
	forbidden []task.Step
	dismiss   bool
	// labels are the names in the goal that a control must say in full.
	labels []string
	// placed holds the inputs that have been typed, or waived by the planner.
	placed map[string]bool
	// doubtful is an edit that was passed with its effect unknown.
	doubtful *move
}

// item is one step of a plan.
type item struct {
	task.Step
	// expect must hold after a step of a batch.
	expect *task.Condition
	// from is its place in the subtask's own outline, from 1, or 0 if it was added.
	from int
	// recorded is what carried it out last time.
	recorded *replay.Entry
}

// attempt is what has been tried for the pending step.
type attempt struct {
	// refusals counts the times that its action could not be sent, and searches the steps taken to look for its control.
	refusals, searches, scrolls int
	// tried holds the gaps that have been filled, so that none is filled twice.
	tried map[string]bool
	// places holds the ids of the tabs and sections that are still to be searched.
	places []string
	// list is the screen from before the step's list was opened, once it has been, and opener the id of its field.
	list   *screen.Screen
	opener string
	// recalled is set once the recording has failed to find the step's control.
	recalled bool
	// standIn is set once the planner has chosen a control that the step does not name.
	standIn bool
}

// once reports whether this is the first time that something is tried for the step.
func (a *attempt) once(what string) bool {
	if a.tried == nil {
		a.tried = map[string]bool{}
	}
	first := !a.tried[what]
	a.tried[what] = true
	return first
}

// planOf takes a subtask's outline, or else reads its goal.
func planOf(subtask *task.Subtask) plan {
	reading := goal.Read(subtask.Goal, subtask.Inputs)
	p := plan{dismiss: reading.Dismiss, placed: map[string]bool{}}
	steps := subtask.Steps
	if len(steps) == 0 {
		steps, p.open, p.unread, p.labels = reading.Steps, len(reading.Steps) == 0, reading.Unread, reading.Labels
	}
	for i, step := range steps {
		p.outline = append(p.outline, item{Step: step, from: i + 1})
	}
	for _, rule := range reading.Forbidden {
		p.forbidden = append(p.forbidden, subtask.Inputs.ExpandStep(rule))
	}
	return p
}

func (p *plan) finished() bool { return p.claimed || !p.open && p.next >= len(p.outline) }

func (p *plan) advance() { p.next, p.try = p.next+1, attempt{} }

func (r *run) skip(step *task.Step, why string) {
	if step.Input != "" {
		r.placed[step.Input] = true
	}
	r.report(task.StepResult{Op: step.Op, Target: strings.TrimPrefix(step.String(), string(step.Op)+" "), Effect: task.NotSent, Note: why})
	r.tapeSkip()
	r.advance()
}

// pending returns the next step, ready to be grounded.
func (r *run) pending() *task.Step {
	step := r.stepAt(r.next)
	if r.try.list != nil {
		return &task.Step{Op: task.Select, Value: step.Value, Input: step.Input, Optional: step.Optional}
	}
	return step
}

// stepAt returns a step of the outline with its references expanded and its literal bound to an input.
func (r *run) stepAt(i int) *task.Step {
	inputs := r.task.Inputs
	step := inputs.ExpandStep(r.outline[i].Step)
	step.Key, _ = task.KeyNamed(step.Key)
	if step.Op == task.Select && step.Input == "" && len(step.Value) == 0 {
		step.Name, step.Value = nil, step.Name
	}
	if step.Input == "" && len(step.Value) == 1 && (step.Op == task.Fill || step.Op == task.Upload || step.Op == task.Select) {
		names := inputs.Names()
		if at := slices.IndexFunc(names, func(name string) bool { return string(inputs[name]) == step.Value[0] }); at >= 0 {
			step.Input = names[at]
		}
	}
	return &step
}

func (r *run) rules() *options.Rules {
	rules := &options.Rules{Constraints: r.task.Constraints, Forbidden: r.forbidden}
	for _, control := range r.task.Controls {
		rules.Controls = append(rules.Controls, r.task.Inputs.ExpandStep(control))
	}
	return rules
}

// checkInputs hands back, before anything is touched, if a step would type what is not an input.
func (r *run) checkInputs() error {
	for i := r.next; i < len(r.outline); i++ {
		step := r.stepAt(i)
		if _, known := r.task.Inputs[step.Input]; step.Input != "" && !known {
			return handBack(task.MissingValue, "There is no input %q. Resume with it in inputs.", step.Input)
		}
		if (step.Op == task.Fill || step.Op == task.Upload) && step.Input == "" && step.Value.First() != "" {
			return handBack(task.MissingValue, "Only inputs are typed, and %q, for the step %s, is not one. Resume with it in inputs.", screen.Line(step.Value.First(), 80), step)
		}
	}
	return nil
}

// unplaced returns the inputs that have not been typed and that nothing in the plan accounts for.
func (r *run) unplaced() task.Inputs {
	left := task.Inputs{}
	for name, value := range r.task.Inputs {
		if !r.placed[name] {
			left[name] = value
		}
	}
	texts := []string{r.task.URL}
	for _, check := range r.task.Success {
		texts = append(texts, check.Name, check.Text, check.URL, check.Title, check.Ask)
		if check.Value != nil {
			texts = append(texts, string(*check.Value))
		}
	}
	if !r.open {
		texts = append(texts, r.task.Goal)
	}
	for i, step := range r.outline {
		guesses := slices.Concat(step.Name, step.In, step.Value)
		texts = append(texts, guesses...)
		if i >= r.next {
			delete(left, step.Input)
		}
		for name, value := range left {
			said := phrase.New(screen.Clip(string(value), task.MaxName))
			if slices.ContainsFunc(guesses, func(guess string) bool {
				return guess == string(value) || phrase.Compare(said, phrase.New(guess)).Recall == 1
			}) {
				delete(left, name)
			}
		}
	}
	for _, name := range r.task.Inputs.Referenced(texts...) {
		delete(left, name)
	}
	return left
}
