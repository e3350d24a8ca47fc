package programs

import (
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
	// What is made of a file such as .env is taken for assignments.
	for len(words) > 1 && shell.KnownStart(words[0]) == "" && !shell.Downloaded.In(words[0]) && slices.ContainsFunc(c.Sources, isSettingsFile) {
		words, c.Steered = words[1:], true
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
