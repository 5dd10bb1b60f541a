package errand

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/internal/approval"
	"github.com/errand/errand/internal/replay"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

const (
	// answerWait is how long a call waits for the person by default. Some clients end a call at 60 s.
	answerWait = 50 * time.Second
	// grantLife is how long a site or application stays approved.
	grantLife = 15 * time.Minute
)

// Asker puts a question to the person, on behalf of the calls that carry it in their context.
type Asker = approval.Asker

// ErrAskLater is what an Asker returns when it can ask only after the call has
// returned. The result's Waiting is then the question, for Executor.Answer.
var ErrAskLater = approval.ErrLater

type askerKey struct{}

// WithAsker returns a context whose calls ask the person in that way.
func WithAsker(ctx context.Context, asker Asker) context.Context {
	return context.WithValue(ctx, askerKey{}, &asker)
}

// Questions returns what is waiting for the person's answer.
func (x *Executor) Questions() []task.Question { return x.board.Open() }

// Answer gives the person's answer to an open question; by says how it came.
// Call it only with what the person themselves said.
func (x *Executor) Answer(id string, yes bool, by string) (open bool) {
	return x.board.Answer(id, yes, by)
}

// ask returns how the person said yes. A no, or no answer in time, ends the call.
func (x *Executor) ask(ctx context.Context, key string, question task.Question, wait time.Duration) (by string, end *stopped) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(wait, time.Duration(x.settings.AnswerWaitMS)*time.Millisecond, answerWait))
	defer cancel()
	defer context.AfterFunc(x.closing, cancel)()
	asker, _ := ctx.Value(askerKey{}).(*Asker)
	answer, question := x.board.Ask(ctx, key, question, asker)
	switch {
	case answer.Yes:
		return answer.By, nil
	case answer.Given:
		return "", &stopped{status: task.Denied, reason: task.Refused, message: "The person said no. Do not try another way to the same end."}
	}
	end = &stopped{status: task.NeedsConfirmation, reason: task.NotApproved, waiting: &question}
	end.message = "The person has not answered yet, and nothing was done. Tell them that the question is open. Once they have answered, resume if there is a continuation, and otherwise repeat the call."
	if asker == nil && !x.board.Watched {
		end.message = "This needs the person's approval, and there is no way to ask: the client offers no elicitation. Have them start Errand with its live view (`errand mcp --view`)."
	}
	return "", end
}

// grant is the person's approval of a subtask, or of a site or application.
type grant struct {
	by    string
	until time.Time
}

// enter gets the approval that a call on the person's computer needs before anything is read or done.
// where is the site or application that it starts in, if that is known.
func (r *run) enter(ctx context.Context, where string) error {
	if r.sandbox {
		return nil
	}
	t := &r.task
	subtask := replay.Digest(r.name, t.Goal, t.URL, t.Inputs, t.Steps, t.Target)
	if r.approvedAs == subtask || r.granted(where) != "" && t.DeliveryMode != task.Foreground {
		return nil
	}
	question, key := task.Question{Kind: "subtask", Computer: r.name, Message: describeSubtask(r.name, where, t)}, subtask
	if t.Goal == "" {
		question.Kind, key = "site", replay.Digest(r.name, where, t.DeliveryMode)
		question.Message = fmt.Sprintf("Let an agent read and use %s on your computer %q for %.0f minutes? Steps that cannot be taken back are still asked about one by one.", where, r.name, grantLife.Minutes())
	}
	if t.DeliveryMode == task.Foreground {
		question.Message += "\nIt will bring the window to the front and use your keyboard."
		if t.Goal == "" && r.granted(where+" in front") != "" {
			return nil
		}
	}
	by, end := r.x.ask(ctx, key, question, 0)
	switch {
	case end != nil:
		return end
	case t.Goal != "":
		r.approvedAs, r.approvedBy = subtask, by
	case t.DeliveryMode == task.Foreground:
		r.grant(where+" in front", by)
		fallthrough
	default:
		r.grant(where, by)
	}
	return nil
}

func describeSubtask(computer, where string, t *task.Subtask) string {
	lines := []string{fmt.Sprintf("Let an agent do this on your computer %q, starting in %s?", computer, where), "Goal: " + screen.Line(t.Inputs.Expand(t.Goal), 4*task.MaxGoal)}
	for i, step := range t.Steps {
		lines = append(lines, fmt.Sprintf("Step %d: %s", i+1, step))
	}
	if len(t.Inputs) == 0 {
		return strings.Join(append(lines, "It will type nothing."), "\n")
	}
	lines = append(lines, "It may type only:")
	for _, name := range t.Inputs.Names() {
		lines = append(lines, fmt.Sprintf("  %q = %q", name, t.Inputs[name]))
	}
	return strings.Join(lines, "\n")
}

// approval returns who has allowed the run to use a screen, or "" if nobody has.
func (r *run) approval(s *screen.Screen) string {
	return cmp.Or(r.approvedBy, r.granted(cmp.Or(s.App, siteOf(s.URL))))
}

const blankPage = "an empty tab"

func siteOf(address string) string { return cmp.Or(screen.SiteOf(address).Host, blankPage) }

// RequestHuman hands a computer to the person, and waits for them to say that they have finished.
func (x *Executor) RequestHuman(ctx context.Context, request task.RequestHuman) (*task.Handover, error) {
	if err := request.Validate(); err != nil {
		return nil, err
	}
	place, err := x.computers.seat(request.Computer)
	if err != nil {
		return nil, err
	}
	if place.headless && !x.board.Watched {
		return &task.Handover{Message: "The person cannot see this browser. Have them start Errand with its live view (`errand mcp --view`), or sign in once with `errand login`."}, nil
	}
	question := task.Question{Kind: "human", Computer: place.name, Message: fmt.Sprintf("An agent needs you on the computer %q: %s\nSay yes when you have finished.", place.name, screen.Line(request.Reason, task.MaxGoal))}
	_, end := x.ask(ctx, replay.Digest("human", place.name), question, time.Duration(request.TimeoutMS)*time.Millisecond)
	if end != nil {
		return &task.Handover{Message: end.message, Waiting: end.waiting}, nil //nolint:nilerr // No answer is a result, not a failure.
	}
	_ = x.SetControl(place.name, false) // The seat has just been found.
	return &task.Handover{Finished: true, Message: "The person has finished. Read the screen again."}, nil
}

// Station is a computer that has been used, for a live view to show.
type Station struct {
	Name    string
	Sandbox bool
	// TakenOver is set while the person has control.
	TakenOver bool
	// Computer is nil while it is not running. Calls may be using it, so only what its driver documents as safe for that may be called.
	Computer computer.Computer
}

// Stations lists the computers that have been used.
func (x *Executor) Stations() []Station {
	c := x.computers
	c.mu.Lock()
	defer c.mu.Unlock()
	var stations []Station
	for _, name := range slices.Sorted(maps.Keys(c.seats)) {
		s := c.seats[name]
		s.mu.Lock()
		stations = append(stations, Station{Name: name, Sandbox: s.sandbox, TakenOver: s.takenOver, Computer: s.computer})
		s.mu.Unlock()
	}
	return stations
}

// SetControl gives a computer to the person, which pauses its run before the next action, or hands it back.
func (x *Executor) SetControl(name string, person bool) error {
	place, err := x.computers.seat(name)
	if err != nil {
		return err
	}
	place.mu.Lock()
	place.takenOver = person
	place.mu.Unlock()
	x.events.publish(task.Event{Type: task.Changed, Computer: place.name})
	return nil
}
