// Package gate is the one way by which an action reaches a computer, whoever chose it.
//
// The order is lease, policy, safety, approval, audit, send. An action with no durable
// audit row is not sent, and none is sent twice.
package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/credentials"
	"github.com/errand/errand/internal/policy"
	"github.com/errand/errand/internal/redact"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// Gate guards one computer for one run.
type Gate struct {
	Policy      *policy.Policy
	Store       *store.Store
	Credentials credentials.Folder
	// Secrets learns each secret before it is typed.
	Secrets  *redact.Secrets
	Computer computer.Computer
	// Name is the computer's, and Sandbox says that nothing on it is the person's.
	Name    string
	Sandbox bool
	// TakenOver reports whether the person has control.
	TakenOver func() bool
	// Approval returns how the person allowed a screen to be used, or "".
	Approval func(*screen.Screen) string
	// Confirmed is the person's yes to one held step. Admitting that step uses it up.
	Confirmed Confirmation
	// Checkpoint, when set, has the last word on cleared actions that do more than look.
	Checkpoint func(context.Context) error

	RunID, Goal string
	Redact      redact.Filter
}

// Request is an action that someone has chosen on a screen.
type Request struct {
	decide.Option
	// Onto is where a drag ends.
	Onto *screen.Element
	task.Decision
}

// Refusal is the gate's "no".
type Refusal struct {
	Reason  task.Reason
	Message string
}

func (r *Refusal) Error() string { return r.Message }

// Lease returns an error while the person has control of the computer.
func (g *Gate) Lease() error {
	if g.TakenOver() {
		return &Refusal{task.TakenOver, "the person has taken over; resume once they have handed back"}
	}
	return nil
}

// App returns an error if the policy does not allow an application.
func (g *Gate) App(name string) error {
	if err := g.Policy.App(name); err != nil {
		return &Refusal{task.Policy, "The application is off limits: " + err.Error() + "."}
	}
	return nil
}

// Look returns an error unless a screen may be read and used.
func (g *Gate) Look(s *screen.Screen) error {
	if err := g.Policy.Page(s.URL); err != nil && !strings.HasPrefix(s.URL, "chrome-error:") {
		return &Refusal{task.Policy, "The page that is open is off limits: " + err.Error() + "."}
	}
	if s.App != "" {
		if err := g.App(s.App); err != nil {
			return err
		}
	}
	if empty := s.Text == "" && len(s.Elements) == 0 && s.App == "" && !strings.HasPrefix(s.URL, "http"); !g.Sandbox && !empty && g.Approval(s) == "" {
		return &Refusal{task.NotApproved, "The screen now shows a site or application that the person has not approved. The next call asks them."}
	}
	return nil
}

// Pass allows one action to be sent once.
type Pass struct {
	gate   *Gate
	id     string
	action computer.Action
	used   bool
}

// Admit judges the actions and writes their audit rows together. It returns a
// pass for each one before the first that is refused, or that refusal if it is the first of all.
func (g *Gate) Admit(ctx context.Context, s *screen.Screen, edited map[string]bool, requests ...*Request) ([]*Pass, error) {
	var passes []*Pass
	var rows []store.Action
	for _, request := range requests {
		action := computer.Action{Op: request.Op, Element: request.Element, Text: request.Value, Onto: request.Onto}
		approvedBy, err := g.clear(s, request, edited, &action)
		if err != nil && len(passes) == 0 {
			return nil, err
		} else if err != nil {
			break
		}
		row := g.row(s.URL, string(request.Op), request.Target(s), request.Decision)
		row.ApprovedBy = approvedBy
		passes, rows = append(passes, &Pass{gate: g, id: row.ID, action: action}), append(rows, row)
	}
	if g.Checkpoint != nil && slices.ContainsFunc(requests, func(r *Request) bool { return r.Op != task.Scroll && r.Op != task.Hover }) {
		if err := g.Checkpoint(ctx); err != nil {
			return nil, err
		}
	}
	return passes, g.audit(ctx, rows...)
}

// clear takes one request through the lease, the policy, safety and approval, and completes its action.
func (g *Gate) clear(s *screen.Screen, request *Request, edited map[string]bool, action *computer.Action) (approvedBy string, err error) {
	if err := cmp.Or(g.Lease(), g.Look(s)); err != nil {
		return "", err
	}
	approvedBy, err = g.Approval(s), g.Judge(s, request, edited)
	if refusal, ok := errors.AsType[*Refusal](err); ok && (refusal.Reason == task.Irreversible || refusal.Reason == task.Watched) &&
		g.Confirmed.Fingerprint == Fingerprint(s, request) {
		approvedBy, err, g.Confirmed = g.Confirmed.By, nil, Confirmation{}
	}
	switch {
	case err != nil:
	case request.Op == task.Upload:
		action.Text, err = g.Policy.Upload(request.Value)
	case request.Op == task.Credential:
		action.Op = task.Fill
		action.Text, err = g.reveal(s, request)
	}
	return approvedBy, err
}

// Send sends the action, unless this pass has been used before.
func (p *Pass) Send(ctx context.Context) error {
	if p.used {
		return errors.New("the action has been sent before")
	}
	p.used = true
	if err := p.gate.Lease(); err != nil {
		return err
	}
	return p.gate.Computer.Do(ctx, p.action)
}

// Record notes the action's effect in the audit, and uses the pass up.
func (p *Pass) Record(effect task.Effect) {
	p.used = true
	p.gate.Store.SetEffect(p.id, effect)
}

// Navigate moves a browser to another page or tab.
func (g *Gate) Navigate(ctx context.Context, move task.Move) error {
	return g.navigate(ctx, move, Caller)
}

// Back returns to the page before, as the given backend chose.
func (g *Gate) Back(ctx context.Context, backend string) error {
	return g.navigate(ctx, task.Move{Go: "back"}, backend)
}

func (g *Gate) navigate(ctx context.Context, move task.Move, backend string) error {
	browser, ok := g.Computer.(computer.Browser)
	if !ok {
		return &task.FieldError{Field: "url", Problem: fmt.Sprintf("%q is not a browser; leave it out, or name one as the computer", g.Name)}
	}
	if err := g.Policy.Page(move.URL); err != nil {
		return &Refusal{task.Policy, "The page was not opened: " + err.Error() + "."}
	}
	target := move.Go + string(move.Tab)
	if move.CloseTab != "" {
		target = "close " + string(move.CloseTab)
	}
	row := g.row(move.URL, "open", target, task.Decision{Backend: backend})
	row.ApprovedBy = g.Approval(&screen.Screen{URL: move.URL})
	if err := g.audit(ctx, row); err != nil {
		return err
	}
	err := browser.Navigate(ctx, move)
	if err == nil {
		g.Store.SetEffect(row.ID, task.Confirmed)
	}
	return err
}

// Caller is the backend of an action that the caller chose itself.
const Caller = "caller"

func (g *Gate) row(address, op, target string, decision task.Decision) store.Action {
	// A query can carry a token or a password that is none of the inputs.
	if i := strings.IndexAny(address, "?#"); i >= 0 {
		address = address[:i]
	}
	return store.Action{
		ID: store.NewID("a"), At: time.Now().UnixMilli(), RunID: g.RunID, Computer: g.Name, Goal: g.Goal, URL: g.Redact.Address(screen.Clip(address, 2000)),
		Op: op, Target: g.Redact.Text(target), ChosenBy: decision.Backend, DecisionID: decision.ID, Effect: task.Unknown,
	}
}

func (g *Gate) audit(ctx context.Context, rows ...store.Action) error {
	err := g.Store.Audit(ctx, rows...)
	if err != nil && ctx.Err() == nil {
		return &Refusal{task.StoreError, "its audit row could not be written: " + err.Error()}
	}
	return err
}
