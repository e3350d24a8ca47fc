package telegram

import (
	"strings"

	"belay/db"
	"belay/internal/api"
	"belay/internal/input"
	"belay/internal/redact"
	"belay/internal/words"
)

// maxExact is the room that a message has for a request's own text, in UTF-16
// units. It is fixed, so that sending and a later press reach the same verdict.
const maxExact = 2800

// Obstacle says why Telegram cannot show a request exactly as it is, in words
// that follow "because". It is empty if Telegram can, and only then may the
// request be allowed from there.
func Obstacle(request db.Approval) string {
	exact := request.Command + request.Dir + request.Tool
	switch {
	case strings.Contains(exact, redact.Mask):
		return "a secret in it was masked"
	case strings.Contains(exact, api.ContentMark):
		return "it holds file content that stays on the agent's machine"
	case words.Length(exact) > maxExact:
		return "it is too long for a message"
	case strings.ContainsFunc(exact, isAltered) || strings.Contains(request.Dir+request.Tool, "\n"):
		return "it holds characters that are invisible, or that Telegram alters"
	}
	return ""
}

// isAltered adds to the invisible characters a tab, which Telegram turns into a
// space, the marks that it removes, and the stand-in for bytes that were not text.
func isAltered(r rune) bool {
	return input.IsInvisible(r) || strings.ContainsRune("\t\u030A\u0333\u033F\uFFFD", r)
}
