package guard_test

import (
	"os"
	"path/filepath"
	"testing"

	"belay/internal/guard"
)

func TestLimitsHoldUnderTheMildestProfile(t *testing.T) {
	project, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, err := range []error{os.Mkdir(project+"/docs", 0o755), os.Mkdir(project+"/src", 0o755), os.Symlink("../src", project+"/docs/code")} {
		if err != nil {
			t.Fatal(err)
		}
	}
	shells := func(commands ...string) (calls []guard.Call) {
		for _, command := range commands {
			calls = append(calls, guard.Call{Kind: guard.Shell, Command: command})
		}
		return calls
	}
	write := func(path string) guard.Call { return guard.Call{Kind: guard.Write, Paths: []string{path}} }
	fetch := func(url string) guard.Call { return guard.Call{Kind: guard.Fetch, URL: url} }
	readOnly, docs := guard.Limits{ReadOnly: true}, guard.Limits{Folders: []string{"docs"}}
	profile := guard.BuiltIn(guard.Full)
	profile.Allowed, profile.PrivateAddresses = []string{"^make"}, guard.Allow

	for _, group := range []struct {
		limits guard.Limits
		want   guard.Verdict
		calls  []guard.Call
	}{
		{readOnly, guard.Allow, append(
			shells("grep -rn cart src 2>/dev/null | head", "cd src && git log -p -3", "find . -name '*.go' | xargs wc -l", "sed -n 1,20p a.go"),
			guard.Call{Kind: guard.Read, Paths: []string{"src/a.go"}}, fetch("https://example.com/manual"), guard.Call{Kind: guard.Other, Tool: "TodoWrite"})},
		{readOnly, guard.Deny, append(
			shells("make", "touch a", "cat a > b", "ls >> /tmp/list", "sed -i s/a/b/ a.go", "git commit -m a", "git push", "find . -delete",
				"python3 -c 'print(1)'", "$TOOL", "ls; (", "sort -o a a", "git -c core.pager=x log", "./build.sh",
				"arch -arm64 make", "git diff --name-only --output=a", "tar --delete -f a.tar b"),
			write("a.go"), write("/tmp/notes/a"), fetch("http://localhost:3000/reset"), fetch("http://10.0.0.1/"), fetch("http://0x7f.1/"),
			guard.Call{Kind: guard.Other, Tool: "save_memory"}, guard.Call{Kind: guard.MCP, Tool: "tracker/close"}, guard.Call{Kind: guard.ForeignShell, Command: "dir"})},
		{docs, guard.Allow, append(
			shells("cat src/a.go > docs/a.md 2>/dev/null", "mkdir -p docs/new", "cd docs && touch a", "echo a > /tmp/scratch.txt", "cp src/a.go docs/"),
			write("docs/guide/a.md"))},
		{docs, guard.Deny, append(
			shells("touch a", "mv docs/a.md src/", "mv src/a.go docs/", "echo a > $PLACE/a", "touch docs/../a", "rm -f src/*.go", "touch docs/code/a"),
			write("src/a.go"), write("docs-old/a.md"), write("docs/code/a.go"), write("/srv/a"))},
	} {
		for _, call := range group.calls {
			call.Dir, call.Limits = project, group.limits
			if got := guard.Judge(call, profile, guard.LocalMachine(project)); got.Verdict != group.want {
				t.Errorf("%+v: %s (%s), want %s", call, got.Verdict, got.Reason, group.want)
			}
		}
	}
}
