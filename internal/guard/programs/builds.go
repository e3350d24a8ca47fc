package programs

// buildFamily is the build tools that empty a directory which they are given.
func buildFamily(name string) reader {
	switch name {
	case "venv", "virtualenv":
		return emptier{switches: "clear", valued: "p python prompt"}.read
	case "create-vite":
		return emptier{switches: "overwrite", valued: "t template"}.read
	case "vite":
		return emptier{switches: "emptyOutDir", dir: "outDir"}.read
	case "hugo":
		return emptier{switches: "cleanDestinationDir", dir: "d destination"}.read
	case "cmake":
		return cmake
	}
	return nil
}

// emptier describes a program that empties a directory before it fills it.
type emptier struct {
	switches string // the options that make it do so
	dir      string // the options that name the directory; with none, the operands do
	valued   string // the other options that take a value
}

func (e emptier) read(c *call) {
	o := parse(c.args, e.dir+" "+e.valued)
	dirs := o.operands
	if e.dir != "" {
		dirs = o.values(e.dir)
	}
	if o.has(e.switches) {
		c.deleteTrees(within(dirs, "*")...)
	}
	unlisted(c)
}

// cmake reads the file commands of cmake -E.
func cmake(c *call) {
	if len(c.args) < 2 || c.args[0] != "-E" {
		unlisted(c)
		return
	}
	switch verb, words := c.args[1], c.args[2:]; verb {
	case "rm", "remove":
		c.exec(append([]string{"rm"}, words...))
	case "remove_directory":
		c.deleteTrees(words...)
	case "env", "time":
		c.exec(c.args[1:])
	}
}
