package slack

import (
	"fmt"
	"strings"

	"belay/db"
	"belay/internal/notice"
	"belay/internal/notify"
	"belay/internal/words"
)

const (
	// maxText keeps a message under Slack's 4,000 characters, with room for its last line.
	maxText   = 3600
	maxDetail = 300
)

// escape disarms mentions and disguised links.
var escape = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

// compose writes a line for each item that fits, and counts the rest.
func compose(url string, to db.Contact, items []notify.Item) string {
	var text string
	for i, item := range items {
		// A channel must not see a command.
		var detail string
		if to.UserID != 0 && len(items) == 1 {
			detail = item.Detail
		}
		next := escape(line(url, item, detail))
		if i > 0 && words.Length(text+next) > maxText {
			return text + fmt.Sprintf("And %d more: %s/", len(items)-i, url)
		}
		text += next + "\n"
	}
	return strings.TrimSuffix(text, "\n")
}

func line(url string, item notify.Item, detail string) string {
	text := item.Summary()
	switch {
	case item.Outcome != "":
		text += " · " + notify.Excerpt(item.Outcome, maxDetail)
	case item.AwaitsDecision():
		text += " · Pending"
	case item.Is(notice.PullRequest):
		return text + " · " + notify.Excerpt(item.Detail, maxDetail)
	}
	if detail != "" {
		return text + "\n" + notify.Excerpt(detail, maxDetail) + "\n" + url + item.Path()
	}
	return text + " · " + url + item.Path()
}
