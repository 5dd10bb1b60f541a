package errand

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/computer/browser"
	"github.com/errand/errand/internal/desktops"
	"github.com/errand/errand/internal/policy"
	"github.com/errand/errand/internal/replay"
	"github.com/errand/errand/settings"
	"github.com/errand/errand/task"
)

const (
	defaultBrowser = "browser"
	desktop        = "desktop"
	mostSeats      = 64
)

// computers turns names into computers, starting each on first use.
type computers struct {
	settings *settings.Settings
	policy   *policy.Policy

	mu    sync.Mutex
	seats map[string]*seat
	kept  []keptSeat

	launchMu sync.Mutex
	// shared is the throw-away browser that holds every sandbox.
	shared *browser.Process
}

func newComputers(s *settings.Settings, rules *policy.Policy, sandboxes, persons map[string]computer.Computer) *computers {
	c := &computers{settings: s, policy: rules, seats: map[string]*seat{}}
	own := map[string]computer.Computer{}
	maps.Copy(own, sandboxes)
	maps.Copy(own, persons)
	for name, given := range own {
		c.seats[name] = newSeat(name, persons[name] == nil, nil)
		c.seats[name].retire()
		c.seats[name].computer, c.seats[name].hosted = given, true
	}
	return c
}

// seat returns the place of the named computer, which may not be running yet.
func (c *computers) seat(name string) (*seat, error) {
	return c.place(cmp.Or(name, c.settings.DefaultComputer, defaultBrowser), false)
}

func (c *computers) place(name string, spare bool) (*seat, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.seats[name]; s != nil {
		return s, nil
	}
	if strings.HasPrefix(name, sparePrefix) && !spare {
		return nil, &task.FieldError{Field: "computer", Problem: fmt.Sprintf("%q was made for one run, and has been closed; send the subtask again", name)}
	}
	if len(c.seats) >= mostSeats {
		return nil, &task.FieldError{Field: "computer", Problem: fmt.Sprintf("%d computers are in use, which is the limit; use one of them again", mostSeats)}
	}
	config, listed := c.settings.Computers[name]
	switch label, extra := strings.CutPrefix(name, defaultBrowser+":"); {
	case name == defaultBrowser, extra && label != "":
		c.seats[name] = newSeat(name, true, func(ctx context.Context) (computer.Computer, error) { return c.sandbox(ctx, extra) })
		c.seats[name].headless = true
	case listed || name == desktop || settings.CheckName(name) == nil && exists(c.settings.Path("profiles", name)):
		c.seats[name] = newSeat(name, config.Sandbox, func(ctx context.Context) (computer.Computer, error) { return c.named(ctx, name, config) })
		shared := cmp.Or(endpointOf(config.CDP), name)
		if config.IsDesktop() || name == desktop {
			shared = desktop + os.Getenv("DISPLAY")
		}
		c.seats[name].lease = flock.New(c.settings.Path("leases", replay.Digest(shared)))
		c.seats[name].headless = shared == name && name != desktop && !config.Visible
	default:
		known := append([]string{defaultBrowser, defaultBrowser + ":NAME", desktop}, slices.Sorted(maps.Keys(c.settings.Computers))...)
		return nil, &task.FieldError{Field: "computer", Problem: fmt.Sprintf("there is no %q; use one of %q, or make it with `errand login`", name, known)}
	}
	return c.seats[name], nil
}

// endpointOf gives the many ways to write one browser's address the same text.
func endpointOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return address
	}
	if ip := net.ParseIP(parsed.Hostname()); ip.IsLoopback() || strings.EqualFold(parsed.Hostname(), "localhost") {
		return "localhost:" + parsed.Port()
	}
	return address // A service may tell its browsers apart by path or query.
}

// CheckComputer returns an error unless there is a computer of that name. It starts nothing.
func (x *Executor) CheckComputer(name string) error {
	_, err := x.computers.seat(name)
	return err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (c *computers) browserOptions() browser.Options {
	options := browser.Options{Path: c.settings.BrowserPath, Downloads: c.settings.Downloads()}
	if c.policy.LimitsSites() {
		options.Allow = c.policy.Page
	}
	return options
}

// sandbox returns the shared browser's own tabs or, if extra, a new set with cookies of its own.
func (c *computers) sandbox(ctx context.Context, extra bool) (computer.Computer, error) {
	c.launchMu.Lock()
	defer c.launchMu.Unlock()
	if c.shared != nil && c.shared.Exited() {
		_ = c.shared.Close() // Only its profile is left to clear away.
		c.shared = nil
	}
	if c.shared == nil {
		launched, err := browser.Launch(ctx, c.browserOptions())
		if err != nil {
			return nil, err
		}
		c.shared = launched
	}
	if extra {
		return c.shared.NewSandbox(ctx)
	}
	return c.shared.Main(), nil
}

// named starts a kept profile, or connects to a running browser or a desktop.
func (c *computers) named(ctx context.Context, name string, config settings.Computer) (computer.Computer, error) {
	if config.IsDesktop() || name == desktop {
		return desktops.Start(ctx, config.Cua)
	}
	options := c.browserOptions()
	var process *browser.Process
	var err error
	if config.CDP != "" {
		process, err = browser.Attach(ctx, config.CDP, options)
	} else {
		options.Profile, options.Visible = c.settings.Profile(name), config.Visible
		process, err = browser.Launch(ctx, options)
	}
	if err != nil {
		return nil, fmt.Errorf("the computer %q: %w", name, err)
	}
	return process.Sole(), nil
}

func (c *computers) close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var errs []error
	if c.shared != nil {
		errs = append(errs, c.shared.Close())
	}
	for _, s := range c.seats {
		errs = append(errs, s.stop())
	}
	return errors.Join(errs...)
}
