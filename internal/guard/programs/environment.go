package programs

import (
	"path"
	"slices"
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

const (
	theEnvironment   = "the environment"
	dumpsEnvironment = "Prints the whole environment, with any secrets in it"
)

func showVariables(c *call) {
	c.looks = true
	if o := parse(c.args, ""); len(o.operands) == 0 && !o.has("f F") && c.name != "local" && c.name != "readonly" {
		c.showEnvironment()
	}
}

// showEnvironment dumps the environment, unless a search picks from it.
func (c *call) showEnvironment() {
	c.looks = true
	c.out.Sources = []string{theEnvironment}
	if !wordlist.HasAny("grep egrep rg wc cut", c.Readers) {
		c.say(effect.Overreach, dumpsEnvironment)
	}
}

func namesSecrets(pattern string) bool {
	return len(pattern) < 2 || wordlist.Matches("*key* *token* *secret* *pass* *credential* .*", strings.ToLower(pattern))
}

func env(c *call) {
	o := parseLeading(c.args, "u unset C chdir S split-string P")
	words := o.operands
	if first(words) == "-" {
		words = words[1:]
	}
	c.looks = true
	c.chdir(o.value("C chdir"))
	switch {
	case o.has("S split-string"):
		c.runShell(o.value("S split-string") + " " + shell.Quote(words))
	case slices.ContainsFunc(words, func(word string) bool { return !isAssignment(word) }):
		c.exec(words)
	case !o.has("i ignore-environment"):
		c.showEnvironment()
	}
}

// withoutSecrets makes the plain values in a file of settings unknown, so that
// none is quoted in what the guard reports.
func withoutSecrets(file, text string) string {
	if !wordlist.Matches("*.env .env* *secret* *credential*", path.Base(file)) {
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
