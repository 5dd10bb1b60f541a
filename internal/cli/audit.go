package cli

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/errand/errand/internal/sheet"
	"github.com/errand/errand/internal/store"
)

func auditCommand() *cobra.Command {
	var format, run string
	var since time.Duration
	cmd := &cobra.Command{
		Use: "audit", Short: "List what was done, who chose it and who approved it", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			write, err := auditWriter(format)
			if err != nil {
				return err
			}
			return withStore(cmd.Context(), func(db *store.Store) error {
				for after := ""; ; {
					page, err := db.Actions(cmd.Context(), after, 1000)
					if err != nil || len(page) == 0 {
						return err
					}
					for _, action := range page {
						after = action.ID
						if run != "" && action.RunID != run || since > 0 && time.Since(time.UnixMilli(action.At)) > since {
							continue
						}
						if err := write(action); err != nil {
							return err
						}
					}
				}
			})
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "text, json (one object a line) or csv")
	completeFlag(cmd, "format", oneOf("text", "json", "csv"))
	cmd.Flags().StringVar(&run, "run", "", "only the run of this `id`")
	cmd.Flags().DurationVar(&since, "since", 0, "only what is newer than this, such as 24h")
	return cmd
}

func auditWriter(format string) (func(store.Action) error, error) {
	at := func(action store.Action) string { return time.UnixMilli(action.At).Format(time.RFC3339) }
	switch format {
	case "text":
		return func(a store.Action) error {
			say(os.Stdout, "%s %s %s: %s %s [%s; chosen by %s; approved by %s]", at(a), a.RunID, a.Computer, a.Op, cmp.Or(a.Target, a.URL), a.Effect, a.ChosenBy, cmp.Or(a.ApprovedBy, "nobody"))
			return nil
		}, nil
	case "json":
		encoder := json.NewEncoder(os.Stdout)
		return func(action store.Action) error { return encoder.Encode(action) }, nil
	case "csv":
		table := csv.NewWriter(os.Stdout)
		write := func(cells ...string) error {
			return table.WriteAll([][]string{sheet.Inert(cells...)})
		}
		return func(a store.Action) error {
			return write(at(a), a.RunID, a.Computer, a.Goal, a.URL, a.Op, a.Target, string(a.Effect), a.ChosenBy, a.ApprovedBy)
		}, write("at", "run_id", "computer", "goal", "url", "op", "target", "effect", "chosen_by", "approved_by")
	}
	return nil, fmt.Errorf("--format: %q is not known; use text, json or csv", format)
}
