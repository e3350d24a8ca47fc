package call_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"belay/internal/api"
	"belay/internal/client/call"
	"belay/internal/client/files"
	"belay/internal/guard"
)

var mine, theirs = call.Key("my machine"), call.Key("a teammate's machine")

func asked(root string, what guard.Call) call.Judged {
	return call.Judged{Call: call.Call{Call: what}, Root: root, Decision: guard.Decision{Verdict: guard.Ask, Rule: guard.GeneralRule, Single: true}}
}

func shell(root, dir, command string) call.Judged {
	return asked(root, guard.Call{Kind: guard.Shell, Tool: "Bash", Dir: filepath.Join(root, dir), Command: command})
}

func with(j call.Judged, change func(*call.Judged)) call.Judged {
	change(&j)
	return j
}

func TestFingerprints(t *testing.T) {
	base := shell("/shop", ".", "API_TOKEN=first-secret-1 make")
	for name, other := range map[string]call.Judged{
		"directory": shell("/shop", "web", base.Command),
		"secret":    shell("/shop", ".", "API_TOKEN=other-secret-2 make"),
		"script":    with(base, func(j *call.Judged) { j.ScriptDigest = "changed" }),
		"sandbox":   with(base, func(j *call.Judged) { j.Unsandboxed = true }),
	} {
		if base.Fingerprint(mine) == other.Fingerprint(mine) {
			t.Errorf("another %s has the same fingerprint", name)
		}
	}
	if base.Fingerprint(mine) == base.Fingerprint(theirs) {
		t.Error("the fingerprint is not keyed")
	}
	redescribed := with(base, func(j *call.Judged) { j.Tool, j.Input = "Monitor", `{"description":"again"}` })
	if base.Request(mine, "").HeldCall != redescribed.Request(mine, "").HeldCall {
		t.Error("the same command would ask again")
	}

	write := func(input string) string {
		return with(asked("/shop", guard.Call{Kind: guard.Write}), func(j *call.Judged) { j.Input = input }).Fingerprint(mine)
	}
	if write(`{"a":"x","n":9007199254740992}`) != write(`{ "n":9007199254740992, "a":"\u0078" }`) || write(`{"n":9007199254740992}`) == write(`{"n":9007199254740993}`) {
		t.Error("a tool's fingerprint must follow the meaning of its input")
	}
}

func TestGrantKeys(t *testing.T) {
	key := func(j call.Judged, machine call.Key) string { return j.Request(machine, "").Grant.Key }
	here := shell("/home/a/shop", "web", "make deploy")
	if key(here, mine) != key(shell("/Users/b/code/shop", "web", "make deploy"), theirs) {
		t.Error("a grant does not reach a teammate")
	}
	for name, other := range map[string]call.Judged{
		"directory": shell("/home/a/shop", ".", "make deploy"),
		"command":   shell("/home/a/shop", "web", "make deploy-all"),
		"script":    with(here, func(j *call.Judged) { j.ScriptDigest = "changed" }),
		"rule":      with(here, func(j *call.Judged) { j.Rule = guard.ProfileList }),
	} {
		if key(here, mine) == key(other, mine) {
			t.Errorf("a grant covers another %s", name)
		}
	}
	for _, hiding := range []call.Judged{
		shell("/shop", ".", "PASSWORD=hunter2hunter2 make"),
		with(shell("/shop", ".", "cat >f <<E\npin\nE"), func(j *call.Judged) { j.Content = []guard.Span{{Start: 11, End: 15}} }),
	} {
		if key(hiding, mine) == key(hiding, theirs) {
			t.Errorf("%q has an unkeyed hash", hiding.Command)
		}
	}

	edit := func(path string) call.Judged {
		return asked("/shop", guard.Call{Kind: guard.Write, Tool: "Edit", Paths: []string{path}})
	}
	fetch := func(url string) call.Judged {
		return asked("/shop", guard.Call{Kind: guard.Fetch, Tool: "WebFetch", URL: url})
	}
	if key(edit("a"), mine) != key(edit("b"), theirs) || edit("a").Request(mine, "").Grant.Label != "the Edit tool" {
		t.Error("a tool's grant must cover the tool")
	}
	if docs := key(fetch("https://example.com/a"), mine); docs != key(fetch("https://EXAMPLE.com/b"), theirs) || docs == key(fetch("https://example.org/a"), mine) {
		t.Error("a fetch's grant must cover one host")
	}
	if with(here, func(j *call.Judged) { j.Rule = guard.Risky }).Request(mine, "").Grant != nil {
		t.Error("a risky command offers a grant")
	}
}

func TestNothingSecretLeaves(t *testing.T) {
	secret := "ghp_" + strings.Repeat("a1B2", 9)
	for _, what := range []guard.Call{
		{Kind: guard.Shell, Command: "deploy " + secret},
		{Kind: guard.ForeignShell, Command: "deploy " + secret},
		{Kind: guard.Write, Paths: []string{"/tmp/" + secret}},
		{Kind: guard.Fetch, URL: "https://" + secret + "@example.com/?token=" + secret},
		{Kind: guard.MCP, Tool: "db/query"},
	} {
		what.Dir = "/shop/" + secret
		judged := asked("/shop", what)
		judged.Input, judged.Reason, judged.Effects = `{"a":"`+secret+`"}`, "Sends "+secret, []string{"Sends " + secret}
		judged.Edits = []call.Edit{{Path: "f", New: "private content", Whole: true}}
		if sent, _ := json.Marshal(judged.Request(mine, "")); strings.Contains(string(sent), secret) || strings.Contains(string(sent), "private content") {
			t.Errorf("sent %s", sent)
		}
	}
}

func TestHeredocContentBecomesItsSize(t *testing.T) {
	const command = "cat > a <<E\nfirst\nE\ncat > b <<E\nsecond\nE"
	judged := with(shell("/shop", ".", command), func(j *call.Judged) { j.Content = []guard.Span{{Start: 32, End: 39}, {Start: 12, End: 18}} })
	lines := strings.Split(judged.Shown(mine).Command, "\n")
	if len(lines) != 6 || !strings.HasPrefix(lines[1], "[file content: 6 bytes, fingerprint ") || !strings.HasPrefix(lines[4], "[file content: 7 bytes") || lines[3] != "cat > b <<E" {
		t.Errorf("got %q", lines)
	}
	if judged.Hidden() != command || shell("/shop", ".", command).Hidden() != "" {
		t.Error("only a command with content needs a local copy")
	}
}

func TestAProjectFileThatRunsIsShownOnlyToAnApprover(t *testing.T) {
	const command = "cat > a.py <<E\nprint(1)\nE\npython3 a.py"
	for verdict, shown := range map[guard.Verdict]bool{guard.Allow: false, guard.Ask: true, guard.Deny: false} {
		judged := with(shell("/shop", ".", command), func(j *call.Judged) {
			j.Verdict, j.RunContent = verdict, []guard.Span{{Start: 15, End: 24}}
		})
		if got := judged.Shown(mine).Command; strings.Contains(got, "print(1)") != shown {
			t.Errorf("%s: %q", verdict, got)
		}
	}
}

func written(dir string, edits ...call.Edit) call.Judged {
	return with(asked(dir, guard.Call{Kind: guard.Write, Dir: dir}), func(j *call.Judged) { j.Edits = edits })
}

func TestChangesAreMeasuredAgainstTheFile(t *testing.T) {
	dir := t.TempDir()
	if err := files.Put(filepath.Join(dir, "f"), "a\nx\nb\nx\n+c\n"); err != nil {
		t.Fatal(err)
	}
	for want, edits := range map[api.Change][]call.Edit{
		{Files: 1, LinesAdded: 2, Bytes: 3}:                  {{Path: "new", New: "1\n2", Whole: true}},
		{Files: 1, LinesRemoved: 5}:                          {{Path: "f", Whole: true}},
		{Files: 1, LinesAdded: 1, LinesRemoved: 1, Bytes: 5}: {{Path: "f", Old: "a\nx\nb", New: "a\ny\nb"}},
		{Files: 1, LinesAdded: 2, LinesRemoved: 2, Bytes: 1}: {{Path: "f", Old: "x", New: "y", All: true}},
		{Files: 1, Bytes: 2}:                                 {{Path: "f", Old: "a", New: "q"}, {Path: "f", Old: "q", New: "a"}},
		{Files: 1, LinesAdded: 1, LinesRemoved: 2, Bytes: 1}: {{Path: "f", Old: "not\nthere", New: "z"}},
		{Files: 2, LinesAdded: 2, Bytes: 2}:                  {{Path: ".", New: "1", Whole: true}, {Path: "g", New: "2"}},
	} {
		got := *written(dir, edits...).Shown(mine).Change
		if want.Fingerprint = got.Fingerprint; got != want || len(got.Fingerprint) != 64 {
			t.Errorf("%+v: got %+v, want %+v", edits, got, want)
		}
	}
	if diff := written(dir, call.Edit{Path: "f", Old: "b", New: "B"}).Hidden(); !strings.Contains(diff, "\n x\n-b\n+B\n") {
		t.Errorf("got %s", diff)
	}
}

func TestLineCountsAddUp(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`(([-+@a]|@@|)\n){0,8}`)
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		if err := files.Put(filepath.Join(dir, "f"), before); err != nil {
			t.Fatal(err)
		}
		change := written(dir, call.Edit{Path: "f", New: after, Whole: true}).Shown(mine).Change
		if int(change.LinesAdded-change.LinesRemoved) != strings.Count(after, "\n")-strings.Count(before, "\n") || (before == after) != (change.LinesAdded+change.LinesRemoved == 0) {
			t.Fatalf("got %+v", change)
		}
	})
}

func TestCallsThatCannotBeComparedAreRefused(t *testing.T) {
	for _, what := range []guard.Call{{Dir: "", Command: "ls"}, {Dir: "web", Command: "ls"}, {Dir: "/sh\x00op", Command: "ls"}, {Dir: "/shop", Command: "ls\x00"}} {
		what.Kind = guard.Shell
		if got := call.Judge(call.Call{Call: what}, guard.BuiltIn(guard.Full), "/shop"); got.Verdict != guard.Deny {
			t.Errorf("%+v: got %v", what, got.Verdict)
		}
	}
}

func TestAFetchOfSeveralAddressesIsJudgedByTheGravest(t *testing.T) {
	dir, profile := t.TempDir(), guard.BuiltIn(guard.Standard)
	profile.BlockedDomains = []string{"blocked.example"}
	fetch := call.Call{
		Call:     guard.Call{Kind: guard.Fetch, Tool: "web_fetch", Dir: dir, URL: "https://a.example"},
		MoreURLs: []string{"https://blocked.example", "https://b.example"},
	}
	judged := call.Judge(fetch, profile, dir)
	request := judged.Request(call.Key("key"), "")
	if judged.Verdict != guard.Deny || request.Grant != nil || request.Command != "https://a.example\nhttps://blocked.example\nhttps://b.example" {
		t.Errorf("got %s and %+v", judged.Verdict, request)
	}
}

func TestAnotherServersToolKeepsFileContentOnTheMachine(t *testing.T) {
	judged := asked("/shop", guard.Call{Kind: guard.MCP, Tool: "github/push_files", Dir: "/shop"})
	judged.Input = `{"message": "Fix the cart", "files": [{"path": "cart.py", "content": "private code"}], "oldText": "private too"}`
	shown := judged.Shown(mine).Command
	if strings.Contains(shown, "private") || !strings.Contains(shown, "Fix the cart") || !strings.Contains(shown, api.ContentMark+"12 bytes") {
		t.Errorf("people are shown %s", shown)
	}
	if !strings.Contains(judged.Hidden(), "private code") {
		t.Errorf("belay-agent show prints %q", judged.Hidden())
	}
	if judged.Input = `{"query": "select 1"}`; judged.Hidden() != "" {
		t.Errorf("with no content, %q is kept", judged.Hidden())
	}
}

func TestAGrantNamesItsFolder(t *testing.T) {
	root := t.TempDir()
	for dir, want := range map[string]string{"": "npm test", "web": "npm test  # in web"} {
		if got := shell(root, dir, "npm test").Request(mine, "").Grant.Label; got != want {
			t.Errorf("the grant is for %q, want %q", got, want)
		}
	}
}
