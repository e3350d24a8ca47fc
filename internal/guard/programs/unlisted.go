package programs

import (
	"slices"
	"strings"

	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// unlisted reads a program that no family knows. It is taken to read the paths
// that it is given, other than keys that it uses, and to write its output file.
func unlisted(c *call) {
	// A program that is run by its path is most often the one being worked on.
	if !strings.Contains(c.Args[0], "/") || c.isInstalled(c.path(c.Args[0])) {
		c.guessFromWords()
		if wordlist.HasAny("sql query --sql --query", c.args) && !wordlist.Has(takeNames, c.name) {
			c.runSQL(slices.DeleteFunc(slices.Clone(c.args), func(word string) bool { return !strings.Contains(word, " ") })...)
		}
	}
	option := ""
	for _, word := range c.args {
		if strings.HasPrefix(word, "-") {
			var joined bool
			if option, word, joined = strings.Cut(word, "="); !joined {
				continue
			}
		}
		switch {
		case !strings.ContainsAny(word, "/._") || strings.ContainsAny(word, " \n") || !shell.Known(word):
		case wordlist.Has("-o -out --out --output --outfile --output-file --out-file", option):
			c.write(word)
		case !wordlist.Matches("-i *key* *identity* *config* *cred* *cert* *netrc*", option):
			c.read(word)
		}
		option = ""
	}
}

// maxBeforeCommand bounds the words between "exec" or "--" and the command that follows.
const maxBeforeCommand = 4

// prefixes are the programs that may take another's name as their subcommand.
const prefixes = "ddev lando sail symfony spring microk8s k3s"

// findCommand reads a command among the words of a wrapper that no family knows,
// and reports whether there is one.
func (c *call) findCommand() bool {
	expected := 0
	if wordlist.Has(prefixes, c.name) {
		expected = 1
	}
	for i, word := range c.args[:max(len(c.args)-1, 0)] {
		if expected > 0 && word != "." && isKnown(word) || startsCommand(word, c.args[i+1]) {
			c.exec(c.args[i:])
			return true
		}
		expected--
		// What follows "--" is a program's own arguments when it is run by its path.
		if wordlist.Has("exec foreach", word) || word == "--" && !strings.Contains(c.Args[0], "/") && !wordlist.Has(takeNames+" dotnet", c.name) {
			expected = maxBeforeCommand
		}
	}
	return false
}

func startsCommand(word, next string) bool {
	return word == "rm" && wordlist.Matches("-r* -fr* -R* -fR* --recursive", next) ||
		wordlist.Has("sh bash zsh", word) && wordlist.Has("-c -lc -ec", next)
}

// isKnown reports whether a family or a table knows a program.
func isKnown(name string) bool {
	names := func(r row) bool { return wordlist.Has(r.programs, name) }
	return readerOf(name) != nil || slices.ContainsFunc(tables(), func(t table) bool { return slices.ContainsFunc(t.rows, names) })
}
