package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/computer/browser"
	"github.com/errand/errand/decide"
	"github.com/errand/errand/decide/models"
	"github.com/errand/errand/internal/desktops"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/settings"
)

// examination is one thing that the doctor tries. It returns what it found.
type examination struct {
	name string
	try  func(context.Context) (string, error)
}

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Say what works on this machine, and the fix for what does not", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var failure error
			for _, exam := range examinations() {
				ctx, cancel := context.WithTimeout(cmd.Context(), 30*time.Second)
				found, err := exam.try(ctx)
				cancel()
				if err != nil {
					failure = errReported
					say(os.Stdout, "FAIL  %-9s %v", exam.name, err)
				} else {
					say(os.Stdout, "ok    %-9s %s", exam.name, found)
				}
			}
			return failure
		},
	}
}

func examinations() []examination {
	loaded, unreadable := settings.Load()
	exams := []examination{
		{"settings", func(ctx context.Context) (string, error) {
			if _, err := os.Stat(settings.File()); err != nil {
				return "the defaults; there is no " + settings.File(), unreadable
			}
			if name, known := loaded.DefaultComputer, computerNames(ctx); name != "" && !strings.HasPrefix(name, "browser:") && !slices.Contains(known, name) {
				return "", errors.Join(unreadable, fmt.Errorf("default_computer: there is no %q; use one of %q", name, known))
			}
			return settings.File(), unreadable
		}},
		{"store", func(ctx context.Context) (string, error) {
			opened, err := store.Open(ctx, loaded.Store())
			if err != nil {
				return "", err
			}
			return store.Describe(loaded.Store()), opened.Close()
		}},
		{"browser", func(ctx context.Context) (string, error) {
			started := time.Now()
			process, err := browser.Launch(ctx, browser.Options{Path: loaded.BrowserPath})
			if err != nil {
				return "", err
			}
			version, err := process.Version(ctx)
			_, unread := process.Main().Read(ctx, computer.Quick)
			found := fmt.Sprintf("%s, started and read in %d ms", version, time.Since(started).Milliseconds())
			if !browser.Sandboxed() {
				found += "; its sandbox is off, as Errand runs as root or ERRAND_BROWSER_SANDBOX is off"
			}
			return found, errors.Join(err, unread, process.Close())
		}},
	}
	exams = append(exams, examination{"desktop", func(ctx context.Context) (string, error) {
		found, err := countWindows(ctx, nil)
		if err != nil {
			// A machine with no desktop is in good order for the browser.
			found = "not available, which matters only for native windows: " + err.Error()
		}
		return found, nil
	}})
	for _, config := range loaded.Deciders {
		exams = append(exams, examination{config.Kind, func(ctx context.Context) (string, error) {
			model, err := models.New(config)
			if err != nil {
				return "", err
			}
			question, started := decide.YesNo(decide.Choice, "Does it say that the form was saved?"), time.Now()
			question.Context = "The form was saved."
			_, err = model.Decide(ctx, question)
			return fmt.Sprintf("%s answered in %d ms", model.Name(), time.Since(started).Milliseconds()), err
		}})
	}
	for _, name := range slices.Sorted(maps.Keys(loaded.Computers)) {
		if config := loaded.Computers[name]; config.IsDesktop() {
			exams = append(exams, examination{name, func(ctx context.Context) (string, error) { return countWindows(ctx, config.Cua) }})
		} else if address := config.CDP; address != "" {
			exams = append(exams, examination{name, func(ctx context.Context) (string, error) {
				process, err := browser.Attach(ctx, address, browser.Options{})
				if err != nil {
					return "", err
				}
				version, err := process.Version(ctx)
				return version, errors.Join(err, process.Close())
			}})
		}
	}
	return exams
}

func countWindows(ctx context.Context, cua []string) (string, error) {
	desktop, err := desktops.Start(ctx, cua)
	if err != nil {
		return "", err
	}
	windows, err := desktop.Windows(ctx)
	return fmt.Sprintf("%d windows can be read", len(windows)), errors.Join(err, desktop.Close())
}
