package commandlog_test

import (
	"slices"
	"testing"
	"time"

	"belay/internal/api"
	"belay/internal/guard"
	"belay/internal/operator"
)

func TestEvidenceStandsBesideAccept(t *testing.T) {
	l := start(t)
	l.agent.Post("/tasks", api.NewTask{Title: "Mend the cart"}).OK()
	l.agent.Post("/claims", struct{}{}).OK()
	onTask := func(id string, kind guard.Kind, verdict guard.Verdict, dir, command string) api.Event {
		return api.Event{ID: id, Task: "SHOP-1", Verdict: verdict, Call: api.Call{Kind: kind, Dir: dir, Command: command}}
	}
	old := onTask("old", guard.Write, guard.Allow, "/w", "ancient.go")
	old.At = l.Store.Now().Add(-48 * time.Hour)
	oldCommand := onTask("older", guard.Shell, guard.Allow, "/w", "cat ancient.go")
	oldCommand.At = old.At
	l.record(old, oldCommand,
		onTask("k", guard.Shell, guard.Ask, "/w", "git push"), news("k", api.Approved),
		onTask("l", guard.Shell, guard.Ask, "/w", "git clean"), news("l", api.Expired),
		onTask("a", guard.Shell, guard.Allow, "/w", "make test"), news("a", api.Failed),
		onTask("b", guard.Shell, guard.Deny, "/w", "make forbidden"),
		onTask("c", guard.Write, guard.Allow, "/w", "/w/src/cart.go\nREADME.md"), news("c", api.Succeeded),
		onTask("d", guard.Write, guard.Allow, "/w/src", "./cart.go"),
		onTask("e", guard.Write, guard.Ask, "/w", "/etc/hosts"), news("e", api.Approved),
		onTask("f", guard.Write, guard.Ask, "/w", "declined.go"), news("f", api.Declined),
		onTask("g", guard.Write, guard.Allow, "/w", "failed.go"), news("g", api.Failed),
		onTask("h", guard.Write, guard.Allow, `C:\shop`, `C:\shop\src\win.go`),
		onTask("i", guard.Shell, "garbled", "/w", "ls"),
		call("j", "make elsewhere"))
	l.agent.Post("/tasks/SHOP-1/report", api.Report{Summary: "Mended"}).OK()

	task := l.ProjectURL + "/tasks/SHOP-1"
	l.Owner.Get(task).Shows("3 run 1 failed 1 refused 1 gap in the log", "5 files", "Accept")
	l.Owner.Get(task+"/commands?task=SHOP-2").Shows("make test", "make forbidden").Lacks("make elsewhere")
	l.Owner.Get(task + "/commands?verdict=deny").Shows("make forbidden").Lacks("make test")

	_, err := operator.Plan(t.Context(), l.Config.DataDir, "acme", operator.PlanChange{LogDays: new(int64(1))})
	must(t, err)
	l.Owner.Get(task + "/commands").Shows("2 run").Lacks("ancient.go")
	evidence, err := l.Commands.Evidence(t.Context(), l.Project, "SHOP-1")
	if want := []string{"/etc/hosts", "README.md", "src/cart.go", "src/win.go"}; err != nil || !slices.Equal(evidence.Files, want) {
		t.Errorf("the files are %q, %v; want %q", evidence.Files, err, want)
	}
}
