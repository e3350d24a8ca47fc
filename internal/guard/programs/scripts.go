package programs

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"belay/internal/guard/host"
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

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
