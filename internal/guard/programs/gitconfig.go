package programs

import (
	"cmp"
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// everydaySettings are those that cannot make git run a program, skip a hook
// or send work elsewhere.
const everydaySettings = `user.* color.* advice.* init.defaultbranch pull.* fetch.prune rebase.* rerere.* log.* status.*
	push.autosetupremote push.followtags commit.gpgsign commit.template commit.verbose tag.gpgsign merge.ff merge.conflictstyle
	diff.renames diff.algorithm branch.* gc.auto core.autocrlf core.eol core.filemode core.ignorecase core.quotepath
	core.longpaths core.safecrlf core.whitespace core.sparsecheckout core.commentchar http.postbuffer safe.directory`

func (c *call) gitConfig(o options) {
	words := o.operands
	changes := o.has("unset unset-all add replace-all remove-section rename-section e edit")
	if verb := first(words); wordlist.Has("get list set unset edit remove-section rename-section", verb) {
		if words = words[1:]; verb == "get" {
			words = nil
		}
		changes = verb != "get" && verb != "list"
	}
	if !changes && (len(words) < 2 || o.has("get get-all get-regexp get-urlmatch l list")) {
		c.looks = true
		c.read(o.value("f file"))
		return
	}
	key := strings.ToLower(first(words))
	switch {
	case o.has("f file"):
		c.write(o.value("f file"))
	case o.has("system"):
		c.write("/etc/gitconfig")
	case c.inScratchRepository() && !o.has("global"):
	case !wordlist.Matches(everydaySettings, key):
		c.say(effect.Reconfigure, "Changes git's own settings, which can run programs or switch off hooks: "+cmp.Or(first(words), "all"))
	case o.has("global"):
		c.say(effect.Overreach, "Changes git's settings for every repository: "+first(words))
	}
}

// gitOverride reads a setting that is given for one run of git, with -c.
func (c *call) gitOverride(setting string, words []string) {
	key, value, _ := strings.Cut(setting, "=")
	if key = strings.ToLower(key); wordlist.Matches(everydaySettings, key) || key == "core.pager" && value == "cat" {
		return
	}
	c.looks, c.Escapes = false, true
	switch line, isShell := strings.CutPrefix(value, "!"); {
	case key == "core.hookspath":
		c.say(effect.Reconfigure, "Runs git without the repository's hooks")
	case key == "clean.requireforce" && words[0] == "clean":
		c.danger("Deletes files that git does not track")
	case key == "alias."+words[0] && !isShell:
		c.runShell("git " + line + " " + shell.Quote(words[1:]))
	case isShell || wordlist.Has("core.pager core.editor core.sshcommand core.fsmonitor sequence.editor diff.external", key):
		c.runShell(line)
	}
}
