package api

import (
	"time"

	"belay/internal/guard"
)

// MaxEvents bounds one EventBatch.
const MaxEvents = 500

// EventBatch is the body of POST /commands. An event that the server cannot
// take is dropped and counted in the log; the rest of the batch is recorded.
type EventBatch struct {
	Events []Event `json:"events"`
}

// EventReceipt acknowledges a whole EventBatch as durable.
type EventReceipt struct {
	Recorded int `json:"recorded"`
	// Repeated events had been recorded before.
	Repeated int            `json:"repeated"`
	Dropped  []DroppedEvent `json:"dropped,omitempty"`
}

// DroppedEvent says why one event of a batch was not recorded.
type DroppedEvent struct {
	Index  int    `json:"index"`
	Reason string `json:"reason"`
}

// Event is one append to the command log. It is a call, or news of an earlier
// call (Of is set), or a count of events that were lost (Lost is set).
type Event struct {
	// ID is unique for the agent, up to 128 bytes. A repeat is recorded once.
	ID string    `json:"id"`
	At time.Time `json:"at"`

	Call
	Verdict guard.Verdict `json:"verdict,omitempty"`
	Rule    guard.Rule    `json:"rule,omitempty"`
	// Reason says why the verdict was given, the call was refused, or events were lost.
	Reason string `json:"reason,omitempty"`
	// Task is the key of the task held at the time.
	Task string `json:"task,omitempty"`
	// Approval is the request that decided the call, on the call or on news of it.
	Approval int64 `json:"approval,omitempty"`

	// Of is the ID of the call that Outcome belongs to.
	Of       string  `json:"of,omitempty"`
	Outcome  Outcome `json:"outcome,omitempty"`
	ExitCode *int    `json:"exit_code,omitempty"`

	Lost int64 `json:"lost,omitempty"`
}

// Call is what people see of a tool call: secrets are masked, and file content
// is replaced by its size and fingerprint.
type Call struct {
	// Kind is guard.Shell when empty.
	Kind guard.Kind `json:"kind,omitempty"`
	Tool string     `json:"tool,omitempty"`
	// Command is the command line; for a file tool the paths, one a line; for
	// a fetch the address; for another tool its arguments.
	Command string `json:"command,omitempty"`
	Dir     string `json:"dir,omitempty"`
	// Change measures a file tool's write.
	Change *Change `json:"change,omitempty"`
}

// ContentMark starts the words that stand in a command for a file's content.
const ContentMark = "[file content: "

// Change measures a write without revealing it.
type Change struct {
	Fingerprint  string `json:"fingerprint"`
	Files        int64  `json:"files"`
	LinesAdded   int64  `json:"lines_added"`
	LinesRemoved int64  `json:"lines_removed"`
	Bytes        int64  `json:"bytes"`
}

// Outcome is what became of a call. A held call has up to two: how it was
// decided, then how it ran.
type Outcome string

// The outcomes.
const (
	Approved   Outcome = "approved"
	Declined   Outcome = "declined"
	Expired    Outcome = "expired"
	Unanswered Outcome = "unanswered" // the hook stopped waiting, or the server was away
	Succeeded  Outcome = "succeeded"
	Failed     Outcome = "failed"
	Background Outcome = "background" // still running when the tool returned
)
