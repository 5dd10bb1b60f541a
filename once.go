package errand

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"time"

	"github.com/errand/errand/internal/seal"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/task"
)

const (
	// guessCost is how many hashes it takes to try one guess at a stored request's arguments: about a millisecond's worth.
	guessCost = 8000
	// repeatPoll is how often a repeat looks for the result of the first call, which may be in another process.
	repeatPoll = 25 * time.Millisecond
	// neverFinished is the reply, of whatever type, for a call that left none.
	neverFinished = `{"status": "escalated", "reason": "unknown_effect", "steps": [], "elements": [], "results": [],
		"message": "The first call with this request_id never finished, and may have acted. Nothing was done now. Look at the application before sending it under a new id."}`
)

// identity is a call with a request id. The store sees neither the id nor the arguments, so a random id leaves nothing to guess at.
type identity struct {
	id  string
	key seal.Key
}

// once makes a call that has a request id, unless it has been made. It passes the arguments on without the id.
func once[Arguments, Reply any, Pointer interface {
	*Arguments
	TakeRequestID() (string, error)
}](ctx context.Context, x *Executor, arguments Arguments, call func(context.Context, Arguments) (*Reply, error)) (*Reply, error) {
	id, err := Pointer(&arguments).TakeRequestID()
	if err != nil {
		return nil, err
	}
	who := &identity{seal.New(id, "request", 1).Digest(), seal.New([]any{fmt.Sprintf("%T", arguments), arguments}, id, guessCost)}
	reply, err := claimAndCall(ctx, x, who, func() (*Reply, error) { return call(ctx, arguments) })
	// A resume repeats no action, so only the call that began a run has to stay tied to it.
	if subtask, _ := any(arguments).(task.Subtask); subtask.Resume == "" {
		x.waiting.tie(reply, who)
	}
	return reply, err
}

// claimAndCall returns the stored reply to a request, or else makes the call and stores its reply.
func claimAndCall[Reply any](ctx context.Context, x *Executor, who *identity, call func() (*Reply, error)) (reply *Reply, err error) {
	first, err := x.claim(ctx, who)
	switch {
	case err != nil:
		return nil, err
	case first != nil && first.Result != "":
		return reply, who.key.Open(first.Result, &reply)
	case first != nil:
		reply = new(Reply)
		return reply, json.Unmarshal([]byte(neverFinished), reply)
	}
	defer func() {
		ctx := context.WithoutCancel(ctx)
		if failure := x.withStore(ctx, func(db *store.Store) error {
			switch {
			case err != nil:
				return db.ForgetRequest(ctx, who.id)
			case reply == nil: // The call panicked.
				return db.FinishRequest(ctx, who.id, who.key.Seal(json.RawMessage(neverFinished)))
			case awaitsPerson(reply):
				return db.ReleaseRequest(ctx, who.id)
			}
			return db.FinishRequest(ctx, who.id, who.key.Seal(reply))
		}); failure != nil && x.closing.Err() == nil {
			slog.Warn("a result was not stored, so a repeat of its request_id will end unknown_effect", "error", failure)
		}
	}()
	return call()
}

// claim takes a request for this call, and returns nil. If another call took it first, it waits for that to end and returns what it left.
func (x *Executor) claim(ctx context.Context, who *identity) (first *store.Request, err error) {
	for giveUp := time.Now().Add(4 * task.MaxBudgetMS * time.Millisecond); ; time.Sleep(repeatPoll) {
		if err := x.withStore(ctx, func(db *store.Store) (err error) {
			first, err = db.ClaimRequest(ctx, who.id, who.key.Digest())
			return err
		}); err != nil {
			return nil, err
		}
		if first != nil && first.Arguments != who.key.Digest() {
			return nil, &task.FieldError{Field: "request_id", Problem: "was used before with other arguments, and nothing was done; send a new id for a new call"}
		}
		if first == nil || !first.Running || time.Now().After(giveUp) {
			return first, nil
		}
	}
}

// awaitsPerson reports whether a call stopped at a question, which it asks before it sends what it is for.
func awaitsPerson(reply any) bool {
	switch r := reply.(type) {
	case *task.Result:
		return r.Waiting != nil
	case *task.Look:
		return r.Waiting != nil
	}
	return false
}

// tie makes a run that awaits the person go on under its request, so that a resume and a repeat cannot both act.
func (c *continuations) tie(reply any, who *identity) {
	result, _ := reply.(*task.Result)
	if result == nil || result.Waiting == nil || result.Continuation == nil {
		return
	}
	if r := c.take(result.Continuation.Resume); r != nil {
		r.tied = who
		c.keep(r)
	}
}

// proceed executes a resumed run.
func (r *run) proceed(ctx context.Context) (*task.Result, error) {
	who := r.tied
	if who == nil {
		return r.execute(ctx)
	}
	r.tied = nil
	result, err := claimAndCall(ctx, r.x, who, func() (*task.Result, error) { return r.execute(ctx) })
	if err != nil {
		r.tied = who
	}
	r.x.waiting.tie(result, who)
	return result, err
}
