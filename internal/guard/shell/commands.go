package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

type function struct {
	body    *syntax.Stmt
	called  bool
	running bool
	forks   int      // around the call that is running
	locals  []change // to put back when it returns
	origin  *origin
}

func (sh *interpreter) call(c *syntax.CallExpr) Stream {
	outer := sh.sources
	sh.sources = nil
	defer func() { sh.sources = addSources(outer, sh.sources) }()

	args := sh.fields(c.Args...)
	sh.placeWords(c.Args)
	var env []string
	for _, a := range c.Assigns {
		if len(args) == 0 {
			sh.assign(a)
		} else {
			env = append(env, a.Name.Value+"="+sh.text(a.Value))
		}
	}
	if len(args) == 0 || !sh.spend(len(args)*len(sh.lookup("PWD").values[0])) { // each word may be a path
		return Stream{}
	}
	if alias, ok := sh.aliases[args[0]]; ok {
		delete(sh.aliases, args[0])
		defer func() { sh.aliases[args[0]] = alias }()
		return sh.eval(alias + " " + Quote(args[1:]))
	}
	if f := sh.functions[args[0]]; f != nil {
		return sh.callFunction(f, args[1:], env)
	}
	for len(args) > 1 && (args[0] == "builtin" || args[0] == "command" && !strings.HasPrefix(args[1], "-")) {
		args = args[1:]
	}
	if sh.builtin(args) {
		return Stream{}
	}
	return sh.world.Run(sh.command(args, env))
}

func (sh *interpreter) command(args, env []string) Command {
	return Command{
		Args: args, Env: env, Dir: sh.dir(), Stdin: sh.stdin, Sources: sh.sources,
		Readers: sh.readers, Captured: sh.captured, Swept: sh.swept, Steered: sh.steered, shell: sh,
	}
}

// Quote writes words as a command line that a shell would read back as the same words.
func Quote(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.ContainsAny(word, " \t\n'\"\\$`;&|<>(){}#~") {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func (sh *interpreter) define(c *syntax.FuncDecl) {
	if sh.functions == nil {
		sh.functions = map[string]*function{}
	}
	if c.Name != nil {
		sh.functions[c.Name.Value] = &function{body: c.Body, origin: sh.origin}
	}
}

func (sh *interpreter) callFunction(f *function, args, env []string) Stream {
	if f.running {
		if sh.forks > f.forks {
			sh.world.Problem(ErrForkBomb)
		}
		return Stream{}
	}
	caller, outerArgs, outerOrigin := sh.running, sh.args, sh.origin
	f.called, f.running, f.forks, f.locals = true, true, sh.forks, nil
	sh.running, sh.origin = f, f.origin
	if name, _ := sh.positional(0); args != nil {
		sh.args = append([]string{name}, args...)
	}
	for _, assignment := range env {
		name, _, _ := strings.Cut(assignment, "=")
		sh.localize(name)
	}
	sh.export(env)
	out := sh.stmts([]*syntax.Stmt{f.body})
	for _, local := range slices.Backward(f.locals) {
		sh.store(local.name, local.old)
	}
	f.running = false
	sh.running, sh.args, sh.origin = caller, outerArgs, outerOrigin
	return out
}

func (sh *interpreter) localize(name string) {
	if f := sh.running; f != nil {
		f.locals = append(f.locals, change{name, sh.byName[name]})
	}
}

// readUncalled reads the functions that the call defines and does not use:
// some agents keep their shell, so a later call could run them unseen.
func (sh *interpreter) readUncalled() {
	for _, name := range slices.Sorted(maps.Keys(sh.functions)) {
		if f := sh.functions[name]; !f.called && f.origin != nil {
			sh.callFunction(f, nil, nil)
		}
	}
}
