package errand_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/errand/errand"
	"github.com/errand/errand/decide/decidetest"
	"github.com/errand/errand/settings"
	"github.com/errand/errand/task"
)

func (b *bench) parallel(format string, args ...any) *task.ParallelResult {
	b.t.Helper()
	all, err := b.RunParallel(b.t.Context(), decode[task.Parallel](b.t, format, args...))
	if err != nil {
		b.t.Fatal(err)
	}
	return all
}

func naming(url, name string) string {
	return fmt.Sprintf(`{"url": %q, "goal": "Fill in Name and press Save.", "inputs": {"name": %q}, "success": [{"text": "saved"}]}`, url, name)
}

func TestParallelSubtasksShareNothingAndFailAlone(t *testing.T) {
	app := serve(t, profileForm+`<script>document.forms[0].city.value = 'visit' + (localStorage.n = Number(localStorage.n ?? 0) + 1) + document.cookie; document.cookie = 'seen=1'</script>`)
	team, x := serve(t, people("Jin Kim", "Jin Kim")), start(t, launching)
	request := `{"request_id": "all", "max_parallel": 3, "subtasks": [%s, {"url": "http://127.0.0.1:1/", "goal": "Press Save."}, %s, %s]}`
	ambiguous := fmt.Sprintf(`{"url": %q, "goal": "Click Edit in the row of Jin Kim, fill in Desk and press Save.", "inputs": {"desk": "4"}, "success": [{"text": "saved"}]}`, team.URL)
	all := x.parallel(request, naming(app.URL, "Ada"), ambiguous, naming(app.URL, "Bea"))
	if all.Status != task.Partial || len(all.Results) != 4 || len(asJSON(all)) > 16_000 {
		t.Fatal(asJSON(all))
	}
	x.outcome(all.Results[0], nil).wantDone()
	x.outcome(all.Results[1], nil).want(task.Escalated, task.LoadFailed)
	tied := x.outcome(all.Results[2], nil).want(task.Escalated, task.Ambiguous)
	x.outcome(all.Results[3], nil).wantDone()
	if again := x.parallel(request, naming(app.URL, "Ada"), ambiguous, naming(app.URL, "Bea")); asJSON(again) != asJSON(all) {
		t.Errorf("a repeat gave %s", asJSON(again))
	}
	if got := slices.Sorted(slices.Values(app.take())); !slices.Equal(got, []string{"name=Ada&city=visit1&plan=Free", "name=Bea&city=visit1&plan=Free"}) {
		t.Errorf("the application received %q", got)
	}

	resumed := x.parallel(`{"subtasks": [{"resume": %q, "choose": %q}]}`, tied.RunID, tied.option("user1"))
	if team.wantReceived(t, "who=user1&desk=4"); resumed.Status != task.Done {
		t.Fatal(asJSON(resumed))
	}
	var open []string
	for _, station := range x.Stations() {
		open = append(open, station.Name)
	}
	if want := []string{all.Results[1].Computer, "test"}; !slices.Equal(open, want) {
		t.Errorf("the open computers are %q, want only %q", open, want)
	}
}

func TestTwoSubtasksOnOneComputerAreRefusedBeforeEitherStarts(t *testing.T) {
	app, x := serve(t, profileForm), start(t)
	on := strings.Replace(naming(app.URL, "Ada"), "{", `{"computer": "test", `, 1)
	for subtasks, want := range map[string]string{on + "," + on: "subtasks[1].computer", on + `, {"goal": ""}`: "subtasks[1].goal", "": "subtasks"} {
		if _, err := x.RunParallel(t.Context(), decode[task.Parallel](t, `{"subtasks": [%s]}`, subtasks)); err == nil || !strings.HasPrefix(err.Error(), want+":") {
			t.Errorf("want an error about %s, got %v", want, err)
		}
	}
	app.wantReceived(t)
}

func TestParallelSubtasksShareTheirTime(t *testing.T) {
	app, x := serve(t, profileForm), start(t, launching)
	all := x.parallel(`{"budget_ms": 1500, "max_parallel": 1, "subtasks": [{"computer": "test", "url": "%s/?hang", "goal": "Press Save."}, %s]}`, app.URL, naming(app.URL, "Ada"))
	for _, result := range all.Results {
		x.outcome(result, nil).want(task.Escalated, task.Deadline)
	}
	if app.wantReceived(t); all.Status != task.Failed {
		t.Error(asJSON(all))
	}
}

func TestParallelSubtasksShareTheirMoney(t *testing.T) {
	app, model := serve(t, profileForm), decidetest.Serve(t, "openai", choosing(`fill textbox "Name"`, `"Save"`))
	model.InputUSDPerMTok = 1e6 / decidetest.InputTokens // A dollar a call.
	x := start(t, launching, withModel(model))
	vague := fmt.Sprintf(`{"url": %q, "goal": "Ada would like an account.", "inputs": {"who": "Ada"}, "success": [{"text": "saved"}], "cache": "off"}`, app.URL)
	all := x.parallel(`{"max_cost_usd": 2, "max_parallel": 1, "subtasks": [%s, %[1]s, %s]}`, vague, naming(app.URL, "Bea"))
	x.outcome(all.Results[0], nil).wantDone()
	x.outcome(all.Results[1], nil).want(task.Escalated, task.CostLimit)
	x.outcome(all.Results[2], nil).wantDone()
	if all.CostUSD != 2 {
		t.Error(asJSON(all))
	}
}

func TestOneBrowserUnderTwoAddressesIsOneComputer(t *testing.T) {
	x := start(t, func(o *errand.Options) {
		o.Settings.Computers = map[string]settings.Computer{"one": {CDP: "http://localhost:1"}, "two": {CDP: "ws://127.0.0.1:1/devtools/browser/7"}}
	})
	both := decode[task.Parallel](t, `{"subtasks": [{"computer": "one", "goal": "Press Save."}, {"computer": "two", "goal": "Press Save."}]}`)
	if _, err := x.RunParallel(t.Context(), both); err == nil || !strings.HasPrefix(err.Error(), "subtasks[1].computer:") {
		t.Error(err)
	}
}
