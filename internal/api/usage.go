package api

import "time"

// Limits of POST /usage.
const (
	MaxReplies = 500
	// MaxTokens bounds each count of one reply, far above any model's window.
	MaxTokens = 1_000_000_000
	// MaxUsageName bounds a reply's id and a model's name, in characters.
	MaxUsageName = 128
)

// Usage is the body of POST /usage, which replies 204 and is safe to repeat.
type Usage struct {
	Replies []Reply `json:"replies,omitempty"`
	Pauses  []Pause `json:"pauses,omitempty"`
	// Billing is left out when the client cannot tell.
	Billing Billing `json:"billing,omitempty"`
}

// Reply is what one reply of a model used. An id counts once for an agent,
// with the highest counts that were sent for it.
type Reply struct {
	ID    string    `json:"id"`
	At    time.Time `json:"at"`
	Model string    `json:"model"`
	// Task is the key of the task that was held, if any.
	Task string `json:"task,omitempty"`
	Tokens
}

// Tokens are counted the same way for every program: Input is without the
// cache, and Output includes reasoning.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
}

// Live is the measure of work. The cache recurs with each call and would drown it.
func (t Tokens) Live() int64 { return t.Input + t.Output }

// Cache is reads and writes together.
func (t Tokens) Cache() int64 { return t.CacheRead + t.CacheWrite }

// Plus adds each count.
func (t Tokens) Plus(u Tokens) Tokens {
	return Tokens{t.Input + u.Input, t.Output + u.Output, t.CacheRead + u.CacheRead, t.CacheWrite + u.CacheWrite}
}

// Beyond returns by how much each count exceeds u's, or zero.
func (t Tokens) Beyond(u Tokens) Tokens {
	return Tokens{max(t.Input-u.Input, 0), max(t.Output-u.Output, 0), max(t.CacheRead-u.CacheRead, 0), max(t.CacheWrite-u.CacheWrite, 0)}
}

// InRange reports whether the counts can be those of one reply.
func (t Tokens) InRange() bool {
	return min(t.Input, t.Output, t.CacheRead, t.CacheWrite) >= 0 && max(t.Input, t.Output, t.CacheRead, t.CacheWrite) <= MaxTokens
}

// Pause is a time in which the agent held a task and waited at its own prompt.
// It is sent when it begins, and again with its end.
type Pause struct {
	Task  string    `json:"task"`
	Since time.Time `json:"since"`
	Until time.Time `json:"until,omitzero"`
}

// Billing is how an agent's tokens are paid for. The zero value is unknown.
type Billing string

// The billing modes.
const (
	Metered      Billing = "metered"
	Subscription Billing = "subscription"
)

// Budget is the reply to GET /tasks/:key/budget, in live tokens.
type Budget struct {
	// Limit is zero when the project has no budget.
	Limit int64 `json:"limit"`
	Spent int64 `json:"spent"`
}

// IsPassed reports whether more was spent than the budget allows for.
func (b Budget) IsPassed() bool { return b.Limit > 0 && b.Spent > b.Limit }

// Overrun is the body of POST /tasks/:key/overrun, which replies 204. It adds to
// the agent's report why the task passed its budget.
type Overrun struct {
	Explanation string `json:"explanation"`
}
