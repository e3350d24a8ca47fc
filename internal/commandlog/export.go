package commandlog

import (
	"context"
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"belay/db"
	"belay/internal/access"
)

// byteOrderMark tells a spreadsheet that the file is UTF-8.
const byteOrderMark = "\uFEFF"

var exportColumns = []string{
	"row", "time", "agent", "owner", "task", "kind", "tool", "command", "dir",
	"verdict", "rule", "reason", "decision", "approval", "outcome", "exit_code", "lost",
}

// Export writes all the calls that the filter chooses as CSV, the latest first, with times in zone.
func (s *Service) Export(ctx context.Context, in access.Scope, filter db.CommandFilter, zone *time.Location, out io.Writer) error {
	if _, err := io.WriteString(out, byteOrderMark); err != nil {
		return err
	}
	table := csv.NewWriter(out)
	if err := table.Write(exportColumns); err != nil {
		return err
	}
	for call, err := range s.all(ctx, in, filter) {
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
		c.ID.String(), c.CalledAt.In(zone).Format(time.RFC3339), asText(c.Agent), asText(c.Owner), asText(c.Task),
		string(c.Kind), asText(c.Tool), asText(c.Command), asText(c.Dir), string(c.Verdict), asText(string(c.Rule)), asText(c.Reason),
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

// innerFormula finds where a formula would start if a cell were split at its
// semicolons, tabs or line ends, as by Excel in countries with a decimal comma.
var innerFormula = regexp.MustCompile(`([;\t\r\n])("*[` + formulaSigns + `])`)

const formulaSigns = "-=+@＝＋－＠"

// asText puts an apostrophe before whatever a spreadsheet could take for a
// formula, perhaps after trimming or splitting the cell.
func asText(cell string) string {
	if strings.ContainsAny(cell, ";\t\r\n") {
		cell = innerFormula.ReplaceAllString(cell, "$1'$2")
	}
	first, size := utf8.DecodeRuneInString(cell)
	if size > 0 && (strings.ContainsRune(formulaSigns, first) || unicode.IsSpace(first) || !unicode.IsPrint(first)) {
		return "'" + cell
	}
	return cell
}
