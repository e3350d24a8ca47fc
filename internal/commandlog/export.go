package commandlog

import (
	"context"
	"io"
	"strconv"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/sheet"
)

var exportColumns = []string{
	"row", "time", "agent", "owner", "task", "kind", "tool", "command", "dir",
	"verdict", "rule", "reason", "decision", "approval", "outcome", "exit_code", "lost",
}

// Export writes all the calls that the filter chooses as CSV, the latest first, with times in zone.
func (s *Service) Export(ctx context.Context, in access.Scope, filter db.CommandFilter, zone *time.Location, out io.Writer) error {
	table, err := sheet.Begin(out, exportColumns)
	if err != nil {
		return err
	}
	for call, err := range (&Service{Store: s.Store.Bulk()}).all(ctx, in, filter) {
		if err != nil {
			return err
		}
		if err := table.Write(call.cells(zone)); err != nil {
			return err
		}
	}
	table.Flush()
	return table.Error()
}

func (c Call) cells(zone *time.Location) []string {
	exitCode := c.Ending().ExitCode
	return []string{
		c.ID.String(), c.CalledAt.In(zone).Format(time.RFC3339), sheet.Text(c.Agent), sheet.Text(c.Owner), sheet.Text(c.Task),
		string(c.Kind), sheet.Text(c.Tool), sheet.Text(c.Command), sheet.Text(c.Dir), string(c.Verdict), sheet.Text(string(c.Rule)), sheet.Text(c.Reason),
		string(c.Decision().Outcome), number(int64(c.Approval()), c.Approval() != 0), string(c.Latest()),
		number(exitCode.Int64, exitCode.Valid), number(c.Lost, c.Lost != 0),
	}
}

func number(n int64, isKnown bool) string {
	if !isKnown {
		return ""
	}
	return strconv.FormatInt(n, 10)
}
