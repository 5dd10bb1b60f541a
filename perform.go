package errand

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/gate"
	"github.com/errand/errand/internal/learn"
	"github.com/errand/errand/internal/phrase"
	"github.com/errand/errand/internal/verify"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// mostRefusals is how often one step's action may turn out not to be sendable.
const mostRefusals = 8

// move is an action that has been chosen on a screen.
type move struct {
	gate.Request
	screen *screen.Screen
	// found is the decision behind it, if there was one.
	found *finding
	// completes is set when it carries out the pending step; note says why any other was added.
	completes bool
	note      string
	// leads marks a step that opens the way to the pending step's control, and tied a pick between equally good records.
	leads, tied bool
	// searching marks a scroll in search of a control, which is not counted as a step.
	searching bool
	// again is the planner's choice, to be looked for anew if the move cannot be sent.
	again *offer
}

func (r *run) newMove(s *screen.Screen, option decide.Option) *move {
	return &move{Request: gate.Request{Option: option}, screen: s}
}

// picked reports whether the move was taken from a hand-back's options, or made in place of one.
func (m *move) picked() bool { return m.Backend == Planner || m.Backend == Guessed }

// satisfied reports whether the screen is already as the move would leave it.
func (m *move) satisfied() bool {
	switch e := m.Element; {
	case m.Op == task.Fill:
		return !e.Is(screen.Secure) && verify.SameText(m.Value, e.Value)
	case m.Op == task.Select:
		return slices.Contains(strings.Split(e.Value, "\n"), m.Value)
	case m.Op == task.Check || m.Op == task.Uncheck:
		return e.Is(screen.Checked) == (m.Op == task.Check)
	case m.Opens:
		return phrase.Equal(m.Value, e.Value)
	}
	return false
}

func (r *run) maxActions() int { return cmp.Or(r.task.MaxSteps, task.DefaultActions) }

// perform passes moves through the gate together and sends them in order. It
// stops at the first that fails, or whose control the one before has changed.
func (r *run) perform(ctx context.Context, moves ...*move) error {
	for len(moves) > 0 && moves[0].satisfied() {
		if err := r.alreadyDone(ctx, moves[0]); err != nil {
			return err
		}
		moves = moves[1:]
	}
	if len(moves) == 0 {
		return nil
	}
	if cut := slices.IndexFunc(moves, (*move).satisfied); cut > 0 {
		moves = moves[:cut]
	}
	if err := r.approach(ctx, moves); err != nil {
		return err
	}
	passes, err := r.admit(ctx, moves)
	if err != nil {
		return err
	}
	for i, pass := range passes {
		next, refusals := r.next, r.try.refusals
		if i == 0 || err == nil && moves[i].follow(r.screen) {
			if err = r.send(ctx, moves[i], pass); r.next == next+1 && r.try.list == nil || r.open && r.try.refusals == refusals {
				continue
			}
		} else {
			pass.Record(task.NotSent)
		}
		for _, unused := range passes[i+1:] {
			unused.Record(task.NotSent)
		}
		break
	}
	return err
}

// follow moves a later action of a batch onto the current screen, and reports whether its control is still the same there.
func (m *move) follow(now *screen.Screen) bool {
	e := now.Element(m.Element.ID)
	if e == nil || !e.Same(m.Element) || now.Place(e) != m.screen.Place(m.Element) {
		return false
	}
	m.screen, m.Element = now, e
	return true
}

func (r *run) admit(ctx context.Context, moves []*move) ([]*gate.Pass, error) {
	first := moves[0]
	if r.actions >= r.maxActions() && !first.searching {
		return nil, handBack(task.ActionLimit, "max_steps (%d) was reached. Resume to go on.", r.maxActions())
	}
	if r.futile[first.Describe(first.screen)] && first.Op != task.Key && first.Op != task.Scroll {
		return nil, handBack(task.NoProgress, "%s changed nothing before, and is not tried again.", first.Describe(first.screen))
	}
	if first.Op == task.Drag && first.Onto == nil {
		if err := r.findDropTarget(ctx, first); err != nil {
			return nil, err
		}
	}
	requests := make([]*gate.Request, len(moves))
	for i, m := range moves {
		r.credit(m)
		if err := r.monitor(ctx, m); err != nil {
			return nil, err
		}
		requests[i] = &m.Request
	}
	defer timed(&r.metrics.ActMS)()
	passes, err := r.gate.Admit(ctx, first.screen, r.edited, requests...)
	if refusal, ok := errors.AsType[*gate.Refusal](err); ok {
		return nil, r.refused(first, refusal)
	}
	return passes, err
}

// credit records the decision behind a move, once.
func (r *run) credit(m *move) {
	if m.found != nil && m.ID == "" {
		m.Decision = r.record(m.found)
	}
}

func (r *run) alreadyDone(ctx context.Context, m *move) error {
	r.credit(m)
	m.completes, m.note, m.Opens = m.completes || m.Opens, "already so", false
	r.took(m, task.NotSent)
	return r.expect(ctx, m)
}

// send carries out one move and judges it by the state it leaves.
func (r *run) send(ctx context.Context, m *move, pass *gate.Pass) error {
	defer r.timedApart(&r.metrics.ActMS)()
	before := r.screen
	if m.Element != nil {
		r.announce(task.Event{Type: task.Aiming, Element: m.Element.ID})
	}
	effect, err := task.Unknown, pass.Send(ctx)
	if refusal, ok := errors.AsType[*gate.Refusal](err); ok {
		pass.Record(task.NotSent)
		return r.refused(m, refusal)
	}
	if refusal, ok := errors.AsType[*computer.Refusal](err); ok {
		pass.Record(task.NotSent)
		return r.notSent(ctx, m, refusal)
	}
	if !m.searching {
		r.before, r.last = before, ""
		r.actions++
	}
	if err == nil {
		effect, err = r.effectOf(ctx, m, before)
	} else if ctx.Err() == nil && r.computer.Alive() {
		err = handBack(task.UnknownEffect, "%s: %v. It is not sent again. Look at the screen, then resume to go on with the next step.", m.Describe(m.screen), err)
		_ = r.read(ctx, computer.Quick) // The hand-back shows the latest screen that there is.
	}
	pass.Record(effect)
	r.noteAction(m, before, effect)
	r.took(m, effect)
	if err != nil {
		return err
	}
	if m.Op == task.Fill && m.completes {
		if err := r.followUp(ctx, m); err != nil {
			return err
		}
	}
	if m.Op == task.Hover && m.completes && !r.open && r.outline[r.next-1].Op != task.Hover {
		if err := r.openSubmenu(ctx, m, effect); err != nil {
			return err
		}
	}
	return r.expect(ctx, m)
}

// took reports a move and moves the plan on.
func (r *run) took(m *move, effect task.Effect) {
	if !m.searching {
		r.report(task.StepResult{Op: m.Op, Target: m.Target(m.screen), Effect: effect, Note: m.note, Decision: m.Decision}, m.found.best()...)
	}
	if m.ID != "" {
		r.decisions[m.ID] = true
	}
	if m.found != nil && m.found.Step != nil && m.completes && effect == task.Confirmed {
		r.lessons = append(r.lessons, learn.Answered{Question: m.found.Question, Right: m.found.Choice})
	}
	r.tapeMove(m, effect)
	if m.Opens {
		r.try.list, r.try.opener = m.screen, m.Element.ID
	}
	// An edit that the field threw away is still to be made.
	if !m.completes || m.Op.Edits() && effect == task.NoChange {
		return
	}
	if m.Op.Edits() && effect == task.Unknown {
		r.doubtful = m
	}
	if r.placed[m.Input] = true; r.open {
		r.try = attempt{}
		return
	}
	step := r.stepAt(r.next)
	r.placed[step.Input] = true
	r.advance()
	// "Save and Checkpoint" may have been read as two steps.
	if len(step.Name) > 1 && r.outline[r.next-1].recorded == nil && r.next < len(r.outline) && len(r.task.Steps) == 0 && !r.direct && m.Element != nil &&
		phrase.Equal(m.Element.Name, step.Name[len(step.Name)-1]+" and "+r.stepAt(r.next).Name.First()) {
		r.advance()
	}
}

// notSent deals with an action that the computer would not send: it looks again, unless that cannot help.
func (r *run) notSent(ctx context.Context, m *move, refusal *computer.Refusal) error {
	r.try.refusals++
	if err := r.read(ctx, computer.Fresh); err != nil {
		return err
	}
	if refusal.Cause == computer.Covered && r.try.refusals < mostRefusals {
		if r.openedOnApproach(ctx, m) {
			r.last = m.Element.ID
			r.skip(r.pending(), "pointing at it opened it")
			return nil
		}
		if away := r.uncover(ctx); away != nil {
			return r.perform(ctx, away)
		}
		if _, err := r.watch(ctx, calmAfter, func() bool { return screen.Differs(m.screen, r.screen) }); err != nil {
			return err
		}
	}
	if refusal.Cause != computer.Rejected && r.try.refusals < mostRefusals || m.note != "" && r.try.refusals < 2*mostRefusals {
		r.chosen = m.again
		return nil
	}
	r.report(task.StepResult{Op: m.Op, Target: m.Target(m.screen), Effect: task.NotSent, Note: refusal.Error(), Decision: m.Decision})
	r.try.refusals = 0
	switch refusal.Cause {
	case computer.Covered:
		return handBack(task.Covered, "%s was not sent: %v. Deal with that, then resume.", m.Describe(m.screen), refusal)
	case computer.Rejected:
		if m.Op != task.Fill {
			return handBack(task.ActionRejected, "%s was not sent: %v.", m.Describe(m.screen), refusal)
		}
		return handBack(task.ValueRejected, "%s was not sent: %v. Resume with another value or step.", m.Describe(m.screen), refusal)
	}
	return handBack(task.NoProgress, "%s was not sent: the page keeps redrawing it. Resume once it has come to rest.", m.Describe(m.screen))
}

// findDropTarget grounds where a drag ends, which is often a place rather than a control.
func (r *run) findDropTarget(ctx context.Context, drag *move) error {
	step := &task.Step{Op: task.Drag, Name: r.pending().Value}
	all, err := r.readHidden(ctx)
	if err != nil {
		return err
	}
	found := r.groundOn(ctx, all, step)
	picked := all.Element(drag.Element.ID)
	if !found.Sure || !found.option().Element.Usable() || picked == nil {
		return handBack(task.NoMatch, "There is no one place called %s to drop it on. Send the step again with another value.", step.Name)
	}
	drag.screen, drag.Element, drag.Onto = all, picked, found.option().Element
	return nil
}
