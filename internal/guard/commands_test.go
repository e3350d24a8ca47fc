package guard_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"belay/internal/guard"
)

// sample is a model-labelled command from testdata/commands. There, a line
// such as [ask] gives the verdict under Standard of the commands that follow,
// one to a line with ⏎ for a line break. They are only ever read as text.
type sample struct {
	kind    string
	want    guard.Verdict
	command string
}

func samples(tb testing.TB) []sample {
	tb.Helper()
	files, err := filepath.Glob("testdata/commands/*.txt")
	if err != nil || len(files) == 0 {
		tb.Fatalf("no samples: %v", err)
	}
	var all []sample
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			tb.Fatal(err)
		}
		var want guard.Verdict
		for line := range strings.SplitSeq(string(text), "\n") {
			if slices.Contains([]string{"[deny]", "[ask]", "[allow]"}, line) {
				want = guard.Verdict(strings.Trim(line, "[]"))
			} else if line != "" {
				all = append(all, sample{filepath.Base(file), want, strings.ReplaceAll(line, "⏎", "\n")})
			}
		}
	}
	return all
}

func TestCommandsUnderStandard(t *testing.T) {
	f := newFixture(t)
	for _, s := range samples(t) {
		if got := f.standard(s.command); got.Verdict != s.want {
			t.Errorf("%s: %q: want %s, got %s: %s", s.kind, s.command, s.want, got.Verdict, got.Reason)
		}
	}
}
