package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/errand/errand"
	"github.com/errand/errand/task"
)

// converse lets the person settle a hand-back: pick an option, or take a held step. It reports whether the run went on.
func converse(ctx context.Context, x *errand.Executor, result *task.Result) (next *task.Result, more bool, err error) {
	if result.Continuation == nil {
		return result, false, nil
	}
	again := task.Subtask{Resume: result.Continuation.Resume}
	switch {
	case result.HeldStep != nil:
		acted, err := x.Act(ctx, task.Act{Target: task.Target{Computer: result.Computer}, Step: *result.HeldStep})
		if err != nil || acted.Effect == task.NotSent {
			return acted, false, err
		}
	case len(result.Options) > 0:
		if again.Choose = askWhich(ctx, result); again.Choose == "" {
			return result, false, nil
		}
	default:
		return result, false, nil
	}
	next, err = x.Run(ctx, again)
	return next, true, err
}

func askAtTerminal(ctx context.Context, question task.Question) (bool, error) {
	say(os.Stderr, "%s", question.Message)
	answer := strings.ToLower(prompt(ctx, "Allow? [y/N] "))
	return answer == "y" || answer == "yes", ctx.Err()
}

func atTerminal() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
}

// askWhich lets the person pick an option, and returns "" if they will not.
func askWhich(ctx context.Context, result *task.Result) string {
	say(os.Stderr, "%s", result.Message)
	printOptions(os.Stderr, result.Options)
	for {
		answer := prompt(ctx, "Which one? (Enter to stop) ")
		for _, option := range result.Options {
			if option.ID == answer || option.ID == "o"+answer {
				return option.ID
			}
		}
		if answer == "" {
			return ""
		}
	}
}

var terminal = bufio.NewReader(os.Stdin)

func readLine() string {
	line, _ := terminal.ReadString('\n') // The end of input is an empty line.
	return line
}

// prompt returns the line that the person types, or "" once the command is interrupted.
func prompt(ctx context.Context, question string) string {
	fmt.Fprint(os.Stderr, question)
	line, _ := interruptible(ctx, func() (string, error) { return readLine(), nil })
	return strings.TrimSpace(line)
}

// readSecret reads a line from standard input, unseen if that is a terminal.
func readSecret(ctx context.Context, what string) (secret string, err error) {
	read := func() (string, error) { return strings.TrimRight(readLine(), "\r\n"), nil }
	stdin := int(os.Stdin.Fd())
	if state, err := term.GetState(stdin); err == nil {
		defer term.Restore(stdin, state) //nolint:errcheck // An interrupted read would leave the echo off.
		defer fmt.Fprintln(os.Stderr)
		fmt.Fprintf(os.Stderr, "%s: ", what)
		read = func() (string, error) {
			line, err := term.ReadPassword(stdin)
			return string(line), err
		}
	}
	if secret, err = interruptible(ctx, read); err == nil && secret == "" {
		err = fmt.Errorf("the %s is empty", what)
	}
	return secret, err
}

// interruptible returns what read does, unless the command is interrupted first. A read of standard input cannot itself be ended.
func interruptible[T any](ctx context.Context, read func() (T, error)) (none T, _ error) {
	var value T
	ended := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		ended <- err
	}()
	select {
	case err := <-ended:
		return value, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}
