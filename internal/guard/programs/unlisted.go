package programs

import (
	"slices"
	"strings"

	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// The words in which programs that no table lists spell what cannot be undone.
const (
	removing  = "destroy|nuke|wipe|delete|drop|purge|truncate|terminate|revoke|undeploy|delete-*|destroy-*|remove-*|*:destroy|*:delete|*:drop|*:wipe"
	resetting = "reset|flush|clean|empty|fresh"
	shipping  = "publish|unpublish|deploy|*-deploy"
	confirmed = "-f|--force|--yes|-y|--auto-approve|--confirm|--no-confirm"

	looksDestructive = "Destroys something, by the look of its words"
)

// unlistedDangers are tried on a program's subcommand and options, not on its other words.
var unlistedDangers = []row{
	{uses: "... " + removing, unless: harmlessSubcommands, does: looksDestructive},
	{uses: "... push|revert|rollback|downgrade " + confirmed, unless: harmlessSubcommands, does: looksDestructive},
	{uses: "--no-dry-run|--force-reset|--accept-data-loss|--drop", does: looksDestructive},
	{uses: "... " + resetTasks + "|migrate:fresh|migrate:reset, ... db|database|schema|migrate " + resetting, unless: harmlessSubcommands, does: resetsDatabase},
	// A message broker's publish takes a topic and a message.
	{uses: "... " + shipping, unless: harmlessSubcommands + ", publish * *", does: "Publishes or deploys, by the look of its words"},
}

// harmlessSubcommands are those after which such a word is only a name.
const harmlessSubcommands = "... test|tests|search|find|show|list|get|new|generate|g|add|create|explain|docs|cache|caches|logs|status|describe|install|build|target"

// takeNames are the programs whose first words are the names of tests, topics or files.
const takeNames = "jest vitest mocha ava pytest unittest rspec phpunit pest behave ctest tox nox pydoc perldoc info help say"

// unlisted reads a program that no family knows. It is taken to read the paths
// that it is given, other than keys that it uses, and to write its output file.
func unlisted(c *call) {
	if !strings.Contains(c.Args[0], "/") && !wordlist.Has(takeNames, c.name) {
		c.guessFromWords()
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

func (c *call) guessFromWords() {
	words := subcommandAndOptions(c.args)
	if i := slices.IndexFunc(unlistedDangers, func(r row) bool { return r.fits(words) }); i >= 0 {
		c.danger(unlistedDangers[i].does + ": " + c.line())
	}
	if wordlist.HasAny("sql query --sql --query", c.args) {
		c.runSQL(slices.DeleteFunc(slices.Clone(c.args), func(word string) bool { return !strings.Contains(word, " ") })...)
	}
}

// maxSubcommand is the most words that a subcommand has.
const maxSubcommand = 4

// subcommandAndOptions drops the words that may be an option's value, and all
// operands from the first path on.
func subcommandAndOptions(args []string) []string {
	var words []string
	isValue, ended, operands := false, false, 0
	for _, word := range args {
		switch {
		case strings.HasPrefix(word, "-"):
			words = append(words, word)
		case isValue:
		case ended || strings.ContainsAny(word, "/. ") || operands == maxSubcommand:
			ended = true
		default:
			words, operands = append(words, word), operands+1
		}
		isValue = strings.HasPrefix(word, "-") && !strings.Contains(word, "=") && !fitsWord(confirmed, word) || word == "-f"
	}
	return words
}

// maxBeforeCommand bounds the words between "exec" or "--" and the command that follows.
const maxBeforeCommand = 4

// findCommand reads a command among the words of a wrapper that no family knows,
// and reports whether there is one.
func (c *call) findCommand() bool {
	expected := 0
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
