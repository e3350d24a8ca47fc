package commandlog

import (
	"cmp"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"belay/db"
	"belay/internal/api"
	"belay/internal/guard"
	"belay/internal/redact"
)

const (
	maxEventID = 128
	// Longer text in a field other than the command is cut.
	maxNameBytes = 256
	maxTextBytes = 8192
)

// Outcomes is every outcome, in the order in which a call can meet them.
var Outcomes = []api.Outcome{api.Approved, api.Declined, api.Expired, api.Unanswered, api.Background, api.Succeeded, api.Failed}

var kinds = []guard.Kind{guard.Shell, guard.ForeignShell, guard.Write, guard.Read, guard.Fetch, guard.MCP, guard.Other}

// incoming is an event on its way into the log.
type incoming struct {
	row db.CommandLog
	// of is the event that this one is news of.
	of string
	// fault says why the event is dropped. Its row then counts it as lost.
	fault string
}

// readBatch reads each event on its own, so that a bad one spoils no other.
func readBatch(events []json.RawMessage) []incoming {
	batch := make([]incoming, len(events))
	alike := map[string]int{}
	for i, raw := range events {
		var event api.Event
		fault := decode(raw, &event)
		if fault == "" {
			batch[i], fault = readEvent(event)
		}
		if fault != "" {
			name := cmp.Or(event.ID, string(raw))
			alike[name]++
			batch[i] = dropped(fmt.Sprint(name, " ", alike[name]), fault)
			batch[i].row.Task = taskKey(event.Task)
		}
	}
	return batch
}

// dropped is named after the event, so that sending that again counts it once.
func dropped(name, fault string) incoming {
	sum := sha256.Sum256([]byte(name))
	return incoming{fault: fault, row: db.CommandLog{Event: fmt.Sprintf("dropped-%x", sum[:12]), Lost: 1, Reason: fault}}
}

// decode returns a fault that quotes nothing of the event, which is not masked yet.
func decode(raw json.RawMessage, event *api.Event) (fault string) {
	err := json.Unmarshal(raw, event)
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err == nil:
		return ""
	case !isMismatch:
		return "Its time is not in RFC 3339, such as 2030-01-31T12:00:00Z"
	case mismatch.Field == "":
		return "It is not a JSON object"
	}
	return fmt.Sprintf("Its field %q has the wrong type", strings.TrimPrefix(mismatch.Field, "Call."))
}

func readEvent(event api.Event) (read incoming, fault string) {
	if event.ID == "" || len(event.ID) > maxEventID || strings.Contains(event.ID, "\x00") {
		return read, fmt.Sprintf("Its id is not text of 1 to %d bytes", maxEventID)
	}
	read.row = db.CommandLog{
		Event: event.ID, HappenedAt: db.Time{Time: event.At.Truncate(time.Millisecond)}, Task: taskKey(event.Task),
		ApprovalID: db.ID(max(event.Approval, 0)), Reason: masked(event.Reason, maxTextBytes),
	}
	if event.ExitCode != nil {
		read.row.ExitCode = sql.NullInt64{Int64: int64(*event.ExitCode), Valid: true}
	}
	switch {
	case event.Lost > 0:
		read.row.Lost = event.Lost
		return read, ""
	case event.Of != "":
		read.of, read.row.Outcome = event.Of, api.Outcome(word(event.Outcome))
		if !slices.Contains(Outcomes, read.row.Outcome) {
			return read, "It is news of a call, but has no known outcome"
		}
		return read, ""
	}
	return read, readCall(event, &read.row)
}

func readCall(event api.Event, row *db.CommandLog) (fault string) {
	row.Kind, row.Verdict = cmp.Or(guard.Kind(word(event.Kind)), guard.Shell), readVerdict(string(event.Verdict))
	switch {
	case utf8.RuneCountInString(event.Command) > api.MaxCommandLength:
		return fmt.Sprintf("Its command is longer than %d characters", api.MaxCommandLength)
	case event.Command == "" && event.Tool == "" && event.Kind == "" && event.Rule == "" && event.Reason == "":
		return "It has no command"
	case row.Verdict == "":
		return "Its verdict is not allow, ask or deny"
	case !slices.Contains(kinds, row.Kind):
		row.Kind = guard.Other
	}
	mask := redact.Text
	if row.Kind == guard.Shell || row.Kind == guard.ForeignShell {
		mask = redact.Command
	}
	row.Command, row.Dir = withoutNUL(mask(event.Command)), masked(event.Dir, maxTextBytes)
	row.Tool, row.Rule = masked(event.Tool, maxNameBytes), guard.Rule(masked(string(event.Rule), maxNameBytes))
	if change := event.Change; change != nil {
		change.Fingerprint = masked(change.Fingerprint, maxNameBytes)
		text, _ := json.Marshal(change) // strings and numbers always encode
		row.Change = string(text)
	}
	return ""
}

// readVerdict returns "" for a word that it does not know.
func readVerdict(text string) guard.Verdict {
	switch word(text) {
	case "allow", "allowed":
		return guard.Allow
	case "ask", "asked", "hold", "held":
		return guard.Ask
	case "deny", "denied", "refuse", "refused", "block", "blocked":
		return guard.Deny
	}
	return ""
}

func word[T ~string](text T) string { return strings.ToLower(strings.TrimSpace(string(text))) }

func taskKey(text string) string {
	return strings.ToUpper(masked(strings.TrimSpace(text), maxNameBytes))
}

// masked cuts after it masks, since half of a secret would not be recognised.
func masked(text string, limit int) string {
	if text = withoutNUL(redact.Text(text)); len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return text
}

// withoutNUL writes the symbol for NUL, at which SQLite's text functions would stop reading.
func withoutNUL(text string) string { return strings.ReplaceAll(text, "\x00", "␀") }
