package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belay/internal/client/files"
)

// examined is a connected machine that has no agent program on its PATH.
func examined(t *testing.T, kind string) *world {
	w := newWorld(t)
	bin := filepath.Join(w.home, "bin")
	w.must(os.Mkdir(bin, 0o700))
	w.must(os.Symlink("/bin/sh", filepath.Join(bin, "sh")))
	w.machine = w.with("PATH=" + binDir + ":" + bin)
	w.must(files.Put(filepath.Join(w.home, ".gemini", "trustedFolders.json"), `{"`+w.root+`": "TRUST_PARENT"}`))
	w.connectAs(kind)
	return w
}

func TestDoctorProvesThatEachHookBlocks(t *testing.T) {
	for _, kind := range kinds() {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			w := examined(t, kind)
			w.in("web").run("doctor").exits(0).says("refused a forbidden command", "15 minutes")
			eventually(t, "the log", func() bool { return strings.HasPrefix(strings.Join(w.log(), ""), "deny belay setup") })
		})
	}
}

func TestDoctorSaysWhatIsWrong(t *testing.T) {
	for _, test := range []struct{ kind, file, old, new, want string }{
		{"claude-code", "shop/.claude/settings.local.json", binDir, "/gone", "the hook does not work"},
		{"claude-code", "shop/.claude/settings.local.json", "--connected ||", "--connected >/dev/null ||", "let a forbidden command pass"},
		{"claude-code", "shop/.claude/settings.local.json", "exit 2", "exit 1", "if belay-agent went missing"},
		{"claude-code", ".claude/settings.json", "", `{"disableAllHooks": true}`, "disableAllHooks"},
		{"codex", ".codex/hooks.json", "1000", "1001", "does not trust"},
		{"codex", ".codex/config.toml", "trusted_hash", "enabled = false\ntrusted_hash", "enabled = false"},
		{"codex", ".codex/config.toml", "unified_exec_tty", "other", "type into a terminal"},
		{"codex", "shop/.codex/config.toml", "", "features.hooks = false", "hooks = false"},
		{"gemini", ".gemini/settings.json", "1000000", "1000", "gives the hook up after 1s"},
		{"gemini", ".gemini/settings.json", `"BeforeTool": [` + "\n      {", `"BeforeTool": [{"matcher": "glob",`, "covers only"},
		{"gemini", ".gemini/settings.json", `"mcpServers"`, `"hooksConfig": {"enabled": false}, "mcpServers"`, "hooksConfig.enabled"},
		{"gemini", ".gemini/trustedFolders.json", "TRUST_PARENT", "DO_NOT_TRUST", "trust the folder"},
		{"opencode", ".config/opencode/plugins/belay.js", "throw", "", "was changed"},
		{"cursor", ".cursor/hooks.json", "preToolUse", "other", "lacks Belay's hook"},
	} {
		t.Run(test.kind+" "+test.want, func(t *testing.T) {
			t.Parallel()
			w := examined(t, test.kind)
			path := filepath.Join(w.home, test.file)
			w.must(files.Put(path, strings.ReplaceAll(files.Text(path), test.old, test.new)))
			w.run("doctor").exits(1).says("PROBLEM", test.want)
		})
	}
}

func TestDoctorComparesVersions(t *testing.T) {
	t.Parallel()
	w := examined(t, "opencode")
	for printed, want := range map[string]string{"1.9.9": "upgrade to", "opencode v10.0.0": "10.0.0, newer", "": "unknown"} {
		w.must(os.WriteFile(filepath.Join(w.home, "bin", "opencode"), []byte("#!/bin/sh\necho "+printed), 0o700))
		w.run("doctor").exits(0).says(want)
	}
}
