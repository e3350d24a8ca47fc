// Package sheet writes CSV that is safe to open in a spreadsheet.
package sheet

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// byteOrderMark tells a spreadsheet that the file is UTF-8.
const byteOrderMark = "\uFEFF"

// Begin starts a file with the names of its columns.
func Begin(out io.Writer, columns []string) (*csv.Writer, error) {
	if _, err := io.WriteString(out, byteOrderMark); err != nil {
		return nil, err
	}
	table := csv.NewWriter(out)
	return table, table.Write(columns)
}

// innerFormula finds where a formula would start if a cell were split at its
// semicolons, tabs or line ends, as by Excel in countries with a decimal comma.
var innerFormula = regexp.MustCompile(`([;\t\r\n])("*[` + formulaSigns + `])`)

const formulaSigns = "-=+@＝＋－＠"

// Text puts an apostrophe before whatever a spreadsheet could take for a
// formula, perhaps after trimming or splitting the cell.
func Text(cell string) string {
	if strings.ContainsAny(cell, ";\t\r\n") {
		cell = innerFormula.ReplaceAllString(cell, "$1'$2")
	}
	first, size := utf8.DecodeRuneInString(cell)
	if size > 0 && (strings.ContainsRune(formulaSigns, first) || unicode.IsSpace(first) || !unicode.IsPrint(first)) {
		return "'" + cell
	}
	return cell
}
