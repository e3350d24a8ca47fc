package adapter

import (
	"encoding/json"
	"errors"

	"github.com/tidwall/gjson"

	"belay/internal/api"
	"belay/internal/client/call"
	"belay/internal/guard"
)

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
