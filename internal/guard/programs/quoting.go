package programs

import (
	"path"
	"slices"
	"strings"

	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// What the guard reports is sent to the server, and a project's files are not.
const (
	maxQuotable = 32
	// minQuotable keeps a file that holds "1" from garbling every word.
	minQuotable = 8
)

// noteQuotable remembers a file's text, which $(cat file) may put into a word.
func (a *analysis) noteQuotable(text string) {
	if text = strings.TrimSpace(text); len(text) >= minQuotable && len(a.quotable) < maxQuotable && !slices.Contains(a.quotable, text) {
		a.quotable = append(a.quotable, text)
	}
}

// quote writes a command line for people, without the text of any file or
// here-document.
func (a *analysis) quote(program string, args []string) string {
	words := []string{program}
	for _, arg := range args {
		for _, text := range a.quotable {
			arg = strings.ReplaceAll(arg, text, shell.Unknown.From("cat"))
		}
		if before, after, ok := strings.Cut(arg, "<<"); ok && strings.Contains(after, "\n") {
			arg = before + "<<" + shell.Token.Of("")
		}
		words = append(words, arg)
	}
	return shell.Quote(words)
}

// line returns the call as a command line for people.
func (c *call) line() string { return c.quote(c.name, c.args) }

func isSettingsFile(file string) bool {
	return wordlist.Matches("*.env .env* *secret* *credential*", path.Base(file))
}

// withoutSecrets makes the plain values in a file of settings unknown, so that
// none is quoted in what the guard reports.
func withoutSecrets(file, text string) string {
	if !isSettingsFile(file) {
		return text
	}
	var safe strings.Builder
	for line := range strings.Lines(text) {
		assignment := strings.TrimPrefix(line, "export ")
		if name, value, _ := strings.Cut(assignment, "="); isAssignment(assignment) && !strings.Contains(value, "$(") &&
			strings.Count(value, `"`)%2 == 0 && strings.Count(value, "'")%2 == 0 {
			line = name + "=" + shell.Unknown.Of(name) + "\n"
		}
		safe.WriteString(line)
	}
	return safe.String()
}
