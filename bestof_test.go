package errand_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/websocket"

	"github.com/errand/errand"
	"github.com/errand/errand/computer"
	"github.com/errand/errand/decide/decidetest"
	"github.com/errand/errand/task"
)

// The ways in which a page can save a field. %s is the page's name.
const (
	byPost   = `<form method=post action="/save?%[1]s">%[2]s<button>Save</button></form>`
	byGet    = `<form action=/save><input type=hidden name=%[1]s>%[2]s<button>Save</button></form>`
	byScript = `%[2]s<button onclick="send('v=' + document.querySelector('input').value, '%[1]s').then(() => say('Stored'))">Save</button>`
	byTyping = `<div oninput="send('v=' + event.target.value, '%[1]s').then(() => window.stored = true)">%[2]s</div><button onclick="say(window.stored ? 'Stored' : '')">Save</button>`
	bySocket = `%[2]s<script>const socket = new WebSocket('/socket?%[1]s'); socket.onmessage = () => say('Stored')</script><button onclick="socket.send('v=' + document.querySelector('input').value)">Save</button>`
)

// portal is an application whose first page links to sections, each with one field. It receives "section v=value" for each write.
func portal(t *testing.T, saving string, sections ...[2]string) *site {
	s, mux := new(site), http.NewServeMux()
	receive := func(section, body string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.received = append(s.received, section+" "+body)
	}
	links := ""
	for _, section := range sections {
		path := strings.ToLower(strings.ReplaceAll(section[0], " ", ""))
		links += fmt.Sprintf(`<a href=/%s>%s</a> `, path, section[0])
		mux.HandleFunc("/"+path, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, prelude+"<h1>"+section[0]+"</h1>"+saving, path, "<label>"+section[1]+" <input name=v></label>")
		})
	}
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("session"); err == nil || s.page != "locked" {
			fmt.Fprint(w, prelude+links)
		}
	})
	mux.HandleFunc("/signin", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "1", HttpOnly: true})
		http.Redirect(w, r, "/", http.StatusFound)
	})
	save := func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		section, query, _ := strings.Cut(r.URL.RawQuery, "=&")
		receive(section, query+string(body))
		fmt.Fprint(w, prelude+"Stored")
	}
	mux.HandleFunc("/save", save)
	mux.HandleFunc("/send", save)
	mux.Handle("/socket", websocket.Handler(func(socket *websocket.Conn) {
		for text := ""; websocket.Message.Receive(socket, &text) == nil; {
			receive(socket.Request().URL.RawQuery, text)
			_ = websocket.Message.Send(socket, "ok")
		}
	}))
	s.Server = httptest.NewServer(mux)
	t.Cleanup(s.Close)
	return s
}

func uncertain(link, field, rest string) string {
	return fmt.Sprintf(`{%s, "goal": "Change one setting.", "inputs": {"value": "x"}, "success": [{"text": "Stored"}], "cache": "off",
		"steps": [{"op": "click", "name": %q}, {"op": "fill", "name": %q, "input": "value"}, {"op": "click", "name": "Save"}]}`, rest, link, field)
}

func outcomes(o outcome) (list []string) {
	for _, rollout := range o.Rollouts {
		list = append(list, rollout.Outcome)
	}
	slices.Sort(list)
	return list
}

func TestBestOfSolvesWhatOneRolloutHandsBackAndWritesOnce(t *testing.T) {
	x := start(t, launching)
	for _, job := range []struct {
		saving, link, field, want string
		sections                  [][2]string
	}{
		{byPost, "Settings", "Signature", "mailsettings", [][2]string{{"Site settings", "Title"}, {"Mail settings", "Signature"}}},
		{byScript, "Preferences", "Time zone", "region", [][2]string{{"Billing", "Tax number"}, {"Profile", "Nickname"}, {"Region", "Time zone"}}},
		{byGet, "Limits", "Largest upload", "storagelimits", [][2]string{{"Rate limits", "Requests a minute"}, {"Storage limits", "Largest upload"}}},
	} {
		app := portal(t, job.saving, job.sections...)
		if one := x.run(uncertain(job.link, job.field, `"url": %q`), app.URL); one.Status != task.Escalated {
			t.Fatalf("one rollout: %s", one)
		}
		best := x.run(uncertain(job.link, job.field, `"best_of": 3, "url": %q`), app.URL).wantDone()
		app.wantReceived(t, job.want+" v=x")
		if len(best.Rollouts) != 3 || outcomes(best)[2] != "won" || best.Judge == nil || best.Steps[0].Backend != errand.Guessed {
			t.Error(best)
		}
		if look, err := x.ReadText(t.Context(), task.ReadText{Target: task.Target{Computer: best.Computer}}); err != nil || !strings.Contains(look.Text, "Stored") {
			t.Errorf("the winner's screen: %v, %v", look, err)
		}
	}
}

var twins = [][2]string{{"Site settings", "Title"}, {"Mail settings", "Title"}}

func TestNoRolloutWritesWhileTheJudgeIsUnsure(t *testing.T) {
	x := start(t, launching)
	// What a page sends as it is left must not get out either.
	const farewell = `<script>addEventListener('pagehide', () => document.querySelector('input').value && navigator.sendBeacon('/send?beacon'))</script>`
	for _, saving := range []string{byPost, byGet, byScript, byTyping, bySocket} {
		app := portal(t, saving+farewell, twins...)
		unsure := x.run(uncertain("Settings", "Title", `"best_of": 2, "url": %q`), app.URL)
		if app.wantReceived(t); unsure.Status != task.Escalated || !slices.Equal(outcomes(unsure), []string{"lost", "lost"}) {
			t.Fatal(saving, unsure)
		}
		x.run(`{"resume": %q, "choose": %q}`, unsure.RunID, unsure.option("Mail settings")).wantDone()
		if got := slices.DeleteFunc(app.take(), func(write string) bool { return write == "beacon " }); !slices.Equal(got, []string{"mailsettings v=x"}) {
			t.Fatal(saving, got)
		}
	}
	if stations := x.Stations(); len(stations) != 2 {
		t.Errorf("sandboxes were left open: %v", stations)
	}
}

func TestAModelJudgesAndOnlyItsChoiceWrites(t *testing.T) {
	model := decidetest.Serve(t, "openai", func(q decidetest.Asked) (string, float64) { return q.Find("try ", "Mail settings"), 0.99 })
	x := start(t, launching, withModel(model))
	for _, saving := range []string{byScript, byTyping, bySocket} {
		app := portal(t, saving, twins...)
		if best := x.run(uncertain("Settings", "Title", `"best_of": 4, "url": %q`), app.URL).wantDone(); best.Judge.Backend == "builtin" {
			t.Error(best)
		}
		app.wantReceived(t, "mailsettings v=x")
	}
}

func TestRolloutsShareTheSandboxsSignInAndPage(t *testing.T) {
	app, x := portal(t, byScript, twins[0]), start(t, launching)
	app.page = "locked"
	x.open(app.URL + "/signin")
	x.run("%s", uncertain("Site settings", "Title", `"best_of": 3`)).wantDone()
	app.wantReceived(t, "sitesettings v=x")
}

func TestRolloutsNeverSettleATieBetweenRecords(t *testing.T) {
	app, x := serve(t, people("Jin Kim", "Jin Kim")), start(t, launching)
	x.run(`{"url": %q, "best_of": 2, "goal": "Click Edit in the row of Jin Kim, fill in Desk and press Save.", "inputs": {"desk": "4"}, "success": [{"text": "saved"}]}`, app.URL).
		want(task.Escalated, task.Ambiguous)
	app.wantReceived(t)
}

func TestRolloutsOnTheirOwnBackEndsRunToTheEnd(t *testing.T) {
	x := start(t, launching)
	sections := [][2]string{{"Site settings", "Title"}, {"Mail settings", "Signature"}}
	a, b := portal(t, byPost, sections...), portal(t, byPost, sections...)
	best := x.run(uncertain("Settings", "Signature", `"rollout_urls": [%q, %q]`), a.URL, b.URL).wantDone()
	if won := slices.IndexFunc(best.Rollouts, func(r task.Rollout) bool { return r.Outcome == "won" }); won < 0 {
		t.Fatal(best)
	} else {
		[]*site{a, b}[won].wantReceived(t, "mailsettings v=x")
	}

	a, b = portal(t, byPost, twins...), portal(t, byPost, twins...)
	unsure := x.run(uncertain("Settings", "Title", `"rollout_urls": [%q, %q]`), a.URL, b.URL).want(task.Escalated, task.LowConfidence)
	x.run(`{"resume": %q}`, unsure.RunID).wantDone()
	if got := slices.Concat(a.take(), b.take()); len(got) != 2 || got[0] == got[1] {
		t.Errorf("the back ends received %q", got)
	}
}

func TestBestOfIsRefusedOnThePersonsComputer(t *testing.T) {
	app := serve(t, profileForm)
	x := start(t, func(o *errand.Options) { o.Computers = map[string]computer.Computer{"mine": newSandbox(t)} })
	_, err := x.Run(t.Context(), decode[task.Subtask](t, `{"computer": "mine", "best_of": 2, "url": %q, "goal": "Press Save."}`, app.URL))
	if app.wantReceived(t); err == nil || !strings.HasPrefix(err.Error(), "best_of:") {
		t.Error(err)
	}
}
