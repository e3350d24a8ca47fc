// Package adapter is the vocabulary between the client and a coding agent. An
// adapter, one package below this, only translates: it decides nothing.
package adapter

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"belay/internal/client/config"
	"belay/internal/client/connection"
	"belay/internal/client/repo"
)

// HookTimeout is how long an installed hook asks its agent program to wait. It
// is longer than any hold, since a hook that times out may let the call run.
const HookTimeout = 1000 * time.Second

// Program is a coding agent.
type Program interface {
	Traits() Traits
	// Parse translates a hook's input.
	Parse(payload string) (Event, error)
	// Reply translates an answer into the hook's output. An error is written to
	// standard error, with exit code 2.
	Reply(Event, Answer) (string, error)
	// Files lists the edits that register the client with the program.
	Files(repo.Repo, Client) []config.File
	// Installed returns the hook that the program would run before a tool in a
	// repository. Its error says why the program would run none, and how to mend that.
	Installed(repo.Repo) (Installed, error)
	// Probe returns the hook's input for a shell command, as the program writes it.
	Probe(dir, command string) string
	Headless
}

// Wary is a Program that runs hooks only once it trusts them, or their folder.
type Wary interface {
	// Trusts says how far that is known to be so. Its error says how to mend it.
	Trusts(context.Context, repo.Repo) (string, error)
}

// Unguarded says why a program would not run the hook in a repository, or returns nil.
func Unguarded(p Program, checkout repo.Repo) error {
	_, err := p.Installed(checkout)
	return err
}

// Traits are the fixed facts about a Program.
type Traits struct {
	Kind  string // as typed after --agent
	Title string
	// Command starts the program, and Tried is the version that Belay is tested
	// with: "" for a program that it has never been run with.
	Command, Tried string
	// Note is what a person should know after init.
	Note string
	// OnWindows is true if the program gives its hooks and commands to a POSIX shell there too.
	OnWindows bool
	// CanAsk is true when the hook can hand a call to the program's own prompt.
	CanAsk bool
	// DefaultTimeout is how long the program waits for a hook that init did not install.
	DefaultTimeout time.Duration
	// ProjectVariable names the environment variable, if any, that holds the
	// directory in which the program was started.
	ProjectVariable string
	// HookStaysPut is true when the hook's own working directory is that one.
	HookStaysPut bool
	// SessionVariable names the one, if any, that gives an MCP server the id of
	// the session that started it.
	SessionVariable string
}

// Client says how an agent program can start this one.
type Client struct {
	// Path is absolute, for files that stay on this machine.
	Path string
	// Command is for files that are shared: the bare name, if PATH has it.
	Command string
}

// ShellWord returns Path as one word of a POSIX shell.
func (c Client) ShellWord() string {
	path := filepath.ToSlash(c.Path)
	if !strings.ContainsAny(path, " \t\n'\"\\$`&|;<>()[]{}*?!#~=") {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

// Locate returns a program's connection for where it works. The directory it
// was started in comes first, so that no change of directory leaves the guard
// behind; a worktree of the same repository is a checkout of its own.
func Locate(home connection.Home, kind, started, dir string) (*connection.Connection, error) {
	here, err := home.Find(kind, dir)
	if started == "" || started == dir {
		return here, err
	}
	there, thereErr := home.Find(kind, started)
	if errors.Is(thereErr, connection.ErrNone) || here != nil && there != nil && here.ID == there.ID {
		return here, err
	}
	return there, thereErr
}
