package learn_test

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/decide/builtin"
	"github.com/errand/errand/internal/grounder"
	"github.com/errand/errand/internal/learn"
	"github.com/errand/errand/internal/options"
	"github.com/errand/errand/internal/redact"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

func question() *decide.Question {
	var b screen.Builder
	for _, name := range []string{"Lock in", "Preview"} {
		b.OpenElement(&screen.Element{ID: name, Role: "button", Name: name})
		b.Close()
	}
	s, step := b.Screen(), &task.Step{Op: task.Click, Name: task.Guesses{"Save"}}
	return &decide.Question{Kind: decide.Element, Step: step, Screen: s, Options: options.For(s, step, "")}
}

func TestHeadIsUsedOnlyWhileItsRecordHolds(t *testing.T) {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "errand.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	// teach adds lessons whose answer is the given option, and reports whether the question is then answered.
	teach := func(count, right int) bool {
		data, _ := json.Marshal(learn.NewLesson(question(), grounder.Answer(question()), right, redact.Filter{}))
		for range count {
			db.AddLesson(string(decide.Element), string(data))
		}
		if _, err := learn.Update(t.Context(), db, false); err != nil {
			t.Fatal(err)
		}
		var learner learn.Learner
		learner.Start(db)
		defer learner.Stop()
		q := question()
		decision, _ := decide.Chain{Deciders: []decide.Decider{builtin.Decider{}}}.Decide(t.Context(), q)
		learner.Improve(q, &decision, redact.Filter{})
		return decision.Sure && decision.Choice == 0 && decision.Backend == learn.Backend
	}
	for _, stage := range []struct {
		name         string
		count, right int
		used         bool
	}{
		{"trained, in shadow", 30, 0, false}, {"one short of its trial", learn.Window - 1, 0, false}, {"promoted", 1, 0, true},
		{"at 93%", 14, 1, true}, {"under 93%", 1, 1, false},
	} {
		if used := teach(stage.count, stage.right); used != stage.used {
			t.Fatalf("%s: used is %v", stage.name, used)
		}
	}
}
