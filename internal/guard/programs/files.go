package programs

import (
	"cmp"
	"path"
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/host"
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// fileFamily is the programs that make, move and remove files.
func fileFamily(name string) reader {
	switch name {
	case "rm", "grm", "unlink":
		return remove
	case "rimraf", "del-cli", "del", "trash", "trash-put":
		return func(c *call) { c.deleteTrees(parse(c.args, "").operands...) }
	case "gio":
		return func(c *call) {
			if o := parse(c.args, ""); wordlist.Has("trash remove", o.operand(0)) {
				c.deleteTrees(o.from(1)...)
			}
		}
	case "fdupes", "jdupes":
		return func(c *call) {
			if o := parse(c.args, ""); o.has("d delete") {
				c.delete(within(o.operands, "**/"+anyName)...)
			}
		}
	case "rmdir":
		return func(c *call) { c.write(parse(c.args, "").operands...) }
	case "shred", "srm", "wipe", "gshred":
		return func(c *call) {
			o := parse(c.args, "n iterations s size random-source")
			c.affect(effect.Effect{Kind: effect.Shred, Recursive: o.has("r R")}, o.operands...)
		}
	case "mv", "gmv":
		return move
	case "cp", "gcp", "install", "ditto":
		return copyFiles
	case "ln", "link":
		return link
	case "rename":
		return func(c *call) { c.write(parse(c.args, "").from(1)...) }
	case "mkdir":
		return makeDir
	case "mktemp":
		return makeTemp
	case "truncate":
		return func(c *call) { c.save(shell.Stream{}, parse(c.args, "s size r reference").operands...) }
	case "touch", "mkfifo", "fallocate":
		return func(c *call) { c.inert = true; c.write(parse(c.args, "r reference d t l m").operands...) }
	case "chmod", "chown", "chgrp", "chattr", "setfacl", "chflags":
		return reown
	case "dd":
		return dd
	case "find", "gfind":
		return find
	case "fd", "fdfind":
		return fd
	}
	return nil
}

func remove(c *call) {
	o := parse(c.args, "")
	c.inert = true
	if o.has("r R") || o.hasLong("recursive") {
		c.deleteTrees(o.operands...)
	} else {
		c.delete(o.operands...)
	}
}

// transfer is a source with the path that it ends up at.
type transfer struct{ from, to string }

// transfers pairs the operands of cp, mv and their kin.
func (c *call) transfers(o options) []transfer {
	target, sources := o.value("t target-directory"), o.operands
	into := target != ""
	if !into {
		if len(sources) < 2 {
			return nil
		}
		target, sources = last(sources), sources[:len(sources)-1]
		into = !o.has("T no-target-directory") && (len(sources) > 1 || c.isDir(target))
	}
	var pairs []transfer
	for _, source := range sources {
		for _, from := range c.expand(source) {
			to := target
			if into {
				to += "/" + path.Base(from)
			}
			pairs = append(pairs, transfer{from, to})
		}
	}
	return pairs
}

// expand returns the files that a word's wildcards match. A pattern for all
// that a directory holds stays one, since it is judged as that directory.
func (c *call) expand(word string) []string {
	if host.IsGlob(word) && shell.Known(word) && !strings.Contains(word, "**") && path.Base(word) != "*" {
		if files := c.Glob(c.path(word)); len(files) > 0 {
			return files
		}
	}
	return []string{word}
}

// carry notes that a file's text is now at another path.
func (c *call) carry(t transfer) {
	if text, ok := c.view.Written(c.keyOf(t.from)); ok {
		c.view.NoteFile(c.keyOf(t.to), text)
		c.content.copies(t.from, t.to)
	} else if c.isDir(t.from) {
		c.view.NoteDir(c.keyOf(t.to))
	} else {
		c.view.NoteCopy(c.keyOf(t.to), c.keyOf(t.from))
	}
}

func move(c *call) {
	o := parse(c.args, "t target-directory S suffix")
	for _, t := range c.transfers(o) {
		if o.has("n no-clobber b backup i interactive") && !host.IsGlob(t.from) && t.to != "/dev/null" {
			c.write(t.to)
			t.to += shell.Token.Of("") // nothing is replaced
		}
		c.affect(effect.Effect{Kind: effect.Move, To: c.path(t.to), Recursive: true}, t.from)
		c.carry(t)
	}
	c.inert = true
}

func copyFiles(c *call) {
	o := parse(c.args, "t target-directory S suffix m mode o owner g group")
	if c.name == "install" && o.has("d directory") {
		c.write(o.operands...)
		return
	}
	for _, t := range c.transfers(o) {
		if o.has("r R recursive a archive") || c.name == "ditto" {
			c.readTrees(t.from)
			c.copyTree(t)
		} else {
			c.read(t.from)
			c.write(t.to)
		}
		if t.from == "/dev/null" {
			c.save(shell.Stream{}, t.to)
		}
		c.carry(t)
	}
	c.inert = true
}

// copyTree writes the copy of what may be a directory, with its hidden entries,
// which is where settings are.
func (c *call) copyTree(t transfer) {
	c.writeTrees(t.to)
	if c.isDir(t.from) && shell.Known(t.from) {
		for _, entry := range c.Glob(c.path(t.from) + "/.*") {
			c.writeTrees(t.to + "/" + path.Base(entry))
		}
	}
}

func link(c *call) {
	o := parse(c.args, "t target-directory S suffix")
	if len(o.operands) == 1 && !o.has("t target-directory") {
		o.operands = append(o.operands, ".")
	}
	if o.has("n no-dereference h") && len(o.operands) == 2 {
		o.given = append(o.given, option{name: "T"})
	}
	for _, t := range c.transfers(o) {
		c.writeTrees(t.to)
		if !o.has("s symbolic") {
			c.read(t.from)
		} else if c.local() && shell.Known(t.from+t.to) {
			c.view.NoteLink(c.path(t.to), t.from)
		}
	}
}

func makeDir(c *call) {
	c.inert = true
	for _, dir := range parse(c.args, "m mode").operands {
		if !c.isDir(strings.TrimSuffix(dir, "/")) && shell.Known(dir) {
			c.write(dir)
			c.view.NoteDir(c.keyOf(dir))
		}
	}
}

func makeTemp(c *call) {
	o := parse(c.args, "p suffix")
	dir := cmp.Or(o.value("p tmpdir"), c.Variable("TMPDIR"))
	if template := o.operand(0); template != "" && !o.has("t p tmpdir") {
		dir = path.Dir(template)
	}
	name := c.path(dir) + "/tmp." + shell.Token.From("mktemp")
	if o.has("d directory") {
		c.view.NoteDir(c.key(name))
	}
	c.print(name)
}

func reown(c *call) {
	var files []string
	recursive, named := false, false
	for _, word := range c.args {
		switch {
		case word == "--recursive" || wordlist.Fits("-*R*", word) && word[1] != '-':
			recursive = true
		case strings.HasPrefix(word, "--reference"), wordlist.Has("-x -w -r -rw -rwx -wx -i -a -b", word):
			named = true
		case strings.HasPrefix(word, "-"):
		case named:
			files = append(files, word)
		default:
			named = true // the mode or the owner
		}
	}
	c.inert = true
	c.affect(effect.Effect{Kind: effect.Reown, Recursive: recursive}, files...)
}

func dd(c *call) {
	data, target := c.Stdin, ""
	for _, word := range c.args {
		switch key, file, _ := strings.Cut(word, "="); key {
		case "if":
			c.read(file)
			data = shell.Stream{Text: shell.Unknown.From("dd"), Sources: []string{path.Base(file)}}
		case "of":
			target = file
		}
	}
	switch {
	case target == "":
		c.out = data
	case !shell.Known(target):
		c.danger("Overwrites a file or a disk that cannot be known: " + target)
	default:
		c.save(data, target)
	}
}
