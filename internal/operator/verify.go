package operator

import (
	"context"
	"fmt"
	"io"

	"belay/db"
	"belay/internal/commandlog"
)

// VerifyLog is `belay log verify`. The log must begin with all that it had at the earlier head, if one is given.
func VerifyLog(ctx context.Context, dataDir string, earlier *commandlog.Head, out, warnings io.Writer) error {
	return db.Inspect(ctx, dataDir, func(q *db.Queries) error {
		hasTriggers, err := q.CommandLogHasTriggers(ctx)
		if err != nil {
			return err
		}
		if !hasTriggers {
			fmt.Fprintln(warnings, "belay: warning: someone has dropped triggers that protect the log")
		}
		head, err := commandlog.Verify(ctx, q, earlier)
		if err != nil {
			return fmt.Errorf("the command log does not verify: %w", err)
		}
		_, err = fmt.Fprintf(out, "The command log is intact.\nRows: %d\nHead: %s\n", head.Length, head)
		return err
	})
}
