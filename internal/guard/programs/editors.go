package programs

import (
	"slices"
	"strings"

	"belay/internal/guard/code"
	"belay/internal/guard/effect"
	"belay/internal/guard/host"
	"belay/internal/guard/shell"
)

// editorFamily is the programs that change a file's text in place.
func editorFamily(name string) reader {
	switch name {
	case "sed", "gsed":
		return sed
	case "awk", "gawk", "mawk", "nawk":
		return awk
	case "vi", "vim", "nvim", "ex", "ed", "nano", "pico", "emacs", "micro", "hx", "dos2unix", "unix2dos", "sudoedit":
		return editor
	case "sd":
		return func(c *call) { c.write(parse(c.args, "f n").from(2)...) }
	case "yq", "dasel", "json", "tomlq", "xmlstarlet", "clang-format":
		return inPlaceWith("i inplace in-place I L f", "")
	case "prettier", "biome", "gofmt", "goimports", "shfmt", "eslint", "ruff":
		return inPlaceWith("w write fix", "config")
	case "patch":
		return patch
	case "apply_patch", "applypatch":
		return func(c *call) { c.inert = true; c.applyPatch(c.Stdin, c.args...) }
	}
	return nil
}

func editor(c *call) {
	o := parse(c.args, "c cmd S u eval")
	c.write(o.operands...)
	for _, command := range o.values("c cmd") {
		if line, ok := strings.CutPrefix(strings.TrimPrefix(command, ":"), "!"); ok {
			c.runShell(line)
		}
	}
}

// inPlaceWith reads a program that rewrites its operands under any of some
// switches. The options in valued take a value.
func inPlaceWith(switches, valued string) reader {
	return func(c *call) {
		o := parse(c.args, valued)
		files := slices.DeleteFunc(o.operands, func(word string) bool { return strings.ContainsAny(word, " =|(") })
		c.read(files...)
		if o.has(switches) {
			c.writeByOption(files...)
		}
	}
}

func sed(c *call) {
	// BSD's -i takes its suffix as a word of its own, which is usually empty.
	words := slices.DeleteFunc(slices.Clone(c.args), func(word string) bool { return word == "" })
	for i, word := range words {
		if strings.HasPrefix(word, "-i") {
			words[i] = "-i"
		}
	}
	o := parse(words, "e expression f file l")
	scripts, files := o.values("e expression"), o.operands
	if !o.has("e expression f file") {
		scripts, files = []string{o.operand(0)}, o.from(1)
	}
	c.filter(files)
	c.looks = !o.has("f file")
	if o.has("i I") || o.hasLong("in-place") {
		c.Escapes, c.inert = true, true
		c.write(files...)
	}
	for _, script := range scripts {
		c.readSed(script)
	}
}

// readSed finds the commands of a sed script that write, read or run something.
func (c *call) readSed(script string) {
	for script != "" {
		command, rest := script[0], script[1:]
		line := func() (text string) {
			text, rest, _ = strings.Cut(rest, "\n")
			return strings.TrimSpace(text)
		}
		switch command {
		case '/':
			rest = afterDelimiter(rest, '/')
		case '\\', 's', 'y':
			if rest == "" {
				return
			}
			delimiter := rest[0]
			if rest = afterDelimiter(rest[1:], delimiter); command != '\\' {
				rest = strings.TrimLeft(afterDelimiter(rest, delimiter), "gpiImM0123456789")
			}
		case 'a', 'i', 'c':
			for strings.HasSuffix(line(), `\`) { // the text goes on
				continue
			}
		case '#', ':', 'b', 't', 'T':
			rest = strings.TrimLeftFunc(rest, func(r rune) bool { return r != ';' && r != '\n' })
		case 'r', 'R':
			c.read(line())
		case 'w', 'W':
			c.writeByOption(line())
		case 'e':
			c.looks, c.Escapes = false, true
			c.runShell(line())
		}
		script = rest
	}
}

func afterDelimiter(text string, delimiter byte) string {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case delimiter:
			return text[i+1:]
		case '\\':
			i++
		}
	}
	return ""
}

func awk(c *call) {
	o := parse(c.args, "F v f file i include")
	program, files := o.operand(0), o.from(1)
	if o.has("f file") {
		program, files = "", o.operands
	}
	c.filter(files)
	if o.value("i include") == "inplace" {
		c.writeByOption(files...)
	}
	_, printed, _ := strings.Cut(program, "print")
	if program == "" || strings.Contains(program, "system") || strings.Contains(program, "getline") || strings.ContainsAny(printed, ">|") {
		c.looks, c.Escapes = false, true
		c.runCode(code.Awk, program)
		if _, target, ok := strings.Cut(strings.ReplaceAll(printed, "> ", ">"), `>"`); ok {
			file, _, _ := strings.Cut(target, `"`)
			c.write(file)
		}
	}
}

func patch(c *call) {
	o := parse(c.args, "i input p strip d directory o output r")
	c.inert = true
	if o.has("dry-run") {
		return
	}
	c.chdir(o.value("d directory"))
	c.write(o.operand(0), o.value("o output"))
	c.applyPatchFrom(append(o.values("i input"), o.from(1)...))
	if o.has("R reverse") && c.readsRepository() {
		c.discard(host.Modified, ":/")
	}
}

// applyPatchFrom applies the patches in some files, or else that in the input.
func (c *call) applyPatchFrom(files []string) {
	for _, file := range files {
		if file != "-" {
			c.applyPatch(c.ReadFrom(c.path(file)))
		}
	}
	c.applyPatch(c.Stdin)
}

// applyPatch writes the files that a unified diff, or Codex's kind of patch, names.
func (c *call) applyPatch(diff shell.Stream, more ...string) {
	previous := ""
	for line := range strings.Lines(diff.Text + strings.Join(more, "\n")) {
		line = strings.TrimRight(line, "\r\n")
		var files []string
		if header, file, ok := strings.Cut(line, ": "); ok && strings.HasPrefix(header, "*** ") {
			files = append(files, strings.TrimSpace(file))
		} else if strings.HasPrefix(line, "+++ ") && strings.HasPrefix(previous, "--- ") {
			files = append(files, diffPath(previous), diffPath(line))
		} else if strings.HasPrefix(line, "rename from ") || strings.HasPrefix(line, "rename to ") {
			files = append(files, strings.SplitN(line, " ", 3)[2])
		}
		for _, file := range files {
			if file != "/dev/null" {
				c.affect(effect.Effect{Kind: effect.Write}, file)
				c.fills(c.path(file), diff.Heredoc)
			}
		}
		previous = line
	}
}

func diffPath(header string) string {
	file, _, _ := strings.Cut(header[len("+++ "):], "\t")
	file = strings.Trim(file, `"`)
	if strings.HasPrefix(file, "a/") || strings.HasPrefix(file, "b/") {
		return file[2:]
	}
	return file
}
