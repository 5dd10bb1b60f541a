package server

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/errand/errand/computer/browser"
	"github.com/errand/errand/task"
)

var pictures = flag.String("pictures", "", "a folder to save pictures of the live view in")

// viewer is the person's own browser, showing the live view.
type viewer struct {
	t   *testing.T
	ctx context.Context
}

// view opens the live view, after any actions that set the browser up.
func (s *served) view(t *testing.T, first ...chromedp.Action[chromedp.Void]) viewer {
	path, err := browser.Find("")
	check(t, err)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), 3*time.Minute)
	ctx, stop := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.WSURLReadTimeout(time.Minute))...)
	ctx, leave := chromedp.NewContext(ctx)
	t.Cleanup(func() { leave(); stop(); cancel() })
	v := viewer{t, ctx}
	v.do(append(first, chromedp.EmulateViewport(1200, 840), chromedp.Navigate(s.link))...)
	v.shows("#connection", "Live")
	return v
}

func (v viewer) do(actions ...chromedp.Action[chromedp.Void]) {
	v.t.Helper()
	check(v.t, chromedp.Do(v.ctx, actions...))
}

func evaluate[T any](v viewer, expression string) T {
	v.t.Helper()
	value, err := chromedp.Run(v.ctx, chromedp.Evaluate[T](expression))
	check(v.t, err)
	return value
}

func (v viewer) until(condition string) {
	v.t.Helper()
	eventually(v.t, condition, func() bool { return evaluate[bool](v, "Boolean("+condition+")") })
}

func (v viewer) shows(selector, text string) {
	v.t.Helper()
	v.until(fmt.Sprintf("[...document.querySelectorAll(%q)].some(el => el.checkVisibility() && el.textContent.includes(%q))", selector, text))
}

// press reaches a button with Tab, and presses Enter.
func (v viewer) press(label string) {
	v.t.Helper()
	v.shows("button:enabled", label)
	eventually(v.t, "Tab reached "+label, func() bool {
		v.do(chromedp.KeyEvent(kb.Tab))
		return evaluate[bool](v, fmt.Sprintf("document.activeElement.matches('button') && document.activeElement.textContent.includes(%q)", label))
	})
	v.do(chromedp.KeyEvent(kb.Enter))
}

// block fails the requests that match the patterns from now on, and no others.
func block(patterns ...string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		var blocked network.SetBlockedURLsParams
		for _, pattern := range append(patterns, "none://*") { // An empty list would be left out of the command.
			blocked.URLPatterns = append(blocked.URLPatterns, &network.BlockPattern{URLPattern: pattern, Block: true})
		}
		_, err := chromedp.Call(ctx, network.SetBlockedURLs, blocked)
		return err
	})
}

func (v viewer) prefer(scheme string) {
	_, err := chromedp.Call(v.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	check(v.t, err)
}

func (v viewer) save(name string) {
	if *pictures == "" {
		return
	}
	time.Sleep(time.Second) // For the entries to have slid in.
	picture, err := chromedp.Run(v.ctx, chromedp.CaptureScreenshot())
	check(v.t, err)
	check(v.t, os.WriteFile(filepath.Join(*pictures, name+".png"), picture, 0o600))
}

func TestThePersonWatchesAndAnswersByKeyboard(t *testing.T) {
	t.Parallel()
	a, s := newApp(t), newHome(t, patient).serve(t)
	v := s.view(t)
	v.save("empty")
	ended(t, s.tool(a.add("Dev Rao")), task.Done)
	v.shows("#goal", "Add Dev Rao to the Support team")
	v.shows("#steps .options", `click button "Save"`)
	v.shows("#steps summary", "% sure")
	// Save is in the form, on the right of the page.
	v.until(`picture.naturalWidth && target.checkVisibility() && target.offsetLeft > picture.width / 2 && target.offsetWidth < picture.width / 8`)

	reply := s.start(deletion("Ana Silva"))
	v.shows(".question", "Ana Silva")
	v.save("light")
	light := evaluate[string](v, "getComputedStyle(stage).backgroundColor")
	v.prefer("dark")
	v.until(fmt.Sprintf("getComputedStyle(stage).backgroundColor !== %q", light))
	v.save("dark")
	v.press("Decline")
	ended(t, decode[task.Result](t, reply()), task.Denied)
	a.wasSent("add Dev Rao")

	reply = s.start(deletion("Ben Okafor"))
	v.shows(".question", "Ben Okafor")
	v.press("Approve")
	ended(t, decode[task.Result](t, reply()), task.Done)
	a.wasSent("add Dev Rao", "delete Ben Okafor")

	v.press("Pause and take over")
	v.shows("#control", "Hand back")
	paused := s.tool(a.add(`<img id=injected src=x>`))
	ended(t, paused, task.Paused)
	v.do(chromedp.KeyEvent(kb.Escape + kb.Escape + kb.Enter))
	v.shows("#control", "Pause and take over")
	ended(t, s.tool(call{"run_subtask", object{"resume": paused.Continuation.Resume}}), task.Done)
	v.shows("#runs", `<img id=injected src=x>`)
	v.until(`!document.getElementById('injected')`)
	v.until(`(() => { try { document.body.innerHTML = '<p>'; } catch { return true; } })()`)

	s.tool(call{"open", object{"url": a.Home + "/signin", "computer": "browser:other"}})
	v.press("browser:other")
	v.shows("#address", "/signin")

	check(t, s.stop())
	v.shows("#connection", "stopped")
	v.do(chromedp.Navigate(s.serve(t).link))
	v.shows("#runs", "Add {name} to the Support team")
	v.press("Ben Okafor")
	v.shows("#steps", "approved by live view")
	v.do(chromedp.EmulateViewport(420, 760))
	v.save("past")
}

func TestThePersonSignsInThroughTheView(t *testing.T) {
	t.Parallel()
	a, s := newApp(t), newHome(t, patient).serve(t)
	s.tool(a.open("/signin"))
	s.expect(409, "POST", s.viewPath("input"), encode(object{"computer": "browser", "gestures": []object{{"kind": "key", "text": "Enter"}}}))
	reply := s.start(call{"request_human", object{"reason": "Sign in to Harbour Books"}})
	// The person may be quicker than the first picture.
	v := s.view(t, block("*://*:*/*/frame"))
	v.press("Take the controls")
	v.until("!picture.naturalWidth && document.activeElement === keyboard")
	v.do(block())
	v.until("picture.naturalWidth && document.activeElement === keyboard")
	// The user's field is small, and three quarters of the way across and down.
	at := evaluate[[]float64](v, "(box => [box.x + box.width * 0.75, box.y + box.height * 0.75])((picture.scrollIntoView(), picture.getBoundingClientRect()))")
	v.do(chromedp.MouseClickXY(at[0], at[1]), chromedp.KeyEvent("Anx"+kb.Backspace+"a"+kb.Tab+"s3cret é!"))
	v.save("signin")
	v.do(chromedp.KeyEvent(kb.Enter))
	v.shows("#note", "Stay signed in?")
	v.do(chromedp.KeyEvent(kb.Enter))
	eventually(t, "the form was sent", func() bool { return len(a.sent()) > 0 })
	a.wasSent("Ana s3cret é!")
	v.do(chromedp.KeyEvent(kb.Escape + kb.Escape))
	v.press("I have finished")
	if handover := decode[task.Handover](t, reply()); !handover.Finished {
		t.Fatal(handover.Message)
	}
	if seen := s.expect(200, "POST", "/v1/tools/read_ui", nil); strings.Contains(string(seen), "s3cret") || !strings.Contains(string(seen), "Ana") {
		t.Errorf("the agent then read %s", seen)
	}
}
