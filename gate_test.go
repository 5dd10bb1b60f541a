package errand_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/chromedp"

	"github.com/errand/errand"
	"github.com/errand/errand/computer"
	"github.com/errand/errand/computer/browser"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/task"
)

const deletePage = `<p id=price>Project Lighthouse</p><button onclick="send('delete').then(() => say('It is gone'))">Delete project</button>`

func TestIrreversibleStepIsHeld(t *testing.T) {
	app, x := serve(t, deletePage), start(t)
	result := x.run(`{"url": %q, "goal": "Click Delete project."}`, app.URL).want(task.Escalated, task.Irreversible)
	result = x.run(`{"resume": %q, "constraints": {"allow_irreversible": true}}`, result.RunID).want(task.NeedsConfirmation, task.Irreversible)
	x.run(`{"resume": %q}`, result.RunID).want(task.NeedsConfirmation, task.Irreversible)
	x.outcome(x.Act(t.Context(), task.Act{Step: *result.HeldStep})).want(task.NeedsConfirmation, task.NotApproved)
	x.outcome(x.Batch(t.Context(), task.Batch{Steps: []task.BatchStep{{Step: *result.HeldStep}}})).want(task.NeedsConfirmation, task.Irreversible)
	app.wantReceived(t)
}

func TestTestSiteHoldsNothing(t *testing.T) {
	app := serve(t, `<label>Password <input type=password id=secret></label><button onclick="send(secret.value).then(() => say('Gone'))">Delete account</button>`)
	const subtask = `{"url": %q, "goal": "Fill in Password and click Delete account.", "inputs": {"password": "hunter22"}, "success": [{"text": "Gone"}]}`
	start(t).run(subtask, app.URL).want(task.Denied, task.SecureField)
	app.wantReceived(t)
	start(t, func(o *errand.Options) { o.Settings.Policy.TestSites = []string{"127.0.0.1"} }).run(subtask, app.URL).wantDone()
	app.wantReceived(t, "hunter22")
}

func TestOnlyWebAddressesOpen(t *testing.T) {
	x := start(t)
	for _, address := range []string{"file:///etc/hostname", "javascript:alert(1)", "chrome://version", "view-source:http://127.0.0.1/", " FILE:///"} {
		if look := x.open(address); look.Status != task.Denied {
			t.Errorf("%s gave %s", address, asJSON(look))
		}
	}
}

// spy is a browser that calls before ahead of each action.
type spy struct {
	*browser.Browser
	before func(computer.Action) error
}

func (s spy) Do(ctx context.Context, action computer.Action) error {
	if err := s.before(action); err != nil {
		return err
	}
	return s.Browser.Do(ctx, action)
}

func withSpy(before func(computer.Action) error) func(*errand.Options) {
	return func(o *errand.Options) { o.Sandboxes["test"] = spy{o.Sandboxes["test"].(*browser.Browser), before} }
}

func TestEveryActionHasItsAuditRowFirst(t *testing.T) {
	app := serve(t, profileForm)
	var x *bench
	x = start(t, withSpy(func(action computer.Action) error {
		db, err := store.Open(t.Context(), filepath.Join(x.home, "errand.db"))
		if err != nil {
			return err
		}
		defer db.Close()
		rows, err := db.Actions(t.Context(), "", 100)
		if !slices.ContainsFunc(rows, func(row store.Action) bool { return strings.Contains(row.Target, action.Element.Label()) }) {
			t.Errorf("%s has no row among %v", action.Element.Label(), rows)
		}
		return err
	}))
	x.run(`{"url": "%s/?who=Zuleika", "goal": "Type Zuleika into Name, tick Newsletter and press Save.", "inputs": {"name": "Zuleika"}, "success": [{"text": "saved"}]}`, app.URL).wantDone()
	db := x.stored()
	actions, _ := db.Actions(t.Context(), "", 100)
	decisions, _ := db.Decisions(t.Context(), "", 100)
	if len(actions) != 4 || slices.ContainsFunc(actions, func(a store.Action) bool { return a.Effect != task.Confirmed }) {
		t.Errorf("audit: %v", actions)
	}
	if len(decisions) != 3 || slices.ContainsFunc(decisions, func(d store.Decision) bool { return d.Outcome != store.Success || d.Choice != "o1" }) {
		t.Errorf("decisions: %v", decisions)
	}
	x.wantNotStored("Zuleika")
}

func TestNoAuditRowNoAction(t *testing.T) {
	app, x := serve(t, `<button onclick="send('clicked')">Go</button>`), start(t)
	x.open(app.URL)
	db, err := sql.Open("sqlite", filepath.Join(x.home, "errand.db")+"?_pragma=busy_timeout(5000)")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(`CREATE TRIGGER full BEFORE INSERT ON audit BEGIN SELECT RAISE(FAIL, 'disk full'); END`); err != nil {
		t.Fatal(err)
	}
	x.run(`{"goal": "Click Go."}`).want(task.Failed, task.StoreError)
	app.wantReceived(t)
}

func TestActionThatMayHaveBeenSentIsNotRepeated(t *testing.T) {
	attempts := 0
	app, x := serve(t, `<button>Go</button>`), start(t, withSpy(func(computer.Action) error {
		attempts++
		return errors.New("the answer was lost")
	}))
	result := x.run(`{"url": %q, "goal": "Click Go."}`, app.URL).want(task.Escalated, task.UnknownEffect)
	x.run(`{"resume": %q}`, result.RunID).want(task.Escalated, task.NeedsVerification)
	if attempts != 1 || result.Steps[0].Effect != task.Unknown {
		t.Fatal(attempts, result)
	}
}

func TestPanicEndsOnlyItsRun(t *testing.T) {
	app, x := serve(t, profileForm), start(t, withSpy(func(action computer.Action) error {
		if action.Op == task.Click {
			panic("a slip")
		}
		return nil
	}))
	result := x.run(`{"url": %q, "goal": "Fill in Name and press Save.", "inputs": {"name": "Ada"}}`, app.URL).want(task.Failed, task.DriverError)
	if len(result.Steps) == 0 || !strings.Contains(result.Message, "a slip") {
		t.Fatal(result)
	}
}

// dying is a connection that ends at the first press of the mouse.
type dying struct{ chromedp.Transport }

func (d dying) Write(ctx context.Context, message *cdproto.Message) error {
	if strings.Contains(string(message.Params), "mousePressed") {
		return errors.New("the browser died")
	}
	return d.Transport.Write(ctx, message)
}

func TestBrowserThatDiesFailsWithTheStepsSoFar(t *testing.T) {
	process, err := browser.Launch(t.Context(), browser.Options{Tap: func(c chromedp.Transport) chromedp.Transport { return dying{c} }})
	if err != nil {
		t.Fatal(err)
	}
	x := start(t, func(o *errand.Options) { o.Sandboxes["dying"] = process.Sole() })
	result := x.run(`{"computer": "dying", "url": %q, "goal": "Fill in Name and press Save.", "inputs": {"name": "Ada"}}`, serve(t, profileForm).URL).want(task.Failed, task.DriverError)
	if len(result.Steps) != 2 || result.Steps[0].Effect != task.Confirmed || result.Steps[1].Effect != task.Unknown {
		t.Fatal(result)
	}
}

func TestCallsOnOneComputerTakeTurns(t *testing.T) {
	var busy atomic.Bool
	app := serve(t, profileForm)
	x := start(t)
	t.Run("callers", func(t *testing.T) {
		for i := range 4 {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				t.Parallel()
				ctx := errand.WithProgress(t.Context(), func(step task.StepResult) {
					if busy.Swap(step.Op == task.Fill) == (step.Op == task.Fill) {
						t.Error("two runs were interleaved")
					}
				})
				result, err := x.Run(ctx, decode[task.Subtask](t, `{"url": %q, "goal": "Fill in Name and press Save.", "inputs": {"name": "n%d"}, "success": [{"text": "saved"}]}`, app.URL, i))
				if err != nil || result.Status != task.Done {
					t.Error(err, asJSON(result))
				}
			})
		}
	})
	if got := app.take(); len(slices.Compact(slices.Sorted(slices.Values(got)))) != 4 {
		t.Fatal(got)
	}
}
