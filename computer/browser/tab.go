package browser

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/errand/errand/task"
)

// Caps on stages of a page load that may never end.
const (
	startCap     = time.Second             // from a page's wish to navigate until the browser begins
	resourcesCap = 1500 * time.Millisecond // from a parsed document until its load event
)

// tab is one page with its frames. The process's lock guards all but its first fields.
type tab struct {
	browser *Browser
	session session
	target  target.ID
	name    string
	opener  *tab

	instrumented, closed, crashed bool
	// stuck is set when the page's script kept a call waiting until its deadline.
	stuck bool
	// setUp holds the commands, not yet known to have worked, without which requests or frames would go unseen. unfit is the failure of one.
	setUp  []*pending
	unfit  error
	frames map[cdp.FrameID]bool
	worlds map[cdp.FrameID]*world
	// loads holds the frames that are loading, each with when to stop waiting; zero is never.
	loads map[cdp.FrameID]time.Time
	// expected is until when a navigation or tab that the page has asked for is awaited.
	expected time.Time
	// blank is set while a tab that a page opened has shown nothing yet.
	blank  bool
	dialog *dialog
	// interrupt is closed while a dialog is open, or once the page has crashed.
	interrupt chan struct{}
	chooser   *page.EventFileChooserOpened
	dragged   *input.DragData
}

func newTab(b *Browser, s session, info *target.Info, name string) *tab {
	return &tab{
		browser: b, session: s, target: info.TargetID, name: name, interrupt: make(chan struct{}),
		frames: map[cdp.FrameID]bool{}, worlds: map[cdp.FrameID]*world{}, loads: map[cdp.FrameID]time.Time{},
	}
}

func (t *tab) mainFrame() cdp.FrameID { return cdp.FrameID(t.target) }

// title prefers the last read, which has been through the page's filter for passwords.
func (t *tab) title(info *target.Info) string {
	if w := t.worlds[t.mainFrame()]; w != nil && w.header.Serial > 0 {
		return w.header.Title
	}
	// An untitled page goes by its address.
	if address, _, cut := strings.Cut(info.Title, "?"); cut && strings.Contains(info.URL, address+"?") {
		return address
	}
	return info.Title
}

// instrument sets up the page's session, or that of a frame in another process.
func (t *tab) instrument(s session) {
	setUp := []*pending{
		send(s, page.Enable, page.EnableParams{}),
		send(s, runtime.Enable, cdp.Empty{}),
		// Bodies are never read, so the browser need not keep them.
		send(s, network.Enable, network.EnableParams{MaxTotalBufferSize: new(int64(1)), MaxResourceBufferSize: new(int64(1)), MaxPostDataSize: new(int64(1))}),
		send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: pageScript(), WorldName: worldName, RunImmediately: new(true)}),
		send(s, target.SetAutoAttach, autoAttach("iframe")),
	}
	if s == t.session {
		t.setUp = setUp
	}
	send(s, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	t.browser.hold.instrument(s)
	if t.headless() {
		send(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
		// Nobody sees the icon, and a server that lacks one may answer with a page whose cookies overwrite those of the next.
		send(s, network.SetBlockedURLs, network.SetBlockedURLsParams{URLPatterns: []*network.BlockPattern{{URLPattern: "*://*:*/favicon.ico", Block: true}}})
	}
}

// awaitSetUp returns an error if the tab could not be instrumented. Only the goroutine that uses the Browser calls it.
func (t *tab) awaitSetUp(ctx context.Context) error {
	for len(t.setUp) > 0 && t.unfit == nil {
		err := t.await(ctx, nil, t.setUp[0])
		if refusal, refused := errors.AsType[*cdproto.Error](err); refused && !pageLeft.MatchString(refusal.Message) {
			t.unfit = fmt.Errorf("the browser refused %s for this tab (%s); open its url again, which takes a new one", t.setUp[0].method, refusal.Message)
		} else if err != nil && !refused {
			return err
		}
		t.setUp = t.setUp[1:]
	}
	return t.unfit
}

func (t *tab) headless() bool {
	return t.browser.process.launched && !t.browser.process.options.Visible
}

func (t *tab) resize(size *task.Viewport) {
	if size != nil {
		send(t.session, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: int64(size.Width), Height: int64(size.Height)})
	}
}

// awaitFirstPage moves the opener's wait for this tab onto the tab itself.
func (t *tab) awaitFirstPage() {
	t.opener.expected, t.expected, t.blank = time.Time{}, time.Now().Add(startCap), true
}

// onEvent records an event of one of the tab's sessions, and reports whether it mattered.
func (t *tab) onEvent(message *cdproto.Message) bool {
	switch string(message.Method) {
	case runtime.ExecutionContextCreated.Method:
		t.addWorld(session{t.session.conn, message.SessionID}, decoded[runtime.EventExecutionContextCreated](message).Context)
	case runtime.ExecutionContextDestroyed.Method:
		id := decoded[runtime.EventExecutionContextDestroyed](message).ExecutionContextUniqueID
		maps.DeleteFunc(t.worlds, func(_ cdp.FrameID, w *world) bool { return w.context == id })
	case runtime.ExecutionContextsCleared.Method:
		maps.DeleteFunc(t.worlds, func(_ cdp.FrameID, w *world) bool { return w.session.id == message.SessionID })
	case page.JavascriptDialogOpening.Method:
		t.openDialog(decoded[page.EventJavascriptDialogOpening](message))
	case page.JavascriptDialogClosed.Method:
		t.closeDialog()
	case page.FileChooserOpened.Method:
		t.chooser = decoded[page.EventFileChooserOpened](message)
	case input.DragIntercepted.Method:
		t.dragged = decoded[input.EventDragIntercepted](message).Data
	case inspector.TargetCrashed.Method:
		if message.SessionID == t.session.id && !t.crashed {
			// Commands sent from now on would never be answered.
			t.closeDialog()
			t.crashed = true
			close(t.interrupt)
		}
		t.forgetSession(message.SessionID)
		t.session.conn.abandon(message.SessionID)
	default:
		return t.onLoadEvent(message) || t.browser.onNetworkEvent(t, message) || t.browser.onConsoleEvent(message)
	}
	return true
}

func (t *tab) onLoadEvent(message *cdproto.Message) bool {
	type frameEvent struct {
		FrameID     cdp.FrameID `json:"frameId"`
		Disposition string      `json:"disposition"`
		Frame       struct {
			ID  cdp.FrameID `json:"id"`
			URL string      `json:"url"`
		} `json:"frame"`
	}
	now, main := time.Now(), message.SessionID == t.session.id
	switch string(message.Method) {
	case page.FrameAttached.Method:
		t.frames[decoded[frameEvent](message).FrameID] = true
	case page.FrameRequestedNavigation.Method, page.WindowOpen.Method:
		t.expected = now.Add(startCap)
	case page.NavigatedWithinDocument.Method:
		t.expected = time.Time{}
	case page.FrameStartedLoading.Method, page.FrameStartedNavigating.Method:
		frame := decoded[frameEvent](message).FrameID
		t.expected, t.loads[frame] = time.Time{}, time.Time{}
		if frame != t.mainFrame() {
			t.loads[frame] = now.Add(2 * resourcesCap)
		}
	case page.FrameNavigated.Method:
		if frame := decoded[frameEvent](message).Frame; frame.ID == t.mainFrame() && frame.URL != "about:blank" {
			t.blank, t.stuck, t.expected, t.loads[frame.ID] = false, false, time.Time{}, time.Time{}
			t.browser.traffic.onNewDocument(t)
			clear(t.frames)
		}
	case page.DomContentEventFired.Method:
		if _, loading := t.loads[t.mainFrame()]; loading && main {
			t.loads[t.mainFrame()] = now.Add(resourcesCap)
		}
	case page.FrameStoppedLoading.Method, page.FrameDetached.Method:
		delete(t.loads, decoded[frameEvent](message).FrameID)
	default:
		return false
	}
	return true
}

func (t *tab) forgetSession(id target.SessionID) {
	maps.DeleteFunc(t.worlds, func(_ cdp.FrameID, w *world) bool { return w.session.id == id })
	t.browser.traffic.forget(func(r *request) bool { return r.session == id })
}

// onBlocked notes a page load that the policy refused.
func (t *tab) onBlocked(frame cdp.FrameID, refusal error) {
	b := t.browser
	if frame != t.mainFrame() {
		note(&b.report.FailedRequests, "a frame was not loaded: "+refusal.Error())
		return
	}
	b.traffic.blocked = refusal
	if t.blank {
		send(b.process.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.target})
		b.removeTab(t)
	}
}

var errDialog = errors.New("a script dialog is open")

// await waits for commands that the page must answer, which it cannot while a dialog is open.
func (t *tab) await(ctx context.Context, result any, commands ...*pending) error {
	p := t.browser.process
	p.mu.Lock()
	interrupt := t.interrupt
	p.mu.Unlock()
	started := time.Now()
	for _, command := range commands {
		if err := t.session.conn.await(ctx, command, interrupt, result); err != nil {
			p.mu.Lock()
			t.stuck = t.stuck || errors.Is(err, context.DeadlineExceeded) && time.Since(started) > time.Second && command.session == t.session.id
			p.mu.Unlock()
			return err
		}
	}
	return nil
}
