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
