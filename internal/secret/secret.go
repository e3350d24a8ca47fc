// Package secret makes the random strings that sign people and agents in, of
// which only hashes are stored, and signs the links that need no sign-in.
package secret

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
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

// Sign appends a hyphen and a signature to the subject of a link. The signature
// also covers the purpose, so a link that was made for one serves no other.
func Sign(key []byte, purpose, subject string) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(purpose + " " + subject))
	return subject + "-" + hex.EncodeToString(mac.Sum(nil)[:16])
}

// Verify returns the subject of what Sign made with that key and purpose.
func Verify(key []byte, purpose, signed string) (subject string, ok bool) {
	subject = signed[:max(strings.LastIndexByte(signed, '-'), 0)]
	return subject, hmac.Equal([]byte(signed), []byte(Sign(key, purpose, subject)))
}
