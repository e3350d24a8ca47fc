package programs

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"belay/internal/guard/effect"
	"belay/internal/guard/host"
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// call is one program's start, as its reader sees it.
type call struct {
	world
	shell.Command
	name string   // the program, without its directory or extension
	args []string // the words after it
	out  shell.Stream
	// looks is true when the program only reads and searches.
	looks bool
	// inert is true when the program runs none of the files that it is given.
	inert bool
}

// reader works out the effects of one program.
type reader func(*call)

func readerOf(name string) reader {
	for _, family := range [...]func(string) reader{
		textFamily, fileFamily, gitFamily, shellFamily, wrapperFamily, interpreterFamily, packageFamily, taskFamily, buildFamily,
		editorFamily, archiveFamily, networkFamily, remoteFamily, containerFamily, databaseFamily, systemFamily, agentFamily,
	} {
		if read := family(name); read != nil {
			return read
		}
	}
	return nil
}

// Run reads one program's start, and returns what it would print.
func (w world) Run(command shell.Command) shell.Stream {
	program := command.Args[0]
	c := &call{world: w, Command: command, name: programName(program), args: command.Args[1:]}
	c.out = shell.Stream{Text: shell.Derived(c.name, c.Stdin.Text), Sources: c.Stdin.Sources}
	started := len(w.Effects)
	w.say(effect.Run, c.line())
	if program != c.name {
		w.Effects[started].Path = program
	}
	if whole := shell.Quote(append([]string{c.name}, c.args...)); whole != w.Effects[started].Text {
		c.alsoKnownAs(whole)
	}

	switch {
	case shell.Downloaded.In(program):
		c.danger(runsDownload)
	case !shell.Known(c.name) || host.IsGlob(c.name) && c.name != "[":
		c.unknown("Runs a program whose name cannot be known: " + program)
	case len(c.name) != utf8.RuneCountInString(c.name) && !strings.Contains(program, "/") && !shell.Token.In(c.name):
		c.unknown("Runs a program whose name may imitate another: " + program)
	default:
		c.readProgram()
	}

	w.content.follows(c)
	w.Effects[started].ReadOnly = c.looks && c.isAsInstalled()
	return c.out
}

const runsDownload = "Runs code that is downloaded from the network, unseen"

// programName reduces the ways to spell a program to one. macOS and Windows
// find a program in any letter case.
func programName(word string) string {
	name := word[strings.LastIndexAny(word, `/\`)+1:]
	if !shell.Known(name) {
		return name
	}
	return strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), ".exe"), ".cmd")
}

func (c *call) readProgram() {
	if c.asksForHelp() {
		c.looks = readerOf(c.name) != nil
		return
	}
	if strings.Contains(c.Args[0], "/") {
		c.runExecutable(c.Args[0])
	}
	if c.Captured && c.setsUpShell() {
		c.print("")
		return
	}
	if c.unwrap() {
		return
	}
	covered := c.consultTables()
	switch read := readerOf(c.name); {
	case read != nil:
		read(c)
	case c.findCommand():
	case covered == noRow:
		unlisted(c)
	case covered == otherUses:
		c.guessFromWords()
	}
}

func (c *call) asksForHelp() bool {
	return len(c.args) == 1 && wordlist.Has("--help --version", c.args[0]) && !strings.Contains(c.Args[0], "/")
}

// isAsInstalled reports whether the program is the system's own, and no
// variable such as PAGER or LD_PRELOAD makes it run another.
func (c *call) isAsInstalled() bool {
	dir, _ := path.Split(c.Args[0])
	return !c.Steered && (dir == "" || wordlist.Has("/bin/ /usr/bin/ /usr/local/bin/ /opt/homebrew/bin/", dir)) &&
		!slices.ContainsFunc(c.Env, func(v string) bool { return !wordlist.Matches("LANG=* LC_* TZ=* NO_COLOR=* *PAGER=cat", v) })
}

// path returns the path that a word names.
func (c *call) path(word string) string { return shell.Path(c.Dir, word) }

// keyOf returns the path under which the view keeps the file that a word names.
func (c *call) keyOf(word string) string { return c.key(c.path(word)) }

// exec reads a command that the program runs, and takes over its output.
func (c *call) exec(words []string) { c.execIn(c.world, c.Command, words) }

func (c *call) execIn(w world, command shell.Command, words []string) {
	start := slices.IndexFunc(words, func(word string) bool { return !isAssignment(word) })
	if start < 0 {
		return
	}
	command.Env, words = slices.Concat(command.Env, words[:start]), words[start:]
	size := 0
	for _, word := range words {
		size += 1 + len(word)
	}
	command.Args, c.inert = words, true // the command itself says what it runs
	c.Nest(size, func() { c.out = w.Run(command) })
}

func isAssignment(word string) bool {
	name, _, ok := strings.Cut(word, "=")
	return ok && name != "" && !strings.ContainsAny(name, "/-. ")
}

// chdir moves the program, and what it runs, to another directory.
func (c *call) chdir(word string) {
	if word != "" {
		c.Dir = c.path(word)
	}
	if len(c.Dir) > maxDir {
		c.Dir = shell.Unknown.Of("PWD")
	}
}

// maxDir bounds the path of a directory that is followed.
const maxDir = 1024

// isDir reports whether a word names a directory, as far as can be told.
func (c *call) isDir(word string) bool {
	return strings.HasSuffix(word, "/") || wordlist.Has(". ..", path.Base(word)) ||
		c.local() && c.view.IsDir(c.view.Resolve(c.path(word)))
}
