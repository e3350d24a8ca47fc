package commandlog

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/input"
)

const maxSearch = 1000

var periods = map[string]time.Duration{"hour": time.Hour, "day": 24 * time.Hour, "week": 7 * 24 * time.Hour, "month": 30 * 24 * time.Hour}

// ReadFilter reads the filters in a page's address. now is in the reader's zone, and so are the dates.
func ReadFilter(in access.Scope, query url.Values, now time.Time) (db.CommandFilter, error) {
	var form input.Form
	filter := db.CommandFilter{
		Task:    strings.ToUpper(form.OptionalLine("task", query.Get("task"), maxNameBytes)),
		Verdict: readVerdict(query.Get("verdict")),
		Outcome: input.Choice(&form, "outcome", api.Outcome(query.Get("outcome")), "", Outcomes),
		Text:    strings.TrimSpace(form.OptionalText("search", query.Get("q"), maxSearch)),
		Before:  readKey(&form, query.Get("after")),
	}
	if _, err := strconv.Atoi(filter.Task); err == nil {
		filter.Task = in.Project.Prefix + "-" + filter.Task
	}
	if filter.Verdict == "" && word(query.Get("verdict")) != "" {
		form.Refuse("verdict", "The verdict must be one of: allow, ask, deny.")
	}
	if agent := word(query.Get("agent")); agent != "" {
		id, err := strconv.ParseInt(agent, 10, 64)
		if filter.Agent = db.ID(id); err != nil || id <= 0 {
			form.Refuse("agent", "The agent must be given by its number. Choose it from the list.")
		}
	}
	filter.From, _ = readSpan(&form, "from", query.Get("from"), now.Location())
	_, filter.Until = readSpan(&form, "to", query.Get("to"), now.Location())
	last := input.Choice(&form, "period", query.Get("last"), "", []string{"hour", "day", "week", "month"})
	if from := now.Add(-periods[last]); last != "" && from.After(filter.From.Time) {
		filter.From.Time = from
	}
	return filter, form.Err
}

// readSpan reads a day, a minute or a second, and returns where it starts and ends.
func readSpan(form *input.Form, field, text string, zone *time.Location) (start, end db.Time) {
	if text = strings.ToUpper(strings.Join(strings.Fields(text), "T")); text == "" {
		return start, end
	}
	if day, err := time.ParseInLocation(time.DateOnly, text, zone); err == nil {
		return db.Time{Time: day}, db.Time{Time: day.AddDate(0, 0, 1)}
	}
	for layout, length := range map[string]time.Duration{"2006-01-02T15:04": time.Minute, time.RFC3339: time.Second} {
		if at, err := time.ParseInLocation(layout, text, zone); err == nil {
			return db.Time{Time: at}, db.Time{Time: at.Add(length)}
		}
	}
	form.Refuse(field, "Write the date as 2030-01-31, or with a time as 2030-01-31T14:30.")
	return start, end
}

const keyFormat = "%d_%d"

// After is the parameter "after" of the following page, or "" if there is none.
func (p Page) After() string {
	if p.Next.ID == 0 {
		return ""
	}
	return fmt.Sprintf(keyFormat, p.Next.At.UnixMilli(), p.Next.ID)
}

func readKey(form *input.Form, text string) db.CallKey {
	if text == "" {
		return db.CallKey{}
	}
	var at, id int64
	if _, err := fmt.Sscanf(text, keyFormat, &at, &id); err != nil {
		form.Refuse("after", "This link to older commands is damaged. Start again from the latest.")
	}
	return db.CallKey{At: db.Time{Time: time.UnixMilli(at)}, ID: db.ID(id)}
}
