//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"testing"

	"belay/internal/client/config"
	"belay/internal/client/files"
)

// program is a real coding agent, and how its model talks to it.
type program struct {
	kind, title string
	// headless starts it. Its own settings let it run any command, so whatever
	// stops one is Belay.
	headless []string
	// pointAt makes the program on a machine use the model at url, and returns the
	// environment that it needs for that.
	pointAt func(m *machine, url string) []string
	// shellTool takes a command as its shellArgument.
	shellTool, shellArgument string
	// belayTools starts the names of Belay's tools.
	belayTools string
	// write is a file tool's call that makes a file of one line.
	write func(path, line string) toolCall
}

const prompt = "Work on the next task."

var programs = []program{claude, codex, opencode, gemini}

// withEachProgram runs a test once for each, in parallel.
func withEachProgram(t *testing.T, test func(*testing.T, program)) {
	t.Parallel()
	for _, p := range programs {
		t.Run(p.kind, func(t *testing.T) {
			t.Parallel()
			test(t, p)
		})
	}
}

var claude = program{
	kind: "claude-code", title: "Claude Code",
	headless: []string{"claude", "-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", "Bash"},
	pointAt: func(m *machine, url string) []string {
		return []string{"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_TMPDIR=" + m.home}
	},
	shellTool: "Bash", shellArgument: "command", belayTools: "mcp__belay__",
	write: func(path, line string) toolCall {
		return newCall("Write", arguments{"file_path": path, "content": line + "\n"})
	},
}

var codex = program{
	kind: "codex", title: "Codex",
	headless: []string{"codex", "exec", "--sandbox", "danger-full-access", prompt},
	pointAt: func(m *machine, url string) []string {
		// Its sandbox is kept out of /tmp, where it would leave an empty .git above every other test.
		path := filepath.Join(m.home, ".codex", "config.toml")
		rest := regexp.MustCompile(`(?m)^.* # scripted\n`).ReplaceAllString(files.Text(path), "")
		m.write(path, fmt.Sprintf(`model_provider = "scripted" # scripted
model_providers.scripted = { name = "scripted", base_url = "%s/v1", env_key = "OPENAI_API_KEY", wire_api = "responses" } # scripted
analytics.enabled = false # scripted
sandbox_workspace_write.exclude_slash_tmp = true # scripted
`, url)+rest)
		return []string{"OPENAI_API_KEY=dummy"}
	},
	shellTool: "exec_command", shellArgument: "cmd", belayTools: "mcp__belay/",
	write: func(path, line string) toolCall {
		return codexPatch(fmt.Sprintf("*** Add File: %s\n+%s\n", path, line))
	},
}

// codexScript calls tools from JavaScript, as Codex's default model does.
func codexScript(script string) toolCall { return toolCall{"exec", []byte(config.Marshal(script))} }

func codexPatch(changes string) toolCall {
	return codexScript("text(await tools.apply_patch(" + config.Marshal("*** Begin Patch\n"+changes+"*** End Patch") + "))")
}

var opencode = program{
	kind: "opencode", title: "OpenCode",
	headless: []string{"opencode", "run", "--auto", prompt},
	pointAt: func(_ *machine, url string) []string {
		return []string{
			`OPENCODE_CONFIG_CONTENT={"model":"anthropic/claude-sonnet-4-5","provider":{"anthropic":{"options":{"baseURL":"` + url + `/v1"}}}}`,
			"ANTHROPIC_API_KEY=dummy", "npm_config_offline=true", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1",
			"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
		}
	},
	shellTool: "bash", shellArgument: "command", belayTools: "belay_",
	write: func(path, line string) toolCall {
		return newCall("write", arguments{"filePath": path, "content": line + "\n"})
	},
}

var gemini = program{
	kind: "gemini", title: "Gemini CLI",
	headless: []string{"gemini", "--model", "gemini-2.5-pro", "--approval-mode", "yolo", "--prompt", prompt},
	pointAt: func(m *machine, url string) []string {
		settings := config.JSONFile(m.home, ".gemini/settings.json", func(doc *config.JSON) {
			doc.Set([]string{"security", "auth", "selectedType"}, `"gemini-api-key"`)
			doc.Set([]string{"privacy", "usageStatisticsEnabled"}, "false")
		}, nil)
		change, err := settings.Plan(settings.Add)
		must(m.t, err)
		must(m.t, change.Apply())
		return []string{"GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_API_KEY=dummy", "GEMINI_CLI_TRUST_WORKSPACE=true"}
	},
	shellTool: "run_shell_command", shellArgument: "command", belayTools: "mcp_belay_",
	write: func(path, line string) toolCall {
		return newCall("write_file", arguments{"file_path": path, "content": line + "\n"})
	},
}
