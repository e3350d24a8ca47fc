package programs

import (
	"cmp"
	"path"
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/host"
	"belay/internal/guard/shell"
)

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
	if branch := cmp.Or(created, first(revisions)); len(paths) == 0 && branch != "" {
		if branch == "-" {
			branch = shell.Unknown.From("git")
		}
		root, _ := c.repository()
		c.checkedOut[root] = branch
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
