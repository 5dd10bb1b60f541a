package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// Browser is a set of tabs that share cookies, one of which is the screen.
type Browser struct {
	process *Process
	context cdp.BrowserContextID
	sole    bool

	// Events change these, under the process's lock.
	tabs     []*tab
	current  *tab
	lastTab  int
	traffic  traffic
	report   task.PageReport
	viewport *task.Viewport
	hold     *hold

	// shown is the latest read, and sources what it was made from.
	shown   *screen.Screen
	sources []source
}

var (
	_ computer.Browser = (*Browser)(nil)
	_ computer.Camera  = (*Browser)(nil)
)

// Close closes the tabs, and discards a sandbox's cookies.
func (b *Browser) Close() error {
	p := b.process
	if b.sole {
		return p.Close()
	}
	if b == p.main {
		p.mu.Lock()
		defer p.mu.Unlock()
		for _, t := range slices.Clone(b.tabs) {
			b.closeTab(t)
		}
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	b.dropWrites(ctx)
	_, err := call(ctx, p.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: b.context})
	p.mu.Lock()
	delete(p.contexts, b.context)
	p.mu.Unlock()
	if errors.Is(err, computer.ErrBroken) {
		return nil
	}
	return err
}

// addTab takes in a new tab, and goes with it if one of ours opened it.
func (b *Browser) addTab(s session, info *target.Info) *tab {
	b.lastTab++
	t := newTab(b, s, info, "t"+strconv.Itoa(b.lastTab))
	if i := slices.IndexFunc(b.tabs, func(other *tab) bool { return other.target == info.OpenerID }); i >= 0 {
		t.opener = b.tabs[i]
	}
	b.tabs = append(b.tabs, t)
	if t.opener != nil && t.opener.instrumented {
		t.awaitFirstPage()
		b.show(t)
	} else if b.process.launched && b.current == nil {
		b.show(t)
	}
	// Nobody can see a headless browser's tabs to close them, and each holds a process.
	if oldest := b.tabs[0]; len(b.tabs) > mostTabs && t.headless() {
		if oldest == b.current || oldest == t.opener {
			oldest = b.tabs[1]
		}
		b.closeTab(oldest)
	}
	return t
}

const mostTabs = 12

func (b *Browser) removeTab(t *tab) {
	opener := t.opener
	t.closed, t.opener = true, nil // Or a tab would keep alive every one in the line that led to it.
	b.tabs = slices.DeleteFunc(b.tabs, func(other *tab) bool { return other == t })
	b.traffic.forget(func(r *request) bool { return r.tab == t })
	if b.current != t {
		return
	}
	b.current = nil
	if opener != nil && !opener.closed {
		b.show(opener)
	} else if len(b.tabs) > 0 && b.process.launched {
		b.show(b.tabs[len(b.tabs)-1])
	}
}

// show makes t the screen.
func (b *Browser) show(t *tab) {
	if !t.instrumented {
		t.instrumented = true
		t.instrument(t.session)
	}
	t.resize(b.viewport)
	b.current = t
}

// Alive reports whether the browser and its current page are still running.
func (b *Browser) Alive() bool {
	_, err := b.tab()
	return err == nil
}

// tab returns the current tab, or nil when there is none.
func (b *Browser) tab() (*tab, error) {
	b.process.mu.Lock()
	defer b.process.mu.Unlock()
	if b.process.Exited() {
		return nil, errGone
	}
	if b.current != nil && b.current.crashed {
		return nil, fmt.Errorf("%w: the page crashed", computer.ErrBroken)
	}
	return b.current, nil
}

// Tabs lists the open tabs.
func (b *Browser) Tabs(ctx context.Context) ([]task.Tab, error) {
	targets, err := call(ctx, b.process.root, target.GetTargets, target.GetTargetsParams{})
	b.process.mu.Lock()
	defer b.process.mu.Unlock()
	var tabs []task.Tab
	for _, t := range b.tabs {
		if i := slices.IndexFunc(targets.TargetInfos, func(info *target.Info) bool { return info.TargetID == t.target }); i >= 0 {
			info := targets.TargetInfos[i]
			tabs = append(tabs, task.Tab{ID: t.name, Title: t.title(info), URL: withoutQuery(info.URL), Current: t == b.current})
		}
	}
	return tabs, err
}
