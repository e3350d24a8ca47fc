// Package secret makes the random strings that sign people and agents in. Only
// their hashes are stored.
package secret

import (
	"crypto/rand"
	"crypto/sha256"
	"strings"
)

// Prefixes let people, scanners and the masker recognise a token.
const (
	AgentPrefix    = "belay_agent_"
	PersonalPrefix = "belay_api_"
)

// New returns a secret of 130 random bits after the prefix, and its hash.
func New(prefix string) (text string, hash []byte) {
	text = prefix + strings.ToLower(rand.Text())
	return text, Hash(text)
}

// Hash is the stored form of a secret. It needs no salt or stretching, because
// a secret is too long to guess.
func Hash(text string) []byte {
	sum := sha256.Sum256([]byte(text))
	return sum[:]
}
