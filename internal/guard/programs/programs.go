// Package programs turns a shell command into its effects. It holds what the
// guard knows about programs, one file to a family.
//
// # Adding a program
//
// Try it first: guess.go already asks about words such as destroy, db reset and
// deploy in any program that has no reader. If it asks too much, add a row to
// everyday there. Otherwise take the first of these that fits.
//
// If some of its uses are dangerous whatever the files are, add a row to a table
// in clouds.go, databases.go, publishing.go or the like:
//
//	{"shipit ship", "rollback, release create --prod|-p", "--plan", deploys}
//
// That is the program's names, the uses that ask, the uses that never do, and
// what to tell the approver. Commas separate uses. In a use, | separates
// alternatives and * stands for any text. Words with a dash are options, wanted
// anywhere. The others, in lower case, are wanted in order as the first
// operands, where "..." skips any number. The empty use fits all, and --help,
// --dry-run and their kin fit none.
//
// If it runs another command, add it to wrappers in wrappers.go.
//
// If it reads, writes or deletes the files that it is given, write a reader,
// which takes the words apart with parse and reports with the methods in
// report.go. Name it in its family's switch, such as fileFamily.
//
// Then put a dangerous use and its harmless neighbour in ../testdata/commands.
package programs

import (
	"crypto/sha256"
	"encoding/hex"

	"belay/internal/guard/effect"
	"belay/internal/guard/host"
	"belay/internal/guard/shell"
)

// Result is what reading a command found.
type Result struct {
	Effects []effect.Effect
	Shape   shell.Shape
	// Escapes is true when an option makes a program write or run something.
	Escapes bool
	// ScriptDigest covers the scripts that were read, and is empty without any.
	ScriptDigest string
	// Content locates the here-documents that only fill a file.
	Content []shell.Span
	// RunContent locates those that fill a file of the project which the call may run.
	RunContent []shell.Span
	// Err is a syntax error that kept part of the command from being read.
	Err error
}

// Read works out what command would do if it ran in dir.
func Read(command, dir string, view *host.View) Result {
	a := &analysis{view: view, checkedOut: map[string]string{}}
	shape, live := shell.Read(shell.Script{Text: command, Dir: dir}, world{analysis: a})
	if a.incomplete {
		a.content.mentions([]string{command[a.content.end:]})
	}
	unrun, run := a.content.spans()
	a.Shape, a.Content, a.RunContent = shape, without(unrun, live), without(run, live)
	if a.ranScript && a.digest != [sha256.Size]byte{} {
		a.ScriptDigest = hex.EncodeToString(a.digest[:])
	}
	return a.Result
}

// analysis is the state of reading one call.
type analysis struct {
	Result
	view      *host.View
	content   content
	digest    [sha256.Size]byte // chained over the files that were read
	loaded    int               // their total size
	ranScript bool
	// incomplete is true once some of the call could not be read.
	incomplete bool
	// quotable is the text of files that may have been substituted into words.
	quotable []string
	// checkedOut has the branch that the call has switched to, by repository.
	checkedOut map[string]string
}
