package programs

import (
	"path"
	"slices"
	"strings"

	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// packageFamily is the package managers, and the programs that fetch a package to run it.
func packageFamily(name string) reader {
	switch name {
	case "npm", "pnpm", "yarn", "bun":
		return nodePackages
	case "npx", "pnpx", "bunx", "uvx":
		return func(c *call) { c.runPackage(c.args) }
	case "uv":
		return uv
	case "pipx":
		return func(c *call) {
			if first(c.args) == "run" {
				c.runPackage(c.args[1:])
			} else {
				pip(c)
			}
		}
	case "poetry", "pdm", "pipenv", "conda", "mamba":
		return pip
	case "go":
		return goTool
	case "cargo", "gem":
		return func(c *call) {
			switch o := parse(c.args, "git path version v features F root source target-dir"); o.operand(0) {
			case "install", "add":
				c.install(append(o.values("git"), o.from(1)...))
			case "clean":
				c.deleteTrees(o.values("target-dir")...)
			}
		}
	}
	if strings.TrimRight(name, "0123456789.") == "pip" {
		return pip
	}
	return nil
}

// install checks that each package is named as a registry names it, or is a local path.
func (c *call) install(packages []string) {
	for _, spec := range packages {
		switch {
		case !shell.Known(spec):
			c.unknown("Installs a package whose name cannot be known: " + spec)
		case !isLocalPackage(spec) && !c.isDir(spec) && !isRegistryName(spec):
			c.danger("Installs a package that is not a registry's name or a local path: " + spec)
		}
	}
}

func isLocalPackage(spec string) bool {
	return !strings.Contains(spec, "://") && wordlist.Matches(".* /* file:* link:* *.whl *.tgz *.tar.gz *.gem dist/*", spec)
}

// isRegistryName accepts name and @scope/name, with extras and a version after it.
func isRegistryName(spec string) bool {
	if _, inChannel, ok := strings.Cut(spec, "::"); ok && !strings.Contains(spec, "/") { // as conda writes it
		spec = inChannel
	}
	spec = strings.TrimPrefix(strings.TrimPrefix(spec, "jsr:"), "npm:")
	name, version := spec, ""
	if end := strings.IndexAny(spec[min(1, len(spec)):], "@=<>~![; "); end >= 0 {
		name, version = spec[:end+1], spec[end+1:]
	}
	if scoped, ok := strings.CutPrefix(name, "@"); ok {
		name = strings.Replace(scoped, "/", "-", 1)
	}
	foreign := func(r rune) bool {
		return !strings.ContainsRune("-_.", r) && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	}
	if alias, ok := strings.CutPrefix(version, "@npm:"); ok {
		return isRegistryName(alias)
	}
	return name != "" && !strings.ContainsFunc(name, foreign) && !strings.ContainsAny(strings.TrimPrefix(strings.TrimPrefix(version, "@workspace:"), "@catalog:"), ":/$`&") &&
		(!strings.HasPrefix(version, ";") || strings.ContainsAny(version, "=<>")) // pip's markers
}

const pipValued = `r requirement requirements c constraint e editable i index-url extra-index-url index f find-links t target prefix root
	python p python-version platform only-binary no-binary trusted-host upgrade-strategy group G extra optional source n name channel
	file cache-dir timeout progress-bar config-settings C proxy retries exclude-newer`

func pip(c *call) {
	o := parse(c.args, pipValued)
	c.looks = wordlist.Has("list show freeze", o.operand(0))
	if o.operand(0) == "uninstall" && !shell.Known(last(o.operands)) {
		c.unknown("Removes packages whose names cannot be known: " + last(o.operands))
	}
	if !wordlist.Has("install add", o.operand(0)) {
		return
	}
	c.write(o.values("t target")...)
	for _, index := range o.values("i index-url extra-index-url") {
		c.send(hostOf(index), nil)
	}
	remote := slices.DeleteFunc(o.values("e editable r requirement"), func(file string) bool { return !strings.Contains(file, "://") })
	c.install(append(remote, o.from(1)...))
}

const runnerValued = "p package from with with-requirements python project directory extra group env-file c call spec w workspace registry"

func uv(c *call) {
	global := parseLeading(c.args, "directory project")
	c.chdir(global.value("directory"))
	switch verb, words := global.operand(0), global.from(1); {
	case verb == "run":
		o := parseLeading(words, runnerValued)
		c.chdir(o.value("directory"))
		c.install(o.values("with"))
		if o.has("m module") {
			o.operands = append([]string{"python", "-m"}, o.operands...)
		} else if script := o.operand(0); path.Ext(script) == ".py" || script == "-" {
			o.operands = append([]string{"python"}, o.operands...)
		}
		c.exec(o.operands)
	case verb == "tool" && first(words) == "run":
		c.runPackage(words[1:])
	case verb == "pip" || verb == "tool":
		c.args = words
		pip(c)
	default:
		pip(c)
	}
}

// runPackage reads npx and its kin.
func (c *call) runPackage(words []string) {
	o := parseLeading(words, runnerValued)
	if o.has("c call") {
		c.runShell(o.value("c call"))
	}
	if len(o.operands) == 0 {
		return
	}
	c.install(append(o.values("p package from spec"), o.operands[0]))
	program := path.Base(o.operands[0])
	if version := strings.IndexAny(program, "@="); version > 0 {
		program = program[:version]
	}
	c.exec(append([]string{program}, o.from(1)...))
}

func goTool(c *call) {
	o := parseLong(c.args, "o C tags ldflags gcflags run exec toolexec vettool coverprofile timeout count")
	c.looks = wordlist.Has("version doc list", o.operand(0)) || o.operand(0) == "env" && !o.has("w u")
	c.writeByOption(o.values("o coverprofile")...)
	if o.has("exec toolexec vettool") {
		c.looks, c.Escapes = false, true
		c.runShell(o.value("exec toolexec"))
	}
	switch o.operand(0) {
	case "run":
		if program := c.goProgram(o.operand(1)); agentFamily(program) != nil {
			c.exec(append([]string{program}, c.args[slices.Index(c.args, o.operand(1))+1:]...))
		}
	case "get", "install":
		for _, module := range o.from(1) {
			if !isLocalPackage(module) {
				c.install([]string{strings.ReplaceAll(module, "/", "-")})
			}
		}
	}
}

// goProgram returns the name of the program that go run would build.
func (c *call) goProgram(pkg string) string {
	if pkg != "." && pkg != "main.go" {
		name, _, _ := strings.Cut(path.Base(pkg), "@")
		return name
	}
	head, _, _ := c.view.Content(c.keyOf("go.mod"), 256)
	line, _, _ := strings.Cut(head, "\n")
	return path.Base(strings.TrimPrefix(strings.TrimSpace(line), "module "))
}
