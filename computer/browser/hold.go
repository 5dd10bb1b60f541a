package browser

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
)

// hold keeps a sandbox's writes from leaving. The process's lock guards it.
type hold struct {
	// armed is set by the first action. What a page posts before that, it posts for every visitor.
	armed bool
	// reached is closed when the first write has been stopped.
	reached  chan struct{}
	sessions []session
	paused   []pausedRequest
	// socket is set once a page has opened one. What is sent there cannot be stopped.
	socket bool
}

type pausedRequest struct {
	session session
	id      fetch.RequestID
}

// HoldWrites stops, from the first action on, every request whose method is one for storing something.
// They leave with ReleaseWrites, and never if the sandbox is closed first. Call it before the first page is opened.
// The channel is closed when a request has been stopped.
func (b *Browser) HoldWrites() <-chan struct{} {
	b.process.mu.Lock()
	defer b.process.mu.Unlock()
	b.hold = &hold{reached: make(chan struct{})}
	return b.hold.reached
}

// CanHoldWrites reports whether the pages have no way to write but the one that HoldWrites stops.
func (b *Browser) CanHoldWrites() bool {
	b.process.mu.Lock()
	defer b.process.mu.Unlock()
	return b.hold != nil && !b.hold.socket
}

// ReleaseWrites sends the requests that were stopped, in order, and stops no more. It is safe to call while the sandbox is in use.
func (b *Browser) ReleaseWrites() {
	b.process.mu.Lock()
	defer b.process.mu.Unlock()
	if b.hold == nil {
		return
	}
	for _, request := range b.hold.paused {
		send(request.session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: request.id})
	}
	for _, s := range b.hold.sessions {
		send(s, fetch.Disable, cdp.Empty{})
	}
	b.hold = nil
}

func (h *hold) instrument(s session) {
	if h == nil {
		return
	}
	h.sessions = append(h.sessions, s)
	// A service worker would send the page's requests as its own.
	send(s, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	send(s, fetch.Enable, fetch.EnableParams{})
}

func (h *hold) onRequest(s session, event *fetch.EventRequestPaused) {
	if h == nil || !h.armed || !stores(event.Request.Method) {
		send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: event.RequestID})
		return
	}
	h.paused = append(h.paused, pausedRequest{s, event.RequestID})
	select {
	case <-h.reached:
	default:
		// No page waits for a beacon.
		if event.ResourceType != network.ResourceTypePing {
			close(h.reached)
		}
	}
}

// dropWrites fails the stopped requests, which the browser would send as their tab closes, and keeps the pages from making more.
func (b *Browser) dropWrites(ctx context.Context) {
	p := b.process
	p.mu.Lock()
	h := b.hold
	var sessions []session
	if h != nil {
		sessions = slices.Clone(h.sessions)
	}
	p.mu.Unlock()
	if h == nil {
		return
	}
	// An error means that the page or the request has gone already.
	for _, s := range sessions {
		send(s, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
		_, _ = call(ctx, s, network.SetBlockedURLs, network.SetBlockedURLsParams{URLPatterns: []*network.BlockPattern{{URLPattern: "*://*:*/*", Block: true}}})
	}
	p.mu.Lock()
	paused := slices.Clone(h.paused)
	p.mu.Unlock()
	for _, request := range paused {
		_, _ = call(ctx, request.session, fetch.FailRequest, fetch.FailRequestParams{RequestID: request.id, ErrorReason: network.ErrorReasonAborted})
	}
}

// CopyCookies gives the sandbox the cookies of another set of tabs, and so its sign-ins.
func (b *Browser) CopyCookies(ctx context.Context, from *Browser) error {
	jar, err := call(ctx, from.process.root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: from.context})
	if err != nil || len(jar.Cookies) == 0 {
		return err
	}
	copies := make([]*network.CookieParam, len(jar.Cookies))
	for i, c := range jar.Cookies {
		copies[i] = &network.CookieParam{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly, SameSite: c.SameSite, PartitionKey: c.PartitionKey,
		}
	}
	_, err = call(ctx, b.process.root, storage.SetCookies, storage.SetCookiesParams{Cookies: copies, BrowserContextID: b.context})
	return err
}
