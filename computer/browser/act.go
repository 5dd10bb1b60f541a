package browser

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// Do sends one action to the current tab.
func (b *Browser) Do(ctx context.Context, action computer.Action) error {
	t, err := b.tab()
	if err != nil {
		return err
	}
	if t == nil {
		return errElementGone
	}
	b.process.mu.Lock()
	b.traffic.begin(false)
	if b.hold != nil {
		b.hold.armed = true
	}
	open := t.dialog
	b.process.mu.Unlock()
	if open != nil {
		return t.answerDialog(ctx, open, action)
	}
	on, found := b.locate(t, action.Element)
	if !found {
		return errElementGone
	}
	switch action.Op {
	case task.Fill:
		return on.fill(ctx, action.Text)
	case task.Select:
		_, err := on.react(ctx, "choose", on.id, action.Text)
		return delivered(err)
	case task.Key:
		return on.press(ctx, action.Text)
	case task.Scroll:
		return on.change(ctx, "scrollPane", on.id, action.Text)
	case task.Hover:
		return on.hover(ctx)
	case task.Upload:
		return on.upload(ctx, action.Element, action.Text)
	case task.Drag:
		onto, found := b.locate(t, action.Onto)
		if !found {
			return errElementGone
		}
		return on.drag(ctx, onto)
	}
	return on.click(ctx, action.Op)
}

var errElementGone = &computer.Refusal{Cause: computer.Gone}

// control is an element in its document. With no id, it is the page as a whole.
type control struct {
	*world
	id string
}

// locate finds the document of an element of the latest read.
func (b *Browser) locate(t *tab, e *screen.Element) (control, bool) {
	for _, from := range b.sources {
		switch w := from.world; {
		case w == nil || w.tab != t:
		case e == nil:
			return control{world: w}, true
		case w.id == documentOf(e.ID):
			return control{w, localID(e.ID)}, true
		}
	}
	return control{}, false
}

// answer is what the page script says when asked to do its part of an action.
type answer struct {
	Refused computer.Cause `json:"refused"`
	Detail  string         `json:"detail"`
	// Each function sets its own of the rest.
	X        float64 `json:"x"`
	Y        float64 `json:"y"`
	Scrolled bool    `json:"scrolled"`
	Landed   bool    `json:"landed"`
	Next     string  `json:"next"`
	Took     bool    `json:"took"`
	Moved    bool    `json:"moved"`
	Read     string  `json:"read"`
}

func (w *world) ask(ctx context.Context, function string, args ...any) (answer, error) {
	var a answer
	err := w.call(ctx, &a, function, args...)
	if err == nil && a.Refused != "" {
		err = &computer.Refusal{Cause: a.Refused, Detail: a.Detail}
	}
	return a, err
}

// prepare asks a question that changes nothing, so a page that moves on means that nothing was sent.
func (w *world) prepare(ctx context.Context, function string, args ...any) (answer, error) {
	a, err := w.ask(ctx, function, args...)
	if transient(err) {
		err = errElementGone
	}
	return a, err
}

// change has the page script carry out an action.
func (w *world) change(ctx context.Context, function string, args ...any) error {
	_, err := w.ask(ctx, function, args...)
	return delivered(err)
}

// delivered drops the errors that only mean that the page answered with a dialog, or by leaving.
func delivered(err error) error {
	if transient(err) {
		return nil
	}
	return err
}

// upload gives a file to a file field, or to the chooser that a button opens.
func (c control) upload(ctx context.Context, e *screen.Element, path string) error {
	files := dom.SetFileInputFilesParams{Files: []string{path}}
	if e.Type == "file" {
		defer c.releaseNodes()
		var err error
		if files.ObjectID, err = c.node(ctx, c.id); err != nil {
			return errElementGone
		}
		return delivered(c.tab.await(ctx, nil, send(c.session, dom.SetFileInputFiles, files)))
	}
	t, p := c.tab, c.tab.browser.process
	p.mu.Lock()
	t.chooser = nil
	p.mu.Unlock()
	send(c.session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
	defer send(c.session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: t.headless()})
	if err := c.click(ctx, task.Click); err != nil {
		return err
	}
	deadline := time.Now().Add(startCap)
	err := p.until(ctx, func(now time.Time) (bool, time.Time) {
		if t.chooser != nil {
			files.BackendNodeID = t.chooser.BackendNodeID
		}
		return t.chooser != nil || !now.Before(deadline), deadline
	})
	if err != nil {
		return err
	}
	if files.BackendNodeID == 0 {
		return errors.New("the control was clicked, but it did not ask for a file")
	}
	return delivered(t.await(ctx, nil, send(c.session, dom.SetFileInputFiles, files)))
}
