package store

import (
	"context"
	"maps"
	"slices"
	"time"
)

const (
	// SkillPrefix starts the key of a skill, which is kept however it fares.
	SkillPrefix = "skill:"
	// mostFailures in a row drop any other recording.
	mostFailures = 3
	// countDelay is how long runs are counted in memory. Every worker of a batch counts on the same row, and would queue for it.
	countDelay = 5 * time.Second
)

// Recording is a stored recording and its record.
type Recording struct {
	Key, Data      string
	Runs, Failures int
}

func (r *Recording) fields() []any { return []any{&r.Key, &r.Data, &r.Runs, &r.Failures} }

// Recording returns what is stored under a key, or nil.
func (s *Store) Recording(ctx context.Context, key string) (*Recording, error) {
	return one(ctx, s, (*Recording).fields, "SELECT key, data, runs, failures FROM recordings WHERE key = $1", key)
}

// PutRecordings stores recordings in one atomic write, and adds each one's Runs to its record.
func (s *Store) PutRecordings(ctx context.Context, recordings ...Recording) error {
	statements := make([]statement, len(recordings))
	for i, r := range recordings {
		statements[i] = statement{`INSERT INTO recordings (key, data, used_at, runs, failures, streak) VALUES ($1, $2, $3, $4, 0, 0)
			ON CONFLICT (key) DO UPDATE SET data = excluded.data, used_at = excluded.used_at, runs = recordings.runs + excluded.runs, streak = 0`,
			[]any{r.Key, r.Data, time.Now().UnixMilli(), r.Runs}}
	}
	return s.commit(ctx, statements...)
}

// CountRun notes a verified run of a recording.
func (s *Store) CountRun(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.runs == nil {
		s.runs, s.counting = map[string]int{}, after(countDelay, s.flushRuns)
	}
	s.runs[key]++
}

// flushRuns writes the counts, and what is queued.
func (s *Store) flushRuns(ctx context.Context) error {
	s.mu.Lock()
	runs := s.runs
	if s.runs = nil; runs != nil {
		s.counting.Stop()
	}
	s.mu.Unlock()
	var statements []statement
	// In one order, so that two processes cannot deadlock.
	for _, key := range slices.Sorted(maps.Keys(runs)) {
		statements = append(statements, statement{"UPDATE recordings SET runs = runs + $1, streak = 0, used_at = $2 WHERE key = $3", []any{runs[key], time.Now().UnixMilli(), key}})
	}
	return s.commit(ctx, statements...)
}

// CountFailure notes a failed run of a recording, and drops one that keeps failing.
func (s *Store) CountFailure(ctx context.Context, key string) error {
	if err := s.flushRuns(ctx); err != nil {
		return err
	}
	return s.commit(ctx,
		statement{"UPDATE recordings SET failures = failures + 1, streak = streak + 1 WHERE key = $1", []any{key}},
		statement{"DELETE FROM recordings WHERE key = $1 AND streak >= $2 AND key NOT LIKE $3", []any{key, mostFailures, SkillPrefix + "%"}},
	)
}

// Forget deletes a recording.
func (s *Store) Forget(ctx context.Context, key string) error {
	return s.commit(ctx, statement{"DELETE FROM recordings WHERE key = $1", []any{key}})
}

// Skills returns every skill, the most used first.
func (s *Store) Skills(ctx context.Context) ([]Recording, error) {
	if err := s.flushRuns(ctx); err != nil {
		return nil, err
	}
	// ';' is the character after ':', which makes the prefix a range of the index.
	key := "key" + s.dialect.bytewise
	return query(ctx, s.db, (*Recording).fields, "SELECT key, data, runs, failures FROM recordings WHERE "+key+" >= 'skill:' AND "+key+" < 'skill;' ORDER BY runs DESC, key")
}
