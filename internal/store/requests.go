package store

import (
	"context"
	"time"
)

// requestLife is how long a request id is remembered.
const requestLife = 7 * 24 * time.Hour

// Request is what the first call with a request id has left.
type Request struct {
	Arguments, Result string
	// Running is set while it has no result and its process is alive.
	Running bool
	owner   string
}

// ClaimRequest returns nil once a request is this call's on disk, and otherwise the call that has it.
func (s *Store) ClaimRequest(ctx context.Context, id, arguments string) (*Request, error) {
	self, err := s.Self(ctx)
	for gone := ""; err == nil; {
		var first *Request
		now := time.Now()
		first, err = one(ctx, s, func(r *Request) []any { return []any{&r.Arguments, &r.Result, &r.owner} },
			"SELECT arguments, result, owner FROM requests WHERE id = $1 AND at >= $2", id, now.Add(-requestLife).UnixMilli())
		switch {
		case err != nil:
		case first == nil || first.owner == "" && first.Arguments == arguments:
			var taken bool
			taken, err = s.change(ctx,
				statement{"DELETE FROM requests WHERE at < $1", []any{now.Add(-requestLife).UnixMilli()}},
				statement{`INSERT INTO requests (id, at, arguments, owner, result) VALUES ($1, $2, $3, $4, '')
					ON CONFLICT (id) DO UPDATE SET owner = excluded.owner, at = excluded.at WHERE requests.owner = '' AND requests.arguments = excluded.arguments`,
					[]any{id, now.UnixMilli(), arguments, self}})
			if taken {
				return nil, err
			}
		case first.Result != "" || first.owner == gone:
			return first, nil
		default:
			if first.Running, err = s.Alive(ctx, first.owner); first.Running {
				return first, err
			}
			gone = first.owner // It may have finished just before it went, so look once more.
		}
	}
	return nil, err
}

// FinishRequest returns once a request's result is on disk.
func (s *Store) FinishRequest(ctx context.Context, id, result string) error {
	return s.commit(ctx, statement{"UPDATE requests SET result = $1 WHERE id = $2", []any{result, id}})
}

// ReleaseRequest lets the next call with the same arguments claim a request.
func (s *Store) ReleaseRequest(ctx context.Context, id string) error {
	return s.commit(ctx, statement{"UPDATE requests SET owner = '' WHERE id = $1", []any{id}})
}

// ForgetRequest lets any call claim a request.
func (s *Store) ForgetRequest(ctx context.Context, id string) error {
	return s.commit(ctx, statement{"DELETE FROM requests WHERE id = $1", []any{id}})
}
