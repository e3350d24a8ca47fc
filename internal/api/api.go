// Package api is the JSON contract between the server and its clients. Every
// path is under Prefix and needs an "Authorization: Bearer" token.
package api

import "time"

// Prefix starts every path of the API.
const Prefix = "/api/v1"

// Request headers.
const (
	// ConversationHeader names the conversation that a claim belongs to.
	// Several conversations may share one token.
	ConversationHeader = "Belay-Conversation"
	// IdempotencyHeader makes a write safe to retry: a repeat with the same
	// key changes nothing and succeeds as the first did.
	IdempotencyHeader = "Idempotency-Key"
)

// Limits that both sides keep.
const (
	// MaxCommandLength is counted in characters.
	MaxCommandLength = 131072
	// MaxBodyBytes bounds the body of a request.
	MaxBodyBytes = 4 << 20
	// MaxWait bounds the "wait" parameter, in seconds, of a long poll.
	MaxWait = 25 * time.Second
)

// Code classifies an error for programs.
type Code string

// The error codes.
const (
	Invalid         Code = "invalid"
	Unauthenticated Code = "unauthenticated"
	Revoked         Code = "revoked" // the token was revoked, for good
	Forbidden       Code = "forbidden"
	NotFound        Code = "not_found"
	Conflict        Code = "conflict"
	ClaimLost       Code = "claim_lost" // the conversation no longer holds the task and must stop
	TooLarge        Code = "too_large"
	RateLimited     Code = "rate_limited" // comes with a Retry-After header
	Unavailable     Code = "unavailable"
	Internal        Code = "internal"
)

// Failure is the body of every reply with a status of 400 or more.
type Failure struct {
	Error Error `json:"error"`
}

// Error is a code for programs with a message for people.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Field names the input at fault, where there is one.
	Field string `json:"field,omitempty"`
}

func (e *Error) Error() string { return e.Message }
