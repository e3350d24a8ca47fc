package opencode

import (
	"context"
	"regexp"
	"time"

	"github.com/tidwall/gjson"

	"belay/internal/api"
	"belay/internal/client/adapter"
)

// recordOf keeps the numbers of a finished message, as a line for ReadReply.
// OpenCode's own records are in a database.
func recordOf(info gjson.Result) string { return info.Get("{time,modelID,tokens}|@ugly").Raw }

// SubTranscripts implements adapter.Counting. The plugin passes on sub-agents' messages too.
func (Program) SubTranscripts(_, _ string) []string { return nil }

// ReadReply implements adapter.Counting. A fork copies each message under a new
// id, so its times and counts are what tell it from others.
func (Program) ReadReply(line string) api.Reply {
	used := gjson.Get(line, "tokens")
	return api.Reply{
		ID: line, At: time.UnixMilli(gjson.Get(line, "time.created").Int()), Model: gjson.Get(line, "modelID").Str,
		Tokens: api.Tokens{
			Input: used.Get("input").Int(), Output: used.Get("output").Int() + used.Get("reasoning").Int(),
			CacheRead: used.Get("cache.read").Int(), CacheWrite: used.Get("cache.write").Int(),
		},
	}
}

// BillingVariables implements adapter.Counting.
func (Program) BillingVariables() []string {
	return []string{"ANTHROPIC_API_KEY", "OPENAI_API_KEY"}
}

// Billing implements adapter.Counting. With both a login and a key it cannot tell which is used.
func (Program) Billing(ctx context.Context, set []string) api.Billing {
	list := regexp.MustCompile(`\x1b\[[0-9;]*m`).ReplaceAllString(adapter.Ask(ctx, "opencode", "auth", "list"), "")
	hasLogin := regexp.MustCompile(`(?m) oauth\s*$`).MatchString(list)
	hasKey := regexp.MustCompile(`(?m)( api|_API_KEY)\s*$`).MatchString(list) || len(set) > 0
	switch {
	case hasLogin == hasKey:
		return ""
	case hasLogin:
		return api.Subscription
	}
	return api.Metered
}
