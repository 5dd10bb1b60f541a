package errand_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/errand/errand"
	"github.com/errand/errand/task"
)

const saveName = `{"request_id": "one", "url": %q, "goal": "Fill in Name and press Save.", "inputs": {"name": %q}, "success": [{"text": "Profile saved"}], "returns": "page"}`

func inHome(home string) func(*errand.Options) {
	return func(o *errand.Options) { o.Settings.Home = home }
}

func TestRepeatedRequestGetsTheFirstResultAndDoesNothing(t *testing.T) {
	app, x := serve(t, profileForm), start(t)
	other := start(t, inHome(x.home))
	results := make([]string, 6)
	var calls sync.WaitGroup
	for i := range results {
		calls.Go(func() {
			result, err := []*bench{x, other}[i%2].Run(t.Context(), decode[task.Subtask](t, saveName, app.URL, "Zenobia"))
			results[i] = fmt.Sprint(asJSON(result), err)
		})
	}
	calls.Wait()
	last := x.run(saveName, app.URL, "Zenobia").wantDone()
	for _, result := range results {
		if result != fmt.Sprint(last.String(), nil) {
			t.Errorf("one call got %s, and another %s", result, last)
		}
	}
	if _, err := x.Run(t.Context(), decode[task.Subtask](t, saveName, app.URL, "Other")); err == nil || !strings.Contains(err.Error(), "other arguments") {
		t.Error(err)
	}
	app.wantReceived(t, "name=Zenobia&city=Porto&plan=Free")
	_ = other.Close()
	x.wantNotStored("Zenobia")
}

func TestEveryToolThatActsTakesARequestID(t *testing.T) {
	app, x, ctx := serve(t, `<script>send('load')</script><button onclick="send('add'); say(Math.random())">Add</button>`), start(t), t.Context()
	x.run(`{"url": %q, "goal": "Click Add.", "success": [{"text": "0."}], "save_as": "add"}`, app.URL).wantDone()
	app.wantReceived(t, "load", "add")
	for range 2 {
		if look, err := x.Open(ctx, decode[task.Open](t, `{"request_id": 1, "url": %q}`, app.URL)); err != nil || len(look.Elements) != 1 {
			t.Fatal(look, err)
		}
		x.outcome(x.Act(ctx, decode[task.Act](t, `{"request_id": 2, "op": "click", "name": "Add"}`))).want(task.Done, task.Performed)
		x.outcome(x.Batch(ctx, decode[task.Batch](t, `{"request_id": 3, "steps": [{"op": "click", "name": "Add"}]}`))).want(task.Done, task.Performed)
		x.outcome(x.RunSkill(ctx, decode[task.RunSkill](t, `{"request_id": 4, "name": "add"}`))).wantDone()
	}
	app.wantReceived(t, "load", "add", "add", "load", "add")
	if _, err := x.UseCredential(ctx, decode[task.UseCredential](t, `{"request_id": 2, "name": "site"}`)); err == nil || !strings.Contains(err.Error(), "other arguments") {
		t.Error(err)
	}
}

func TestRequestThatCouldNotStartLeavesItsIDFree(t *testing.T) {
	app, x := serve(t, profileForm), start(t)
	subtask := decode[task.Subtask](t, saveName, app.URL, "Ada")
	subtask.Computer = "nowhere"
	if _, err := x.Run(t.Context(), subtask); err == nil {
		t.Fatal("it ran on a computer that there is not")
	}
	x.run(saveName, app.URL, "Ada").wantDone()
}

func TestRequestThatAwaitsThePersonActsOnceAfterTheYes(t *testing.T) {
	for _, order := range []string{"repeat resume", "resume repeat"} {
		app, x := serve(t, profileForm), start(t, theirs)
		waiting := x.run(saveName, app.URL, "Ada").want(task.NeedsConfirmation, task.NotApproved)
		x.Answer(waiting.Waiting.ID, true, "test")
		// This person would say yes to a second send too.
		ctx := (&person{answers: []bool{true, true}}).context(t)
		calls := map[string]task.Subtask{"repeat": decode[task.Subtask](t, saveName, app.URL, "Ada"), "resume": {Resume: waiting.RunID}}
		for call := range strings.FieldsSeq(order) {
			x.outcome(x.Run(ctx, calls[call])).wantDone()
		}
		app.wantReceived(t, "name=Ada&city=Porto&plan=Free")
	}
}

func TestHeldStepWithARequestIDIsSentOnceAfterALateYes(t *testing.T) {
	app, x := serve(t, deletePage), start(t)
	act := task.Act{Once: task.Once{RequestID: "delete"}, Step: *hold(x, app).HeldStep}
	waiting := x.outcome(x.Act(t.Context(), act)).want(task.NeedsConfirmation, task.NotApproved)
	x.Answer(waiting.Waiting.ID, true, "test")
	for range 2 {
		x.outcome(x.Act(t.Context(), act)).want(task.Done, task.Performed)
	}
	app.wantReceived(t, "delete")
}

// The test runs a copy of itself, and kills it while the application has its write.
func TestRequestOfAKilledProcessEndsUnknown(t *testing.T) {
	if home := os.Getenv("HOME_TO_DIE_IN"); home != "" {
		start(t, inHome(home)).run(saveName, os.Getenv("SITE"), "Ada")
		return
	}
	app, x := serve(t, `<label>Name <input></label><button onclick="send('save', 'hang')">Save</button>`), start(t)
	ctx, kill := context.WithTimeout(t.Context(), time.Minute)
	defer kill()
	cmd := exec.CommandContext(ctx, os.Args[0], "-test.run=^"+t.Name())
	cmd.Env = append(os.Environ(), "HOME_TO_DIE_IN="+x.home, "SITE="+app.URL)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for len(app.take()) == 0 {
		if time.Sleep(10 * time.Millisecond); ctx.Err() != nil {
			t.Fatal("the first call never wrote")
		}
	}
	kill()
	x.run(saveName, app.URL, "Ada").want(task.Escalated, task.UnknownEffect)
	_ = cmd.Wait()
	app.wantReceived(t)
}
