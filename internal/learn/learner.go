package learn

import (
	"context"
	"encoding/json"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/grounder"
	"github.com/errand/errand/internal/redact"
	"github.com/errand/errand/internal/store"
)

// Backend names a head in results and records.
const Backend = "learnt"

// restBetween spaces out updates, so that learning never competes with a run.
const restBetween = 20 * time.Second

// Learner keeps a store's heads up to date in the background. The zero value has learnt nothing.
type Learner struct {
	db            *store.Store
	states        atomic.Pointer[map[decide.Kind]*State]
	due           chan struct{}
	stop          context.CancelFunc
	storing, done sync.WaitGroup
}

// Start loads the heads, and goes on learning until Stop.
func (l *Learner) Start(db *store.Store) {
	ctx, stop := context.WithCancel(context.Background())
	l.db, l.due, l.stop = db, make(chan struct{}, 1), stop
	l.keep(States(ctx, db))
	l.done.Go(func() {
		var pruned time.Time
		for range l.due {
			select {
			case <-ctx.Done():
			case <-time.After(restBetween):
			}
			// A short process does its learning as it ends.
			l.keep(Update(context.WithoutCancel(ctx), db, false))
			if time.Since(pruned) > time.Hour {
				pruned = time.Now()
				l.keep(*l.states.Load(), db.Prune(context.WithoutCancel(ctx)))
			}
		}
	})
}

func (l *Learner) keep(states map[decide.Kind]*State, err error) {
	l.states.Store(&states)
	if err != nil {
		slog.Warn("learning from use failed; `errand learn reset` starts it afresh", "error", err)
	}
}

// Stop finishes the learning that is due.
func (l *Learner) Stop() {
	l.storing.Wait()
	close(l.due)
	l.stop()
	l.done.Wait()
}

// Answered is a question and the option that was taken.
type Answered struct {
	Question *decide.Question
	Right    int
}

// Learn stores the decisions of a verified run as lessons, without keeping the caller waiting.
func (l *Learner) Learn(decisions []Answered, filter redact.Filter) {
	if len(decisions) == 0 {
		return
	}
	l.storing.Go(func() {
		for _, decision := range decisions {
			if lesson := NewLesson(decision.Question, grounder.Answer(decision.Question), decision.Right, filter); lesson.Right >= 0 {
				data, _ := json.Marshal(lesson) // It is plain data.
				l.db.AddLesson(string(lesson.Kind), string(data))
			}
		}
		select {
		case l.due <- struct{}{}:
		default:
		}
	})
}

// Improve replaces an unsure decision if the head in use is sure, by the same threshold.
func (l *Learner) Improve(q *decide.Question, d *decide.Decision, filter redact.Filter) {
	states := l.states.Load()
	if states == nil || (*states)[q.Kind] == nil || (*states)[q.Kind].Active == nil {
		return
	}
	lesson := NewLesson(q, d.Answer, -1, filter)
	pick, confidence := (*states)[q.Kind].Active.Weights.Pick(&lesson)
	if confidence < d.Threshold {
		return
	}
	d.Choice, d.Confidence, d.Sure, d.Exact, d.Backend = lesson.Candidates[pick].option, confidence, true, false, Backend
	clear(d.Probs)
	d.Probs[d.Choice] = confidence
}
