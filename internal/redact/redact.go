// Package redact masks secrets in commands and text before they are stored or
// shown. Masking takes linear time, and masking twice equals masking once.
package redact

import "strings"

// Mask stands in for a secret.
const Mask = "[masked]"

// Command masks the secrets in a shell command, which need not parse. It hides
// literal values only: where a value might also run, it stays in view.
func Command(shell string) string {
	return settle(shell, func(s string, secrets []secret) []span {
		return readScript(s).maskable(secrets)
	})
}

// Text masks the secrets in what no shell will read: prose, paths, addresses
// and JSON.
func Text(s string) string {
	return settle(s, func(_ string, secrets []secret) []span {
		spans := make([]span, len(secrets))
		for i, found := range secrets {
			spans[i] = span{found.start, max(found.end, found.quoted.end)}
		}
		return spans
	})
}

// maxRounds keeps masking linear on text that is built to unfold step by step.
const maxRounds = 8

// settle masks until nothing changes, as hiding one value can show that
// another is harmless to hide.
func settle(s string, choose func(string, []secret) []span) string {
	for range maxRounds {
		secrets := findSecrets(s)
		if len(secrets) == 0 {
			break
		}
		masked := replace(s, choose(s, secrets))
		if masked == s {
			break
		}
		s = masked
	}
	return s
}

// span is a range of bytes.
type span struct{ start, end int }

// replace masks spans, which come in order of their start.
func replace(s string, spans []span) string {
	var out strings.Builder
	out.Grow(len(s))
	done := 0
	for _, at := range spans {
		if at.start >= at.end {
			continue
		}
		if at.start >= done {
			out.WriteString(s[done:at.start])
			out.WriteString(Mask)
		}
		done = max(done, at.end)
	}
	out.WriteString(s[done:])
	return out.String()
}
