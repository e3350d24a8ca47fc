package gemini

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"belay/internal/api"
	"belay/internal/client/config"
	"belay/internal/client/files"
)

// SubTranscripts implements adapter.Counting.
func (Program) SubTranscripts(session, transcript string) []string {
	if !filepath.IsLocal(session) {
		return nil
	}
	return files.List(filepath.Join(filepath.Dir(transcript), session))
}

// ReadReply implements adapter.Counting. Gemini CLI writes a message again at each
// change. It counts the cache into the input, and thoughts beside the output.
func (Program) ReadReply(line string) api.Reply {
	if !strings.Contains(line, `"tokens"`) || gjson.Get(line, "type").Str != "gemini" {
		return api.Reply{}
	}
	used := gjson.Get(line, "tokens")
	cached := used.Get("cached").Int()
	return api.Reply{
		ID: gjson.Get(line, "id").Str, At: gjson.Get(line, "timestamp").Time(), Model: gjson.Get(line, "model").Str,
		Tokens: api.Tokens{
			Input:     max(used.Get("input").Int()-cached, 0) + used.Get("tool").Int(),
			Output:    used.Get("output").Int() + used.Get("thoughts").Int(),
			CacheRead: cached,
		},
	}
}

// BillingVariables implements adapter.Counting.
func (Program) BillingVariables() []string {
	return nil
}

// Billing implements adapter.Counting.
func (Program) Billing(context.Context, []string) api.Billing {
	switch config.ReadCommented(filepath.Join(Home(), settingsFile)).Get("security.auth.selectedType").Str {
	case "oauth-personal":
		return api.Subscription
	case "gemini-api-key", "vertex-ai":
		return api.Metered
	}
	return ""
}
