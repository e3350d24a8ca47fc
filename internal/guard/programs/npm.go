package programs

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// nodePackages reads npm, pnpm, yarn and bun.
func nodePackages(c *call) {
	valued := "prefix C dir cwd F filter workspace registry tag loglevel omit include cache e eval"
	if c.name == "npm" {
		valued += " w"
	}
	o := parse(c.args, valued)
	c.chdir(o.value("prefix C dir cwd"))
	selectors := o.values("w workspace F filter")
	if o.has("r recursive workspaces") {
		selectors = []string{"*"}
	}
	dirs := c.workspaces(selectors)
	verb := o.operand(0)
	if verb == "workspace" && len(o.operands) > 2 {
		dirs, o.operands = c.workspaces(o.operands[1:2]), o.operands[2:]
		verb = o.operand(0)
	}
	rest := c.args[slices.Index(c.args, verb)+1:]
	switch {
	case c.name == "bun" && (o.has("e eval") || path.Ext(verb) != "" || verb == "run" && path.Ext(o.operand(1)) != ""):
		javaScript(c)
	case verb == "workspaces" && o.operand(1) == "foreach":
		words := parseLeading(rest[1:], "j jobs from include exclude").operands
		for _, dir := range append(c.workspaces([]string{"*"}), c.Dir) {
			c.Dir = dir
			c.exec(append([]string{c.name}, words...))
		}
	case wordlist.Has("exec x dlx", verb):
		c.runPackage(rest)
	case verb == "" && c.name == "yarn", wordlist.Has("install i add ci", verb):
		if o.has("prefix") {
			c.write("node_modules")
		}
		c.install(o.from(1))
		if !o.has("ignore-scripts g global") && len(o.operands) <= 1 {
			c.runPackageScripts(dirs, nil, "install", "prepare")
		}
	case wordlist.Has("run run-script", verb):
		c.runTask(dirs, o.operand(1), o.from(2))
	case wordlist.Has("ls list view info outdated why explain", verb):
		c.looks = true
	case verb == "t":
		c.runTask(dirs, "test", o.from(1))
	case c.name == "npm":
		if wordlist.Has("test start stop restart", verb) {
			c.runTask(dirs, verb, o.from(1))
		}
	case verb != "" && !c.runTask(dirs, verb, rest) && !wordlist.Has("remove rm link unlink init config patch cache create set", verb):
		c.exec(append([]string{verb}, rest...)) // a program of an installed package
	}
}

// manifest is the part of package.json that the guard reads.
type manifest struct {
	Name    string            `json:"name"`
	Scripts map[string]string `json:"scripts"`
}

func (c *call) manifest(dir string) (manifest, world) {
	var m manifest
	text, w, _ := c.script(dir + "/package.json")
	_ = json.Unmarshal([]byte(text), &m) // a broken manifest runs nothing, and a part that is read counts
	return m, w
}

// workspaces returns the directories of the packages that some selectors pick by
// name or by path. With none, that is the nearest package.
func (c *call) workspaces(selectors []string) []string {
	if !c.local() || !shell.Known(c.Dir) {
		return nil
	}
	root, ok := c.view.Nearest(c.view.Resolve(c.Dir), "package.json")
	if !ok {
		return nil
	}
	if len(selectors) == 0 {
		return []string{root}
	}
	var dirs []string
	for _, pattern := range []string{"/*", "/packages/*", "/apps/*", "/services/*", "/libs/*"} {
		for _, file := range c.Glob(root + pattern + "/package.json") {
			dir := path.Dir(file)
			m, _ := c.manifest(dir)
			if slices.ContainsFunc(selectors, func(s string) bool {
				s = strings.Trim(s, "./")
				return wordlist.Fits(s, m.Name) || wordlist.Fits("*/"+s, dir)
			}) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// runTask runs a script by name. One that cannot be read is judged by that name.
func (c *call) runTask(dirs []string, name string, args []string) bool {
	found := c.runPackageScripts(dirs, args, name)
	if !found && fitsWord(resetTasks, name) {
		c.danger(resetsDatabase + ": " + name)
	}
	return found
}

// runPackageScripts reads scripts of package.json, with those before and after them.
func (c *call) runPackageScripts(dirs, args []string, names ...string) (found bool) {
	for _, dir := range dirs {
		m, w := c.manifest(dir)
		c.Dir = dir
		for _, name := range names {
			c.runScript(w, m.Scripts["pre"+name], nil)
			for _, match := range slices.Sorted(maps.Keys(m.Scripts)) {
				if wordlist.Fits(name, match) {
					found = true
					c.runScript(w, m.Scripts[match]+" "+shell.Quote(args), nil)
				}
			}
			c.runScript(w, m.Scripts["post"+name], nil)
		}
	}
	return found
}
