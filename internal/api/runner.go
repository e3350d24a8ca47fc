package api

import (
	"time"

	"belay/internal/guard"
)

// QueueState says whether an agent would be given a task.
type QueueState string

// The states of an agent's queue.
const (
	QueueReady   QueueState = "ready"
	QueueEmpty   QueueState = "empty"
	QueuePaused  QueueState = "paused"  // by a person
	QueueLimited QueueState = "limited" // by the provider's usage limit
)

// Queue is the reply to GET /queue?known=STATE&wait=SECONDS, which comes as soon
// as the state is another than the known one. It claims nothing, since the
// caller may be gone before the reply arrives.
type Queue struct {
	State QueueState `json:"state"`
	// ResumesAt is the end of QueueLimited.
	ResumesAt time.Time `json:"resumes_at,omitzero"`
}

// UsageLimit is the body of POST /agent/limit, which replies 204. The agent is
// given no task for that long, unless a person resumes it.
type UsageLimit struct {
	Seconds int64 `json:"seconds"`
}

// MaxUsagePause covers a provider's weekly limit.
const MaxUsagePause = 8 * 24 * time.Hour

// Limits narrow what the agent of one task may do, whatever the profile allows.
type Limits = guard.Limits

// Standing is the reply to GET /tasks/:key/claim?version=N&wait=SECONDS, which
// comes as soon as the claim has ended or the task is at another version.
type Standing struct {
	Held    bool  `json:"held"`
	Version int64 `json:"version"`
	Limits
}

// SwitchRequest is the body of POST /tasks/:key/switch, by which the agent of a
// read-only task asks to write. It replies with a Switch.
type SwitchRequest struct {
	Reason string `json:"reason"`
}

// Switch has the blocking question that a person must answer, or none if the
// task is a writing one now.
type Switch struct {
	Question *Question `json:"question,omitempty"`
}
