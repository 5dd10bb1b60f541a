//go:build linux

package faults

import (
	"context"
	"io"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/chromedp"
)

// fault is what goes wrong with one command.
type fault struct {
	name string
	// arrives is set when the browser carries it out, and answered when an error comes back in place of silence.
	arrives, answered bool
}

var faults = []fault{{"refused", false, true}, {"dropped", false, false}, {"error after it arrived", true, true}, {"reply lost", true, false}}

// tap sits in a browser's connection and breaks one command.
type tap struct {
	chromedp.Transport
	incoming chan *cdproto.Message
	ended    chan struct{}

	mu sync.Mutex
	// sent holds the methods of the commands since arm, of which the nth meets the fault.
	sent  []string
	nth   int
	fault fault
	// struck is called with that command's method, and spoilt is its id.
	struck func(method string)
	spoilt int64
}

func (t *tap) wrap(inner chromedp.Transport) chromedp.Transport {
	t.Transport, t.incoming, t.ended = inner, make(chan *cdproto.Message, 1024), make(chan struct{})
	go func() {
		defer close(t.ended)
		for {
			message := new(cdproto.Message)
			if inner.Read(context.Background(), message) != nil {
				return
			}
			t.pass(message)
		}
	}()
	return t
}

// pass hands a message on, unless it is the reply that is to be spoilt.
func (t *tap) pass(message *cdproto.Message) {
	t.mu.Lock()
	spoilt, answered := message.ID != 0 && message.ID == t.spoilt, t.fault.answered
	t.mu.Unlock()
	if !spoilt {
		t.incoming <- message
	} else if answered {
		t.incoming <- &cdproto.Message{ID: message.ID, SessionID: message.SessionID, Error: &cdproto.Error{Code: -32603, Message: "Internal error"}}
	}
}

// arm starts the count again, and returns what had been sent. An nth of 0 breaks nothing.
func (t *tap) arm(nth int, f fault, struck func(method string)) (sent []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	sent, t.sent, t.nth, t.fault, t.struck, t.spoilt = t.sent, nil, nth, f, struck, 0
	return sent
}

func (t *tap) Write(ctx context.Context, message *cdproto.Message) error {
	t.mu.Lock()
	t.sent = append(t.sent, string(message.Method))
	hit, arrives := len(t.sent) == t.nth, t.fault.arrives
	if hit {
		t.spoilt = message.ID
		t.struck(string(message.Method))
	}
	t.mu.Unlock()
	if hit && !arrives {
		t.pass(message)
		return nil
	}
	return t.Transport.Write(ctx, message)
}

func (t *tap) Read(_ context.Context, message *cdproto.Message) error {
	select {
	case next := <-t.incoming:
		*message = *next
		return nil
	case <-t.ended:
		return io.EOF
	}
}
