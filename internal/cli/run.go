package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/errand/errand"
	"github.com/errand/errand/internal/textfile"
	"github.com/errand/errand/task"
)

func runCommand() *cobra.Command {
	var asJSON bool
	var skill task.RunSkill
	var inputs []string
	cmd := &cobra.Command{
		Use: "run (FILE | --skill NAME)", Short: "Run the subtask in a JSON file (- for standard input), or a skill", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			start, err := starter(cmd.Context(), args, skill, inputs)
			if err != nil {
				return err
			}
			return withExecutor(func(x *errand.Executor) error {
				ctx := errand.WithProgress(cmd.Context(), printStep)
				if atTerminal() {
					ctx = errand.WithAsker(ctx, errand.Asker{Name: "terminal", Ask: askAtTerminal})
				}
				result, err := start(ctx, x)
				for more := atTerminal(); err == nil && more; {
					result, more, err = converse(ctx, x, result)
				}
				if err != nil {
					return err
				}
				return printResult(os.Stdout, result, asJSON)
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the whole result as JSON")
	cmd.Flags().StringVar(&skill.Name, "skill", "", "run the skill of this `name`")
	cmd.Flags().StringArrayVar(&inputs, "input", nil, "an input, as `name=value`; repeat it for each")
	cmd.Flags().StringVar(&skill.Computer, "computer", "", "the `name` of the computer to run on")
	cmd.Flags().StringVar(&skill.URL, "url", "", "start at this `address` instead")
	cmd.Flags().BoolVar(&skill.AllowIrreversible, "allow-irreversible", false, "go up to an irreversible step and hold it for the person")
	completeFlag(cmd, "skill", completing(skillNames))
	completeFlag(cmd, "computer", completing(computerNames))
	return cmd
}

// starter returns the first call of `errand run`. The flags apply to a file's subtask as to a skill.
func starter(ctx context.Context, args []string, flags task.RunSkill, inputs []string) (func(context.Context, *errand.Executor) (*task.Result, error), error) {
	var err error
	if flags.Inputs, err = parseInputs(inputs); err != nil {
		return nil, err
	}
	if (len(args) == 0) == (flags.Name == "") {
		return nil, errors.New("say what to run: either a file, or --skill NAME")
	}
	if flags.Name != "" {
		return func(ctx context.Context, x *errand.Executor) (*task.Result, error) { return x.RunSkill(ctx, flags) }, nil
	}
	subtask, err := readSubtask(ctx, args[0], flags)
	return func(ctx context.Context, x *errand.Executor) (*task.Result, error) { return x.Run(ctx, subtask) }, err
}

func parseInputs(flags []string) (task.Inputs, error) {
	inputs := task.Inputs{}
	for _, input := range flags {
		name, value, ok := strings.Cut(input, "=")
		if !ok {
			return nil, fmt.Errorf("--input %q has no value; write name=value", input)
		}
		inputs[name] = task.Literal(value)
	}
	return inputs, nil
}

// readFile reads a text file, or standard input for "-", and returns what to call it in a message.
func readFile(ctx context.Context, path string, limit int) (name string, data []byte, err error) {
	if path == "-" {
		data, err = interruptible(ctx, func() ([]byte, error) { return textfile.Read(os.Stdin, limit) })
		return "standard input", data, err
	}
	data, err = textfile.ReadFile(path, limit)
	return path, data, err
}

func readSubtask(ctx context.Context, path string, flags task.RunSkill) (subtask task.Subtask, err error) {
	path, data, err := readFile(ctx, path, task.MaxRequest)
	if err == nil {
		var file struct {
			task.Subtask
			// Schema tells an editor how to check the file.
			Schema string `json:"$schema"`
		}
		err = task.Decode(data, &file)
		subtask = file.Subtask
	}
	if err == nil {
		for name, value := range subtask.Inputs {
			if _, given := flags.Inputs[name]; !given {
				flags.Inputs[name] = value
			}
		}
		subtask.Inputs, subtask.Computer, subtask.URL = flags.Inputs, cmp.Or(flags.Computer, subtask.Computer), cmp.Or(flags.URL, subtask.URL)
		subtask.Constraints.AllowIrreversible = subtask.Constraints.AllowIrreversible || flags.AllowIrreversible
		err = subtask.Validate()
	}
	if err != nil {
		return subtask, fmt.Errorf("%s: %w", path, err)
	}
	return subtask, nil
}

func printStep(step task.StepResult) {
	note := ""
	if step.Note != "" {
		note = " (" + step.Note + ")"
	}
	say(os.Stderr, "  %-9s %s %s%s", step.Effect, step.Op, step.Target, note)
}

func printResult(w io.Writer, result *task.Result, asJSON bool) error {
	if asJSON {
		if err := json.NewEncoder(w).Encode(result); err != nil {
			return err
		}
	} else {
		say(w, "%s (%s) in %.0f ms: %s", result.Status, result.Reason, result.Metrics.ElapsedMS, result.Message)
		printOptions(w, result.Options)
		for _, line := range slices.Concat(result.Downloads, []string{result.Text}) {
			if line != "" {
				say(w, "%s", line)
			}
		}
	}
	if result.Status != task.Done {
		return errReported
	}
	return nil
}

func printOptions(w io.Writer, options []task.Option) {
	for _, option := range options {
		say(w, "  %-4s %s", option.ID, option.Text)
	}
}
