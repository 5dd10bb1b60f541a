package errand

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/errand/errand/internal/replay"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// tape is the recording that a run makes of itself, and the one that it follows.
type tape struct {
	// keys are where it is kept, and followed the key of the recording that was found.
	keys     []string
	followed string
	// skill is the one being run, if any.
	skill *replay.Skill
	// original is the subtask's own outline.
	original []item

	entries []replay.Entry
	// steps holds each entry's step, with literals that stand for inputs written as references.
	steps []task.Step
	// current is the pending step's entry, as far as it has got.
	current replay.Entry
	// standIn is the planner's last choice, if it may yet prove to have been the step's own control.
	standIn *move
	// strayed is set once a step was not taken as recorded, and spoilt if one could not be recorded.
	strayed, spoilt bool
}

func (r *run) contextOf(step *task.Step) replay.Context {
	return replay.Context{Step: step, Inputs: r.task.Inputs, Redact: r.gate.Redact}
}

// tapeMove records a move that has been made.
func (r *run) tapeMove(m *move, effect task.Effect) {
	t := &r.tape
	if r.direct || r.task.Cache == "off" && r.task.SaveAs == "" || m.Op.Edits() && effect == task.NoChange {
		return
	}
	t.strayed = t.strayed || m.found != nil || m.picked()
	t.spoilt = t.spoilt || effect == task.Unknown
	switch {
	case r.open, m.picked() && !m.completes && !m.Opens && !r.try.standIn:
		r.tapeOwnStep(m)
	case r.try.standIn:
		t.standIn = m
		fallthrough
	case m.leads:
		t.current.Via = append(t.current.Via[max(0, len(t.current.Via)-3):], *r.contextOf(&task.Step{}).Describe(m.screen, &m.Option))
	case m.Opens:
		t.current.List = r.contextOf(r.stepAt(r.next)).Describe(m.screen, &m.Option)
	case m.completes:
		r.tapeTarget(m)
	}
}

func (r *run) tapeTarget(m *move) {
	step := r.outline[r.next].Step
	described := len(step.Name)+len(step.In) > 0 || step.Role != "" || step.Op != task.Key && step.Op != task.Scroll
	if described && m.Element != nil && !m.tied {
		r.tape.current.Target = r.contextOf(r.pending()).Describe(m.screen, &m.Option)
	}
	r.tapeEntry(r.outline[r.next], m.Element != nil && m.screen.Enclosing(m.Element, screen.Row, screen.ListItem, "article") != nil)
}

// tapeStandIn records that the planner's choice was the step's own control after all.
func (r *run) tapeStandIn() {
	if t := &r.tape; t.standIn != nil && len(t.current.Via) > 0 {
		t.current.Via = t.current.Via[:len(t.current.Via)-1]
		r.tapeTarget(t.standIn)
	}
}

func (r *run) tapeSkip() {
	r.tape.current = replay.Entry{Skipped: true}
	r.tapeEntry(r.outline[r.next], true)
}

// tapeEntry ends the pending entry. listed says whether its control was in a list of records.
func (r *run) tapeEntry(of item, listed bool) {
	t, filter := &r.tape, r.gate.Redact
	step := of.Step
	// A literal stands for an input where it picks a record or a choice. A label that happens to equal a value stays fixed.
	form := replay.MapStep(step, filter.Text)
	if typed := func(name string) bool { return r.placed[name] || r.willType(name) }; !listed && slices.ContainsFunc(r.task.Inputs.Referenced(form.Name...), typed) {
		t.spoilt = t.spoilt || of.from == 0 && !slices.Equal(form.Name, step.Name)
		form.Name = step.Name
	}
	entry := t.current
	if entry.From = of.from; of.from == 0 {
		entry.Step = &form
	}
	t.entries, t.steps, t.current, t.standIn = append(t.entries, entry), append(t.steps, form), replay.Entry{}, nil
}

func (r *run) willType(input string) bool {
	return slices.ContainsFunc(r.outline, func(step item) bool { return step.Input == input })
}

// tapeOwnStep records a move that no step asked for, as a step of its own.
func (r *run) tapeOwnStep(m *move) {
	t, e, inputs := &r.tape, m.Element, r.task.Inputs
	if m.note != "" && !m.leads && !m.completes {
		return
	}
	step := task.Step{Op: m.Op, Input: m.Input}
	for _, name := range inputs.Names() {
		if step.Input == "" && m.Op.Edits() && m.Value != "" && string(inputs[name]) == m.Value {
			step.Input = name
		}
	}
	switch {
	case m.tied, m.Op == task.Drag, (m.Op == task.Fill || m.Op == task.Upload) && step.Input == "":
		t.spoilt = true
		return
	case m.Op == task.Key:
		step.Key = m.Value
	case step.Input != "" && m.Op != task.Fill && m.Op != task.Upload:
		step.Op = task.Select
	case m.Op == task.Select || m.Op == task.Scroll || m.Op == task.Credential:
		step.Value = task.Guesses{m.Value}
	}
	pending := t.current
	t.current = replay.Entry{}
	if e != nil {
		r.describeOwn(m, &step)
	}
	r.tapeEntry(item{Step: step}, true)
	t.current = pending
}

// describeOwn fills in what a step of the run's own making says about its control.
func (r *run) describeOwn(m *move, step *task.Step) {
	e, inputs, option := m.Element, r.task.Inputs, m.Option
	// The inputs that the goal speaks of say which record is meant.
	spoken := inputs.Referenced(r.gate.Goal)
	picks := slices.DeleteFunc(slices.Clone(spoken), func(name string) bool { return name == step.Input })
	says := func(text string) int {
		return slices.IndexFunc(picks, func(name string) bool { return m.screen.Scope(string(inputs[name])).Quality(text) >= screen.Phrase })
	}
	record, anchored := m.screen.Record(e), true
	step.Role = e.Role
	switch {
	case step.Op == task.Select && m.Op != task.Select:
		option.Value, step.Role = e.Name, ""
	case says(e.Name) >= 0:
		step.Name = task.Guesses{"{" + picks[says(e.Name)] + "}"}
	case record != nil && says(m.screen.TextOf(record)) >= 0:
		step.In = task.Guesses{"{" + picks[says(m.screen.TextOf(record))] + "}"}
	default:
		if anchored = len(picks) == 0 || record == nil && !e.Navigates() || e.IsField(); e.Name != "" && r.gate.Redact.Text(e.Name) == e.Name {
			step.Name = task.Guesses{screen.Clip(e.Name, task.MaxName)}
		}
	}
	expanded := inputs.ExpandStep(*step)
	r.tape.current.Target = r.contextOf(&expanded).Describe(m.screen, &option)
	// A record that was picked for this value of an input, by some knowledge of the planner's, says nothing about another value.
	r.tape.spoilt = r.tape.spoilt || !anchored && record != nil && m.screen.Enclosing(e, "navigation", "menu", "tablist") == nil
}

// keepRecording stores the recording of a verified run, counts a failed one, and says so in the result.
func (r *run) keepRecording(ctx context.Context, result *task.Result) {
	t, db := &r.tape, r.gate.Store
	verified, recordable := result.Status == task.Done, !t.spoilt && len(t.entries) > 0 && len(t.entries) <= task.MaxActions
	status := "miss"
	switch {
	case r.task.Cache == "off" && t.skill == nil:
		status = "off"
	case t.followed != "" && !t.strayed && (verified || result.Status == task.NeedsConfirmation):
		status = "hit"
	case t.followed != "" && verified:
		status = "healed"
	case t.followed != "":
		status = "diverged"
	case len(r.task.Success) == 0 || verified && !recordable:
		status = "uncached"
	}
	result.Cache = &task.Cache{Status: status}
	var err error
	switch failures := []task.Reason{task.NoMatch, task.LowConfidence, task.VerificationFailed, task.NoProgress}; {
	case verified:
		err = r.storeTape(ctx, status, recordable)
	case t.followed != "" && slices.Contains(failures, result.Reason):
		err = db.CountFailure(ctx, t.followed)
	}
	if err != nil {
		result.Message += " The recording could not be stored: " + err.Error()
	}
	if verified && r.task.SaveAs != "" && !recordable {
		result.Message += " It was not saved as a skill, since a step of it could not be repeated safely with other inputs."
	}
}

func (r *run) storeTape(ctx context.Context, status string, recordable bool) error {
	t := &r.tape
	var rows []store.Recording
	add := func(key string, value any) {
		data, _ := json.Marshal(value) // A recording is plain data.
		rows = append(rows, store.Recording{Key: key, Data: string(data), Runs: 1})
	}
	switch {
	case status == "hit" || !recordable && t.followed != "":
		r.gate.Store.CountRun(t.followed)
	case !recordable || status == "off":
	case t.skill != nil:
		healed := *t.skill
		healed.Entries = t.asSkill()
		add(t.followed, healed)
	default:
		for _, key := range t.keys {
			add(key, replay.Recording{Entries: t.entries})
		}
	}
	if r.task.SaveAs != "" && recordable {
		add(store.SkillPrefix+r.task.SaveAs, r.asSkill())
	}
	if len(rows) == 0 {
		return nil
	}
	return r.gate.Store.PutRecordings(ctx, rows...)
}

// asSkill returns the entries with their steps written out.
func (t *tape) asSkill() []replay.Entry {
	entries := slices.Clone(t.entries)
	for i := range entries {
		entries[i].From, entries[i].Step = 0, &t.steps[i]
	}
	return entries
}
