package adapter

import (
	"time"

	"github.com/tidwall/gjson"
)

// Headless is how a runner starts a Program, which then reads its prompt from
// standard input, and writes a line of JSON for each thing that happens.
type Headless interface {
	// Launch returns the arguments of its Command, and what to add to its environment.
	Launch(Job) (args, env []string)
	// Progress translates a line of its output.
	Progress(line gjson.Result) Progress
	// Keys are globs over the secret variables that the program itself may need.
	Keys() []string
}

// Job is one headless run.
type Job struct {
	Client Client
	// Attempt is the NAME=VALUE that the hook and the MCP server must be given.
	Attempt string
	// Resume is the session to go on with, if any.
	Resume string
	// Hidden are the variables that its shells must not get, and Unset is a POSIX
	// shell script that removes them.
	Hidden []string
	Unset  string
	// Extra are the person's own arguments.
	Extra []string
}

// Resuming returns the arguments by which a program goes on with the job's session, if it has one.
func (j Job) Resuming(flag string) []string {
	if j.Resume == "" {
		return nil
	}
	return []string{flag, j.Resume}
}

// Progress is what a line of a headless program's output tells.
type Progress struct {
	// Acted is true once the model has replied, by when the hook must have run.
	Acted bool
	Said  string
	// Failure is why the run failed, and Resets when a usage limit that it met ends.
	Failure string
	Resets  time.Time
}
