package claude

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"belay/internal/api"
	"belay/internal/client/adapter"
)

// SubTranscripts implements adapter.Counting.
func (Program) SubTranscripts(_, transcript string) (paths []string) {
	dir := filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), "subagents")
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { // most sessions have no such folder
		if filepath.Ext(path) == ".jsonl" {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// ReadReply implements adapter.Counting. Claude Code writes a line for each block of a reply.
func (Program) ReadReply(line string) api.Reply {
	if !strings.Contains(line, `"usage"`) || gjson.Get(line, "type").Str != "assistant" {
		return api.Reply{}
	}
	message := gjson.Get(line, "message")
	used := message.Get("usage")
	return api.Reply{
		ID: message.Get("id").Str, At: gjson.Get(line, "timestamp").Time(), Model: message.Get("model").Str,
		Tokens: api.Tokens{
			Input: used.Get("input_tokens").Int(), Output: used.Get("output_tokens").Int(),
			CacheRead: used.Get("cache_read_input_tokens").Int(), CacheWrite: used.Get("cache_creation_input_tokens").Int(),
		},
	}
}

// gatewayToken is for a service in between, which may bill either way.
const gatewayToken = "ANTHROPIC_AUTH_TOKEN"

// BillingVariables implements adapter.Counting.
func (Program) BillingVariables() []string {
	return []string{"ANTHROPIC_API_KEY", "CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY", gatewayToken}
}

// Billing implements adapter.Counting. A key or a cloud in the environment beats a stored login.
func (Program) Billing(ctx context.Context, set []string) api.Billing {
	if slices.Contains(set, gatewayToken) {
		return ""
	} else if len(set) > 0 {
		return api.Metered
	}
	switch gjson.Get(adapter.Ask(ctx, "claude", "auth", "status"), "authMethod").Str {
	case "api_key":
		return api.Metered
	case "claude.ai", "oauth_token":
		return api.Subscription
	}
	return ""
}
