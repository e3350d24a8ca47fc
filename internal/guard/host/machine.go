// Package host holds the facts about the machine that a call runs on, and the
// only code of the guard that touches a disk.
//
// Throughout the guard a path is absolute, clean and slash-separated, and a
// Windows drive is spelled as Git Bash spells it: C:\Users is /c/Users.
package host

import "io/fs"

// Machine is where a call runs. Only Project and Home are needed; without a
// Disk, the guard goes by the names of files alone.
type Machine struct {
	Project string   // the repository's root, which may be a linked worktree
	Home    string   // the user's home directory
	Temp    []string // temporary directories besides /tmp and /var/tmp
	Client  string   // the path of the client program
	// Getenv returns a variable of the agent's environment, or "".
	Getenv func(name string) string
	Disk   Disk
}

// Disk answers the guard's questions about files. It never changes any.
type Disk interface {
	// Lstat describes a file without following a final symbolic link.
	Lstat(path string) (fs.FileInfo, error)
	Readlink(path string) (string, error)
	ReadDir(path string) ([]fs.DirEntry, error)
	// ReadFile returns up to limit bytes from the start of a regular file.
	ReadFile(path string, limit int) ([]byte, error)
	// Unsaved lists what git could not restore in the repository at root:
	// under the given entries of the root, or everywhere when there are none.
	Unsaved(root string, entries []string) ([]Unsaved, error)
}

// Unsaved is a file, or a whole directory, of which git has no copy as it is now.
type Unsaved struct {
	Path  string
	State State
	Dir   bool
}

// State says why git cannot restore a file.
type State uint8

// The states, which combine into a set.
const (
	Modified State = 1 << iota // differs from the index
	Staged                     // differs from the last commit only, or is in conflict
	Untracked
	Ignored

	AnyState = Modified | Staged | Untracked | Ignored
)
