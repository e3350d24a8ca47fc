package api

import (
	"errors"
	"fmt"
	"time"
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
	// RetryAfter travels as the Retry-After header.
	RetryAfter time.Duration `json:"-"`
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an Error. Its message is a whole sentence, shown as it is.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Invalidf makes an Error about one field of the input.
func Invalidf(field, format string, args ...any) *Error {
	return &Error{Code: Invalid, Field: field, Message: fmt.Sprintf(format, args...)}
}

// HasCode reports whether err is an Error with that code.
func HasCode(err error, code Code) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Code == code
}
