package programs

import (
	"strings"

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
		c.inert = shell.KnownStart(script) != "" // the script's own commands say what they run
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
		return
	}
	if c.isInstalled(c.path(file)) {
		c.read(file)
	} else if text, w, ok := c.script(file); ok && c.isReadable(w, text) {
		c.out = c.Source(withoutSecrets(file, text), w)
	}
}
