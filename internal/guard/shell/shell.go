// Package shell reads a shell script as Bash would run it, without running
// anything. It follows variables, directories, functions, loops and pipes, and
// hands each simple command to a World with its words expanded.
//
// Both sides of a condition are read. Wildcards stay in the words, and what
// cannot be known is a Gap.
package shell

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"belay/internal/guard/host"
)

// MaxDepth bounds how deeply blocks, substitutions, wrappers and scripts nest.
const MaxDepth = 64

// The work of reading one call is bounded, counted in bytes expanded.
const (
	maxWork     = 16 << 20
	commandWork = 160
)

// The problems that a World hears of, besides syntax errors.
var (
	ErrTooDeep    = errors.New("nested too deeply")
	ErrTooComplex = errors.New("too much to follow")
	ErrForkBomb   = errors.New("fork bomb")
)

// World is what a script acts on.
type World interface {
	// Run takes a command that is not a function or a builtin of this package,
	// and returns what it would print.
	Run(Command) Stream
	// ReadFrom and WriteTo take redirections.
	ReadFrom(path string) Stream
	WriteTo(Output)
	Glob(pattern string) []string
	// Lacks reports whether a directory is known to be missing.
	Lacks(dir string) bool
	Getenv(name string) (value string, set bool)
	Problem(error)
}

// Script is a text to read, with the state that its shell starts in.
type Script struct {
	Text  string
	Dir   string
	Args  []string // $0 and onwards; none when they are unknown
	Stdin Stream
	// Fresh scripts inherit no variables, as on another machine.
	Fresh bool
}

// Stream is the data on a pipe.
type Stream struct {
	Text string
	// Sources name the local data that it was made from.
	Sources []string
	// Heredoc locates it in the call's own script, when it is a here-document.
	Heredoc Span
}

// Output is data that goes into a file.
type Output struct {
	Path    string
	Data    Stream
	Appends bool
	Swept   bool // as for a Command
}

// Command is a simple command with its words expanded.
type Command struct {
	Args  []string
	Env   []string // NAME=value, for this command only
	Dir   string
	Stdin Stream
	// Sources name the local data that was substituted into its words.
	Sources []string
	// Readers name the programs that follow it in a pipeline.
	Readers []string
	// Captured is true when its output goes to a pipe, a file or a word.
	Captured bool
	// Swept is true inside a loop over the files that a pattern picked.
	Swept bool
	// Steered is true once the script has set a variable, such as PATH, that
	// changes what programs run.
	Steered bool

	shell *interpreter
}

// Read reads a call's own script. If that is one command, with no chain, pipe,
// substitution or redirect into a file, Read returns its Shape. It also returns
// the lines of here-documents that are live: they hold a substitution.
func Read(script Script, world World) (shape Shape, live []Span) {
	sh := newInterpreter(script, world, &budget{})
	sh.origin, sh.placed = ownOrigin(script.Text), &placements{origins: map[string]*origin{}}
	file, whole := sh.parse(script.Text)
	sh.stmts(file.Stmts)
	sh.finish()
	sh.readUncalled()
	if whole && !sh.budget.spent() {
		shape = shapeOf(file, script.Text)
	}
	return shape, sh.placed.live
}

// Spawn reads a script that the command runs in a new shell.
func (c Command) Spawn(script Script, world World) Stream {
	sh := newInterpreter(script, world, c.shell.budget)
	sh.captured, sh.swept, sh.placed = c.Captured, c.Swept, c.shell.placed
	if !script.Fresh {
		sh.parent = c.shell
	}
	sh.export(c.Env)
	out := sh.eval(script.Text)
	sh.finish()
	return out
}

// Source reads a script that the command runs in its own shell.
func (c Command) Source(text string, world World) Stream {
	sh := c.shell
	defer func(own World) { sh.world = own }(sh.world)
	sh.world = world
	sh.export(c.Env)
	return sh.eval(text)
}

// Variable returns a variable as the command would see it.
func (c Command) Variable(name string) string {
	for _, assignment := range c.Env {
		if value, ok := strings.CutPrefix(assignment, name+"="); ok {
			return value
		}
	}
	value, _ := c.shell.get(name)
	return value
}

// Nest calls read one level deeper, after work on size bytes, unless that
// passes a limit.
func (c Command) Nest(size int, read func()) {
	if c.shell.spend(commandWork + size) {
		c.shell.nest(read)
	}
}

// Path returns the path that a word names when it is used in dir.
func Path(dir, word string) string {
	if word != "" && KnownStart(word) == "" {
		return word
	}
	return host.Abs(dir, word)
}

// budget is shared by all the shells of one call.
type budget struct{ work, depth int }

func (b *budget) spent() bool { return b.work > maxWork }

// interpreter is the state of one shell process.
type interpreter struct {
	world  World
	budget *budget
	parent *interpreter
	variables
	args      []string
	functions map[string]*function
	running   *function
	aliases   map[string]string
	traps     []string
	dirStack  []string
	errexit   bool
	// stranded is where the shell still is if the latest cd failed.
	stranded []string

	// origin is that of the script being read, or nil if it is no part of the call's text.
	origin   *origin
	placed   *placements
	stdin    Stream
	readers  []string
	sources  []string
	captured bool
	swept    bool
	forks    int // the pipelines and background jobs around the current command
}

func newInterpreter(script Script, world World, budget *budget) *interpreter {
	sh := &interpreter{world: world, budget: budget, args: script.Args, stdin: script.Stdin}
	sh.set("PWD", script.Dir)
	return sh
}

func (sh *interpreter) spend(work int) bool {
	if sh.budget.spent() {
		return false
	}
	if sh.budget.work += work; sh.budget.spent() {
		sh.world.Problem(ErrTooComplex)
		return false
	}
	return true
}

func (sh *interpreter) nest(read func()) {
	if sh.budget.depth >= MaxDepth {
		sh.world.Problem(ErrTooDeep)
		sh.budget.work = maxWork + 1
		return
	}
	sh.budget.depth++
	read()
	sh.budget.depth--
}

// parse returns a script's statements up to its first error, since a shell
// runs those before it gets there.
func (sh *interpreter) parse(text string) (file *syntax.File, whole bool) {
	file = &syntax.File{}
	if !sh.spend(4 * len(text)) {
		return file, false
	}
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text)) {
		if err != nil {
			if strings.Contains(err.Error(), "nesting is deeper") { // the parser's own limit has no type
				err = ErrTooDeep
			}
			sh.world.Problem(err)
			return file, false
		}
		file.Stmts = append(file.Stmts, stmt)
	}
	return file, true
}

func (sh *interpreter) eval(text string) Stream {
	file, _ := sh.parse(text)
	defer func(outer *origin) { sh.origin = outer }(sh.origin)
	sh.origin = sh.placed.origins[text]
	return sh.stmts(file.Stmts)
}

// finish reads the traps, which see the variables as the script leaves them.
func (sh *interpreter) finish() {
	for i := 0; i < len(sh.traps); i++ { // a trap may set another
		sh.eval(sh.traps[i])
	}
}
