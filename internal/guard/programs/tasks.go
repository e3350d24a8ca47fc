package programs

import (
	"cmp"
	"slices"
	"strings"

	"belay/internal/guard/recipes"
	"belay/internal/guard/wordlist"
)

// taskFamily is the programs that run a project's named tasks.
func taskFamily(name string) reader {
	switch name {
	case "make", "gmake":
		return func(c *call) { c.runRecipes(recipes.Make, "GNUmakefile makefile Makefile") }
	case "just":
		return func(c *call) { c.runRecipes(recipes.Just, "justfile Justfile .justfile") }
	case "run-s", "run-p", "npm-run-all", "turbo", "lerna":
		return runsPackageScripts
	}
	return nil
}

func runsPackageScripts(c *call) {
	names := parse(c.args, "filter scope").operands
	dirs := c.workspaces(nil, wordlist.Has("turbo lerna", c.name))
	c.runPackageScripts(dirs, nil, names...)
}

func (c *call) runRecipes(dialect recipes.Dialect, defaults string) {
	o := parse(c.args, "C directory f file makefile justfile I o W")
	if o.has("n dry-run just-print q question list summary") {
		return
	}
	c.chdir(o.value("C directory"))
	files := strings.Fields(cmp.Or(o.value("f file makefile justfile"), defaults))
	goals := slices.DeleteFunc(o.operands, func(word string) bool { return strings.Trim(word, "0123456789") == "" }) // as in -j 4
	if first(files) == "-" {
		files = []string{"/dev/fd/0"}
		c.save(c.Stdin, files[0])
	}
	for _, file := range files {
		if text, w, ok := c.script(file); ok {
			c.Nest(len(text), func() {
				for _, line := range recipes.Commands(dialect, text, c.Dir, goals) {
					c.runScript(w, line, nil)
				}
			})
			return
		}
	}
}
