package profiles_test

import (
	"fmt"
	"strings"
	"testing"

	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/guard"
)

const shopDir = "/home/dev/shop"

func ran(command string) api.Call { return api.Call{Command: command, Dir: shopDir} }

func TestAReviewListsWhatADraftWouldJudgeDifferently(t *testing.T) {
	w := start(t)
	w.makeCareful("forbidden", "^make release")
	w.assign(shopTrust, "1")
	w.log(w.AgentToken,
		ran("git status"), ran("make release"), ran("make lint"), ran("make lint"), ran("sudo apt-get update"),
		api.Call{Command: "touch prod.yml", Dir: shopDir + "/ops/live"},
		api.Call{Command: "touch ops/live/notes.txt", Dir: shopDir + "/docs"},
		api.Call{Kind: guard.Write, Tool: "Edit", Command: shopDir + "/README.md\n" + shopDir + "/ops/live/app.yml", Dir: shopDir},
		api.Call{Kind: guard.Fetch, Tool: "WebFetch", Command: "https://paste.example.com/1", Dir: shopDir},
		api.Call{Kind: guard.MCP, Tool: "docs/search", Command: `{"q":"refunds"}`, Dir: shopDir},
	)

	review := w.open(w.Owner, carefulPath).send("forbidden", "", "need_approval", "^make lint", "allowed", "^sudo apt-get update$",
		"protected_paths", "ops/live", "blocked_domains", "example.com", "allowed_mcp_tools", "docs/*")
	review.OK().Lacks("git status", "notes.txt").Shows(
		"Of 9 recent calls, 7 would be judged differently",
		"Forbidden → Allowed looser 1 call make release Until now: The profile forbids commands that match ^make release",
		"Needs approval → Allowed looser 2 calls", "docs/search", "sudo apt-get update The profile allows commands that match",
		"Allowed → Needs approval 3 calls", "touch prod.yml", "README.md", "match ^make lint 2 times",
		"Allowed → Forbidden 1 call WebFetch https://paste.example.com/1",
	)
	if text := review.Text(); strings.LastIndex(text, "looser") > strings.Index(text, "Allowed → Needs approval") {
		t.Errorf("what gets looser is not first:\n%s", text)
	}
	if got := w.inForce(); got.NeedApproval != nil {
		t.Fatalf("the draft applies before it is confirmed: %+v", got)
	}
	w.confirm(w.Owner, review).OK()
	if got := w.inForce(); got.NeedApproval == nil || got.Forbidden != nil {
		t.Errorf("after confirming the agent has %+v", got)
	}
}

func TestAReviewReadsTheProjectsThatUseTheProfileAndNoOthers(t *testing.T) {
	w := start(t)
	blog, wiki := w.Setup(apptest.OwnerEmail, "Acme", "Blog"), w.Setup(apptest.OwnerEmail, "Acme", "Wiki")
	w.makeCareful()
	w.assign(shopTrust, "1")
	w.assign("/p/acme/blog/trust", "1")
	editor := w.open(w.Owner, carefulPath)
	editor.send("forbidden", "^make").Shows("agents of Blog, Shop", "nothing to compare")

	w.log(w.AgentToken, ran("make shop"))
	w.log(blog.AgentToken, ran("make blog"))
	w.log(wiki.AgentToken, ran("make wiki"))
	editor.send("forbidden", "^make").Shows("make shop", "make blog", "^make Blog once").Lacks("make wiki")
	editor.send("forbidden", "^cargo").Shows("Of 2 recent calls, none would be judged differently")
}

func TestASwitchIsReviewedAgainstTheLog(t *testing.T) {
	w := start(t)
	calls := []api.Call{ran("ls"), ran("sudo make install")}
	for i := range 12 {
		calls = append(calls, ran(fmt.Sprintf("make part%d '<script>'", i)))
	}
	w.log(w.AgentToken, calls...)

	w.Owner.Get(shopTrust+"/switch/strict").OK().Lacks("sudo make install", "looser", "'<script>'</").
		Shows("Of 14 recent calls, 12 would", "Allowed → Needs approval 12 calls", "2 more", "make part0 '<script>'", "make part11")
	w.Owner.Get(shopTrust+"/switch/full").OK().Lacks("make part").Shows("Needs approval → Allowed looser 1 call sudo make install", "Added */*")
	if got := w.inForce(); got.Level != guard.Standard {
		t.Errorf("looking switched the profile to %+v", got)
	}
}

// BenchmarkPages runs with a full share of distinct calls in the log, under a profile with this many patterns.
func BenchmarkPages(b *testing.B) {
	for _, size := range []int{10, guard.MaxListEntries} {
		w := &world{Server: apptest.Start(b), t: b}
		var patterns []string
		for i := range size {
			patterns = append(patterns, fmt.Sprintf(`^make (deploy|release)-%d\b`, i))
		}
		var calls []api.Call
		for i := range api.MaxEvents {
			calls = append(calls, ran(fmt.Sprintf("cd web && make deploy-%d | tail -n 20", i)))
		}
		w.log(w.AgentToken, calls...)
		w.makeCareful("forbidden", strings.Join(patterns, "\n"))
		w.assign(shopTrust, "1")
		editor := w.open(w.Owner, carefulPath)
		b.Run(fmt.Sprint("review/", size), func(b *testing.B) {
			for b.Loop() {
				editor.send("need_approval", "^cargo").OK()
			}
		})
		editor.action = profilesPath + "/try"
		b.Run(fmt.Sprint("try/", size), func(b *testing.B) {
			for b.Loop() {
				editor.send("command", calls[size].Command).OK()
			}
		})
	}
}
