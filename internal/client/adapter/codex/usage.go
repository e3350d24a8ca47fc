package codex

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"belay/internal/api"
	"belay/internal/client/adapter"
)

// SubTranscripts implements adapter.Counting. The hook for a sub-agent's start names each.
func (Program) SubTranscripts(_, _ string) []string { return nil }

// ReadReply implements adapter.Counting. Codex counts the cache into the input,
// and reasoning into the output. Its token_count events repeat these records.
func (Program) ReadReply(line string) api.Reply {
	if gjson.Get(line, "type").Str != "token_usage_record" {
		return api.Reply{}
	}
	record := gjson.Get(line, "payload")
	used := record.Get("usage")
	read, written := used.Get("cached_input_tokens").Int(), used.Get("cache_write_input_tokens").Int()
	return api.Reply{
		ID: record.Get("response_id").Str, At: gjson.Get(line, "timestamp").Time(), Model: record.Get("model").Str,
		Tokens: api.Tokens{
			Input: max(used.Get("input_tokens").Int()-read-written, 0), Output: used.Get("output_tokens").Int(),
			CacheRead: read, CacheWrite: written,
		},
	}
}

// BillingVariables implements adapter.Counting.
func (Program) BillingVariables() []string {
	return []string{"CODEX_API_KEY", "OPENAI_API_KEY"}
}

// Billing implements adapter.Counting.
func (Program) Billing(ctx context.Context, set []string) api.Billing {
	if slices.Contains(set, "CODEX_API_KEY") {
		return api.Metered
	}
	switch status := adapter.Ask(ctx, "codex", "login", "status"); {
	case strings.Contains(status, "Logged in using ChatGPT"):
		return api.Subscription
	case strings.Contains(status, "API key"), len(set) > 0:
		return api.Metered
	}
	return ""
}
