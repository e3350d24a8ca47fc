package programs

import (
	"cmp"
	"path"
	"strings"

	"belay/internal/guard/effect"
)

func (c *call) gitFetch(name string, o options) {
	if o.has("upload-pack") {
		c.Escapes = true
		c.runShell(o.value("upload-pack"))
	}
	address := o.operand(0)
	if strings.Contains(address, ":") {
		c.emit(effect.Effect{Kind: effect.Reach, Host: hostOf(address)})
	}
	for _, refspec := range o.from(1) {
		_, ref, _ := strings.Cut(refspec, ":")
		branch := strings.TrimPrefix(ref, "refs/heads/")
		if forced := o.has("f force") || strings.HasPrefix(refspec, "+"); forced && branch != "" && !strings.HasPrefix(branch, "refs/") {
			c.danger("Moves the branch " + branch + ", even if that drops commits")
		}
	}
	dir := cmp.Or(address, ".")
	if name == "clone" {
		dir = cmp.Or(o.operand(1), strings.TrimSuffix(path.Base(address), ".git"))
	} else if name != "init" {
		return
	}
	c.write(dir)
	c.view.NoteDir(c.keyOf(dir + "/.git"))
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
