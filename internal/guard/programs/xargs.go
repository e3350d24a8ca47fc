package programs

import (
	"slices"
	"strings"

	"belay/internal/guard/shell"
)

// items returns the names in the input of xargs or parallel, which end at any of some separators.
func (c *call) items(separators string) []string {
	separates := func(r rune) bool { return strings.ContainsRune(separators, r) }
	if items := strings.FieldsFunc(c.Stdin.Text, separates); len(items) > 0 {
		return items
	}
	return []string{shell.Unknown.From(c.name)}
}

// execOnItems runs a command on items, in place of a placeholder or else at its end.
func (c *call) execOnItems(command []string, placeholder string, items []string) {
	c.Stdin, c.Swept = shell.Stream{}, c.Swept || len(c.Stdin.Sources) > 0
	if placeholder == "" {
		c.exec(slices.Concat(command, items))
		return
	}
	for _, item := range items {
		c.execWith(command, placeholder, item)
	}
}

func xargs(c *call) {
	o := parseLeading(c.args, "I J n max-args P max-procs L d delimiter E s a arg-file")
	if file := o.value("a arg-file"); file != "" {
		c.Stdin = c.ReadFrom(c.path(file))
	}
	placeholder := o.value("I J replace")
	if placeholder == "" && o.has("i replace") {
		placeholder = "{}"
	}
	separators := " \t\n"
	if placeholder != "" || o.has("0 null d delimiter") {
		separators = "\n"
	}
	c.looks = true
	if len(o.operands) > 0 {
		c.execOnItems(o.operands, placeholder, c.items(separators))
	}
}

func parallel(c *call) {
	command, items := parseLeading(c.args, "j jobs n N P S").operands, c.items("\n")
	if i := slices.Index(command, ":::"); i >= 0 {
		command, items = command[:i], command[i+1:]
	}
	line := strings.Join(command, " ")
	if !strings.Contains(line, "{}") {
		line += " {}"
	}
	c.execOnItems([]string{"sh", "-c", line}, "{}", items)
}

// execWith runs a command with an item in place of a placeholder.
func (c *call) execWith(command []string, placeholder, item string) {
	c.Nest(len(item)*strings.Count(strings.Join(command, " "), placeholder)+len(command), func() {
		words := make([]string, len(command))
		for i, word := range command {
			words[i] = strings.ReplaceAll(word, placeholder, item)
		}
		c.exec(words)
	})
}
