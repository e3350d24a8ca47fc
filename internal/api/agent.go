package api

import (
	"time"

	"belay/internal/guard"
)

// Hello is the body of POST /agent, which marks the agent as connected and
// replies with its Identity. GET /agent gives the same reply and changes nothing.
type Hello struct {
	Program string `json:"program"` // claude-code, codex, opencode, cursor or gemini
	Version string `json:"version"` // of belay-agent
}

// Identity tells an agent who it is and which rules it works under.
type Identity struct {
	Agent      string        `json:"agent"`
	Owner      string        `json:"owner"`
	Project    string        `json:"project"`
	ProjectKey string        `json:"project_key"`
	ProjectURL string        `json:"project_url"`
	Profile    guard.Profile `json:"profile"`
}

// The server-sent events of GET /agent/stream.
const (
	// IdentityEvent carries an Identity. It comes first, and again on every change.
	IdentityEvent = "identity"
	// RevokedEvent carries an Error and ends the stream.
	RevokedEvent = "revoked"
)

// Heartbeat is the longest silence on a live stream.
const Heartbeat = 15 * time.Second
