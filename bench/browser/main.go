// Browser times each of Errand's features through each interface, beside its peers, turn about, and prints tables of medians.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"time"
)

var (
	binary           = flag.String("errand", "bin/errand", "the built errand")
	agentBrowserPath = flag.String("agent-browser", "", "agent-browser's native executable")
	playwrightPath   = flag.String("playwright", "", "the folder in which npm has installed playwright-core and @playwright/mcp")
	rounds           = flag.Int("rounds", 3, "timed rounds of each feature, after one to warm up")
	only             = flag.String("run", "", "only the pages whose names match this pattern")
)

// The features, in the order in which they are reported.
const (
	wholeTask  = "Fill in and send the form"
	replayed   = "The same, replayed"
	skill      = "The same, as a skill"
	inSteps    = "The same, as a batch of steps"
	bestOf     = "The same, best of 3, with the page's load"
	inParallel = "Four at once, with the pages' loads"
	coldStart  = "One, with the browser's start"
	oneStep    = "Fill in one field"
	firstRead  = "First read of the controls"
	readAgain  = "Read them again"
	readText   = "Read the text"
	check      = "Check for a text"
	picture    = "Screenshot"
)

var features = []string{wholeTask, replayed, skill, inSteps, bestOf, inParallel, coldStart, oneStep, firstRead, readAgain, readText, check, picture}

// writes is how many forms the server must receive from each feature.
var writes = map[string]int64{wholeTask: 1, replayed: 1, skill: 1, inSteps: 1, bestOf: 1, inParallel: 4, coldStart: 1}

// tool is Errand through one interface, or a peer.
type tool struct {
	name string
	// everywhere has it measured on the pages that are only there for their shape too.
	everywhere bool
	open       func(url string) error
	does       map[string]func(*job) error
	stop       func()
	// process is its own, without its browser, if its memory is to be reported.
	process *os.Process
	// calls and bytes count what its caller has sent for, and been sent.
	calls, bytes int
}

func (t *tool) count(reply []byte) { t.calls, t.bytes = t.calls+1, t.bytes+len(reply) }

// sample is one timed use of a feature.
type sample struct {
	ms           float64
	calls, bytes int
}

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	shop := new(shop)
	server := httptest.NewServer(shop)
	defer server.Close()
	var tools []*tool
	for _, start := range []func(context.Context, string) (*tool, error){overMCP, overHTTP, inGo, fromCLI, theDriver, agentBrowser, playwrightMCP, playwrightScript} {
		home, err := os.MkdirTemp("", "errand-bench-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(home)
		started, err := start(ctx, home)
		if err != nil {
			return err
		}
		defer started.stop()
		tools = append(tools, started)
	}
	for _, j := range jobs() {
		if !pattern.MatchString(j.name) {
			continue
		}
		j.url = server.URL
		shop.job.Store(&j)
		if err := measure(shop, &j, tools); err != nil {
			return fmt.Errorf("%s: %w", j.name, err)
		}
	}
	return nil
}

// measure prints the table of one page.
func measure(shop *shop, j *job, tools []*tool) error {
	tools = slices.DeleteFunc(slices.Clone(tools), func(t *tool) bool { return !j.thorough && !t.everywhere })
	fmt.Printf("\n| %s |", j.name)
	for _, t := range tools {
		fmt.Printf(" %s |", t.name)
	}
	for _, feature := range features {
		if !j.thorough && !slices.Contains([]string{wholeTask, replayed, firstRead, readAgain}, feature) {
			continue
		}
		samples := make([][]sample, len(tools))
		for range *rounds + 1 {
			for i, t := range tools {
				if t.does[feature] == nil || j.alone && t.name == agentBrowserName {
					continue
				}
				taken, err := timed(shop, j, t, feature)
				if err != nil {
					return fmt.Errorf("%s, %s: %w", t.name, feature, err)
				}
				samples[i] = append(samples[i], taken)
			}
		}
		fmt.Printf("\n| %s |", feature)
		for _, all := range samples {
			fmt.Printf(" %s |", median(all, feature == wholeTask))
		}
	}
	fmt.Println()
	for _, t := range tools {
		if t.process != nil {
			fmt.Printf("%s has so far peaked at %d MiB.\n", t.name, peakMemory(t.process))
		}
	}
	return nil
}

// timed uses a feature once its page has been opened and has had time to paint.
func timed(shop *shop, j *job, t *tool, feature string) (sample, error) {
	err := t.open(j.url)
	if feature == readAgain && t.does[firstRead] != nil {
		err = errors.Join(err, t.does[firstRead](j))
	}
	if err != nil {
		return sample{}, err
	}
	time.Sleep(300 * time.Millisecond)
	t.calls, t.bytes = 0, 0
	before, started := shop.accepted.Load(), time.Now()
	err = t.does[feature](j)
	taken := sample{float64(time.Since(started).Microseconds()) / 1000, t.calls, t.bytes}
	if arrived := shop.accepted.Load() - before; err == nil && arrived != writes[feature] {
		err = fmt.Errorf("%d forms arrived", arrived)
	}
	return taken, err
}

func median(all []sample, withCalls bool) string {
	if len(all) == 0 {
		return ""
	}
	all = all[1:]
	slices.SortFunc(all, func(a, b sample) int { return int(1000 * (a.ms - b.ms)) })
	middle := all[len(all)/2]
	text := fmt.Sprintf("%.0f", middle.ms)
	if middle.ms < 10 {
		text = fmt.Sprintf("%.1f", middle.ms)
	}
	if withCalls && middle.calls > 0 {
		text += fmt.Sprintf(" (%d, %.1f kB)", middle.calls, float64(middle.bytes)/1000)
	}
	return text
}
