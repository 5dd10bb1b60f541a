package browser

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

func answerAfter(delay time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(delay):
			_, _ = io.WriteString(w, "Answered")
		case <-r.Context().Done():
		}
	}
}

func TestSettleWaitsForASlowWrite(t *testing.T) {
	f := openPage(t, `<button onclick="fetch('/slow', {method: 'POST'}).then(() => this.textContent = 'Saved')">Save</button><form method=post action=/slow><button>Send</button></form>`)
	f.sites.Handle("/slow", answerAfter(1300*time.Millisecond)) // Longer than the patience for a fetch.
	for _, step := range [][2]string{{"Save", "Saved"}, {"Send", "Answered"}} {
		f.same("activity", f.click(step[0]), computer.Activity{Wrote: true})
		f.same("the answer is showing", strings.Contains(f.read(computer.Quick).Text, step[1]), true)
	}
}

func TestAWriteCountsWhateverItsAddressHolds(t *testing.T) {
	f := openPage(t, `<button onclick="fetch('/100%', {method: 'POST'})">Save</button>`)
	f.same("activity", f.click("Save"), computer.Activity{Wrote: true, Rejected: "POST " + f.sites.Home + "/100%: 400 Bad Request"})
}

func TestSettleFollowsAChainOfFetches(t *testing.T) {
	f := openPage(t, `<button onclick="const get = () => fetch('/data').then(r => r.text()); get().then(get).then(text => this.textContent = text)">Load</button>`)
	f.sites.Handle("/data", answerAfter(100*time.Millisecond))
	if err := f.try(task.Click, "Load", ""); err != nil {
		t.Fatal(err)
	}
	f.same("activity", must(f.Settle(f.ctx, testCap))(t), computer.Activity{})
	f.same("controls", listing(f.read(computer.Quick)), "button 'Answered'")
}

func TestSettleGivesUpOnRequestsThatNeverEnd(t *testing.T) {
	f := openPage(t, `<button onclick="fetch('/poll')">Poll</button><button onclick="setInterval(() => fetch('/tick', {cache: 'no-store'}), 100)">Tick</button>`)
	f.sites.Handle("/poll", answerAfter(time.Hour))
	f.sites.Handle("/tick", answerAfter(300*time.Millisecond)) // Each overlaps the next.
	f.same("the first long poll", f.click("Poll"), computer.Activity{Fetching: true})
	f.same("the next", f.click("Poll"), computer.Activity{})
	f.same("unfinished while polling", f.click("Tick").Unfinished, "")
}

func TestAWriteIsAwaitedAtTheAddressOfALongPoll(t *testing.T) {
	for _, method := range []string{"GET", "POST"} {
		t.Run(method, func(t *testing.T) {
			f := openPage(t, `<button onclick="fetch('/api', {method: 'POST', body: 'new'}).then(() => this.textContent = 'Saved')">Save</button><button onclick="fetch('/news')">News</button>
				<script>const poll = () => fetch('/api', {method: '`+method+`', cache: 'no-store'}).then(poll); addEventListener('hashchange', poll)</script>`)
			news := make(chan bool, 1)
			f.sites.HandleFunc("/news", func(http.ResponseWriter, *http.Request) { news <- true })
			f.sites.HandleFunc("/api", func(w http.ResponseWriter, r *http.Request) {
				if strings.HasSuffix(strings.Join(f.sites.Requests(f.sites.Home), ""), " new") {
					answerAfter(300*time.Millisecond)(w, r)
					return
				}
				select {
				case <-news:
				case <-r.Context().Done():
				}
			})
			f.visit("/#poll")
			f.same("after the poll's renewal", f.click("News"), computer.Activity{})
			f.same("after the write", f.click("Save"), computer.Activity{Wrote: true})
			f.same("controls", listing(f.read(computer.Quick)), "button 'Saved', button 'News'")
		})
	}
}

func TestSettleWaitsForASocketsAnswer(t *testing.T) {
	f := openPage(t, `<button onclick="socket = new WebSocket('/socket'); socket.onopen = () => this.textContent = 'Ask'; socket.onmessage = e => this.textContent = e.data; this.onclick = () => socket.send('?')">Connect</button>`)
	f.sites.Handle("/socket", websocket.Handler(func(socket *websocket.Conn) {
		for question := ""; websocket.Message.Receive(socket, &question) == nil; {
			time.Sleep(300 * time.Millisecond)
			_ = websocket.Message.Send(socket, "Answered")
		}
	}))
	f.click("Connect")
	f.click("Ask")
	f.same("controls", listing(f.read(computer.Quick)), "button 'Answered'")
}

func TestFailuresAreReportedOnce(t *testing.T) {
	f := openPage(t, `<button onclick="fetch('/missing?token=t', {method: 'PUT'}); console.log('fine'); console.error('Bad', 7); null.x">Save</button><button onclick="fetch('/cut')">Load</button>`)
	f.sites.HandleFunc("/cut", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	rejected := "PUT " + f.sites.Home + "/missing: 404 Not Found"
	f.same("activity", f.click("Save"), computer.Activity{Wrote: true, Rejected: rejected})
	f.same("report", f.Report(f.ctx), task.PageReport{ConsoleErrors: []string{"Bad 7", "TypeError: Cannot read properties of null (reading 'x')"}, FailedRequests: []string{rejected}})
	f.same("second report", f.Report(f.ctx), task.PageReport{})
	f.click("Load")
	f.until("the cut request", func(*screen.Screen) bool {
		return strings.Contains(strings.Join(f.Report(f.ctx).FailedRequests, ""), "/cut: net::ERR_")
	})
	if err := f.Navigate(f.ctx, task.Move{URL: f.sites.Home + "/cut"}); err == nil || !strings.Contains(err.Error(), "did not load") {
		t.Errorf("a page that cannot load gave %v", err)
	}
}
