package programs

import (
	"path"
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/host"
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// affect reports an effect on each of the paths that some words name.
func (c *call) affect(e effect.Effect, words ...string) {
	e.Swept = e.Swept || c.Swept
	for _, word := range words {
		if word != "" {
			e.Path = c.path(word)
			c.emit(e)
		}
	}
}

func (c *call) read(words ...string) { c.affect(effect.Effect{Kind: effect.Read}, words...) }

func (c *call) readTrees(words ...string) {
	c.affect(effect.Effect{Kind: effect.Read, Recursive: true}, words...)
}

// write changes files in a way that leaves their text unknown.
func (c *call) write(words ...string) {
	for _, word := range words {
		if !wordlist.Has("- /dev/null /dev/stdout /dev/stderr", word) {
			c.affect(effect.Effect{Kind: effect.Write}, word)
		}
	}
}

// save writes data to files.
func (c *call) save(data shell.Stream, words ...string) {
	for _, word := range words {
		if word != "-" && word != "" {
			c.WriteTo(shell.Output{Path: c.path(word), Data: data, Swept: c.Swept || host.IsGlob(word)})
		}
	}
}

func (c *call) writeTrees(words ...string) {
	c.affect(effect.Effect{Kind: effect.Write, Recursive: true}, words...)
}

// writeByOption writes the files that an option of a reading program names.
func (c *call) writeByOption(files ...string) {
	c.Escapes = c.Escapes || len(files) > 0
	c.write(files...)
}

func (c *call) delete(words ...string) { c.affect(effect.Effect{Kind: effect.Delete}, words...) }

func (c *call) deleteTrees(words ...string) {
	c.affect(effect.Effect{Kind: effect.Delete, Recursive: true}, words...)
}

// print prints text that is made of the program's words. The files that went
// into those were read before it started, so only their names are kept.
func (c *call) print(text string) { c.out = shell.Stream{Text: text, Sources: baseNames(c.Sources)} }

func baseNames(files []string) []string {
	var names []string
	for _, file := range files[:min(len(files), maxNamed)] {
		names = append(names, path.Base(file))
	}
	return names
}

// printLines prints names, one to a line, that a search picked.
func (c *call) printLines(names []string) {
	c.out = shell.Stream{Text: strings.Join(names, "\n") + "\n"}
}

// danger reports what cannot be undone, in a phrase that starts with a capital.
func (c *call) danger(text string) { c.say(effect.Danger, text) }

// alsoKnownAs gives a profile's lists another spelling of the call. It is never shown.
func (c *call) alsoKnownAs(line string) {
	c.emit(effect.Effect{Kind: effect.Run, Text: line, ReadOnly: true})
}

// moveAway removes files of which the program has kept a copy.
func (c *call) moveAway(files []string) {
	c.affect(effect.Effect{Kind: effect.Move, To: c.path(shell.Token.Of("")), Recursive: true}, files...)
}
