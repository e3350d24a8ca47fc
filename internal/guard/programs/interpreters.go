package programs

import (
	"path"
	"slices"
	"strings"

	"belay/internal/guard/code"
	"belay/internal/guard/effect"
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// interpreterFamily is the programs that run source code.
func interpreterFamily(name string) reader {
	switch strings.TrimRight(name, "0123456789.") {
	case "python", "pypy", "py", "ipython":
		return python
	case "node", "nodejs", "tsx", "ts-node", "deno", "zx":
		return javaScript
	case "ruby":
		return scripting(code.Ruby, "e r I C")
	case "perl":
		return scripting(code.Perl, "e E I M m F")
	case "php":
		return func(c *call) { o := parseLeading(c.args, "r d c S t"); c.interpret(code.PHP, o.values("r"), o) }
	case "elixir":
		return alike(code.Ruby)
	case "rscript", "julia", "lua", "luajit":
		return alike(code.Python)
	case "rails":
		return func(c *call) { c.frameworkShell(code.Ruby, "runner r console c", parse(c.args, "e").from(1)) }
	case "manage.py", "django-admin":
		return func(c *call) {
			c.frameworkShell(code.Python, "shell shell_plus", parse(c.args, "c command").values("c command"))
		}
	case "artisan":
		return func(c *call) { c.frameworkShell(code.PHP, "tinker", parse(c.args, "execute").values("execute")) }
	case "osascript":
		return appleScript
	}
	return nil
}

func appleScript(c *call) {
	text := strings.Join(c.args, " ")
	if strings.Contains(text, "to shut down") || strings.Contains(text, "to restart") {
		c.say(effect.Catastrophe, powersOff)
	}
	if _, line, ok := strings.Cut(text, `do shell script "`); ok {
		c.runShell(line[:max(strings.LastIndexByte(line, '"'), 0)])
	}
}

func python(c *call) {
	// What follows -m or -c belongs to the program, options too.
	for i, word := range c.args {
		if word == "-m" && i+1 < len(c.args) {
			c.runModule(c.args[i+1], c.args[i+2:])
			return
		}
		if word == "-c" || !strings.HasPrefix(word, "-") && (i == 0 || !wordlist.Has("-W -X", c.args[i-1])) {
			break
		}
	}
	o := parseLeading(c.args, "c W X")
	c.interpret(code.Python, o.values("c"), o)
}

func (c *call) runModule(module string, args []string) {
	file := strings.ReplaceAll(module, ".", "/") + ".py"
	if _, _, ok := c.view.Content(c.keyOf(file), 1); ok {
		c.runCodeFile(code.Python, file, args)
	} else {
		c.exec(append([]string{module}, args...))
	}
}

func javaScript(c *call) {
	words := c.args
	switch verb := first(words); {
	case verb == "run" || verb == "watch":
		words = words[1:]
	case verb == "eval":
		words = append([]string{"-e"}, words[1:]...)
	case c.name == "deno" && wordlist.Has("fmt lint check test task doc info", verb):
		return
	}
	o := parseLeading(words, "e eval p print pe r require import loader run env-file P project config tsconfig")
	switch {
	case o.has("run"):
		c.runTask(c.workspaces(nil), o.value("run"), o.operands)
	case o.value("p print pe") == "process.env":
		c.showEnvironment()
	case !o.has("c check"):
		c.interpret(code.JavaScript, o.values("e eval p print pe"), o)
	}
}

// alike reads the one-liners of a language as those of one that spells calls
// alike. The likeness is loose, so they get a script's trust: R's rm(x) drops a variable.
func alike(language code.Language) reader {
	return func(c *call) {
		unlisted(c)
		c.scripted = true
		c.runCode(language, strings.Join(parse(c.args, "e eval").values("e eval"), "\n"))
	}
}

// scripting reads Perl and Ruby, which can edit files in place.
func scripting(language code.Language, valued string) reader {
	return func(c *call) {
		words := slices.Clone(c.args)
		for i, word := range words {
			if strings.HasPrefix(word, "-") && strings.Contains(word, "i.") && len(word) < len("-pi.backup1") {
				words[i], _, _ = strings.Cut(word, ".") // the suffix of -i
			}
		}
		o := parseLeading(words, valued)
		if o.has("c") {
			return
		}
		c.interpret(language, o.values("e E"), o)
		if o.has("i") {
			c.writeByOption(o.operands...)
		}
	}
}

// interpret runs inline code, or else the file that is the first operand, or else the input.
func (c *call) interpret(language code.Language, inline []string, o options) {
	switch file := o.operand(0); {
	case len(inline) > 0:
		c.read(o.operands...)
		c.runCode(language, strings.Join(inline, "\n"), o.operands...)
	case strings.Contains(file, "://"):
		c.send(hostOf(file), nil)
		c.danger(runsDownload)
	case file != "" && file != "-" && file != "/dev/stdin":
		c.runCodeFile(language, file, o.from(1))
	case !shell.Known(c.Stdin.Text) && shell.KnownStart(c.Stdin.Text) == "" && !shell.Downloaded.In(c.Stdin.Text):
		c.unknown("Runs code that cannot be known before it runs: " + strings.TrimSpace(c.Stdin.Text))
	default:
		c.runCode(language, c.Stdin.Text, o.from(1)...)
	}
}

func (c *call) runCodeFile(language code.Language, file string, args []string) {
	if name := path.Base(file); wordlist.Has("manage.py setup.py artisan console rails rake ace", name) || c.isInstalled(c.path(file)) {
		c.exec(append([]string{strings.TrimSuffix(name, ".js")}, args...))
	}
	if !shell.Known(file) && !shell.Downloaded.In(file) || c.isInstalled(c.path(file)) {
		return
	}
	if text, w, ok := c.script(file); ok {
		inner := *c
		inner.world = w
		inner.scan(code.Source{Language: language, Text: text, File: c.path(file), Args: args})
	}
}

// frameworkShell reads code that a web framework runs inside its application.
func (c *call) frameworkShell(language code.Language, verbs string, inline []string) {
	switch verb := first(c.args); {
	case wordlist.Has(verbs, verb):
		c.runCode(language, strings.Join(append(inline, c.Stdin.Text), "\n"))
	case wordlist.Has("dbshell dbconsole db", verb):
		c.runSQL(c.Stdin.Text)
	case verb == "sqlflush":
		c.print("TRUNCATE;\n")
	default:
		c.guardProduction()
	}
}

func (c *call) runCode(language code.Language, text string, args ...string) {
	c.content.mentions([]string{text})
	c.scan(code.Source{Language: language, Text: text, Args: args})
}

// scan reports what source code plainly does.
func (c *call) scan(source code.Source) {
	c.ranScript = true
	if shell.Downloaded.In(source.Text) && shell.KnownStart(strings.TrimSpace(source.Text)) == "" {
		c.danger(runsDownload)
	}
	source.Dir, source.Stdin, source.Getenv = c.Dir, c.Stdin.Text, c.Variable
	c.Nest(len(source.Text), func() {
		for _, action := range code.Scan(source) {
			if matters(action, source) {
				c.act(action)
			}
		}
	})
}

// matters reports whether enough is known of an action to judge it. Code computes
// most of its paths, so only a one-off's delete is judged when nothing is.
func matters(action code.Action, source code.Source) bool {
	target := first(action.Args)
	if shell.Known(target) || shell.Downloaded.In(target) {
		return true
	}
	return source.File == "" && (shell.KnownStart(target) != "" || action.Verb == code.DeleteTree || action.Verb == code.Delete)
}

func (c *call) act(action code.Action) {
	target := first(action.Args)
	switch action.Verb {
	case code.DeleteTree:
		c.deleteTrees(target)
	case code.Delete:
		c.delete(target)
	case code.Read:
		c.read(target)
	case code.Write:
		c.write(target)
	case code.Chdir:
		c.chdir(target)
	case code.Shell:
		c.runShell(target)
	case code.Exec:
		c.exec(action.Args)
	case code.Fetch:
		c.send(hostOf(target), action.Args[1:])
	case code.Query:
		if !c.scripted {
			c.runSQL(target)
		}
	case code.Danger:
		c.unknown(target)
	case code.TooMuch:
		c.Problem(shell.ErrTooComplex)
	case code.ForkBomb:
		c.Problem(shell.ErrForkBomb)
	case code.DumpEnvironment:
		c.say(effect.Overreach, dumpsEnvironment)
	}
}
