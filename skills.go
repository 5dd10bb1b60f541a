package errand

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/errand/errand/internal/replay"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/internal/view"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// asSkill returns the run as a skill, with the inputs' values replaced by references.
func (r *run) asSkill() *replay.Skill {
	t, form := &r.task, r.gate.Redact.Text
	skill := &replay.Skill{
		Format: replay.Format, Name: t.SaveAs, Goal: r.gate.Goal, URL: r.gate.Redact.Address(t.URL), Inputs: append([]string{}, t.Inputs.Names()...),
		Returns: form(t.Returns), Ops: t.Constraints.Ops, Avoid: t.Constraints.Avoid, Recording: replay.Recording{Entries: r.tape.asSkill()},
	}
	for _, control := range t.Controls {
		control.In, control.Value = replay.MapStep(control, form).In, replay.MapStep(control, form).Value
		skill.Controls = append(skill.Controls, control)
	}
	for _, check := range t.Success {
		// The name of a field whose state is checked is a fixed label.
		if check.Value == nil && check.Checked == nil {
			check.Name = form(check.Name)
		} else if check.Value != nil {
			check.Value = new(task.Literal(form(string(*check.Value))))
		}
		check.Text, check.URL, check.Title, check.Ask = form(check.Text), form(check.URL), form(check.Title), form(check.Ask)
		skill.Success = append(skill.Success, check)
	}
	return skill
}

func loadSkill(ctx context.Context, db *store.Store, name string) (*replay.Skill, error) {
	row, err := db.Recording(ctx, store.SkillPrefix+name)
	if err != nil {
		return nil, err
	}
	if row == nil {
		return nil, &task.FieldError{Field: "name", Problem: fmt.Sprintf("there is no skill %.70q; skills lists them, and save_as makes one", name)}
	}
	return replay.ParseSkill([]byte(row.Data))
}

// RunSkill runs a saved skill with new inputs.
func (x *Executor) RunSkill(ctx context.Context, request task.RunSkill) (*task.Result, error) {
	if request.RequestID != "" {
		return once(ctx, x, request, x.RunSkill)
	}
	var skill *replay.Skill
	if err := x.withStore(ctx, func(db *store.Store) (err error) {
		skill, err = loadSkill(ctx, db, request.Name)
		return err
	}); err != nil {
		return nil, err
	}
	if given := request.Inputs.Names(); !slices.Equal(given, slices.Sorted(slices.Values(skill.Inputs))) {
		return nil, &task.FieldError{Field: "inputs", Problem: fmt.Sprintf("the skill takes %q, and %q were sent", skill.Inputs, given)}
	}
	subtask := skill.Subtask(request.Inputs)
	subtask.Target, subtask.URL, subtask.BudgetMS = request.Target, cmp.Or(request.URL, subtask.URL), request.BudgetMS
	subtask.Constraints.AllowIrreversible = request.AllowIrreversible
	if err := cmp.Or(subtask.Validate(), skill.FitsWith(request.Inputs)); err != nil {
		return nil, err
	}
	r := x.newRun(subtask)
	r.tape.skill, r.tape.followed = skill, store.SkillPrefix+skill.Name
	return r.start(ctx, &skill.Recording)
}

// Skills lists the saved skills, after forgetting the one that the request names.
func (x *Executor) Skills(ctx context.Context, request task.Skills) (*task.SkillList, error) {
	list := &task.SkillList{Skills: []task.SkillSummary{}}
	return list, x.withStore(ctx, func(db *store.Store) error {
		if request.Forget != "" {
			if _, err := loadSkill(ctx, db, request.Forget); err != nil {
				return err
			}
			if err := db.Forget(ctx, store.SkillPrefix+request.Forget); err != nil {
				return err
			}
		}
		rows, err := db.Skills(ctx)
		list.Total = len(rows)
		room := largestReply
		for _, row := range rows {
			var skill replay.Skill
			if err := json.Unmarshal([]byte(row.Data), &skill); err != nil {
				return fmt.Errorf("%s is damaged; forget it: %w", row.Key, err)
			}
			summary := task.SkillSummary{Name: skill.Name, Goal: screen.Line(skill.Goal, 160), Inputs: skill.Inputs, Runs: row.Runs, Failures: row.Failures}
			if room -= view.Size(summary) + 1; room < 0 {
				break
			}
			list.Skills = append(list.Skills, summary)
		}
		return err
	})
}

// ExportSkill returns a skill as a file.
func (x *Executor) ExportSkill(ctx context.Context, name string) (file []byte, err error) {
	err = x.withStore(ctx, func(db *store.Store) error {
		skill, err := loadSkill(ctx, db, name)
		if err == nil {
			file, err = skill.File()
		}
		return err
	})
	return file, err
}

// ImportSkill checks a skill file and saves it under the name it gives. It replaces one of that name only if asked to.
func (x *Executor) ImportSkill(ctx context.Context, file []byte, replace bool) (name string, err error) {
	skill, err := replay.ParseSkill(file)
	if err != nil {
		return "", err
	}
	return skill.Name, x.withStore(ctx, func(db *store.Store) error {
		data, _ := json.Marshal(skill) // It has just been decoded.
		old, err := db.Recording(ctx, store.SkillPrefix+skill.Name)
		if err != nil {
			return err
		}
		if old != nil && old.Data != string(data) && !replace {
			return fmt.Errorf("a different skill is already called %q; replace it, or rename this one", skill.Name)
		}
		return db.PutRecordings(ctx, store.Recording{Key: store.SkillPrefix + skill.Name, Data: string(data)})
	})
}
