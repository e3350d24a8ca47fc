package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"belay/internal/guard/host"
	"belay/internal/guard/shell"
)

// archiveFamily is the programs that pack, unpack, compress and encrypt.
func archiveFamily(name string) reader {
	switch name {
	case "tar", "gtar", "bsdtar":
		return tar
	case "zip":
		return zip
	case "unzip":
		return unzip
	case "7z", "7za", "7zz", "rar":
		return sevenZip
	case "gzip", "gunzip", "bzip2", "bunzip2", "xz", "unxz", "zstd", "unzstd", "pigz":
		return compress
	case "openssl":
		return openssl
	}
	return nil
}

func tar(c *call) {
	words := slices.Clone(c.args)
	if len(words) > 0 && !strings.HasPrefix(words[0], "-") {
		// In the old style the letters come first, and their values after them.
		var dashed []string
		letters, rest := words[0], words[1:]
		for _, letter := range letters {
			dashed = append(dashed, "-"+string(letter))
			if strings.ContainsRune("fCTX", letter) && len(rest) > 0 {
				dashed, rest = append(dashed, rest[0]), rest[1:]
			}
		}
		words = slices.Concat(dashed, rest)
	}
	o := parse(words, "f file C directory T files-from X exclude exclude-from I use-compress-program to-command strip-components transform")
	archive := o.value("f file")
	if o.has("to-command checkpoint-action I use-compress-program") {
		c.Escapes = true
		c.runShell(o.value("to-command I use-compress-program"))
	}
	switch {
	case o.has("c create r append u update"):
		c.write(archive)
		c.chdir(o.value("C directory"))
		c.pack(o.operands)
		if o.has("remove-files") {
			c.moveAway(o.operands)
		}
	case o.has("x extract get") && !o.has("O to-stdout"):
		c.read(archive)
		c.unpack(o.value("C directory"), o.operands)
		if c.readsRepository() && host.Within(path.Clean(c.Dir), c.view.Project) {
			c.discard(host.Modified, ".")
		}
	case o.has("delete A concatenate"):
		c.write(archive)
	default:
		c.looks = !c.Escapes
		c.read(archive)
	}
}

func (c *call) pack(files []string) {
	c.readTrees(files...)
	c.out.Sources = baseNames(files)
}

// unpack writes into a directory the members that are named, and others that
// the guard does not look for.
func (c *call) unpack(dir string, members []string) {
	c.chdir(dir)
	c.writeTrees(append(members, ".")...)
}

func zip(c *call) {
	words := c.args
	if i := slices.Index(words, "-x"); i >= 0 {
		words = words[:i]
	}
	o := parse(words, "P b n t")
	c.write(o.operand(0))
	c.pack(o.from(1))
	if o.has("m move") {
		c.moveAway(o.from(1))
	}
}

func unzip(c *call) {
	o := parse(c.args, "d P x")
	c.read(o.operand(0))
	if o.has("l t p v Z") {
		c.looks = true
	} else {
		c.unpack(o.value("d"), o.from(1))
	}
}

func sevenZip(c *call) {
	switch o := parse(c.args, "o p"); o.operand(0) {
	case "a", "u":
		c.write(o.operand(1))
		c.pack(o.from(2))
		if slices.Contains(c.args, "-sdel") {
			c.moveAway(o.from(2))
		}
	case "x", "e":
		c.unpack(o.value("o"), o.from(2))
	}
}

func compress(c *call) {
	o := parse(c.args, "o S T")
	c.filter(o.operands)
	if !o.has("c stdout l list t test") {
		c.write(append(o.values("o"), o.operands...)...)
	}
}

func openssl(c *call) {
	o := parseLong(c.args, "in out keyout key connect")
	if o.operand(0) == "rand" {
		c.print(shell.Token.From(c.name))
	}
	c.read(o.values("in")...)
	c.write(o.values("out keyout")...)
	if o.operand(0) == "s_client" {
		c.connect(hostOf(cmp.Or(o.value("connect"), o.operand(1))), c.Stdin.Sources)
	}
}
