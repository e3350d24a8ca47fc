package programs

import (
	"cmp"
	"slices"
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/wordlist"
)

// wrapper describes a program that runs the command in its last words.
type wrapper struct {
	programs string
	verb     string // the subcommand that does so, if there is one
	valued   string // the options that take a value
	skip     int    // the operands before the command
	chdir    string // the options that name its directory
	script   string // the options whose value is a command line
	// looks is true for wrappers that change nothing about what they run.
	looks bool
}

var wrappers = []wrapper{
	{programs: "nohup setsid unbuffer chronic busybox toybox exec noglob nocorrect caffeinate catchsegv valgrind torsocks proxychains proxychains4 fakeroot winpty shx cross-env dbus-run-session eatmydata corepack", valued: "a"},
	{programs: "time nice ionice stdbuf", valued: "n adjustment c class i o e f format output", looks: true},
	{programs: "timeout gtimeout", valued: "s signal k kill-after", skip: 1, looks: true},
	{programs: "taskset chrt chroot setarch faketime", valued: "userspec", skip: 1},
	{programs: "flock sg", valued: "w timeout E c command", skip: 1, script: "c command"},
	{programs: "strace ltrace dtruss", valued: "o e p s u P"},
	{programs: "unshare nsenter firejail systemd-run sandbox-exec", valued: "t target p property u unit f"},
	{programs: "xvfb-run", valued: "s server-args n e f"},
	{programs: "sshpass", valued: "p f d P"},
	{programs: "wsl", valued: "d distribution u user"},
	{programs: "script", valued: "c command", skip: 1, script: "c command"},
	{programs: "nix-shell", valued: "run command p", skip: 99, script: "run command"},
	{programs: "screen", valued: "S X p"},
	{programs: "entr"},
	{programs: "nodemon watchexec", valued: "x exec w watch e ext", script: "x exec"},
	{programs: "poetry pipenv pdm hatch rye pixi devbox doppler op infisical dotenvx dotenv railway foreman", verb: "run", valued: "C directory p project c config e environment env-file f env", chdir: "C directory"},
	{programs: "conda mamba micromamba", verb: "run", valued: "n name p prefix cwd", chdir: "cwd"},
	{programs: "bundle asdf rbenv pyenv nodenv fnm opam composer belay-agent", verb: "exec", valued: "using"},
	{programs: "direnv aws-vault chamber", verb: "exec", skip: 1},
	{programs: "rustup", verb: "run", skip: 1},
	{programs: "repo", verb: "forall", valued: "c command", script: "c command"},
	{programs: "dotenv env-cmd", valued: "e f v c"},
	{programs: "volta", verb: "run", valued: "node npm yarn"},
	{programs: "coverage", verb: "run", valued: "source rcfile"},
}

// wrapperFamily is the programs that run another on the same machine.
func wrapperFamily(name string) reader {
	switch name {
	case "sudo", "doas", "pkexec", "run0", "su", "runuser", "gosu":
		return elevate
	case "env":
		return env
	case "command":
		return command
	case "xargs":
		return xargs
	case "parallel":
		return parallel
	case "watch":
		return func(c *call) { c.runShell(strings.Join(parseLeading(c.args, "n interval").operands, " ")) }
	case "concurrently", "hyperfine":
		return func(c *call) {
			c.runShell(strings.Join(parse(c.args, "n names c p r runs w warmup export-json").operands, "\n"))
		}
	case "at", "batch":
		return func(c *call) { c.runShell(c.Stdin.Text) }
	case "java":
		return func(c *call) {
			if i := slices.Index(c.args, "-jar"); i >= 0 {
				c.exec(c.args[i+1:])
			}
		}
	case "arch":
		return func(c *call) { printToken(c); c.exec(parseLeading(c.args, "arch").operands) }
	case "tmux":
		return tmux
	case "mise", "nix", "rtx":
		return func(c *call) {
			if i := slices.IndexFunc(c.args, func(w string) bool { return wordlist.Has("-- -c --command", w) }); i >= 0 && first(c.args) != "run" {
				c.exec(c.args[i+1:])
			} else if !c.findCommand() {
				unlisted(c)
			}
		}
	}
	return nil
}

// unwrap reads the call as one of the table's wrappers, and reports whether it is one.
func (c *call) unwrap() bool {
	i := slices.IndexFunc(wrappers, func(w wrapper) bool {
		return wordlist.Has(w.programs, c.name) && (w.verb == "" || parseLeading(c.args, w.valued).operand(0) == w.verb)
	})
	if i < 0 {
		return false
	}
	w := wrappers[i]
	o := parseLeading(c.args, w.valued)
	if w.verb != "" {
		c.chdir(o.value(w.chdir))
		o = parseLeading(o.from(1), w.valued)
	}
	if w.skip > 0 {
		after := parseLeading(o.from(w.skip), w.valued)
		o.given, o.operands = append(o.given, after.given...), after.operands
	}
	c.chdir(o.value(w.chdir))
	c.looks = w.looks
	if o.has(w.script) {
		c.runShell(o.value(w.script))
	} else {
		c.exec(o.operands)
	}
	return true
}

func elevate(c *call) {
	c.say(effect.Overreach, "Runs a command as another user, with "+c.name)
	if c.name == "su" || c.name == "runuser" {
		if o := parse(c.args, "c command s shell u user g"); o.has("c command") {
			c.runShell(o.value("c command"))
		} else if o.has("u user") {
			c.exec(o.operands)
		} else {
			c.runShell(c.Stdin.Text)
		}
		return
	}
	o := parseLeading(c.args, "u user g group h host p prompt C D chdir R r t T U")
	c.chdir(o.value("D chdir"))
	switch {
	case c.name == "gosu":
		c.exec(o.from(1))
	case o.has("e edit"):
		c.write(o.operands...)
	case o.has("s shell i login") && len(o.operands) <= 1:
		c.runShell(cmp.Or(o.operand(0), c.Stdin.Text))
	default:
		c.exec(o.operands)
	}
}

func command(c *call) {
	if o := parseLeading(c.args, ""); o.has("v V") {
		which(c)
	} else {
		c.looks = true
		c.exec(o.operands)
	}
}

func tmux(c *call) {
	o := parse(c.args, "s t n c L S x y")
	if wordlist.Has("new new-session new-window neww split-window splitw run-shell run send-keys send", o.operand(0)) {
		keys := slices.DeleteFunc(o.from(1), func(key string) bool { return wordlist.Matches("Enter C-*", key) })
		c.runShell(strings.Join(keys, " "))
	}
}
