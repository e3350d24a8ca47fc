package terminal_test

import (
	"testing"

	"belay/internal/client/terminal"
)

func TestVisible(t *testing.T) {
	for text, want := range map[string]string{
		"größe\t'日本'\n":        "größe\t'日本'\n",
		"a\x1b[2Kb\r":          `a\x1b[2Kb\r`,
		"a\u202eb\u200b\u00a0": `a\u202eb\u200b\u00a0`,
		"\u3164\ufe0f":         `\u3164\ufe0f`,
	} {
		if got := terminal.Visible(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
