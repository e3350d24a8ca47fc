package notify

import (
	"strings"
	"unicode"

	"belay/db"
	"belay/internal/access"
	"belay/internal/input"
	"belay/internal/notice"
	"belay/internal/redact"
	"belay/internal/words"
	"belay/internal/work"
)

// Item is a notice as pages and messages show it.
type Item struct {
	db.NoticeRow
}

// Is reports whether the item is of that kind.
func (i Item) Is(kind notice.Kind) bool { return notice.Kind(i.Kind) == kind }

// AwaitsDecision is true for an approval or a question that is still open.
func (i Item) AwaitsDecision() bool {
	return i.Outcome == "" && (i.Is(notice.Approval) || i.Is(notice.Question))
}

// Path is the address of the page on which to act.
func (i Item) Path() string {
	in := access.Scope{OrgSlug: i.OrgSlug, Project: db.Project{Prefix: i.Prefix}}
	switch {
	case i.Is(notice.Test):
		return SettingsPath
	case i.Is(notice.Approval):
		return in.Path("approvals", i.SubjectID.String())
	case i.Is(notice.Question):
		return in.Path("questions") + "#question-" + i.SubjectID.String()
	}
	return in.Path("tasks", i.key())
}

func (i Item) key() string { return work.Key(db.Project{Prefix: i.Prefix}, i.TaskNumber) }

// Place names the task, or if there is none the project.
func (i Item) Place() string {
	if i.TaskNumber == 0 {
		return i.Project
	}
	return i.key() + " " + i.TaskTitle
}

// Summary is the headline and the place on one line, fit to leave the server.
func (i Item) Summary() string {
	return strings.TrimSuffix(Excerpt(i.Headline, maxPhrase)+" · "+Excerpt(i.Place(), maxPhrase), " · ")
}

const maxPhrase = 140

// Excerpt makes text fit to leave the server: secrets are masked, characters
// that would hide or reorder others are dropped, and it is cut to limit.
func Excerpt(text string, limit int) string {
	// These three shape emoji, and words in some scripts.
	const shapers = "\u200C\u200D\uFE0F"
	text = strings.Map(func(r rune) rune {
		switch {
		case !input.IsInvisible(r) || strings.ContainsRune(shapers, r):
			return r
		case unicode.IsSpace(r):
			return ' '
		}
		return -1
	}, redact.Text(text))
	return words.Clip(text, limit)
}
