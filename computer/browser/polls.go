package browser

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	// pollAge is the age at which a request that is still open counts as a long poll.
	pollAge   = time.Second
	mostPolls = 1000
)

// polls tells the requests by which a page waits for news, and which are not waited for, from the rest.
type polls struct {
	// known holds the kinds of read, and the sockets, that have been left unanswered before.
	known map[string]bool
	// due holds the kinds of posted poll that have just been answered. A write can look the same, so only the next one is taken for the poll's renewal.
	due map[string]bool
}

// kindOf sums up a request by its address and the names in its query, whose values change from one poll to the next.
func kindOf(address string) string {
	_, query, _ := strings.Cut(address, "?")
	values, _ := url.ParseQuery(query) // What can be read of it is enough.
	return withoutQuery(address) + "?" + strings.Join(slices.Sorted(maps.Keys(values)), "&")
}

// begin takes stock before an action.
func (p *polls) begin(open []*request) {
	if p.known == nil || len(p.known) > mostPolls {
		p.known = map[string]bool{}
	}
	p.due = map[string]bool{}
	for _, r := range open {
		r.poll = r.poll || !r.document && !r.write && time.Since(r.began) >= pollAge
		if r.poll && !stores(r.method) {
			p.known[r.kind] = true
		}
	}
}

// classify notes whether a new request is a poll.
func (p *polls) classify(r *request) {
	if r.poll = !r.document && p.known[r.kind]; stores(r.method) {
		r.poll = !r.document && p.due[r.kind]
		delete(p.due, r.kind)
	}
}

func (p *polls) answered(r *request) {
	if r.poll && stores(r.method) {
		p.due[r.kind] = true
	}
}
