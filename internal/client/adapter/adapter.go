// Package adapter is the vocabulary between the client and a coding agent. An
// adapter, one package below this, only translates: it decides nothing.
package adapter

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"belay/internal/api"
	"belay/internal/client/call"
	"belay/internal/client/config"
	"belay/internal/client/connection"
	"belay/internal/client/repo"
	"belay/internal/guard"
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

// Moment is when a hook runs.
type Moment int

// The moments.
const (
	Ignored Moment = iota
	SessionStart
	BeforeTool
	AfterTool
	SettingsChange
	// TurnEnd is when the agent stops working and waits for a person's next prompt.
	TurnEnd
	SessionEnd
	// Activity needs no answer. It only matters for counting tokens and working time.
	Activity
)

// Event is one run of the hook.
type Event struct {
	Moment  Moment
	Session string
	Dir     string
	// Started is the directory in which the program was started, if the input tells.
	Started string
	// Turn tells apart the agents that work at once in a session.
	Turn string
	// Transcript is the file with the session's replies. A program that has none gives each as a Record.
	Transcript, Record string

	// Call is set BeforeTool. CallID, unique in the session, pairs it with its Ending.
	Call   call.Call
	CallID string
	// PartOf is the id of an earlier call that this one only carries out.
	PartOf string
	// Own marks a call to one of Belay's MCP tools, and OwnReply is what it returned.
	Own      bool
	OwnReply string

	// Endings are set AfterTool, and at a TurnEnd for calls that had no such event.
	Endings []Ending
}

// Ending is how a call ended.
type Ending struct {
	CallID   string
	Outcome  api.Outcome
	ExitCode *int
}

// Exited is the ending of a command.
func Exited(callID string, code int) Ending {
	if code != 0 {
		return Ending{callID, api.Failed, &code}
	}
	return Ending{callID, api.Succeeded, &code}
}

// ReadPayload checks that a hook's input is whole, and names its event.
func ReadPayload(text string) (gjson.Result, error) {
	if !json.Valid([]byte(text)) {
		return gjson.Result{}, errors.New("the input is not JSON")
	}
	payload := gjson.Parse(text)
	if payload.Get("hook_event_name").Str == "" {
		return payload, errors.New("the input has no hook_event_name")
	}
	return payload, nil
}

// Answer is what the hook has to say. The zero Answer is silence, which leaves
// the call to the agent program's own settings.
type Answer struct {
	Verdict guard.Verdict
	// Reason goes with the verdict.
	Reason string
	// Warning is for the person at the terminal.
	Warning string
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
