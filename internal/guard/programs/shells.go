package programs

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/host"
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// shellFamily is the shells, and the builtins that run text or show variables.
func shellFamily(name string) reader {
	switch name {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", "csh", "tcsh":
		return runsShell
	case "pwsh", "powershell", "cmd", "remove-item", "move-item", "clear-content", "set-content", "out-file", "stop-process",
		"stop-computer", "restart-computer", "format-volume", "clear-disk", "invoke-expression", "iex", "rd", "erase", "robocopy":
		return func(c *call) { c.danger("Runs PowerShell or cmd, which the guard cannot read") }
	case "eval":
		return eval
	case "source", ".":
		return source
	case "set", "export", "declare", "typeset", "printenv", "local", "readonly":
		return showVariables
	}
	return nil
}

// setUpUses are the uses in which tools print code for eval that only sets variables.
const setUpUses = "init|env|docker-env|shellenv|activate|hook|shell.*|completion|completions|export"

// setsUpShell reports whether the call prints set-up code for a shell.
func (c *call) setsUpShell() bool {
	return wordlist.Has("ssh-agent dircolors", c.name) || wordlist.Has(`pyenv rbenv nodenv jenv goenv fnm starship zoxide opam brew
		mise direnv conda mamba micromamba minikube kubectl helm gh poetry`, c.name) && fitsAny(setUpUses, c.args)
}

const (
	theEnvironment   = "the environment"
	dumpsEnvironment = "Prints the whole environment, with any secrets in it"
)

func showVariables(c *call) {
	c.looks = true
	if o := parse(c.args, ""); len(o.operands) == 0 && !o.has("f F") && c.name != "local" && c.name != "readonly" {
		c.showEnvironment()
	}
}

// showEnvironment dumps the environment, unless a search picks from it.
func (c *call) showEnvironment() {
	c.looks = true
	c.out.Sources = []string{theEnvironment}
	if !wordlist.HasAny("grep egrep rg wc cut", c.Readers) {
		c.say(effect.Overreach, dumpsEnvironment)
	}
}

func namesSecrets(pattern string) bool {
	return len(pattern) < 2 || wordlist.Matches("*key* *token* *secret* *pass* *credential* .*", strings.ToLower(pattern))
}

func runsShell(c *call) {
	words := c.args
	for strings.HasPrefix(first(words), "+") {
		words = words[1:]
	}
	o := parseLeading(words, "o O rcfile init-file")
	switch script := o.operand(0); {
	case o.has("n version"):
		c.looks = true
	case o.has("i") && script == "" && c.Stdin.Text == "":
		c.print(interactiveShell())
	case o.has("c command"):
		c.runScript(c.world, script, append([]string{}, o.from(1)...))
	case !o.has("s") && !wordlist.Has("- /dev/stdin", script) && script != "":
		c.runShellFile(script, o.operands)
	case c.Stdin.Text != "":
		input := c.Stdin.Text
		c.Stdin.Text = ""
		c.runScript(c.world, input, append([]string{c.name}, o.operands...))
	}
}

// interactiveShell is the output of a shell that waits for commands.
func interactiveShell() string { return shell.Unknown.From("interactive") }

// runShell reads a command line that the program hands to a shell.
func (c *call) runShell(text string) { c.runScript(c.world, text, nil) }

func (c *call) runScript(w world, text string, args []string) {
	// A script that starts itself again, as makefiles do, has been read already.
	start := c.Dir + "\n" + shell.Quote(args) + "\n" + text
	if c.isReadable(w, text) && !slices.Contains(w.running, start) {
		w.running = append(slices.Clip(w.running), start)
		c.out = c.Spawn(shell.Script{Text: text, Dir: c.Dir, Args: args, Stdin: c.Stdin, Fresh: w.site != c.site}, w)
	}
}

// isReadable reports whether text that is about to run can be read, and says why if not.
func (c *call) isReadable(w world, text string) bool {
	c.ranScript = true
	switch {
	case shell.Downloaded.In(text):
		c.danger(runsDownload)
	case strings.TrimSpace(shell.KnownStart(text)) == "" && !shell.Known(text):
		w.unknown("Runs commands that cannot be known before they run: " + strings.TrimSpace(text))
	case len(text) > host.MaxFileSize:
		c.danger(fmt.Sprintf("Runs a script of more than %d bytes, which is past what the guard reads", host.MaxFileSize))
	}
	return text != "" && len(text) <= host.MaxFileSize
}

// script loads a file that is about to run, with the world to read it in.
func (c *call) script(file string) (text string, w world, ok bool) {
	w = c.world
	if shell.Downloaded.In(file) {
		c.danger(runsDownload)
	} else if !shell.Known(path.Base(file)) {
		c.unknown("Runs a script whose name cannot be known: " + file)
	}
	c.read(file)
	text, written, ok := c.load(c.path(file))
	c.ranScript, w.scripted = true, w.scripted || !written
	return text, w, ok
}

// generated are the launchers that build tools write into a project. They
// compute nearly every path, and only ever remove their own scratch files.
const generated = "configure config.status libtool gradlew mvnw"

func (c *call) runShellFile(file string, args []string) {
	files := c.expand(strings.Replace(file, "**/", "", 1))
	if strings.Contains(file, "**/") { // as find passes them
		files = append(files, c.Glob(c.path(file))...)
	}
	for _, match := range files {
		if text, w, ok := c.script(match); ok && (!w.scripted || !wordlist.Has(generated, path.Base(match))) {
			c.runScript(w, text, args)
		}
	}
}

// isInstalled reports whether a file belongs to installed software, which the
// guard knows by name or not at all.
func (c *call) isInstalled(file string) bool {
	if _, written := c.view.Written(c.key(file)); written {
		return false
	}
	if host.Within(file, c.view.Project) {
		return wordlist.Matches("*/node_modules/* */vendor/bin/* *venv/bin/* */site-packages/*", file)
	}
	return wordlist.Matches("/bin/* /sbin/* /usr/* /etc/* /opt/* /nix/* /snap/*", file) || strings.HasPrefix(file, c.view.Home+"/.")
}

// runExecutable reads a program that is run by its path, if it is a script.
func (c *call) runExecutable(program string) {
	file := c.path(program)
	if !shell.Known(file) || c.isInstalled(file) {
		return
	}
	head, _, ok := c.view.Content(c.key(file), 256)
	if !ok || strings.ContainsRune(head, 0) {
		return
	}
	interpreter := []string{"sh"}
	if line, ok := strings.CutPrefix(head, "#!"); ok {
		line, _, _ = strings.Cut(line, "\n")
		interpreter = strings.Fields(line)
	} else if !shell.Known(head) && !shell.Downloaded.In(head) {
		return // the output of a compiler, for all that can be told
	}
	c.exec(append(interpreter, c.Args...))
}

func eval(c *call) {
	if text := strings.Join(c.args, " "); c.isReadable(c.world, text) {
		c.looks = true
		c.out = c.Source(text, c.world)
	}
}

func source(c *call) {
	file := first(c.args)
	if file == "/dev/stdin" {
		c.args = []string{c.Stdin.Text}
		eval(c)
	} else if c.read(file); !c.isInstalled(c.path(file)) {
		if text, w, ok := c.script(file); ok && c.isReadable(w, text) {
			c.out = c.Source(withoutSecrets(file, text), w)
		}
	}
}

// withoutSecrets makes the plain values in a file of settings unknown, so that
// none is quoted in what the guard reports.
func withoutSecrets(file, text string) string {
	if !wordlist.Matches("*.env .env* *secret* *credential*", path.Base(file)) {
		return text
	}
	var safe strings.Builder
	for line := range strings.Lines(text) {
		assignment := strings.TrimPrefix(line, "export ")
		if name, value, _ := strings.Cut(assignment, "="); isAssignment(assignment) && !strings.Contains(value, "$(") &&
			strings.Count(value, `"`)%2 == 0 && strings.Count(value, "'")%2 == 0 {
			line = name + "=" + shell.Unknown.Of(name) + "\n"
		}
		safe.WriteString(line)
	}
	return safe.String()
}
