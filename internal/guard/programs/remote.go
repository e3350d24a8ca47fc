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

// remoteFamily is the programs that run commands on, or copy files to, another machine.
func remoteFamily(name string) reader {
	switch name {
	case "ssh", "autossh", "mosh":
		return ssh
	case "scp":
		return func(c *call) { c.copyBetween(parse(c.args, "i P o F J c l S")) }
	case "sftp":
		return sftp
	case "rsync":
		return rsync
	case "ansible":
		return ansible
	case "pssh", "parallel-ssh", "pdsh", "clush":
		return func(c *call) {
			c.runOn("several hosts", strings.Join(parseLeading(c.args, "h H l p t o e x O w g").operands, " "))
		}
	case "salt", "salt-ssh":
		return func(c *call) {
			if o := parse(c.args, ""); o.operand(1) == "cmd.run" {
				c.runOn(o.operand(0), o.operand(2))
			}
		}
	case "vagrant", "fly", "flyctl", "heroku":
		return platformShell
	}
	return nil
}

// server returns the world of another machine, whose home directory is taken
// to have the same path as the local one.
func (c *call) server(name string) world {
	w := c.world
	w.site, w.mounts = effect.Site{Name: "on " + name, Kind: effect.Server}, nil
	return w
}

func (c *call) runOn(name, line string) {
	c.Dir, c.Env = c.view.Home, nil
	c.runScript(c.server(name), line, nil)
}

const sshValued = "B b c D E e F I i J L l m O o P p Q R S W w"

func ssh(c *call) {
	o := parseLeading(c.args, sshValued)
	if len(o.operands) == 0 {
		return
	}
	address := hostOf(o.operand(0))
	c.send(address, c.Stdin.Sources)
	line := strings.Join(parseLeading(o.from(1), sshValued).operands, " ")
	c.inert = true // the command itself says what it runs
	c.runOn(address, cmp.Or(line, "sh"))
}

func sftp(c *call) {
	var files []string
	for line := range strings.Lines(c.Stdin.Text) {
		if words := strings.Fields(line); wordlist.Has("put mput", first(words)) {
			files = append(files, parse(words[1:], "").operand(0))
		}
	}
	c.readTrees(files...)
	c.send(hostOf(parse(c.args, sshValued).operand(0)), files)
}

func platformShell(c *call) {
	o := parse(c.args, "c command C a app")
	switch verb := o.operand(0); {
	case verb == "ssh":
		c.runOn(c.name, o.value("c command C"))
	case verb == "pg:psql" || verb == "psql":
		c.runSQL(o.value("c command"), c.Stdin.Text)
	case c.name == "heroku" && verb == "run":
		c.execAt(container(c.name), "", nil, append(strings.Fields(o.operand(1)), o.from(2)...))
	}
}

func ansible(c *call) {
	o := parse(c.args, "a args m module-name i inventory u user e l limit f private-key")
	switch module := path.Ext("." + o.value("m module-name")); {
	case wordlist.Has(". .shell .command .raw", module):
		c.runOn(o.operand(0), o.value("a args"))
	case !wordlist.Has(".ping .setup .debug .stat", module) && !o.has("check C"):
		c.danger(changesInfra + ": ansible " + o.value("m module-name"))
	}
}

// splitRemote divides host:path.
func splitRemote(word string) (address, file string, remote bool) {
	before, file, ok := strings.Cut(word, ":")
	if !ok || strings.Contains(before, "/") || host.IsAbs(word) {
		return "", word, false
	}
	return hostOf(word), file, true
}

// copyBetween reads a copy in which any side may be on another machine.
func (c *call) copyBetween(o options) {
	address, _, uploads := splitRemote(last(o.operands))
	for _, t := range c.transfers(options{operands: o.operands}) {
		from, file, downloads := splitRemote(t.from)
		switch {
		case downloads:
			c.send(from, nil)
			c.server(from).emit(effect.Effect{Kind: effect.Read, Path: c.onServer(file)})
		case uploads:
			c.readTrees(t.from)
			c.send(address, []string{t.from})
		default:
			c.readTrees(t.from)
		}
		if _, file, _ := splitRemote(t.to); uploads {
			c.server(address).emit(effect.Effect{Kind: effect.Write, Path: c.onServer(file)})
		} else {
			c.copyTree(t)
		}
	}
}

func (c *call) onServer(file string) string {
	return shell.Path(c.view.Home, strings.TrimPrefix(strings.TrimPrefix(file, "~/"), "~"))
}

func rsync(c *call) {
	o := parse(c.args, "e rsh exclude include exclude-from include-from files-from f filter chmod chown rsync-path port bwlimit timeout link-dest backup-dir password-file log-file")
	if o.has("n dry-run list-only") || len(o.operands) < 2 {
		return
	}
	c.Escapes = c.Escapes || o.has("e rsh")
	sources, target := o.operands[:len(o.operands)-1], last(o.operands)
	for i, source := range sources {
		if strings.HasSuffix(source, "/") { // the directory's contents, not itself
			sources[i] += "."
		}
	}
	c.copyBetween(o)
	if o.has("remove-source-files") {
		c.moveAway(slices.DeleteFunc(slices.Clone(sources), func(source string) bool { return strings.Contains(source, ":") }))
	}
	if !o.has("del delete delete-before delete-during delete-delay delete-after delete-excluded") {
		return
	}
	for _, source := range sources {
		address, dir, remote := splitRemote(target)
		emptied := cmp.Or(dir, ".") + "/" + path.Base(source) + "/*"
		if remote {
			c.server(address).emit(effect.Effect{Kind: effect.Delete, Path: c.onServer(emptied), Recursive: true})
		} else {
			c.deleteTrees(emptied)
		}
	}
}
