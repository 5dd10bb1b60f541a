package batch

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/errand/errand/internal/sheet"
	"github.com/errand/errand/internal/store"
)

// notRun is the status of a row that has not ended.
const notRun = "not_run"

// Result is one row of the results file.
type Result struct {
	Line   int
	Status string
	outcome
}

// WriteResults writes each row of the file, in order, with how it ended. It returns the first few that ended and are not done.
func (b *Batch) WriteResults(ctx context.Context, db *store.Store, w io.Writer) (troubles []Result, err error) {
	const mostTroubles = 5
	stored, err := db.Batch(ctx, b.Name)
	if stored == nil {
		return nil, errors.Join(err, errors.New("the batch has not been run"))
	}
	table := csv.NewWriter(w)
	// Write's errors are kept for Error.
	_ = table.Write(sheet.Inert(slices.Concat([]string{"line", "status", "reason"}, b.Rows.Header, []string{"message", "run_id", "text", "downloads"})...))
	for row := range b.Rows.keyed(stored.Salt) {
		result, err := resultOf(ctx, db, stored, row)
		if err != nil {
			return nil, err
		}
		if result.Status != string(store.Done) && result.Status != notRun && len(troubles) < mostTroubles {
			troubles = append(troubles, result)
		}
		_ = table.Write(sheet.Inert(slices.Concat([]string{strconv.Itoa(row.Line), result.Status, string(result.Reason)}, row.Cells,
			[]string{result.Message, result.RunID, result.Text, strings.Join(result.Downloads, "\n")})...))
	}
	table.Flush()
	return troubles, table.Error()
}

func resultOf(ctx context.Context, db *store.Store, batch *store.Batch, row row) (Result, error) {
	result := Result{Line: row.Line, Status: notRun}
	stored, err := db.BatchRow(ctx, batch.Name, row.key)
	if stored == nil || stored.State == store.Queued {
		return result, err
	}
	switch result.Status = string(stored.State); {
	case stored.Result != "":
		err = sealOf(row.inputs, batch.Salt).Open(stored.Result, &result.outcome)
	case stored.State == store.Failed:
		result.Reason, result.Message = workerLost, "Each worker that took it stopped before sending anything."
	default:
		result.Status, result.Reason, result.Message = string(store.Review), workerLost, "Its worker stopped after it may have acted. Look for the row in the application."
	}
	return result, err
}
