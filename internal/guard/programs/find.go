package programs

import (
	"cmp"
	"slices"
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// search is what find or fd would pick, as patterns that cover at least that.
type search struct {
	roots []string
	// names has the pattern of each alternative; "" is any name.
	names []string
	// pruned counts the leading alternatives that end in -prune.
	pruned    int
	shallow   bool
	filesOnly bool
	// empties counts the alternatives that pick only empty files or links, and
	// lastEmpty is the number of the latest.
	empties, lastEmpty int
	// narrowed is true when a test that patterns cannot express leaves files out.
	narrowed bool
}

// anyName matches the names that * does, but marks a search as narrowed: it
// does not stand for the whole of a directory.
const anyName = "?*"

func (s search) patterns() []string {
	var patterns []string
	for _, name := range s.names {
		if name == "" && s.narrowed {
			name = anyName
		}
		if name = cmp.Or(name, "*"); !s.shallow && !strings.HasPrefix(name, "**/") {
			name = "**/" + name
		}
		patterns = append(patterns, within(orHere(s.roots), name)...)
	}
	return patterns
}

func find(c *call) {
	words := c.args
	for wordlist.Matches("-H -L -P -E -x -s -O*", first(words)) {
		words = words[1:]
	}
	s := search{names: []string{""}}
	for len(words) > 0 && !strings.HasPrefix(words[0], "-") && !wordlist.Has("( !", words[0]) {
		s.roots, words = append(s.roots, words[0]), words[1:]
	}
	c.looks = true
	negated := 0 // the depth of brackets inside a negation, plus one
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		switch {
		case word == "!" || word == "-not":
			negated, s.narrowed = max(negated, 1), true
			continue
		case negated > 0 && word == "(":
			negated++
		case negated > 1 && word == ")":
			negated--
		case wordlist.Has("-exec -execdir -ok -okdir", word):
			end := slices.IndexFunc(words, func(w string) bool { return w == ";" || w == "+" })
			if end < 0 {
				end = len(words)
			}
			c.execOnEach(s, words[:end])
			words = words[end:]
		case word == "-delete":
			c.looks, c.Escapes = false, true
			c.Nest(len(s.roots)*len(s.names)*patternWork, func() { c.deleteFound(s) })
		case wordlist.Has("-fprint -fprint0 -fprintf -fls", word):
			c.writeByOption(first(words))
		case negated == 0:
			s.test(word, first(words))
		}
		if negated == 1 {
			negated = 0
		}
	}
	if c.Captured && !c.Escapes {
		c.Nest(len(s.roots)*len(s.names)*patternWork, func() { c.printLines(s.found()) })
	}
}

// patternWork is what one pattern of a search costs.
const patternWork = 200

// test takes in one word of find's expression, with the word after it.
func (s *search) test(word, value string) {
	current := &s.names[len(s.names)-1]
	switch word {
	case "-o", "-or":
		s.names = append(s.names, "")
	case "-prune":
		if len(s.names) > 1 || *current != "" {
			s.pruned = len(s.names)
		}
	case "-name", "-iname":
		*current = value
	case "-path", "-ipath", "-wholename":
		if *current == "" {
			*current = strings.TrimPrefix(strings.TrimPrefix(value, "./"), "*/")
		}
	case "-maxdepth":
		s.shallow = value == "1" || value == "0"
	case "-type":
		s.filesOnly = value == "f"
		if value == "l" {
			s.markEmpty()
		}
	case "-empty", "-xtype":
		s.markEmpty()
	case "-size":
		s.narrowed = true
		if value == "0" {
			s.markEmpty()
		}
	case "-regex", "-iregex":
		s.narrowed = true
		if ending, ok := strings.CutPrefix(strings.TrimSuffix(value, "$"), `.*\.`); ok && !strings.ContainsAny(ending, regexSigns+".") {
			*current = "*." + ending
		}
	case "-mtime", "-mmin", "-atime", "-ctime", "-newer", "-user", "-perm":
		s.narrowed = true
	}
}

const regexSigns = `*+?[]()|\^$`

func (s *search) markEmpty() {
	if s.lastEmpty != len(s.names) && s.pruned < len(s.names) {
		s.empties, s.lastEmpty = s.empties+1, len(s.names)
	}
}

// emptyOnly reports whether deleting what the search picks can lose no text.
func (s search) emptyOnly() bool { return s.empties > 0 && s.empties >= len(s.names)-s.pruned }

// found returns the search's patterns, less the alternatives that only prune.
func (s search) found() []string {
	if s.pruned < len(s.names) {
		s.names, s.narrowed = s.names[s.pruned:], s.narrowed || s.pruned > 0
	}
	return s.patterns()
}

func (c *call) deleteFound(s search) {
	if s.emptyOnly() {
		c.write(orHere(s.roots)...)
		return
	}
	c.affect(effect.Effect{Kind: effect.Delete, Recursive: !s.filesOnly}, s.found()...)
}

func (c *call) execOnEach(s search, command []string) {
	c.Escapes = true
	if s.emptyOnly() && wordlist.Has("rm rmdir", first(command)) {
		c.deleteFound(s)
		return
	}
	c.Nest(len(s.roots)*len(s.names)*patternWork, func() {
		for _, pattern := range s.found() {
			c.execWith(command, "{}", pattern)
		}
	})
}

func fd(c *call) {
	own, command := c.args, []string(nil)
	if i := slices.IndexFunc(own, func(w string) bool { return wordlist.Has("-x -X --exec --exec-batch", w) }); i >= 0 {
		own, command = own[:i], own[i+1:]
	}
	o := parse(own, "e extension t type E exclude d max-depth S size changed-within changed-before")
	s := search{roots: o.from(1), names: []string{""}}
	switch pattern := o.operand(0); {
	case o.has("e extension"):
		s.names[0] = "*." + o.value("e extension")
	case o.has("g glob"):
		s.names[0] = pattern
	case pattern != "" && pattern != "." && !strings.ContainsAny(pattern, regexSigns) && shell.Known(pattern):
		s.names[0] = "*" + pattern + "*"
	}
	c.looks = true
	c.printLines(s.found())
	if command != nil {
		if !strings.Contains(strings.Join(command, " "), "{}") {
			command = append(slices.Clip(command), "{}")
		}
		c.execOnEach(s, command)
	}
}
