package programs

import (
	"cmp"
	"slices"
	"strings"

	"belay/internal/guard/recipes"
)

// taskFamily is the programs that run a project's named tasks.
func taskFamily(name string) reader {
	switch name {
	case "make", "gmake":
		return func(c *call) { c.runRecipes(recipes.Make, "GNUmakefile makefile Makefile") }
	case "just":
		return func(c *call) { c.runRecipes(recipes.Just, "justfile Justfile .justfile") }
	case "run-s", "run-p", "npm-run-all":
		return func(c *call) { c.runPackageScripts(c.workspaces(nil), nil, parse(c.args, "").operands...) }
	case "turbo", "lerna":
		return func(c *call) {
			if first(c.args) != "exec" || !c.findCommand() {
				c.runPackageScripts(c.workspaces([]string{"*"}), nil, parse(c.args, "filter scope").operands...)
			}
		}
	}
	return nil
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
