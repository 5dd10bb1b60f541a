package browser

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/errand/errand/computer"
)

// workCap is how long a page load, write or download is waited for before it is reported as unfinished.
const workCap = 30 * time.Second

// chainCap is how long fetches may follow one another without a pause before they are taken for polling.
const chainCap = 5 * time.Second

// Settle waits for the page loads, requests and animations that the last action set going.
func (b *Browser) Settle(ctx context.Context, patience time.Duration) (computer.Activity, error) {
	p := b.process
	var activity computer.Activity
	var count int
	cutoff, reacted := time.Now().Add(chainCap), false
	quiet := func(now time.Time) (bool, time.Time) {
		var until time.Time
		if activity.Unfinished != "" && !reacted {
			cutoff = now.Add(chainCap)
		}
		activity, until = b.activity(patience, cutoff)
		count = b.traffic.count
		return !now.Before(until), until
	}
	p.mu.Lock()
	still, _ := quiet(time.Now())
	// An edit, or a wait a moment ago, has let the page react already, which is enough if nothing has been set going since.
	rested := still && count == b.traffic.settled && b.traffic.socket == "" && b.current != nil && b.current.worlds[b.current.mainFrame()].justRead()
	p.mu.Unlock()
	if rested {
		return activity, nil
	}
	for {
		if err := p.until(ctx, quiet); err != nil {
			return activity, err
		}
		before := count
		if now := time.Now(); !reacted && now.Before(cutoff) {
			cutoff = now.Add(2 * patience)
		}
		reacted = true
		moved, err := b.react(ctx)
		if err != nil && !transient(err) {
			return activity, err
		}
		p.mu.Lock()
		still, _ := quiet(time.Now())
		b.traffic.settled = before
		p.mu.Unlock()
		if still && (!moved && count == before && err == nil || time.Now().After(cutoff)) {
			return activity, nil
		}
	}
}

// react lets the page run what is queued, and reports whether it had animations to finish.
func (b *Browser) react(ctx context.Context) (moved bool, err error) {
	t, err := b.tab()
	if t == nil {
		return false, err
	}
	b.process.mu.Lock()
	blocked := t.dialog != nil
	b.process.mu.Unlock()
	if blocked {
		return false, nil
	}
	w, err := t.world(ctx, t.mainFrame(), startCap)
	if err != nil {
		return false, err
	}
	reaction, err := w.react(ctx, "nothing")
	return reaction.Moved, err
}

// react has the page script end an edit and let the page react. The read that may come with that saves the next one a round trip.
func (w *world) react(ctx context.Context, ending string, args ...any) (answer, error) {
	reaction, err := w.ask(ctx, "react", append([]any{w.header.Serial, ending}, args...)...)
	if err == nil && reaction.Read != "" {
		err = w.update(reaction.Read)
		w.readAhead = time.Now()
	}
	return reaction, err
}

// justRead reports whether the records came with the last call, and so recently that reading again would tell nothing new.
func (w *world) justRead() bool { return w != nil && time.Since(w.readAhead) < 2*time.Millisecond }

// activity sums up the traffic, and says until when it is worth waiting if no event comes.
// Fetches that begin after cutoff are a page that polls.
func (b *Browser) activity(patience time.Duration, cutoff time.Time) (activity computer.Activity, until time.Time) {
	traffic, t := &b.traffic, b.current
	activity = computer.Activity{Wrote: traffic.wrote, Blocked: traffic.blocked}
	if failures := slices.Sorted(maps.Values(traffic.rejected)); len(failures) > 0 {
		activity.Rejected = failures[0]
	}
	if t == nil || t.dialog != nil || t.crashed {
		return activity, until
	}
	wait := func(end time.Time) {
		if end.After(until) {
			until = end
		}
	}
	unfinished := func(what string) {
		activity.Unfinished = what
		wait(traffic.began.Add(workCap))
	}
	wait(t.expected)
	for _, end := range t.loads {
		if end.IsZero() {
			unfinished("the page's load")
		}
		wait(end)
	}
	if traffic.downloads > 0 {
		unfinished("a download")
	}
	for _, r := range traffic.requests {
		switch {
		case !r.awaited:
		case r.write && !r.document:
			unfinished(r.method + " " + r.address)
		case r.tab == t && !r.document && r.began.Before(cutoff):
			activity.Fetching = true
			wait(r.began.Add(max(patience, r.grace)))
		}
	}
	if traffic.asked.Before(cutoff) {
		wait(traffic.socketBusy())
	}
	return activity, until
}

// Wait returns at the next change to the page or its tabs. Frames and styles
// can change unannounced, so it never waits long.
func (b *Browser) Wait(ctx context.Context, limit time.Duration) error {
	limit = min(limit, 100*time.Millisecond)
	t, err := b.tab()
	if err != nil {
		return err
	}
	if t != nil {
		w, err := t.world(ctx, t.mainFrame(), 0)
		if err == nil {
			err = w.call(ctx, nil, "nextChange", limit.Milliseconds())
		}
		if !transient(err) {
			return err
		}
	}
	end := time.Now().Add(limit)
	return b.process.until(ctx, func(now time.Time) (bool, time.Time) { return b.current != t || !now.Before(end), end })
}
