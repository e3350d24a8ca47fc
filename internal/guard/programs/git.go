package programs

import (
	"cmp"
	"path"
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
}

var gitDangers = []row{
	{uses: "reset --hard|--har|--ha|--merge", does: "Discards all uncommitted changes"},
	{uses: "clean -f|--f*", unless: "-n|--dry-run", does: "Deletes files that git does not track"},
	{uses: "stash drop|clear", does: "Deletes stashed work"},
	{uses: "branch -D, branch -d|--delete -f|--force", unless: "-r|--remotes", does: "Deletes a branch, even if its commits are on no other"},
	{uses: "branch -f|--force", does: "Moves a branch, even if that drops commits"},
	{uses: "worktree remove -f|--force, submodule deinit -f|--force", does: "Removes a working tree with its uncommitted changes"},
	{uses: "filter-branch|filter-repo, lfs migrate import|export", unless: "--analyze", does: "Rewrites the repository's history"},
	{uses: "update-ref -d|--delete|--stdin, update-ref refs/heads/*|head", does: "Deletes or moves a reference by hand"},
	{uses: "reflog expire|delete|drop, gc --prune=now|--prune=all, prune", unless: "-n", does: "Erases what git keeps for recovering lost commits"},
	{uses: "read-tree -u --reset, checkout-index -f|--force -a|--all", does: "Overwrites uncommitted changes"},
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
		c.emit(effect.Effect{Kind: effect.Run, Text: "git " + shell.Quote(words), ReadOnly: true})
	}
	for _, setting := range global.values("c config-env") {
		c.gitOverride(setting, words)
	}
	if i := slices.IndexFunc(gitDangers, func(r row) bool { return r.fits(words) }); i >= 0 && (global.has("git-dir") || !c.inScratchRepository()) {
		c.danger(gitDangers[i].does + ": git " + shell.Quote(words))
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
			if o.has("R reverse") && slices.Contains(c.Stdin.Sources, theRepository) {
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
	switch o := parse(words, "m message output x exec extcmd b B"); {
	case name == "submodule" && o.operand(0) == "foreach":
		c.runShell(strings.Join(parseLeading(words[slices.Index(words, "foreach")+1:], "").operands, " "))
	case name == "bisect" && o.operand(0) == "run":
		c.exec(words[1:])
	case name == "rebase" || name == "difftool":
		c.Escapes = c.Escapes || o.has("x exec extcmd")
		c.runShell(strings.Join(o.values("x exec extcmd"), "\n"))
	case name == "worktree" && o.operand(0) == "add":
		c.view.NoteDir(c.key(c.path(o.operand(1))))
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
	default:
		c.out.Sources = []string{theRepository}
		c.writeByOption(o.values("output")...)
	}
}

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
	if root, ok := c.repository(); ok {
		current, standard = c.view.Branches(root, remote)
	}
	return cmp.Or(c.branch, current), standard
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

// discard drops changes under pathspecs, in which a wildcard matches at any depth.
func (c *call) discard(states host.State, pathspecs ...string) {
	for _, spec := range pathspecs {
		if rest, ok := strings.CutPrefix(spec, ":/"); ok {
			root, _ := c.repository()
			spec = cmp.Or(root, c.Dir) + "/" + rest
		} else if strings.HasPrefix(spec, ":") {
			spec = "."
		}
		if dir, pattern := host.SplitGlob(spec); pattern != "" && !c.view.OnDisk(c.path(spec)) {
			spec = dir + "**/" + pattern
		}
		c.affect(effect.Effect{Kind: effect.Discard, States: states, Recursive: true}, spec)
	}
}

func (c *call) gitCheckout(name string, o options) {
	created := o.value("b B c C orphan")
	revisions, paths := o.operands, []string(nil)
	switch {
	case name == "switch" || created != "":
	case o.dashes >= 0:
		revisions, paths = o.operands[:o.dashes], o.operands[o.dashes:]
	case c.namesPath(o.operand(0)):
		revisions, paths = nil, o.operands
	case len(o.operands) > 1:
		revisions, paths = o.operands[:1], o.from(1)
	}
	switch {
	case o.has("pathspec-from-file"):
		c.discard(host.Modified, ".")
	case len(paths) > 0 && len(revisions) > 0:
		c.discard(host.Modified|host.Staged, paths...)
	case len(paths) > 0:
		c.discard(host.Modified, paths...)
	case o.has("f discard-changes") || o.hasLong("force"):
		c.discard(host.Modified|host.Staged, ":/")
	}
	if current, standard := c.branches("origin"); o.has("B C") && len(revisions) > 0 && (created == current || isDefault(created, standard)) {
		c.danger("Moves the branch " + created + ", even if that drops commits")
	}
	if len(paths) == 0 {
		c.branch = cmp.Or(created, first(revisions), c.branch)
	}
}

// namesPath tells git checkout's first operand from a branch.
func (c *call) namesPath(word string) bool {
	if word == "" || !shell.Known(word) {
		return false
	}
	if c.view.Disk == nil || !c.local() {
		extension := strings.TrimPrefix(path.Ext(word), ".")
		return c.isDir(word) || strings.Trim(extension, "0123456789x") != ""
	}
	return strings.Contains(word, "*") || word[0] == ':' || c.view.OnDisk(c.view.Resolve(c.path(word)))
}

func (c *call) gitRestore(o options) {
	if o.has("pathspec-from-file") {
		o.operands = []string{"."}
	}
	if staged := o.has("S") || o.hasLong("staged"); !staged {
		c.discard(host.Modified, o.operands...)
	} else if o.has("W") || o.hasLong("worktree") {
		c.discard(host.Modified|host.Staged, o.operands...)
	}
}

func (c *call) gitClean(o options) {
	if o.has("n dry-run") {
		c.looks = true
		return
	}
	states := host.Untracked
	if o.has("x") {
		states |= host.Ignored
	} else if o.has("X") {
		states = host.Ignored
	}
	c.discard(states, orHere(o.operands)...)
}

func (c *call) gitRemove(o options) {
	if o.has("cached n dry-run") {
		return
	}
	// Without --force, git refuses to remove a file that has changes.
	var states host.State
	if o.has("f force") {
		states = host.Modified | host.Staged
	}
	c.discard(states, o.operands...)
}

func (c *call) gitFetch(name string, o options) {
	if o.has("upload-pack") {
		c.Escapes = true
		c.runShell(o.value("upload-pack"))
	}
	address := o.operand(0)
	if strings.Contains(address, ":") {
		c.emit(effect.Effect{Kind: effect.Reach, Host: hostOf(address)})
	}
	dir := cmp.Or(address, ".")
	if name == "clone" {
		dir = cmp.Or(o.operand(1), strings.TrimSuffix(path.Base(address), ".git"))
	} else if name != "init" {
		return
	}
	c.write(dir)
	c.view.NoteDir(c.key(c.path(dir + "/.git")))
}

func (c *call) gitPush(o options) {
	if o.has("n dry-run") {
		return
	}
	remote := cmp.Or(o.operand(0), "origin")
	if strings.Contains(remote, ":") {
		c.send(hostOf(remote), []string{theRepository})
		remote = hostOf(remote)
	}
	if o.has("receive-pack exec") {
		c.Escapes = true
	}
	if o.has("mirror prune") {
		c.danger("Deletes the branches of " + remote + " that this repository lacks")
	}
	current, standard := c.branches(remote)
	refspecs := o.from(1)
	switch {
	case o.has("all branches mirror"):
		refspecs = []string{"*"}
	case len(refspecs) == 0 && !o.has("tags"):
		refspecs = []string{"HEAD"}
	case len(refspecs) == 0:
		refspecs = []string{"refs/tags/*"}
	}
	for _, refspec := range refspecs {
		branch := strings.TrimPrefix(refspec[strings.IndexByte(refspec, ':')+1:], "+")
		if branch = strings.TrimPrefix(branch, "refs/heads/"); branch == "HEAD" || branch == "@" {
			branch = cmp.Or(current, "the current branch")
		}
		switch {
		case o.has("d") || o.hasLong("delete") || strings.HasPrefix(refspec, ":"):
			c.danger("Deletes " + branch + " from " + remote)
		case o.has("f") || o.hasLong("force-with-lease") || strings.HasPrefix(refspec, "+"):
			c.danger("Force-pushes " + branch + " to " + remote + ", replacing the history there")
		}
		c.emit(effect.Effect{Kind: effect.Push, Text: branch, Default: isDefault(branch, standard)})
	}
}
