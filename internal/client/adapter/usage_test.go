package adapter_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/adapter/claude"
	"belay/internal/client/adapter/codex"
	"belay/internal/client/adapter/gemini"
	"belay/internal/client/adapter/opencode"
	"belay/internal/client/files"
)

var counting = map[string]adapter.Counting{"claude-code": claude.Program{}, "codex": codex.Program{}, "gemini": gemini.Program{}, "opencode": opencode.Program{}}

func TestRecordedRepliesAreCountedAlike(t *testing.T) {
	for name, want := range map[string]api.Tokens{
		"claude-code":       {Input: 100, Output: 20, CacheRead: 1000, CacheWrite: 200},
		"opencode":          {Input: 100, Output: 20, CacheRead: 1000, CacheWrite: 200},
		"codex":             {Input: 100, Output: 20, CacheRead: 1000},
		"gemini":            {Input: 100, Output: 25, CacheRead: 1000},
		"claude-code total": {},
		"codex total":       {},
	} {
		line := gjson.Get(files.Text("testdata/usage.jsonl"), `..#(name=="`+name+`").line`).Raw
		got := counting[strings.TrimSuffix(name, " total")].ReadReply(line)
		if isNamed := got.ID != "" && got.Model != "" && got.At.Year() == 2027; line == "" || got.Tokens != want || isNamed != (want != api.Tokens{}) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func FuzzReadReply(f *testing.F) {
	for _, line := range gjson.Get(files.Text("testdata/usage.jsonl"), "..#.line").Array() {
		f.Add(line.Raw)
	}
	f.Fuzz(func(t *testing.T, line string) {
		for name, program := range counting {
			mayNameTokens := strings.Contains(line, "tokens") || strings.Contains(line, `\`)
			if got := program.ReadReply(line).Tokens; got != (api.Tokens{}) && !mayNameTokens {
				t.Errorf("%s finds %+v in %q", name, got, line)
			}
		}
	})
}

// Each program is a script here, which prints what the real one does.
func TestBillingIsOneWord(t *testing.T) {
	for _, c := range []struct {
		kind, printed, variable string
		want                    api.Billing
	}{
		{"claude-code", `{"loggedIn":true,"authMethod":"claude.ai"}`, "", api.Subscription},
		{"claude-code", `{"loggedIn":true,"authMethod":"claude.ai"}`, "ANTHROPIC_API_KEY", api.Metered},
		{"claude-code", `{"loggedIn":true,"authMethod":"api_key"}`, "", api.Metered},
		{"claude-code", `{"loggedIn":true,"authMethod":"oauth_token"}`, "ANTHROPIC_AUTH_TOKEN", ""},
		{"claude-code", "no such command", "", ""},
		{"codex", "Logged in using ChatGPT", "OPENAI_API_KEY", api.Subscription},
		{"codex", "API key configured: dummy", "", api.Metered},
		{"codex", "Not logged in", "", ""},
		{"opencode", "●  OpenAI \x1b[90moauth\n└  1 credentials", "", api.Subscription},
		{"opencode", "●  Anthropic \x1b[90mapi\n└  1 credentials", "", api.Metered},
		{"opencode", "●  OpenAI oauth\n●  Google GEMINI_API_KEY", "", ""},
		{"gemini", `{"security":{"auth":{"selectedType":"oauth-personal"}}}`, "", api.Subscription},
		{"gemini", `{"security":{"auth":{"selectedType":"vertex-ai"}}}`, "", api.Metered},
	} {
		dir := t.TempDir()
		t.Setenv("PATH", dir)
		t.Setenv("GEMINI_CLI_HOME", dir)
		script := "#!/bin/sh\necho '" + c.printed + "'\n"
		if err := errors.Join(
			os.WriteFile(filepath.Join(dir, strings.TrimSuffix(c.kind, "-code")), []byte(script), 0o700),
			files.Put(filepath.Join(dir, ".gemini", "settings.json"), c.printed),
		); err != nil {
			t.Fatal(err)
		}
		if got := counting[c.kind].Billing(t.Context(), strings.Fields(c.variable)); got != c.want {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}
