// Package browser drives Chromium, Chrome and Edge over the DevTools protocol.
//
// A Process is one running browser, and a Browser is one set of its tabs with
// cookies of its own. Each document runs the script in page/ in an isolated
// world, where the page cannot see or alter it. That script reports facts; input
// goes through the browser, so the page receives trusted events.
package browser

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// Options configure a browser. The zero value is a headless one on a throw-away profile.
type Options struct {
	// Path is the program to launch. Empty looks in the usual places.
	Path string
	// Profile is the folder of a profile to keep.
	Profile string
	Visible bool
	// Downloads is the folder that files are saved to. Empty refuses downloads.
	Downloads string
	// Allow, when set, judges every page load before its request leaves.
	Allow func(url string) error
	// Tap, when set, wraps the connection, so that tests can watch or break it.
	Tap func(chromedp.Transport) chromedp.Transport
}

// Process is a running browser.
type Process struct {
	options  Options
	root     session
	launched bool
	stop     func() error
	stopOnce sync.Once

	mu sync.Mutex // guards the fields below, and what events change in every Browser, tab and world
	// changed is closed, and replaced, after every event.
	changed   chan struct{}
	main      *Browser
	contexts  map[cdp.BrowserContextID]*Browser
	sessions  map[target.SessionID]*tab
	downloads map[string]*download
	documents int
}

func newProcess(transport chromedp.Transport, options Options, launched bool) *Process {
	if options.Tap != nil {
		transport = options.Tap(transport)
	}
	p := &Process{
		options: options, root: session{conn: newConn(transport)}, launched: launched, stop: func() error { return nil },
		changed: make(chan struct{}), contexts: map[cdp.BrowserContextID]*Browser{},
		sessions: map[target.SessionID]*tab{}, downloads: map[string]*download{},
	}
	p.main = &Browser{process: p}
	go p.root.conn.listen(p.onEvent)
	return p
}

func (p *Process) start(ctx context.Context) error {
	if p.options.Allow != nil {
		pages := []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument}}
		if _, err := call(ctx, p.root, fetch.Enable, fetch.EnableParams{Patterns: pages}); err != nil {
			return err
		}
	}
	if p.launched {
		p.main.routeDownloads()
	}
	if _, err := call(ctx, p.root, target.SetAutoAttach, autoAttach("page")); err != nil || !p.launched || p.options.Profile != "" {
		return err
	}
	return p.until(ctx, func(time.Time) (bool, time.Time) { return p.main.current != nil, time.Time{} })
}

// autoAttach holds each new target until it has been set up, so that nothing it does is missed.
func autoAttach(kind string) target.SetAutoAttachParams {
	return target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: kind}}}
}

// Main returns the tabs of the browser's own profile.
func (p *Process) Main() *Browser { return p.main }

// Sole is Main for a browser with no other use: closing the tabs closes the process.
func (p *Process) Sole() *Browser {
	p.main.sole = true
	return p.main
}

// NewSandbox returns a set of tabs that shares no cookies or storage with any other.
func (p *Process) NewSandbox(ctx context.Context) (*Browser, error) {
	created, err := call(ctx, p.root, target.CreateBrowserContext, target.CreateBrowserContextParams{DisposeOnDetach: new(true)})
	if err != nil {
		return nil, err
	}
	b := &Browser{process: p, context: created.BrowserContextID}
	p.mu.Lock()
	p.contexts[b.context] = b
	p.mu.Unlock()
	b.routeDownloads()
	return b, nil
}

// Version returns the browser's name and version.
func (p *Process) Version(ctx context.Context) (string, error) {
	version, err := call(ctx, p.root, cdpbrowser.GetVersion, cdp.Empty{})
	return version.Product, err
}

// Done is closed once the browser has gone.
func (p *Process) Done() <-chan struct{} { return p.root.conn.closed }

// Exited reports whether the browser has gone.
func (p *Process) Exited() bool {
	select {
	case <-p.Done():
		return true
	default:
		return false
	}
}

// Close ends a browser that was launched, and lets go of any other.
func (p *Process) Close() (err error) {
	p.stopOnce.Do(func() {
		err = p.stop()
		_ = p.root.conn.transport.Close() // The other end may have closed first.
		<-p.root.conn.closed
	})
	return err
}

// until waits for ready, which runs under the lock after every event. When time
// alone can change its answer, ready also returns when to ask again.
func (p *Process) until(ctx context.Context, ready func(now time.Time) (bool, time.Time)) error {
	for {
		p.mu.Lock()
		done, again := ready(time.Now())
		changed := p.changed
		p.mu.Unlock()
		if done {
			return nil
		}
		var timer <-chan time.Time
		if !again.IsZero() {
			timer = time.After(time.Until(again))
		}
		select {
		case <-changed:
		case <-timer:
		case <-p.root.conn.closed:
			return errGone
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (p *Process) onEvent(message *cdproto.Message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch string(message.Method) {
	case target.AttachedToTarget.Method:
		p.onAttached(message.SessionID, decoded[target.EventAttachedToTarget](message))
	case target.DetachedFromTarget.Method:
		p.onDetached(decoded[target.EventDetachedFromTarget](message).SessionID)
	case fetch.RequestPaused.Method:
		if event, t := decoded[fetch.EventRequestPaused](message), p.sessions[message.SessionID]; t != nil {
			t.browser.hold.onRequest(session{p.root.conn, message.SessionID}, event)
		} else if message.SessionID == "" {
			p.onPageLoad(event)
		}
	case cdpbrowser.DownloadWillBegin.Method:
		p.onDownloadBegun(decoded[cdpbrowser.EventDownloadWillBegin](message))
	case cdpbrowser.DownloadProgress.Method:
		p.onDownloadProgress(decoded[cdpbrowser.EventDownloadProgress](message))
	default:
		if t := p.sessions[message.SessionID]; t == nil || !t.onEvent(message) {
			return
		}
	}
	close(p.changed)
	p.changed = make(chan struct{})
}

func (p *Process) onAttached(parent target.SessionID, event *target.EventAttachedToTarget) {
	s := session{p.root.conn, event.SessionID}
	defer send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	if t := p.sessions[parent]; t != nil {
		p.sessions[s.id] = t
		t.instrument(s)
		return
	}
	owner := p.contexts[event.TargetInfo.BrowserContextID]
	if owner == nil {
		owner = p.main
	}
	p.sessions[s.id] = owner.addTab(s, event.TargetInfo)
}

func (p *Process) onDetached(id target.SessionID) {
	p.root.conn.abandon(id)
	t := p.sessions[id]
	delete(p.sessions, id)
	switch {
	case t == nil:
	case t.session.id == id:
		t.browser.removeTab(t)
	default:
		t.forgetSession(id)
	}
}

// onPageLoad lets a document request leave only if the policy allows its address.
func (p *Process) onPageLoad(event *fetch.EventRequestPaused) {
	t := p.tabOfFrame(event.FrameID)
	refusal := p.options.Allow(event.Request.URL)
	// The other tabs of a person's browser are none of Errand's business.
	if refusal == nil || !p.launched && (t == nil || !t.instrumented) {
		send(p.root, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: event.RequestID})
		return
	}
	send(p.root, fetch.FailRequest, fetch.FailRequestParams{RequestID: event.RequestID, ErrorReason: network.ErrorReasonAborted})
	if t != nil {
		t.onBlocked(event.FrameID, refusal)
	}
}

func (p *Process) tabOfFrame(frame cdp.FrameID) *tab {
	for _, t := range p.sessions {
		if frame == t.mainFrame() || t.frames[frame] {
			return t
		}
	}
	return nil
}

// transient reports whether a command failed only because its page has moved on.
func transient(err error) bool {
	_, refused := errors.AsType[*cdproto.Error](err)
	return refused || errors.Is(err, errDialog) || errors.Is(err, errNoDocument)
}
