//go:build e2e

package e2e

import (
	"testing"

	"belay/internal/api"
	"belay/internal/apptest"
)

func TestTasksFitAWideScreen(t *testing.T) {
	t.Parallel()
	server, person := apptest.Start(t), startBrowser(t)
	agent, tasks := server.Client(server.AgentToken), server.URL+server.Project.Path("tasks")
	for _, conversation := range []string{"1", "2", "3", "4"} {
		agent.Post("/tasks", api.NewTask{Title: longTitle}).OK()
		agent.With(api.ConversationHeader, conversation).Post("/claims", struct{}{}).OK()
	}
	agent.With(api.ConversationHeader, "1").Post("/tasks/SHOP-1/questions", api.NewQuestion{Question: "Up?", Blocking: true}).OK()
	agent.With(api.ConversationHeader, "2").Post("/tasks/SHOP-2/release", api.Release{Reason: longTitle, Blocked: true}).OK()
	agent.With(api.ConversationHeader, "3").Post("/tasks/SHOP-3/report", api.Report{Summary: "Done."}).OK()
	agent.Post("/tasks", api.NewTask{Title: "Next", Type: "research"}).OK()
	agent.Post("/tasks", api.NewTask{Title: "Later", Status: "backlog"}).OK()
	person.open(server.Setup(ownerEmail, "Acme", "Shop").SignInURL)

	person.open(tasks + "?view=board")
	const inSight = `[...document.querySelectorAll(".board > :not(.vacant)")].filter((c) => c.getBoundingClientRect().right <= innerWidth).length`
	if columns := evaluate[int](person, inSight); columns != 6 {
		t.Errorf("%d columns of open tasks are in sight, want all 6", columns)
	}
	person.open(tasks)
	if heights := evaluate[int](person, `new Set([...document.querySelectorAll(".tasks .type")].map((e) => e.offsetHeight)).size`); heights != 1 {
		t.Errorf("the types have %d heights, so one is broken across lines", heights)
	}
}
