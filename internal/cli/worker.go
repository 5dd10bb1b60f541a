package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/errand/errand"
	"github.com/errand/errand/internal/batch"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/settings"
	"github.com/errand/errand/task"
)

func workerCommand() *cobra.Command {
	var concurrency int
	cmd := &cobra.Command{
		Use: "worker", Short: "Run rows of the batches in a shared store, until interrupted", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			loaded, err := settings.Load()
			if err != nil {
				return err
			}
			if !store.IsShared(loaded.Store()) {
				return errNotShared
			}
			return withOptions(errand.Options{Settings: loaded}, func(x *errand.Executor) error {
				// A worker whose browser does not start would take every row, and fail it.
				if _, err := x.Open(ctx, task.Open{Target: task.Target{Computer: batch.SlotName(0)}}); err != nil {
					return err
				}
				worker, err := batch.StartWorker(ctx, x, concurrency)
				if err != nil {
					return err
				}
				say(os.Stderr, "Taking rows from %s, %d at once.", store.Describe(loaded.Store()), concurrency)
				<-ctx.Done()
				return worker.Stop()
			})
		},
	}
	concurrencyFlag(cmd, &concurrency)
	return cmd
}
