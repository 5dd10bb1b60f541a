// Capture stores the controls of a running application's screens, and lists them for labelling.
//
//	capture APP BASE_URL [SCREEN...]   captures the screens of training/tours/APP.json, or only those named
//	capture APP list SCREEN...         lists stored screens again
//	capture APP check                  prints each label beside what it points at
//
// CORPUS names another folder than training, such as training/unseen.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/errand/errand"
	"github.com/errand/errand/computer"
	"github.com/errand/errand/computer/browser"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/settings"
	"github.com/errand/errand/task"
	"github.com/errand/errand/training/corpus"
)

var dir = cmp.Or(os.Getenv("CORPUS"), "training")

// stop is how to reach one screen: from a path, or else from the screen before.
type stop struct {
	Name  string      `json:"name"`
	Path  string      `json:"path"`
	Steps []task.Step `json:"steps"`
	// WaitMS gives a slow application time to draw itself.
	WaitMS int `json:"wait_ms"`
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: capture APP (BASE_URL [SCREEN...] | list SCREEN... | check)")
	}
	app, names := os.Args[1], os.Args[3:]
	captures, err := corpus.ReadCaptures(dir, app)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
	case os.Args[2] == "check":
		err = check(app)
	case os.Args[2] == "list":
		for _, name := range names {
			list(name, captures[name])
		}
	default:
		err = errors.Join(tour(context.Background(), app, os.Args[2], names, captures), corpus.WriteCaptures(dir, app, captures))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func tour(ctx context.Context, app, base string, only []string, captures map[string]*corpus.Capture) error {
	data, err := os.ReadFile(filepath.Join(dir, "tours", app+".json"))
	if err != nil {
		return err
	}
	var stops []stop
	if err := task.Decode(data, &stops); err != nil {
		return err
	}
	process, err := browser.Launch(ctx, browser.Options{})
	if err != nil {
		return err
	}
	home, _ := os.MkdirTemp("", "errand-capture-")
	defer os.RemoveAll(home)
	watched := &witness{Browser: process.Sole()}
	x, err := errand.New(errand.Options{
		Settings:  settings.Settings{Home: home, DefaultComputer: app, Policy: settings.Policy{TestSites: []string{"127.0.0.1"}}},
		Sandboxes: map[string]computer.Computer{app: watched},
	})
	if err != nil {
		return errors.Join(err, process.Close())
	}
	defer x.Close()
	for _, at := range stops {
		if len(only) > 0 && !slices.Contains(only, at.Name) {
			continue
		}
		if err := reach(ctx, x, base, at); err != nil {
			fmt.Printf("== %s was NOT captured: %v\n", at.Name, err)
			continue
		}
		if captures[at.Name], err = watched.capture(ctx); err != nil {
			return err
		}
		list(at.Name, captures[at.Name])
	}
	return nil
}

func reach(ctx context.Context, x *errand.Executor, base string, at stop) error {
	pause := time.Duration(at.WaitMS+400) * time.Millisecond
	if at.Path != "" {
		// A fragment alone would not load the page anew.
		for _, url := range []string{"about:blank", base + at.Path} {
			if look, err := x.Open(ctx, task.Open{Move: task.Move{URL: url}}); err != nil || look.Status != "" {
				return fmt.Errorf("%+v: %w", look, err)
			}
		}
		time.Sleep(pause)
	}
	for _, step := range at.Steps {
		result, err := x.Act(ctx, task.Act{Step: step})
		if err != nil {
			return err
		}
		if result.Status != task.Done && result.Reason != task.NoProgress {
			return fmt.Errorf("%s %v", result.Message, result.Options)
		}
	}
	if len(at.Steps) > 0 {
		time.Sleep(pause)
	}
	return nil
}

// witness is a browser that remembers what was last done on it.
type witness struct {
	computer.Browser
	latest, before *screen.Screen
	last           string
	edited         []string
}

func (w *witness) Read(ctx context.Context, depth computer.Depth) (*screen.Screen, error) {
	s, err := w.Browser.Read(ctx, depth)
	if depth != computer.Hidden {
		w.latest = s
	}
	return s, err
}

func (w *witness) Do(ctx context.Context, action computer.Action) error {
	if action.Element != nil {
		w.before, w.last = w.latest, action.Element.ID
		if action.Op.Edits() {
			w.edited = append(w.edited, w.last)
		}
	}
	return w.Browser.Do(ctx, action)
}

func (w *witness) capture(ctx context.Context) (*corpus.Capture, error) {
	s, err := w.Read(ctx, computer.Thorough)
	if err != nil {
		return nil, err
	}
	c := &corpus.Capture{Screen: withoutProse(s), Fresh: map[string]bool{}, Edited: map[string]bool{}}
	fresh := screen.FreshSince(w.before, s)
	for i := range c.Screen.Elements {
		e, id := &c.Screen.Elements[i], strconv.Itoa(i)
		if e.ID == w.last {
			c.Last = id
		}
		if fresh[e.ID] {
			c.Fresh[id] = true
		}
		if slices.Contains(w.edited, e.ID) {
			c.Edited[id] = true
		}
		e.ID, e.Value = id, screen.Clip(e.Value, 100)
	}
	return c, nil
}

// withoutProse blanks all but the start of each long line, so that only controls and their surroundings are kept.
func withoutProse(s *screen.Screen) *screen.Screen {
	const kept = 120
	text, length := []byte(s.Text), 0
	for i, c := range text {
		switch {
		case c == '\n' || c == '\t':
			length = 0
		case length >= kept && (c&0xC0 != 0x80 || text[i-1] == ' '):
			text[i] = ' '
		default:
			length++
		}
	}
	for e := range s.All() {
		copy(text[e.Start:e.End], s.Text[e.Start:e.End])
	}
	bare := *s
	bare.Text, bare.Elements = string(text), slices.Clone(s.Elements)
	return &bare
}
