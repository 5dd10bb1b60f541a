package errand

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/internal/verify"
	"github.com/errand/errand/internal/view"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// passageSize is the most bytes of text in one reply.
const passageSize = 9000

// Open loads a page, or changes tab, and returns the compact screen.
func (x *Executor) Open(ctx context.Context, request task.Open) (*task.Look, error) {
	if request.RequestID != "" {
		return once(ctx, x, request, x.Open)
	}
	if err := request.Validate(); err != nil {
		return nil, err
	}
	return x.newRun(task.Subtask{Target: request.Target}).look(ctx, request.URL, func(ctx context.Context, r *run) (v task.View, err error) {
		if err = r.arrive(ctx, request.Move); err != nil {
			return v, err
		}
		// A page that draws itself after loading is not yet worth showing.
		if _, err = r.watch(ctx, controlCap, func() bool { return len(r.screen.Elements) > 0 || screen.HasWords(r.screen.Text) || request.URL == "" }); err != nil {
			return v, err
		}
		if err = r.read(ctx, computer.Thorough); err != nil {
			return v, err
		}
		v = view.Of(r.screen, "", view.Compact)
		if browser, ok := r.computer.(computer.Browser); ok {
			v.Tabs, err = browser.Tabs(ctx)
			v.Tabs = view.Tabs(r.allowedTabs(v.Tabs))
		}
		return v, err
	})
}

// allowedTabs says of a tab that the caller may not read only that it is there, and which site it shows.
func (r *run) allowedTabs(tabs []task.Tab) []task.Tab {
	for i := range tabs {
		tab := &tabs[i]
		tab.Title, tab.URL = r.x.secrets.Text(tab.Title), r.x.secrets.Text(tab.URL)
		if r.gate.Look(&screen.Screen{URL: tab.URL}) != nil {
			tab.Title, tab.URL = "", siteOf(tab.URL)
		}
	}
	return tabs
}

// ReadUI returns the screen's elements, or what has changed among them.
func (x *Executor) ReadUI(ctx context.Context, request task.ReadUI) (*task.Look, error) {
	if err := request.Validate(); err != nil {
		return nil, err
	}
	r := x.newRun(task.Subtask{Target: request.Target})
	r.listing = true
	return r.look(ctx, "", func(ctx context.Context, r *run) (task.View, error) {
		if err := r.read(ctx, computer.Thorough); err != nil {
			return task.View{}, err
		}
		bounds := view.Bounds{Elements: view.Compact.Elements, Bytes: view.Compact.Bytes}
		if request.MaxElements > 0 {
			bounds.Elements, bounds.Bytes = request.MaxElements, max(bounds.Bytes, 250*request.MaxElements)
		}
		if at := slices.IndexFunc(r.shown, func(s *screen.Screen) bool { return s.Version == request.Since }); at >= 0 {
			bounds.Text = view.Compact.Text
			return view.Since(r.shown[at], r.screen, request.Query, bounds), nil
		}
		return r.views.Of(r.screen, request.Query, bounds), nil
	})
}

func (r *run) look(ctx context.Context, address string, see func(context.Context, *run) (task.View, error)) (*task.Look, error) {
	look := new(task.Look)
	err := r.attend(ctx, address, func(ctx context.Context) (err error) {
		look.View, err = see(ctx, r)
		return err
	}, func(ctx context.Context, err error) {
		if err != nil {
			end := r.ending(err)
			look.Status, look.Reason, look.Message, look.View = end.status, end.reason, end.message, task.View{Elements: []task.ElementView{}}
			if look.Waiting = end.waiting; end.status == task.Escalated {
				look.Windows = r.windowsToShow()
			}
			if end.status == task.Escalated && r.listing && !r.admitted && !r.task.NamesWindow() {
				look.Status, look.Reason, look.Message = "", "", ""
			}
			return
		}
		r.show()
		look.PageReport = r.pageReport(ctx)
	})
	if err != nil {
		return nil, err
	}
	return look, nil
}

// query does work that only reads, and for which anything but an answer is an error.
func (x *Executor) query(ctx context.Context, subtask task.Subtask, work func(context.Context, *run) error) error {
	r := x.newRun(subtask)
	var failure error
	err := r.attend(ctx, "", func(ctx context.Context) error {
		if err := r.read(ctx, computer.Quick); err != nil {
			return err
		}
		return work(ctx, r)
	}, func(_ context.Context, err error) {
		if err != nil {
			failure = r.ending(err)
		}
	})
	return cmp.Or(err, failure)
}

// ReadText returns what the screen, or one section of it, says, a page at a time.
func (x *Executor) ReadText(ctx context.Context, request task.ReadText) (passage *task.Passage, err error) {
	if err := request.Validate(); err != nil {
		return nil, err
	}
	err = x.query(ctx, task.Subtask{Target: request.Target}, func(_ context.Context, r *run) error {
		found, wrong := passageOf(r.screen, request.In, request.Offset)
		if passage = found; wrong != nil {
			return wrong
		}
		return nil
	})
	return passage, err
}

func passageOf(s *screen.Screen, section string, offset int) (*task.Passage, *task.FieldError) {
	region := s.Section(section)
	if region == nil {
		var names []string
		for i := range s.Regions {
			if name := screen.Line(s.Regions[i].Name, 40); name != "" && len(names) < 15 && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		return nil, &task.FieldError{Field: "in", Problem: fmt.Sprintf(`no section is called %q; use "page" or one of %q`, section, names)}
	}
	text := s.Markdown(region)
	if offset > len(text) {
		return nil, &task.FieldError{Field: "offset", Problem: fmt.Sprintf("is past the end of the text, which has %d bytes", len(text))}
	}
	head := view.Of(s, "", view.Bounds{})
	passage := &task.Passage{Title: head.Title, URL: head.URL, Unread: head.Unread, Total: len(text), Text: text[offset:]}
	if page := view.Fit(passage.Text, passageSize); page != passage.Text {
		page = strings.TrimSuffix(page, "…")
		if line := strings.LastIndexByte(page, '\n'); line > len(page)/2 {
			page = page[:line+1]
		}
		passage.Text, passage.NextOffset = page, offset+len(page)
	}
	return passage, nil
}

// Verify says whether checks hold, waiting up to the request's timeout for them to.
func (x *Executor) Verify(ctx context.Context, request task.Verify) (verdict *task.Verdict, err error) {
	if err := request.Validate(); err != nil {
		return nil, err
	}
	subtask := task.Subtask{Target: request.Target, BudgetMS: request.TimeoutMS + int(task.DefaultBudget.Milliseconds())}
	err = x.query(ctx, subtask, func(ctx context.Context, r *run) error {
		for end := time.Now().Add(time.Duration(request.TimeoutMS) * time.Millisecond); ; {
			if err := r.read(ctx, computer.Fresh); err != nil {
				return err
			}
			results := verify.All(r.screen, request.Checks, nil)
			if results.HoldUnasked(request.Checks) || time.Now().After(end) {
				err := r.ask(ctx, r.screen, request.Checks, results)
				verdict = &task.Verdict{OK: results.Hold(), Checks: results}
				return err
			}
			if err := r.computer.Wait(ctx, time.Until(end)); err != nil {
				return err
			}
		}
	})
	return verdict, err
}

// Screenshot returns a PNG image of the screen, with secure fields blanked.
func (x *Executor) Screenshot(ctx context.Context, target task.Target) (image []byte, err error) {
	err = x.query(ctx, task.Subtask{Target: target}, func(ctx context.Context, r *run) (err error) {
		image, err = r.picture(ctx)
		return err
	})
	return image, err
}

func (r *run) picture(ctx context.Context) ([]byte, error) {
	camera, ok := r.computer.(computer.Camera)
	if !ok {
		return nil, &task.FieldError{Field: "computer", Problem: fmt.Sprintf("%q cannot take pictures; use read_ui", r.name)}
	}
	shown, err := r.computer.Read(ctx, computer.Quick)
	if err != nil {
		return nil, err
	}
	if r.x.secrets.Screen(shown) != shown {
		return nil, errors.New("the screen shows a secret, so it is not pictured; use read_ui or read_text")
	}
	return camera.Screenshot(ctx)
}

// withScheme completes an address typed as people do, like "example.com/a" or "localhost:3000".
func withScheme(address string) string {
	address = strings.TrimSpace(address)
	parsed, err := url.Parse("//" + address)
	if address == "" || err != nil || parsed.Hostname() == "" || parsed.User != nil || strings.HasSuffix(parsed.Host, ":") {
		return address
	}
	if parsed.Port() != "" || parsed.Hostname() == "localhost" {
		return "http://" + address
	}
	return "https://" + address
}
