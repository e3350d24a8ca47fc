package views

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/commandlog"
	"belay/internal/guard"
	"belay/internal/live"
	"belay/internal/words"
)

// CommandList is a page of the log with the filters that chose it.
type CommandList struct {
	In access.Scope
	commandlog.Page
	// Task is set when the list stands on that task's page.
	Task       string
	Query      url.Values
	IsFiltered bool
	// Fault says what is wrong with the filters.
	Fault  string
	Agents []db.CommandAgentsRow
}

func (l CommandList) isPaused() bool { return l.Query.Has("paused") }

// tail keeps the rows live, unless they are paused or are older ones.
func (l CommandList) tail(ctx context.Context) templ.Attributes {
	if l.isPaused() || l.Query.Has("after") || l.Fault != "" {
		// A task's page around the rows is still live.
		return templ.Attributes{"id": "calls", "hx-morph-skip": true}
	}
	attrs := liveOn(ctx, "calls", live.Commands)
	// A search may read the whole log.
	if trigger, isLive := attrs["hx-trigger"].(string); isLive && l.Query.Get("q") != "" {
		attrs["hx-trigger"] = trigger + " throttle:3s"
	}
	return attrs
}

func (l CommandList) exportPath() string {
	query := maps.Clone(l.Query)
	maps.DeleteFunc(query, func(name string, values []string) bool { return name == "after" || name == "paused" || values[0] == "" })
	if l.Task != "" {
		query.Set("task", l.Task)
	}
	return (&url.URL{Path: l.In.Path("commands.csv"), RawQuery: query.Encode()}).String()
}

func (l CommandList) filter(name, label string) field {
	return field{name: name, label: label, value: l.Query.Get(name), isBare: true}
}

// timeWords sums up the filters on time.
func (l CommandList) timeWords() string {
	var parts []string
	for _, period := range periodOptions[1:] {
		if period.value == l.Query.Get("last") {
			parts = append(parts, period.label)
		}
	}
	for _, bound := range []string{"from", "to"} {
		if date := l.Query.Get(bound); date != "" {
			parts = append(parts, bound, date)
		}
	}
	return words.Capital(cmp.Or(strings.Join(parts, " "), periodOptions[0].label))
}

func (l CommandList) agentOptions() []option {
	options := []option{{label: "All agents"}}
	for _, agent := range l.Agents {
		options = append(options, option{value: agent.ID.String(), label: agent.Name})
	}
	if chosen := l.Query.Get("agent"); !slices.ContainsFunc(options, func(o option) bool { return o.value == chosen }) {
		options = append(options, option{value: chosen, label: "A removed agent"})
	}
	return options
}

var (
	verdictOptions = []option{
		{label: "Any verdict"}, {value: "allow", label: "Allowed"}, {value: "ask", label: "Held"}, {value: "deny", label: "Refused"},
	}
	periodOptions = []option{
		{label: "Any time"}, {value: "hour", label: "Last hour"}, {value: "day", label: "Last 24 hours"},
		{value: "week", label: "Last 7 days"}, {value: "month", label: "Last 30 days"},
	}
)

func outcomeOptions() []option {
	options := []option{{label: "Any outcome"}}
	for _, outcome := range commandlog.Outcomes {
		options = append(options, option{value: string(outcome), label: words.Capital(string(outcome))})
	}
	return options
}

// callStanding says whether a call was let through, and by whom.
func callStanding(call commandlog.Call) (tone, string) {
	if decision := call.Decision().Outcome; decision != "" {
		return outcomeTone(decision), words.Capital(string(decision))
	}
	return callVerdict(call)
}

func callVerdict(call commandlog.Call) (tone, string) {
	switch call.Verdict {
	case guard.Allow:
		return neutral, "Allowed"
	case guard.Ask:
		return warning, "Held"
	case guard.Deny:
		return danger, "Refused"
	}
	return danger, "Dropped"
}

func outcomeTone(outcome api.Outcome) tone {
	switch outcome {
	case api.Approved:
		return good
	case api.Declined, api.Failed:
		return danger
	case api.Expired, api.Unanswered:
		return warning
	case api.Background:
		return active
	}
	return neutral
}

func outcomeWords(news db.CommandNews) string {
	if news.Outcome == api.Failed && news.ExitCode.Valid {
		return fmt.Sprintf("Failed (%d)", news.ExitCode.Int64)
	}
	return words.Capital(string(news.Outcome))
}

// callTool names the tool of a call that is not a plain shell command.
func callTool(call commandlog.Call) string {
	switch {
	case call.Kind == guard.Shell:
		return ""
	case call.Tool != "":
		return call.Tool
	}
	return words.Capital(string(call.Kind))
}

func lostWords(call commandlog.Call) string { return words.Count(call.Lost, "event") + " dropped" }
