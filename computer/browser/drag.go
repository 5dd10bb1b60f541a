package browser

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/input"

	"github.com/errand/errand/computer"
)

// dragThreshold is how many pixels make a press a drag.
const dragThreshold = 6

// pull moves the pointer with the button held.
func (p point) pull() *pending {
	return p.mouse(input.DispatchMouseEventTypeMouseMoved, input.MouseButtonLeft, 1, 0)
}

// dragData returns what a native drag carries, or nil unless one has begun.
func (t *tab) dragData() *input.DragData {
	t.browser.process.mu.Lock()
	defer t.browser.process.mu.Unlock()
	return t.dragged
}

// drag moves the pointer from c to onto with the button held. The browser hands
// a native drag back to us, and lets a scripted one run on the mouse events.
func (c control) drag(ctx context.Context, onto control) error {
	if c.session != onto.session {
		return &computer.Refusal{Cause: computer.Rejected, Detail: "a drag cannot cross into a frame from another site"}
	}
	if _, err := onto.aim(ctx, false); err != nil {
		return err
	}
	from, err := c.aim(ctx, true)
	if err != nil {
		return err
	}
	t, p := c.tab, c.tab.browser.process
	p.mu.Lock()
	t.dragged = nil
	p.mu.Unlock()
	intercept := send(c.session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	defer send(c.session, input.SetInterceptDrags, input.SetInterceptDragsParams{})
	if err := t.await(ctx, nil, intercept, from.move(), from.mouse(input.DispatchMouseEventTypeMousePressed, input.MouseButtonLeft, 1, 1)); err != nil {
		return err
	}
	to := from
	defer func() {
		_ = t.await(ctx, nil, to.mouse(input.DispatchMouseEventTypeMouseReleased, input.MouseButtonLeft, 0, 1))
	}()
	if err := landed(c.ask(ctx, "landing")); err != nil {
		return err
	}
	// A drag begins only once the pointer has moved, which must be before the page scrolls to the target.
	to.x += dragThreshold
	if err := t.await(ctx, nil, to.pull()); err != nil {
		return err
	}
	end, err := onto.aim(ctx, false)
	if err != nil {
		return errors.New("the drag began, but its target could not be reached")
	}
	const moves = 6
	for i := 1.0; i <= moves+1 && t.dragData() == nil; i++ {
		// The last move repeats the end, as some scripts notice a target only on the second.
		share := min(i/moves, 1)
		to.x, to.y = from.x+(end.x-from.x)*share, from.y+(end.y-from.y)*share
		if err := t.await(ctx, nil, to.pull()); err != nil {
			return delivered(err)
		}
	}
	data := t.dragData()
	if to = end; data == nil {
		return nil
	}
	for _, kind := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver, input.DispatchDragEventTypeDrop} {
		if err := t.await(ctx, nil, send(c.session, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: end.x, Y: end.y, Data: data})); err != nil {
			return delivered(err)
		}
	}
	return nil
}
