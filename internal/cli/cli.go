// Package cli is the errand command: flags and wiring.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/errand/errand"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/settings"
)

// errReported ends a command that has already said what went wrong.
var errReported = errors.New("reported")

// Main runs the command line and returns its exit code: 1 for a job that is not done, 2 for one that could not start.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	root := &cobra.Command{
		Use: "errand", Short: "Errand runs an agent's GUI subtasks and verifies the result", Version: version(),
		SilenceUsage: true, SilenceErrors: true,
	}
	root.AddCommand(mcpCommand(), serveCommand(), viewCommand(), toolsCommand(), runCommand(), skillsCommand(), learnCommand(), auditCommand(), credentialsCommand(), loginCommand(), doctorCommand())
	root.AddCommand(batchCommand(), workerCommand(), versionCommand())
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return 1
	default:
		say(os.Stderr, "errand: %v", err)
		return 2
	}
}

// say prints a line. Text from a page must not reach the terminal as escape codes.
func say(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, fmt.Sprintf(format, args...)))
}

// withExecutor runs use on an executor made from the settings file.
func withExecutor(use func(*errand.Executor) error) error {
	loaded, err := settings.Load()
	if err != nil {
		return err
	}
	return withOptions(errand.Options{Settings: loaded}, use)
}

// withOptions runs use on an executor, and closes it.
func withOptions(options errand.Options, use func(*errand.Executor) error) error {
	// A reader that has gone must not end the process before its browsers have been cleared away.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	x, err := errand.New(options)
	if err != nil {
		return err
	}
	return errors.Join(use(x), x.Close())
}

// withStore runs use on the store that the settings name.
func withStore(ctx context.Context, use func(*store.Store) error) error {
	loaded, err := settings.Load()
	if err != nil {
		return err
	}
	db, err := store.Open(ctx, loaded.Store())
	if err != nil {
		return err
	}
	return errors.Join(use(db), db.Close())
}
