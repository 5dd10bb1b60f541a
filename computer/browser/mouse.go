package browser

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/input"

	"github.com/errand/errand/task"
)

// point is a place in the viewport of a page, or of a frame that has a process of its own.
type point struct {
	session session
	x, y    float64
}

func (p point) mouse(kind input.DispatchMouseEventType, button input.MouseButton, buttons, count int64) *pending {
	return send(p.session, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: p.x, Y: p.y, Button: button, Buttons: buttons, ClickCount: count})
}

func (p point) move() *pending {
	return p.mouse(input.DispatchMouseEventTypeMouseMoved, input.MouseButtonNone, 0, 0)
}

// aim finds where the control takes the pointer, and checks that no enclosing page covers that place.
func (c control) aim(ctx context.Context, pressing bool) (point, error) {
	spot, err := c.prepare(ctx, "aim", c.id, pressing)
	at := point{c.session, spot.X, spot.Y}
	for w := c.world; w.parent != nil && err == nil; w = w.parent {
		spot, err = w.parent.prepare(ctx, "throughFrame", w.owner, spot.X, spot.Y)
		if w.parent.session == c.session {
			at.x, at.y = spot.X, spot.Y
		}
	}
	if err != nil && pressing {
		c.start(true, "landing")
	}
	return at, err
}

func (c control) click(ctx context.Context, op task.Op) error {
	at, err := c.aim(ctx, true)
	if err != nil {
		return err
	}
	button, held, presses := input.MouseButtonLeft, int64(1), int64(1)
	switch op {
	case task.RightClick:
		button, held = input.MouseButtonRight, 2
	case task.DoubleClick:
		presses = 2
	}
	// Awaiting the move alone would cost a frame. Sent together, the events still arrive in order.
	events := []*pending{at.move()}
	for count := int64(1); count <= presses; count++ {
		events = append(events, at.mouse(input.DispatchMouseEventTypeMousePressed, button, held, count), at.mouse(input.DispatchMouseEventTypeMouseReleased, button, 0, count))
	}
	if err := c.tab.await(ctx, nil, events...); err != nil {
		c.start(true, "landing")
		return delivered(err)
	}
	if op.Edits() {
		return landed(c.react(ctx, "ticked"))
	}
	return landed(c.ask(ctx, "landing"))
}

// landed judges the page's account of where a press arrived.
func landed(press answer, err error) error {
	if err == nil && !press.Landed {
		return errors.New("the click was sent, but the page did not see it")
	}
	return delivered(err)
}

func (c control) hover(ctx context.Context) error {
	at, err := c.aim(ctx, false)
	if err != nil {
		return err
	}
	if err := c.tab.await(ctx, nil, at.move()); err != nil {
		return delivered(err)
	}
	return c.change(ctx, "landing")
}
