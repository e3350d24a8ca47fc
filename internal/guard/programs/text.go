package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// textFamily is the programs that print, search and filter.
func textFamily(name string) reader {
	switch name {
	case "echo", "printf":
		return echo
	case "cat":
		return cat
	case "tee", "sponge":
		return tee
	case "grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack":
		return grep
	case "head", "tail", "sort", "uniq", "tac", "shuf":
		return selectLines
	case "nl", "wc", "cut", "less", "more", "bat", "od", "hexdump", "strings", "column", "paste", "join", "comm", "cmp",
		"fold", "fmt", "rev", "expand", "zcat", "bzcat", "xzcat", "base64", "base32", "md5sum", "md5", "sha1sum",
		"sha256sum", "sha512sum", "shasum", "cksum":
		return func(c *call) { c.filter(parse(c.args, "").operands) }
	case "diff":
		return func(c *call) { c.filter(nil); c.readTrees(parse(c.args, "x exclude I").operands...) }
	case "xxd":
		return func(c *call) {
			o := parse(c.args, "c g l s o")
			c.filter(o.operands[:min(1, len(o.operands))])
			c.write(o.from(1)...)
		}
	case "jq":
		return jq
	case "tr":
		return translate
	case "pwd", "dirname", "basename", "realpath", "readlink":
		return printPath
	case "whoami":
		return func(c *call) { c.looks = true; c.print(path.Base(c.view.Home)) }
	case "uuidgen", "seq", "nproc", "uname", "id":
		return printToken
	case "ls":
		return list
	case "tree":
		return func(c *call) { c.looks = true; c.writeByOption(parse(c.args, "o L I P").values("o")...) }
	case "true", "false", ":", "exit", "return", "break", "continue", "wait", "sleep", "shopt", "umask", "ulimit":
		return func(c *call) { c.looks = true; c.print("") }
	case "test", "[", "stat", "file", "du", "df", "type", "man", "whatis", "apropos", "tldr", "whereis", "locate", "free",
		"uptime", "lsblk", "netstat", "ss", "expr", "jobs", "groups", "cal", "tty", "locale", "getconf", "cloc", "tokei":
		return func(c *call) { c.looks = true }
	case "which":
		return which
	}
	return nil
}

func printToken(c *call) {
	c.looks = true
	c.print(shell.Token.From(c.name))
}

func which(c *call) {
	c.looks = true
	switch program := last(c.args); {
	case program == "belay-agent" && c.view.Client != "":
		c.print(c.view.Client)
	case shell.Known(program):
		c.print("/usr/local/bin/" + program)
	}
}

func echo(c *call) {
	c.looks = true
	args := c.args
	if c.name == "printf" {
		if first(args) == "--" {
			args = args[1:]
		}
		c.print(shell.Printf(first(args), args[min(1, len(args)):]))
		return
	}
	for wordlist.Has("-n -e -E -ne -en", first(args)) {
		args = args[1:]
	}
	text := strings.Join(args, " ")
	if strings.Contains(strings.Join(c.args[:len(c.args)-len(args)], ""), "e") {
		text = shell.Unescape(text)
	}
	c.print(text + "\n")
}

// filter reads files, or else its input, and prints something made of them.
func (c *call) filter(files []string) {
	c.looks = true
	c.read(files...)
	for _, file := range files[:min(len(files), maxNamed)] {
		if text, ok := c.view.Written(c.path(file)); ok && shell.Downloaded.In(text) {
			c.out.Text = shell.Downloaded.From(c.name)
		}
		if strings.ContainsAny(file, "./") || c.view.OnDisk(c.path(file)) {
			c.out.Sources = append(slices.Clip(c.out.Sources), c.path(file))
		}
	}
}

// maxNamed bounds the files that are followed into a filter's output.
const maxNamed = 8

// showers are the programs that end a pipeline by showing its text.
const showers = "head tail grep rg wc jq less sort nl"

func cat(c *call) {
	files := parse(c.args, "").operands
	if len(files) > 0 && (!c.Captured || wordlist.Has(showers, last(c.Readers))) {
		c.filter(files)
		return
	}
	c.looks = true
	if len(files) == 0 {
		c.out, c.inert = c.Stdin, true
		return
	}
	var text strings.Builder
	var sources []string
	for _, file := range files {
		data := c.Stdin
		if file != "-" {
			data = c.ReadFrom(c.path(file))
		}
		text.WriteString(data.Text)
		sources = append(sources, data.Sources...)
	}
	c.out = shell.Stream{Text: text.String(), Sources: sources}
}

func tee(c *call) {
	o := parse(c.args, "")
	if c.name == "sponge" { // which reads all before it writes
		c.Stdin.Sources = nil
	}
	for _, file := range o.operands {
		out := shell.Output{Path: c.path(file), Data: c.Stdin, Appends: o.has("a append")}
		c.Nest(len(c.Stdin.Text), func() { c.WriteTo(out) })
	}
	c.out, c.inert = c.Stdin, !c.Captured
}

// passPatterns lets through a list of patterns, which covers any selection from it.
func (c *call) passPatterns() {
	if !shell.Known(c.Stdin.Text) {
		return
	}
	for line := range strings.Lines(c.Stdin.Text) {
		if !strings.Contains(line, "*") {
			return
		}
	}
	c.out.Text = cmp.Or(c.Stdin.Text, c.out.Text)
}

func selectLines(c *call) {
	if c.name == "sort" || c.name == "shuf" {
		o := parse(c.args, "o output k t T S")
		c.filter(o.operands)
		c.writeByOption(o.values("o output")...)
		if o.has("compress-program") {
			c.looks, c.Escapes = false, true
		}
	} else if o := parse(c.args, "n"); c.name == "uniq" && len(o.operands) == 2 {
		c.filter(o.operands[:1])
		c.writeByOption(o.operands[1])
	} else {
		c.filter(o.operands)
	}
	c.passPatterns()
}

func translate(c *call) {
	c.looks = true
	if len(c.args) == 2 && c.args[0] == `\n` {
		c.passPatterns()
	}
}

func grep(c *call) {
	valued := "e regexp f file A B C m max-count include exclude exclude-dir context after-context before-context"
	if c.name == "rg" {
		valued += " g glob iglob t type T type-not r replace pre max-depth j M"
	}
	o := parse(c.args, valued)
	patterns, files := o.values("e regexp"), o.operands
	if !o.has("e regexp f file files") {
		patterns, files = []string{o.operand(0)}, o.from(1)
	}
	c.filter(append(o.values("f file"), files...))
	recursive := o.has("r R recursive") && c.name != "rg" || o.has("hidden u") && c.name == "rg"
	if namesOnly := o.has("l L files files-with-matches files-without-match"); namesOnly && c.Stdin.Text == "" {
		c.printLines(within(orHere(files), "**/*"))
	} else {
		c.passPatterns()
		if recursive && !o.has("include g glob t type") {
			c.readTrees(orHere(files)...)
		}
	}
	if o.has("pre hostname-bin pager") {
		c.looks, c.Escapes = false, true
		c.exec(o.values("pre"))
	}
	if slices.Contains(c.Stdin.Sources, theEnvironment) && (o.has("v") || slices.ContainsFunc(patterns, namesSecrets)) {
		c.say(effect.Overreach, dumpsEnvironment)
	}
}

// within returns a pattern below each of some directories.
func within(dirs []string, pattern string) []string {
	patterns := make([]string, len(dirs))
	for i, dir := range dirs {
		patterns[i] = strings.TrimSuffix(dir, "/") + "/" + pattern
	}
	return patterns
}

func jq(c *call) {
	o := parse(c.args, "f from-file indent arg argjson")
	c.filter(o.from(1))
	if wordlist.Has("env $ENV", o.operand(0)) {
		c.say(effect.Overreach, dumpsEnvironment)
	}
}

func list(c *call) {
	c.looks = true
	o := parse(c.args, "I")
	if o.has("l R") || !c.Captured {
		return
	}
	names := []string{"*"}
	if len(o.operands) > 0 && strings.Contains(o.operands[0], "*") {
		names = o.operands
	} else if len(o.operands) > 0 {
		return
	}
	c.printLines(names)
}

func printPath(c *call) {
	c.looks = true
	o := parse(c.args, "")
	word := o.operand(0)
	switch {
	case c.name == "pwd":
		c.print(c.Dir)
	case !shell.Known(word):
	case c.name == "dirname":
		c.print(path.Dir(strings.TrimSuffix(word, "/")))
	case c.name == "basename":
		c.print(strings.TrimSuffix(path.Base(word), o.operand(1)))
	case c.local() && shell.Known(c.Dir):
		c.print(c.view.Resolve(c.path(word)))
	}
}
