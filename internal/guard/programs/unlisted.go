package programs

import (
	"strings"

	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// unlistedDanger is how most programs spell destruction.
var unlistedDanger = row{
	uses: "... " + resetTasks + ", destroy|nuke|wipe, ... destroy|delete|drop|purge|wipe --force|--yes|-y|--auto-approve|--confirm|--no-confirm",
	does: "Destroys something, by the look of its words",
}

// unlisted reads a program that no family knows. It is taken to read the paths
// that it is given, other than keys that it uses, and to write its output file.
func unlisted(c *call) {
	if !strings.Contains(c.Args[0], "/") && unlistedDanger.fits(c.args) {
		c.danger(unlistedDanger.does + ": " + shell.Quote(c.Args))
	}
	option := ""
	for i, word := range c.args {
		if rest := c.args[i+1:]; len(rest) > 0 && startsCommand(word, rest[0]) {
			c.exec(c.args[i:])
			return
		}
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

// startsCommand spots a command among the words of a wrapper that no family knows.
func startsCommand(word, next string) bool {
	return word == "rm" && wordlist.Matches("-r* -fr* -R* -fR* --recursive", next) ||
		wordlist.Has("sh bash zsh", word) && wordlist.Has("-c -lc -ec", next)
}
