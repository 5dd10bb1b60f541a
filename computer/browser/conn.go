package browser

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto"
	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/errand/errand/computer"
)

// conn matches CDP replies to commands, and hands events over in order.
type conn struct {
	transport chromedp.Transport
	// closed is closed once the browser has gone.
	closed chan struct{}

	writeMu sync.Mutex
	probing atomic.Bool

	mu      sync.Mutex // guards the fields below
	lastID  int64
	waiting map[int64]*pending
}

// pending is a command that has been sent.
type pending struct {
	session target.SessionID
	method  string
	reply   chan *cdproto.Message
}

var errGone = fmt.Errorf("%w: the browser has exited", computer.ErrBroken)

func newConn(transport chromedp.Transport) *conn {
	return &conn{transport: transport, closed: make(chan struct{}), waiting: map[int64]*pending{}}
}

// listen reads until the browser goes. onEvent must not wait for a reply.
func (c *conn) listen(onEvent func(*cdproto.Message)) {
	defer close(c.closed)
	for {
		message := new(cdproto.Message)
		if c.transport.Read(context.Background(), message) != nil {
			return
		}
		if message.ID == 0 {
			onEvent(message)
			continue
		}
		c.mu.Lock()
		command := c.waiting[message.ID]
		delete(c.waiting, message.ID)
		c.mu.Unlock()
		if command != nil {
			command.reply <- message
		}
	}
}

// abandon fails the commands of a session that has ended, as the browser never answers them.
func (c *conn) abandon(session target.SessionID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, command := range c.waiting {
		if command.session == session {
			delete(c.waiting, id)
			command.reply <- &cdproto.Message{Error: &cdproto.Error{Message: "the page has closed"}}
		}
	}
}

// session addresses commands to one page or frame, or to the browser when its id is empty.
type session struct {
	conn *conn
	id   target.SessionID
}

// send writes a command without waiting for its reply.
func send[P, R any](s session, command cdp.Command[P, R], params P) *pending {
	c := s.conn
	sent := &pending{session: s.id, method: command.Method, reply: make(chan *cdproto.Message, 1)}
	encoded, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		sent.reply <- &cdproto.Message{Error: &cdproto.Error{Message: err.Error()}}
		return sent
	}
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.waiting[id] = sent
	c.mu.Unlock()

	c.writeMu.Lock()
	defer c.writeMu.Unlock()
	message := &cdproto.Message{ID: id, SessionID: s.id, Method: cdproto.MethodType(command.Method), Params: encoded}
	defer time.AfterFunc(hungCap, c.drop).Stop()
	if c.transport.Write(context.Background(), message) != nil {
		c.drop() // A half-written command leaves the stream unusable.
	}
	return sent
}

// hungCap is how long the browser itself, whatever its pages do, may take to read a command or to say its version.
const hungCap = 15 * time.Second

// drop gives the browser up. listen then ends every wait.
func (c *conn) drop() { _ = c.transport.Close() }

// probe drops a browser that no longer answers at all, so that it is replaced.
func (c *conn) probe() {
	if c.probing.Swap(true) {
		return
	}
	defer c.probing.Store(false)
	select {
	case <-send(session{conn: c}, cdpbrowser.GetVersion, cdp.Empty{}).reply:
	case <-c.closed:
	case <-time.After(hungCap):
		c.drop()
	}
}

// pageLeft matches Chromium's words for a command whose page went away under it.
var pageLeft = regexp.MustCompile(`(?i)closed|navigated|crashed|not found|not attached|detached`)

// await returns a command's result, or errDialog as soon as interrupt is closed.
func (c *conn) await(ctx context.Context, command *pending, interrupt <-chan struct{}, result any) error {
	select {
	case reply := <-command.reply:
		if reply.Error != nil {
			if strings.HasPrefix(command.method, "Input.") && !pageLeft.MatchString(reply.Error.Message) {
				// This is not transient: the page is still there, and may not have had the event.
				return fmt.Errorf("the browser refused %s: %s", command.method, reply.Error.Message)
			}
			return fmt.Errorf("%s: %w", command.method, reply.Error)
		}
		if result == nil {
			return nil
		}
		return jsonv2.Unmarshal(reply.Result, result, chromedp.DefaultUnmarshalOptions)
	case <-interrupt:
		return errDialog
	case <-c.closed:
		return errGone
	case <-ctx.Done():
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			go c.probe()
		}
		return ctx.Err()
	}
}

// call sends a command that no script dialog can block, and waits for its result.
func call[P, R any](ctx context.Context, s session, command cdp.Command[P, R], params P) (R, error) {
	var result R
	err := s.conn.await(ctx, send(s, command, params), nil, &result)
	return result, err
}

// decoded returns an event's parameters. Whatever does not decode is left zero.
func decoded[E any](message *cdproto.Message) *E {
	event := new(E)
	_ = jsonv2.Unmarshal(message.Params, event, chromedp.DefaultUnmarshalOptions)
	return event
}
