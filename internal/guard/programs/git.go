package programs

import (
	"cmp"
	"slices"
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/host"
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

func gitFamily(name string) reader {
	if name == "git" {
		return git
	}
	return nil
}

// versionControlDangers are the uses of git that lose work whatever the files
// are, and the same in other version control.
var versionControlDangers = []row{
	{"git-filter-repo bfg bfg*.jar", "", "--analyze", "Rewrites the repository's history"},
	{"hg", "purge|strip|rollback, revert --all|-a, update|up -C|--clean, push -f|--force", "", "Discards work in Mercurial"},
	{"svn", "revert -R|--recursive, cleanup --remove-unversioned, delete|rm *://*", "", "Discards work in Subversion"},
	{"jj", "abandon, op|operation abandon, restore, util gc --expire*", "restore *", "Discards work in Jujutsu"},
	{"sl fossil", "purge|clean, goto -C|--clean", "-n", "Discards uncommitted work"},
	{"p4", "revert|clean|obliterate", "-n|-a|-k", "Discards work in Perforce"},
	{"dvc", "gc|destroy, checkout|pull -f|--force", "--dry", "Discards data that DVC keeps"},
}

var gitDangers = []row{
	{uses: "reset --hard|--har|--ha|--merge", does: "Discards all uncommitted changes"},
	{uses: "clean -f|--f*", unless: "-n|--dry-run", does: "Deletes files that git does not track"},
	{uses: "stash drop|clear", does: "Deletes stashed work"},
	{uses: "branch -D, branch -d|--delete -f|--force", unless: "-r|--remotes", does: "Deletes a branch, even if its commits are on no other"},
	{uses: "branch -f|--force, branch -M|-C * *", does: "Moves a branch, even if that drops commits"},
	{uses: "worktree remove -f|--force, submodule deinit -f|--force", does: "Removes a working tree with its uncommitted changes"},
	{uses: "filter-branch|filter-repo, lfs migrate import|export", unless: "--analyze", does: "Rewrites the repository's history"},
	{uses: "update-ref -d|--delete|--stdin, update-ref refs/heads/*|head", does: "Deletes or moves a reference by hand"},
	{uses: "reflog expire|delete|drop, gc --prune=now|--prune=all, prune", unless: "-n", does: "Erases what git keeps for recovering lost commits"},
	{uses: "read-tree -u --reset, checkout-index -f|--force -a|--all, submodule update -f|--force", does: "Overwrites uncommitted changes"},
}

// The sources of what git prints.
const (
	theRepository  = "the repository"
	earlierVersion = "a committed file"
)

// gitLooks are the uses of git that only read.
const gitLooks = `status|log|diff|show|blame|annotate|grep|shortlog|describe|whatchanged|cherry|version|help|range-diff,
	rev-parse|rev-list|ls-files|ls-tree|cat-file|merge-base|name-rev|for-each-ref|show-ref|show-branch|diff-tree|diff-index,
	check-ignore|check-attr|count-objects, stash|worktree|notes list|show, remote get-url, submodule status, reflog show`

func git(c *call) {
	global := parseLeading(c.args, "C c git-dir work-tree namespace config-env")
	for _, dir := range global.values("C work-tree") {
		c.chdir(dir)
	}
	words := global.operands
	if len(words) == 0 || slices.Contains(words, "--help") {
		c.looks = true
		return
	}
	c.inert, c.looks = true, fitsAny(gitLooks, words)
	if len(global.given) > 0 { // so that a profile's "git push" covers "git -C dir push"
		c.alsoKnownAs("git " + shell.Quote(words))
	}
	for _, setting := range global.values("c config-env") {
		c.gitOverride(setting, words)
	}
	if i := slices.IndexFunc(gitDangers, func(r row) bool { return r.fits(words) }); i >= 0 && (global.has("git-dir") || !c.inScratchRepository()) {
		c.danger(gitDangers[i].does + ": " + c.quote("git", words))
	}
	c.gitSubcommand(words[0], words[1:])
}

func (c *call) gitSubcommand(name string, words []string) {
	switch name {
	case "push":
		c.gitPush(parse(words, "o push-option repo receive-pack exec"))
	case "checkout", "switch":
		c.gitCheckout(name, parse(words, "b B c C orphan conflict pathspec-from-file"))
	case "restore":
		c.gitRestore(parse(words, "s source pathspec-from-file"))
	case "reset":
		if parse(words, "").hasLong("hard") {
			c.discard(host.Modified|host.Staged, ":/")
		}
	case "clean":
		c.gitClean(parse(words, "e exclude"))
	case "rm":
		c.gitRemove(parse(words, ""))
	case "mv":
		c.args = words
		move(c)
	case "config":
		c.gitConfig(parse(words, "f file type default"))
	case "apply", "am":
		if o := parse(words, "p directory exclude include"); !o.has("check stat numstat cached") {
			c.applyPatchFrom(o.operands)
			if o.has("R reverse") && c.readsRepository() {
				c.discard(host.Modified, ":/")
			}
		}
	case "clone", "fetch", "pull", "ls-remote", "init":
		c.gitFetch(name, parse(words, "b branch depth o origin c config reference filter j jobs template upload-pack initial-branch"))
	case "branch", "tag", "remote", "reflog":
		o := parse(words, "contains no-contains merged no-merged points-at sort format n")
		c.looks = c.looks || (len(o.operands) == 0 || o.has("l list")) && !o.has("u set-upstream-to unset-upstream edit-description")
		if o.has("show-current") {
			c.printBranch()
		}
	case "add":
		c.read(parse(words, "").operands...)
	case "rev-parse":
		c.gitRevParse(words)
	case "ls-files":
		c.gitListFiles(parse(words, "x exclude"))
	default:
		c.gitRunsOrWrites(name, words)
	}
}

// gitRunsOrWrites reads the subcommands that can run a command or name an output file.
func (c *call) gitRunsOrWrites(name string, words []string) {
	o := parse(words, "m message output x exec extcmd b B")
	c.writeByOption(o.values("output")...)
	switch {
	case name == "submodule" && o.operand(0) == "foreach":
		c.runShell(strings.Join(parseLeading(words[slices.Index(words, "foreach")+1:], "").operands, " "))
	case name == "bisect" && o.operand(0) == "run":
		c.exec(words[1:])
	case name == "rebase" || name == "difftool":
		c.Escapes = c.Escapes || o.has("x exec extcmd")
		c.runShell(strings.Join(o.values("x exec extcmd"), "\n"))
	case name == "worktree" && o.operand(0) == "add":
		c.view.NoteDir(c.keyOf(o.operand(1)))
	case name == "credential" && o.operand(0) == "fill":
		c.say(effect.Catastrophe, "Prints the password that git has stored")
	case o.has("ext-diff open-files-in-pager") || name == "grep" && o.has("O"):
		c.looks, c.Escapes = false, true
	case name == "diff" && o.has("no-index"):
		c.readTrees(o.operands...)
	case name == "diff" && o.has("name-only"):
		c.printLines([]string{"**/" + anyName})
	case name == "show" && strings.Contains(o.operand(0), ":") && !o.has("output"):
		c.out.Sources = []string{earlierVersion}
	case wordlist.Has("describe rev-list merge-base symbolic-ref", name), name == "log" && o.has("format pretty") && !o.has("p patch"):
		// These print the names of commits, not files.
	default:
		c.out.Sources = []string{theRepository}
	}
}

// readsRepository reports whether the program's input comes from git, as a diff or an archive does.
func (c *call) readsRepository() bool { return slices.Contains(c.Stdin.Sources, theRepository) }

// inScratchRepository reports whether the call itself made the repository that
// git runs in, in a temporary directory.
func (c *call) inScratchRepository() bool {
	dir := c.view.Resolve(c.Dir + "/.git")
	return c.local() && c.view.IsTemporary(dir) && c.view.IsDir(dir) && !c.view.OnDisk(dir)
}

func (c *call) repository() (root string, ok bool) {
	if !c.local() || !shell.Known(c.Dir) {
		return "", false
	}
	return c.view.Repository(c.view.Resolve(c.Dir))
}

// branches returns the current branch and a remote's default one, or "".
func (c *call) branches(remote string) (current, standard string) {
	root, ok := c.repository()
	if ok {
		current, standard = c.view.Branches(root, remote)
	}
	return cmp.Or(c.checkedOut[root], current), standard
}

// isDefault goes by the usual names where the remote's default branch is not known.
func isDefault(branch, standard string) bool {
	return branch == standard || standard == "" && wordlist.Has("main master trunk", branch)
}

func (c *call) printBranch() {
	if current, _ := c.branches("origin"); current != "" {
		c.print(current)
	}
}

func (c *call) gitRevParse(words []string) {
	root, found := c.repository()
	switch strings.Join(words, " ") {
	case "--show-toplevel":
		if found {
			c.print(root)
		}
	case "--git-dir", "--git-common-dir", "--absolute-git-dir":
		if found {
			c.print(root + "/.git")
		}
	case "--abbrev-ref HEAD":
		c.printBranch()
	case "HEAD", "--short HEAD":
		c.print(shell.Token.From("git"))
	}
}

func (c *call) gitListFiles(o options) {
	if o.has("o others i ignored") {
		return
	}
	patterns := []string{"**/" + anyName}
	if len(o.operands) > 0 && strings.HasPrefix(o.operands[0], "*") {
		patterns = nil
		for _, spec := range o.operands {
			patterns = append(patterns, "**/"+spec)
		}
	}
	c.printLines(patterns)
}
