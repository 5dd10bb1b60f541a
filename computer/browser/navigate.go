package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/task"
)

// Navigate loads a page, moves through the history, or switches, closes or resizes tabs.
func (b *Browser) Navigate(ctx context.Context, move task.Move) error {
	if _, err := b.tab(); err != nil {
		return err
	}
	p := b.process
	p.mu.Lock()
	b.traffic.begin(true)
	if move.Viewport != nil {
		b.viewport = move.Viewport
		if b.current != nil {
			b.current.resize(b.viewport)
		}
	}
	p.mu.Unlock()
	switch {
	case move.URL != "":
		return b.load(ctx, move.URL)
	case move.Go != "":
		return b.travel(ctx, move.Go)
	case move.Tab != "":
		return b.withTab(string(move.Tab), func(t *tab) {
			b.show(t)
			send(t.session, page.BringToFront, cdp.Empty{})
		})
	case move.CloseTab != "":
		return b.withTab(string(move.CloseTab), b.closeTab)
	}
	return nil
}

func (b *Browser) withTab(name string, use func(*tab)) error {
	b.process.mu.Lock()
	defer b.process.mu.Unlock()
	i := slices.IndexFunc(b.tabs, func(t *tab) bool { return t.name == name || t.name == "t"+name })
	if i < 0 {
		return fmt.Errorf("there is no tab %q; open lists the tabs", name)
	}
	use(b.tabs[i])
	return nil
}

func (b *Browser) closeTab(t *tab) {
	send(b.process.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.target})
	b.removeTab(t)
}

func (b *Browser) load(ctx context.Context, url string) error {
	t, err := b.tabToLoadIn(ctx)
	if err != nil {
		return err
	}
	var result page.NavigateResult
	err = t.await(ctx, &result, send(t.session, page.Navigate, page.NavigateParams{URL: url}))
	if errors.Is(err, errDialog) {
		return nil
	}
	// A load that the policy stopped, or that became a download, is reported as aborted.
	if err == nil && result.ErrorText != "" && result.ErrorText != "net::ERR_ABORTED" && result.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE" {
		err = fmt.Errorf("%s did not load (%s); check the address and that its server is running", withoutQuery(url), result.ErrorText)
	}
	return err
}

// tabToLoadIn returns the current tab, or a new one if there is none or its page has hung.
func (b *Browser) tabToLoadIn(ctx context.Context) (*tab, error) {
	p := b.process
	p.mu.Lock()
	t := b.current
	usable, blocked := t != nil && !t.stuck && t.unfit == nil, t != nil && t.dialog != nil
	p.mu.Unlock()
	if usable {
		if !blocked {
			return t, nil
		}
		if _, err := call(ctx, t.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{}); err != nil && !transient(err) {
			return nil, err
		}
		return t, p.until(ctx, func(time.Time) (bool, time.Time) { return t.dialog == nil || t.closed, time.Time{} })
	}
	params := target.CreateTargetParams{URL: "about:blank", BrowserContextID: b.context}
	if b != p.main && t == nil && !p.options.Visible {
		// --kiosk spares only the first window its toolbar.
		params.NewWindow, params.WindowState = new(true), target.WindowStateFullscreen
	}
	created, err := call(ctx, p.root, target.CreateTarget, params)
	if err != nil {
		return nil, err
	}
	hung := t
	err = p.until(ctx, func(time.Time) (bool, time.Time) {
		i := slices.IndexFunc(b.tabs, func(t *tab) bool { return t.target == created.TargetID })
		if i >= 0 {
			t = b.tabs[i]
			b.show(t)
			if hung != nil && hung.headless() {
				b.closeTab(hung)
			}
		}
		return i >= 0, time.Time{}
	})
	if err == nil {
		err = t.awaitSetUp(ctx)
	}
	if err == nil {
		// Chromium can crash a page that navigates while it is still being set up.
		_, err = t.world(ctx, t.mainFrame(), workCap)
	}
	return t, err
}

func (b *Browser) travel(ctx context.Context, direction string) error {
	t, err := b.tabToRead()
	if t == nil {
		return errors.Join(err, errors.New("no page is open; send a url first"))
	}
	var command *pending
	if direction == "reload" {
		command = b.expecting(t, func() *pending { return send(t.session, page.Reload, page.ReloadParams{}) })
	} else {
		history, err := call(ctx, t.session, page.GetNavigationHistory, cdp.Empty{})
		if err != nil {
			return err
		}
		to := history.CurrentIndex + 1
		if direction == "back" {
			to = history.CurrentIndex - 1
		}
		if to < 0 || to >= int64(len(history.Entries)) {
			return fmt.Errorf("there is no page to go %s to", direction)
		}
		command = b.expecting(t, func() *pending {
			return send(t.session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[to].ID})
		})
	}
	if err := t.await(ctx, nil, command); !errors.Is(err, errDialog) {
		return err
	}
	return nil
}

// expecting sends a command whose reply can come before the load that it starts.
func (b *Browser) expecting(t *tab, start func() *pending) *pending {
	b.process.mu.Lock()
	defer b.process.mu.Unlock()
	t.expected = time.Now().Add(startCap)
	return start()
}

// Screenshot returns the viewport as a PNG image, with secure fields blanked.
func (b *Browser) Screenshot(ctx context.Context) ([]byte, error) {
	if _, err := b.Read(ctx, computer.Quick); err != nil {
		return nil, err
	}
	for _, from := range b.sources {
		if from.world == nil {
			if from.unread != "" {
				continue
			}
			return nil, errors.New("there is no page to picture: a script dialog is open, or no tab; read_ui shows which")
		}
		defer from.world.start(true, "blankSecrets", false)
		if err := from.world.call(ctx, nil, "blankSecrets", true); err != nil {
			return nil, err
		}
	}
	t := b.sources[0].world.tab
	var image page.CaptureScreenshotResult
	err := t.await(ctx, &image, send(t.session, page.CaptureScreenshot, page.CaptureScreenshotParams{OptimizeForSpeed: new(true)}))
	return image.Data, err
}
