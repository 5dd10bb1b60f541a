package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/errand/errand"
	"github.com/errand/errand/internal/batch"
	"github.com/errand/errand/internal/replay"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/internal/textfile"
	"github.com/errand/errand/settings"
	"github.com/errand/errand/task"
)

// batchFlags are those of `errand batch`, some of which are set straight on the batch and its job.
type batchFlags struct {
	batch.Batch
	job                           batch.Job
	setup, results, computer, url string
	inputs, retry                 []string
	dryRun, fleet                 bool
}

func batchCommand() *cobra.Command {
	var f batchFlags
	cmd := &cobra.Command{
		Use: "batch (SUBTASK.json | --skill NAME) ROWS.csv", Short: "Run a subtask or a skill for each row of a CSV file; run it again to continue", Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			loaded, err := settings.Load()
			if err != nil {
				return err
			}
			return withOptions(errand.Options{Settings: loaded}, func(x *errand.Executor) error {
				if err := f.read(cmd.Context(), x, args, &loaded); err != nil {
					return err
				}
				return f.run(cmd.Context(), x, &loaded)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.job.Skill, "skill", "", "run the skill of this `name`")
	flags.StringArrayVar(&f.inputs, "input", nil, "an input that is the same for every row, as `name=value`")
	flags.StringVar(&f.url, "url", "", "start each row at this `address` instead")
	flags.StringVar(&f.setup, "setup", "", "run the subtask in this `file` first in each browser, to sign in")
	flags.StringVar(&f.computer, "computer", "", "run the rows one at a time on the computer of this `name`")
	flags.BoolVar(&f.job.Isolate, "isolate", false, "give every row new cookies and storage")
	flags.BoolVar(&f.dryRun, "dry-run", false, "check the file, and list the rows that would be run")
	flags.StringVar(&f.results, "results", "", "write the results to this `file` (default ROWS.results.csv)")
	flags.Float64Var(&f.PerMinute, "rate", 0, "start at most this many `rows` a minute")
	concurrencyFlag(cmd, &f.Concurrency)
	flags.BoolVar(&f.fleet, "fleet", false, "leave the rows to the workers of the shared store")
	flags.BoolVar(&f.KeepGoing, "keep-going", false, "do not stop when the first rows, or many in a row, fail")
	flags.StringVar(&f.Name, "name", "", "the batch to continue or start (default: the two files' names)")
	flags.BoolVar(&f.Changed, "changed", false, "continue although the job, or rows that are done, have changed")
	flags.StringSliceVar(&f.retry, "retry", nil, "run again the rows in review or held that start on these `lines`, or all")
	cmd.MarkFlagsMutuallyExclusive("fleet", "concurrency")
	return cmd
}

func concurrencyFlag(cmd *cobra.Command, concurrency *int) {
	cmd.Flags().IntVar(concurrency, "concurrency", min(2*runtime.NumCPU(), 8), "how many `rows` run at once")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *concurrency < 1 || *concurrency > batch.MaxConcurrency {
			return fmt.Errorf("--concurrency: %d is out of range; use 1 to %d", *concurrency, batch.MaxConcurrency)
		}
		return nil
	}
}

var errNotShared = errors.New("workers need a store on PostgreSQL; put its address in ERRAND_DATABASE, or in database in the settings")

// read completes the batch from its files, and checks all of it.
func (f *batchFlags) read(ctx context.Context, x *errand.Executor, args []string, loaded *settings.Settings) (err error) {
	if (len(args) == 1) == (f.job.Skill == "") {
		return errors.New("say what to run on which rows: SUBTASK.json ROWS.csv, or --skill NAME ROWS.csv")
	}
	source, rows := cmp.Or(f.job.Skill, args[0]), args[len(args)-1]
	if err := f.readJob(ctx, x, source); err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	t := &f.job.Subtask
	if t.Computer = cmp.Or(f.computer, t.Computer, loaded.DefaultComputer); !f.job.Sandboxed() {
		if err := x.CheckComputer(t.Computer); err != nil {
			return err
		}
		f.Concurrency = 1
	}
	switch {
	case !(f.PerMinute >= 0 && f.PerMinute <= batch.MaxRows):
		return fmt.Errorf("--rate: %v is out of range; use up to %d rows a minute, or leave it out", f.PerMinute, batch.MaxRows)
	case !f.job.Sandboxed() && (f.fleet || f.job.Isolate):
		return fmt.Errorf("--fleet and --isolate need new sandboxes, and cannot use the computer %q; sign in with --setup instead", t.Computer)
	case f.fleet && !store.IsShared(loaded.Store()):
		return errNotShared
	case f.fleet:
		f.Concurrency = 0
	}
	for _, text := range f.retry {
		if line, err := strconv.Atoi(text); err == nil {
			f.Retry = append(f.Retry, line)
		} else if f.RetryAll = true; text != "all" {
			return fmt.Errorf(`--retry: %q is not a line's number, or "all"`, text)
		}
	}
	data, err := textfile.ReadFile(rows, batch.MaxFile)
	if err == nil {
		f.Rows, err = batch.ReadRows(data, &f.job)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", rows, err)
	}
	f.Job, f.Name = &f.job, cmp.Or(f.Name, filepath.Base(source)+" "+filepath.Base(rows))
	f.results = cmp.Or(f.results, strings.TrimSuffix(rows, filepath.Ext(rows))+".results.csv")
	if results, err := os.Stat(f.results); err == nil {
		for _, path := range append(args, f.setup) {
			if given, err := os.Stat(path); err == nil && os.SameFile(given, results) {
				return fmt.Errorf("--results: it would overwrite %s; name another file", path)
			}
		}
	}
	return nil
}

func (f *batchFlags) readJob(ctx context.Context, x *errand.Executor, source string) (err error) {
	job := &f.job
	if job.Fixed, err = parseInputs(f.inputs); err != nil {
		return err
	}
	if job.Skill != "" {
		job.Subtask, err = skillAsSubtask(ctx, x, job.Skill)
	} else {
		var data []byte
		if _, data, err = readFile(ctx, source, task.MaxRequest); err == nil {
			err = task.Decode(data, &job.Subtask)
		}
	}
	if err == nil && f.setup != "" {
		job.Setup = new(task.Subtask)
		*job.Setup, err = readSubtask(ctx, f.setup, task.RunSkill{Inputs: task.Inputs{}})
	}
	if err != nil {
		return err
	}
	job.Subtask.URL = cmp.Or(f.url, job.Subtask.URL)
	return job.Validate()
}

func skillAsSubtask(ctx context.Context, x *errand.Executor, name string) (task.Subtask, error) {
	file, err := x.ExportSkill(ctx, name)
	if err != nil {
		return task.Subtask{}, err
	}
	skill, err := replay.ParseSkill(file)
	if err != nil {
		return task.Subtask{}, err
	}
	inputs := task.Inputs{}
	for _, input := range skill.Inputs {
		inputs[input] = ""
	}
	return skill.Subtask(inputs), nil
}

func (f *batchFlags) run(ctx context.Context, x *errand.Executor, loaded *settings.Settings) error {
	db, err := x.Store(ctx)
	if err != nil {
		return err
	}
	before, err := f.Preview(ctx, db, func(line int, inputs task.Inputs) {
		if f.dryRun {
			say(os.Stdout, "line %d: %s", line, batch.DescribeInputs(inputs))
		}
	})
	if err != nil {
		return err
	}
	if unused := f.Rows.Unused(); len(unused) > 0 {
		say(os.Stderr, "The job has no input for the columns %.40q, so they are not entered.", unused)
	}
	plan := fmt.Sprintf("The batch %q has %d rows: %s.\nThe file's first row is this job:\n%s", f.Name, f.Rows.Count, describeTally(before, "to run"), f.job.Describe(f.Rows.First))
	if f.dryRun {
		say(os.Stderr, "%s", plan)
		return nil
	}
	name := f.job.Subtask.Computer
	if theirs := !f.job.Sandboxed() && !loaded.Computers[name].Sandbox; theirs && before[store.Queued] > 0 {
		if ctx, err = approveBatch(ctx, name, plan); err != nil {
			return err
		}
	}
	// It is made now, so that a bad path costs no rows, and takes the old one's place only when it is whole.
	file, err := os.CreateTemp(filepath.Dir(f.results), ".errand-results-*")
	if err != nil {
		return fmt.Errorf("--results: %w", err)
	}
	if err := errors.Join(file.Close(), os.Remove(file.Name())); err != nil {
		return err
	}
	finish := f.showProgress(before)
	report, err := f.Run(ctx, x)
	if finish(); err != nil {
		return err
	}
	return f.conclude(context.WithoutCancel(ctx), db, report, file.Name())
}

// approveBatch asks the person once, and returns a context in which their yes stands for each row, and for no held step.
func approveBatch(ctx context.Context, computer, plan string) (context.Context, error) {
	if !atTerminal() {
		return nil, fmt.Errorf("the computer %q is yours, so the batch needs your approval at a terminal", computer)
	}
	question := task.Question{Message: plan + fmt.Sprintf("\nRun them on your computer %q? Steps that cannot be taken back are still held.", computer)}
	if yes, err := askAtTerminal(ctx, question); !yes {
		return nil, errors.Join(err, errors.New("the batch was not approved, and nothing was done"))
	}
	return errand.WithAsker(ctx, errand.Asker{Name: "terminal, for the batch", Ask: func(_ context.Context, question task.Question) (bool, error) {
		return question.Kind != "step" && question.Computer == computer, nil
	}}), nil
}

func describeTally(tally batch.Tally, queued string) string {
	var parts []string
	for _, count := range []struct {
		rows int
		what string
	}{{tally[store.Done], "done"}, {tally[store.Review] + tally[store.Begun], "to review"}, {tally[store.Held], "held"}, {tally[store.Failed], "failed"}, {tally[store.Queued], queued}} {
		if count.rows > 0 {
			parts = append(parts, fmt.Sprint(count.rows, " ", count.what))
		}
	}
	return strings.Join(parts, ", ")
}

// showProgress makes the batch draw a bar at a terminal, and otherwise print a line now and then.
func (f *batchFlags) showProgress(before batch.Tally) (finish func()) {
	const lineEvery, patience = 10 * time.Second, 3 * time.Second
	due, drawn := before[store.Queued], atTerminal()
	if due < f.Rows.Count {
		say(os.Stderr, "Continuing %q: %s.", f.Name, describeTally(before, "to run"))
	}
	bar := progressbar.NewOptions(max(due, 1), progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(drawn), progressbar.OptionClearOnFinish(),
		progressbar.OptionShowIts(), progressbar.OptionSetItsString("rows"), progressbar.OptionSetWidth(24))
	printed, attended := time.Now(), time.Now()
	f.Progress = func(now batch.Progress) {
		text := describeTally(now.Tally, "to go")
		if !now.Unattended {
			attended = time.Now()
		} else if time.Since(attended) > patience {
			text += "; waiting for an `errand worker`"
		}
		if drawn {
			bar.Describe(text)
			_ = bar.Set(due - now.Tally[store.Queued]) // It is only a picture.
		} else if time.Since(printed) >= lineEvery {
			printed = time.Now()
			say(os.Stderr, "%s", text)
		}
	}
	return func() { _ = bar.Clear() }
}

// conclude writes the results through a temporary file, and says how the batch ended.
func (f *batchFlags) conclude(ctx context.Context, db *store.Store, report *batch.Report, temporary string) error {
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	troubles, err := f.WriteResults(ctx, db, file)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(temporary, f.results)
	}
	if err != nil {
		return fmt.Errorf("the results were not written, and are kept for the next run: %w", err)
	}
	for _, row := range troubles {
		say(os.Stderr, "line %d: %s (%s): %s", row.Line, row.Status, row.Reason, row.Message)
	}
	if report.Stopped != "" {
		say(os.Stderr, "The batch stopped early: %s. Run it again to continue.", report.Stopped)
	}
	if report.Tally[store.Review] > 0 {
		say(os.Stderr, "A row to review may have been entered, and is run again only if you name its line with --retry.")
	}
	say(os.Stdout, "%s. The results are in %s.", describeTally(report.Tally, "not run"), f.results)
	if report.Tally[store.Done] < f.Rows.Count {
		return errReported
	}
	return nil
}
