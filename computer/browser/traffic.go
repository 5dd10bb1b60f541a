package browser

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/errand/errand/screen"
)

const (
	// bodyCap is how long the rest of a write's answer is waited for, however slow its start was.
	bodyCap = 500 * time.Millisecond
	// A socket's answer has no end, so it is taken to be over after a silence.
	socketReplyCap  = 4 * time.Second
	socketSilence   = 200 * time.Millisecond
	socketAnswerCap = time.Second
)

// traffic follows the requests that the last action or move set going.
type traffic struct {
	requests map[network.RequestID]*request
	polls    polls

	began time.Time
	// moving is set for a move by the caller, and loaded once the action has led to a new document.
	moving, loaded bool
	wrote          bool
	// rejected describes each write that failed and has not succeeded since, by address.
	rejected map[string]string
	blocked  error
	// socket is the one that the action last wrote to, asked when that was, and answered and heard when the first and the latest frame came back.
	socket                 network.RequestID
	asked, answered, heard time.Time
	downloads              int
	// count rises with every request, so that a wait can tell whether a new one began. settled is what it was when the page last had time to react.
	count, settled int
}

type request struct {
	tab     *tab
	session target.SessionID
	method  string
	address string
	kind    string
	began   time.Time
	// grace is how long it is waited for at least.
	grace time.Duration
	// awaited is set when the last action started it; write when it sends the application something to store.
	awaited, write, document, poll bool
}

// stores reports whether a method is one for sending something to be stored.
func stores(method string) bool {
	return method != http.MethodGet && method != http.MethodHead && method != http.MethodOptions
}

// begin starts following a new action or move.
func (t *traffic) begin(moving bool) {
	now := time.Now()
	t.polls.begin(slices.Collect(maps.Values(t.requests)))
	if t.socket != "" && t.answered.IsZero() && now.Sub(t.asked) >= socketReplyCap {
		t.polls.known[string(t.socket)] = true
	}
	for _, r := range t.requests {
		r.awaited = r.awaited && r.write && !moving
	}
	*t = traffic{requests: t.requests, polls: t.polls, downloads: t.downloads, began: now, moving: moving, rejected: map[string]string{}}
}

func (t *traffic) forget(gone func(*request) bool) {
	maps.DeleteFunc(t.requests, func(_ network.RequestID, r *request) bool { return gone(r) })
}

// onNewDocument drops the requests of the page that was left, which never report their end.
func (t *traffic) onNewDocument(in *tab) {
	t.loaded = true
	t.forget(func(r *request) bool { return r.tab == in && !r.document })
}

// networkEvent holds the few fields of the Network events that matter here.
type networkEvent struct {
	RequestID   network.RequestID `json:"requestId"`
	Type        string            `json:"type"`
	DocumentURL string            `json:"documentURL"`
	ErrorText   string            `json:"errorText"`
	Canceled    bool              `json:"canceled"`
	Request     struct {
		URL    string `json:"url"`
		Method string `json:"method"`
	} `json:"request"`
	Response struct {
		Status   int    `json:"status"`
		MimeType string `json:"mimeType"`
	} `json:"response"`
}

type socketEvent struct {
	RequestID network.RequestID `json:"requestId"`
	URL       string            `json:"url"`
}

// socketBusy returns until when an answer on a socket is awaited.
func (t *traffic) socketBusy() time.Time {
	switch {
	case t.socket == "":
		return time.Time{}
	case t.answered.IsZero():
		return t.asked.Add(socketReplyCap)
	}
	return t.answered.Add(min(t.heard.Sub(t.answered)+socketSilence, socketAnswerCap))
}

func (b *Browser) onNetworkEvent(in *tab, message *cdproto.Message) bool {
	t, now := &b.traffic, time.Now()
	switch string(message.Method) {
	case network.RequestWillBeSent.Method:
		t.onRequest(in, message.SessionID, decoded[networkEvent](message))
	case network.ResponseReceived.Method:
		event := decoded[networkEvent](message)
		if r := t.requests[event.RequestID]; r != nil {
			b.onResponse(r, event)
		}
	case network.LoadingFailed.Method:
		event := decoded[networkEvent](message)
		if r := t.requests[event.RequestID]; r != nil && !event.Canceled {
			b.onFailure(r, event.ErrorText)
		}
		delete(t.requests, event.RequestID)
	case network.LoadingFinished.Method:
		delete(t.requests, decoded[networkEvent](message).RequestID)
	case network.WebSocketCreated.Method:
		if b.hold != nil {
			b.hold.socket = true
		}
		// A page queues what it has to say until its socket is open.
		event := decoded[socketEvent](message)
		r := &request{tab: in, session: message.SessionID, method: http.MethodGet, address: withoutQuery(event.URL), kind: kindOf(event.URL), began: now, grace: socketReplyCap}
		t.add(event.RequestID, r)
	case network.WebSocketHandshakeResponseReceived.Method, network.WebSocketClosed.Method, network.WebSocketFrameError.Method:
		id := decoded[socketEvent](message).RequestID
		if t.requests[id] == nil && t.socket == id {
			t.socket = ""
		} else if t.socket == "" && string(message.Method) == network.WebSocketHandshakeResponseReceived.Method {
			t.socket, t.asked, t.answered, t.heard = id, now, now, now
		}
		delete(t.requests, id)
	case network.WebSocketFrameSent.Method:
		if id := decoded[socketEvent](message).RequestID; !t.polls.known[string(id)] && (t.socket == "" || !t.answered.IsZero() && now.Sub(t.began) < socketReplyCap) {
			t.socket, t.asked, t.answered = id, now, time.Time{}
		}
	case network.WebSocketFrameReceived.Method:
		if t.socket != "" && decoded[socketEvent](message).RequestID == t.socket {
			t.answered, t.heard = cmp.Or(t.answered, now), now
		}
	default:
		return false
	}
	return true
}

func (t *traffic) onRequest(in *tab, session target.SessionID, event *networkEvent) {
	switch event.Type {
	case "Document", "XHR", "Fetch", "Script", "Stylesheet":
	default:
		return
	}
	if !strings.HasPrefix(event.Request.URL, "http") {
		return
	}
	address := event.Request.URL
	r := &request{tab: in, session: session, method: event.Request.Method, address: withoutQuery(address), kind: kindOf(address), began: time.Now(), document: event.Type == "Document"}
	t.add(event.RequestID, r)
	// What a page posts as it loads, or posts to other sites, is not the action's doing.
	r.write = stores(r.method) && r.awaited && !t.moving && !t.loaded && (r.document || sameSite(address, event.DocumentURL))
	t.wrote = t.wrote || r.write
}

func (t *traffic) add(id network.RequestID, r *request) {
	if t.requests == nil {
		t.requests = map[network.RequestID]*request{}
	}
	t.polls.classify(r)
	t.requests[id], r.awaited = r, !r.poll
	t.count++
}

func (b *Browser) onResponse(r *request, event *networkEvent) {
	b.traffic.polls.answered(r)
	if status := event.Response.Status; status >= http.StatusBadRequest {
		b.onFailure(r, fmt.Sprintf("%d %s", status, http.StatusText(status)))
	} else if r.write {
		delete(b.traffic.rejected, r.address)
	}
	// The server has answered. A body that the page never reads, or a stream, has no end to wait for.
	if r.write && !r.document {
		r.write, r.grace = false, time.Since(r.began)+bodyCap
	}
	r.awaited = r.awaited && event.Response.MimeType != "text/event-stream"
}

func (b *Browser) onFailure(r *request, why string) {
	failure := fmt.Sprintf("%s %s: %s", r.method, r.address, why)
	note(&b.report.FailedRequests, failure)
	if r.write && b.traffic.rejected != nil {
		b.traffic.rejected[r.address] = failure
	}
}

// withoutQuery drops the parts of an address that may hold a password or token.
func withoutQuery(address string) string {
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	return signIn.ReplaceAllString(address, "$1")
}

var signIn = regexp.MustCompile(`^(\w+://)[^/]*@`)

// sameSite reports whether two addresses share their last two host labels, or are the same IP address.
func sameSite(a, b string) bool {
	site := func(address string) string {
		host := screen.SiteOf(address).Hostname()
		if labels := strings.Split(host, "."); len(labels) > 2 && strings.Trim(host, "0123456789.") != "" {
			return strings.Join(labels[len(labels)-2:], ".")
		}
		return host
	}
	return site(a) == site(b)
}
