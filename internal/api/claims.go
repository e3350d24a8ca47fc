package api

import "time"

// A claim is a lease. Its conversation renews it with POST /tasks/:key/renew,
// which replies 204, takes the task back if the lease ran out and the task is
// still free, and otherwise fails with ClaimLost. Every other write of an agent
// to its task does the same first.
const (
	// LeaseLife is how long a claim lasts unless it is renewed.
	LeaseLife = 90 * time.Second
	// RenewEvery leaves room for a few lost renewals.
	RenewEvery = 20 * time.Second
)

// ClaimRequest is the body of POST /claims.
type ClaimRequest struct {
	// Hooked is true when the agent's hook is known to be running. An agent that
	// takes a task without it gets a warning on the Agents page.
	Hooked bool `json:"hooked,omitempty"`
}

// Claim is the reply to POST /claims, which replies 204 when no task is ready.
// A conversation that holds a task already is given that one again.
type Claim struct {
	Task Task `json:"task"`
}

// Report is the body of POST /tasks/:key/report, which replies 204. It ends
// the claim and puts the task in review.
type Report struct {
	Summary     string `json:"summary"`
	Branch      string `json:"branch,omitempty"`
	PullRequest string `json:"pull_request,omitempty"`
}

// Release is the body of POST /tasks/:key/release, which replies 204. It ends
// the claim without a report.
type Release struct {
	Reason string `json:"reason"`
	// Blocked sets the task aside for a person instead of queueing it again.
	Blocked bool `json:"blocked,omitempty"`
	// Parked says that the attempt did not fail. The task waits for its blocking
	// questions and for the request Approval, and is then queued.
	Parked   bool  `json:"parked,omitempty"`
	Approval int64 `json:"approval,omitempty"`
	// Branch holds the work so far.
	Branch string `json:"branch,omitempty"`
}
