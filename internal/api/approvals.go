package api

import (
	"time"

	"belay/internal/guard"
)

// HeldCall identifies the one call that an approval is for.
type HeldCall struct {
	Call
	// Fingerprint is the hex of a keyed hash over the whole raw call, with a
	// key that never leaves the agent's machine.
	Fingerprint string `json:"fingerprint"`
}

// ApprovalRequest is the body of POST /approvals, which replies with an
// Approval: the open request or unused decision for the same call if there is
// one, an allowed one if a grant covers the call, and otherwise a new request.
type ApprovalRequest struct {
	HeldCall
	Task    string     `json:"task,omitempty"`
	Rule    guard.Rule `json:"rule"`
	Reason  string     `json:"reason"`
	Effects []string   `json:"effects,omitempty"`
	// Purpose is the agent's own account of why it wants the call.
	Purpose string `json:"purpose,omitempty"`
	// Ahead marks a request made before the call, so no hook is waiting on it.
	Ahead bool `json:"ahead,omitempty"`
	// Grant says what a wider approval would cover. It counts only under a
	// rule that is Relaxable.
	Grant *GrantScope `json:"grant,omitempty"`
}

// GrantScope is what "for this task" or "always in this project" would allow.
type GrantScope struct {
	// Key is the hex of a hash that is equal for all calls that the grant covers.
	Key string `json:"key"`
	// Label names those calls for people: a command, or "the Edit tool".
	Label string `json:"label"`
	// Single is false for a chain or a redirect, which is never allowed always.
	Single bool `json:"single"`
}

// ApprovalState is where a request stands.
type ApprovalState string

// The states of a request.
const (
	ApprovalPending  ApprovalState = "pending"
	ApprovalAllowed  ApprovalState = "allowed"
	ApprovalDeclined ApprovalState = "declined"
	ApprovalExpired  ApprovalState = "expired"
)

// Approval is a request and its decision.
//
// GET /approvals/:id?wait=SECONDS returns it as soon as it is decided, and
// shows the agent as waiting; POST /approvals/:id/leave shows that it stopped.
// Neither spends the decision. POST /approvals/:id/use does, and only its
// success with the state ApprovalAllowed lets the call run.
type Approval struct {
	ID        int64         `json:"id"`
	State     ApprovalState `json:"state"`
	URL       string        `json:"url"`
	ExpiresAt time.Time     `json:"expires_at"`
	DecidedBy string        `json:"decided_by,omitempty"`
	// Reason is what the person who declined wrote.
	Reason string `json:"reason,omitempty"`
}

// ApprovalUse is the body of POST /approvals/:id/use. It fails with Conflict
// when the call differs, the request is undecided, or another use spent it.
// A refusal is spent the same way, so that the next try asks afresh.
type ApprovalUse struct {
	HeldCall
	// UseID is chosen by the hook; a repeat with the same one succeeds again.
	UseID string `json:"use_id"`
}
