// Package terminal keeps agents' and people's text from steering a terminal.
package terminal

import (
	"strconv"
	"strings"

	"belay/internal/input"
)

// Visible spells out every character that a terminal would hide or act on.
func Visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if !input.IsInvisible(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}
