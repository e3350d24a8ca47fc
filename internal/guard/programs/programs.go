// Package programs turns a shell command into its effects. It holds what the
// guard knows about programs, one file to a family.
//
// A family has a function that picks the reader for a program's name, or a
// table of the subcommands that are dangerous, or both.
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
	// Err is a syntax error that kept part of the command from being read.
	Err error
}

// Read works out what command would do if it ran in dir.
func Read(command, dir string, view *host.View) Result {
	a := &analysis{view: view}
	a.Shape = shell.Read(shell.Script{Text: command, Dir: dir}, world{analysis: a})
	a.Content = a.content.spans()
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
	branch    string // that the call itself has checked out
}
