package runner

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// programFailure is an agent program's exit without an outcome.
type programFailure struct {
	title string
	exit  error
	// words are its error, or else its last reply, which isReply tells.
	words   string
	isReply bool
	resets  time.Time
}

func (f *programFailure) Error() string {
	if f.exit != nil {
		return fmt.Sprintf("%s ended without reporting (%v).", f.title, f.exit)
	}
	return f.title + " ended without reporting."
}

func (f *programFailure) isUsageLimit() bool {
	return !f.resets.IsZero() || f.mentions(
		"usage limit", "rate limit", "spend limit", "hit your", "limit reached", "quota", "credit balance", "resource exhausted", "too many requests", "(429)")
}

// isSignedOut tells a failure that every other task would meet too.
func (f *programFailure) isSignedOut() bool {
	return f.mentions("invalid api key", "incorrect api key", "api key not valid", "not logged in", "/login", "401 unauthorized", "authentication error", "failed to authenticate")
}

// mentions goes by the program's and the provider's words, never by the model's own.
func (f *programFailure) mentions(signs ...string) bool {
	words := strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToLower(f.words))
	return !f.isReply && slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(words, sign) })
}
