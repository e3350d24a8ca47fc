package remote

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"belay/internal/api"
)

// Error is a request that failed. A server that cannot be reached has the code
// api.Unavailable; a reply that did not come from Belay may have none.
type Error struct {
	Code    api.Code
	Message string
	// RetryAfter is how long the server asked to be left alone.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Message }

// The refusals of a token, in words that say how to mend them.
var (
	ErrRevoked      = &Error{Code: api.Revoked, Message: "this agent's token was revoked" + getAnother}
	errUnknownToken = &Error{Code: api.Unauthenticated, Message: "the server does not know this agent's token" + getAnother}
)

const getAnother = "; its owner can get a new one on the project's Agents page and run belay-agent init"

// Code returns the code of a failed request, or "".
func Code(err error) api.Code {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Code
	}
	return ""
}

// RetryAfter returns how long the server asked to be left alone, or 0.
func RetryAfter(err error) time.Duration {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.RetryAfter
	}
	return 0
}

// Transient reports whether the same request may succeed later.
func Transient(err error) bool {
	code := Code(err)
	return code == api.Unavailable || code == api.Internal || code == api.RateLimited
}

func (c *Client) unreachable(err error) *Error {
	if failure, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &Error{Message: fmt.Sprintf("the certificate of %s is not trusted (%v); for a private authority, run belay-agent init with --ca", c.address, failure.Err)}
	}
	// These two only repeat the address. A failure to reach a proxy keeps the proxy's.
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		err = failure.Err
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("no answer in time")
	}
	return &Error{Code: api.Unavailable, Message: fmt.Sprintf("the Belay server at %s cannot be reached (%v)", c.address, err)}
}

// refusal reads a failed reply, which may come from a proxy instead of Belay.
func (c *Client) refusal(reply *http.Response) *Error {
	failure := &Error{Message: fmt.Sprintf("%s answered %s; is that the address of a running Belay server?", c.address, reply.Status)}
	if seconds, err := strconv.ParseUint(reply.Header.Get("Retry-After"), 10, 32); err == nil {
		failure.RetryAfter = min(time.Duration(seconds)*time.Second, 24*time.Hour)
	}
	var body api.Failure
	switch status := reply.StatusCode; {
	case status < http.StatusBadRequest:
		failure.Message = fmt.Sprintf("%s redirects to %q, and the token follows no redirect; run belay-agent init with the server's own address", c.address, reply.Header.Get("Location"))
	case json.NewDecoder(io.LimitReader(reply.Body, maxReplyBytes)).Decode(&body) == nil && body.Error.Code != "":
		failure.Code, failure.Message = body.Error.Code, body.Error.Message
	case status == http.StatusRequestEntityTooLarge:
		failure.Code = api.TooLarge
	case status == http.StatusTooManyRequests:
		failure.Code = api.RateLimited
	case status >= http.StatusInternalServerError:
		failure.Code = api.Unavailable
	}
	switch failure.Code {
	case api.Revoked:
		return c.revoked()
	case api.Unauthenticated:
		return errUnknownToken
	default:
		return failure
	}
}

// revoked tells the client's owner about a revocation, whichever request met it.
func (c *Client) revoked() *Error {
	if c.OnRevoked != nil {
		c.OnRevoked()
	}
	return ErrRevoked
}
