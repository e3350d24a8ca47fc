package costs_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/apptest"
)

func TestAnAgentThatReportsNothingIsUnknown(t *testing.T) {
	w := start(t)
	w.Client(w.APIToken).Post("/tasks", api.NewTask{Title: "Cart"}).OK()
	w.page("/tasks/SHOP-1").Lacks("Live tokens")
	key := w.claim()
	w.page("/tasks/" + key).Shows("Live tokens unknown").Lacks("Money")
	w.page("/costs").Shows("Agent 1 unknown")

	w.agent.Post("/tasks/"+key+"/release", api.Release{Reason: "Stuck"}).OK()
	other := w.by(w.NewAgent(), api.Subscription)
	other.spend(other.claim(), 500)
	w.page("/tasks/"+key).Shows("Live tokens 500", "Money —", "No usage was reported by Agent 1.")
}

func TestWorkingTimeLeavesOutWaitingForPeople(t *testing.T) {
	w := start(t)
	key := w.take("Cart", "bug")
	w.work(key, time.Minute)

	question := apptest.Decode[api.Question](w.agent.Post("/tasks/"+key+"/questions", map[string]any{"question": "Which?", "blocking": true}))
	w.work(key, 20*time.Minute)
	w.page("/tasks/" + key).Shows("Working time 1 min")
	w.Owner.Post(fmt.Sprint(w.ProjectURL, "/questions/", question.ID, "/answer"), "answer", "That").OK()
	w.work(key, 2*time.Minute)

	// Two requests that overlap are one wait.
	ask := func(command string) string {
		body := map[string]string{"command": command, "dir": "/shop", "fingerprint": command, "reason": "It deploys.", "task": key}
		return fmt.Sprint(w.ProjectURL, "/approvals/", apptest.Decode[api.Approval](w.agent.Post("/approvals", body)).ID)
	}
	first := ask("make deploy")
	w.work(key, 3*time.Minute)
	second := ask("make release")
	w.work(key, 3*time.Minute)
	w.Owner.Post(first + "/decline").OK()
	w.work(key, 3*time.Minute)
	w.Owner.Post(second + "/decline").OK()
	w.work(key, 4*time.Minute)

	pause := api.Pause{Task: key, Since: w.Store.Now().Time}
	w.agent.Post("/usage", api.Usage{Pauses: []api.Pause{pause}}).OK()
	w.work(key, 9*time.Hour)
	w.page("/tasks/" + key).Shows("Working time 7 min")
	pause.Until = w.Store.Now().Time
	w.agent.Post("/usage", api.Usage{Pauses: []api.Pause{pause}}).OK()
	w.work(key, 8*time.Minute)
	w.spend(key, 10)
	w.deliver(key)
	w.MoveClock(time.Hour)
	w.page("/tasks/" + key).Shows("Working time 15 min")
	w.page("/costs").Shows("Cart 15 min 10")
}

func TestAttemptsPartAtEachReturnFromReview(t *testing.T) {
	w := start(t)
	key := w.take("Cart", "bug")
	late := w.reply(key, "large", api.Tokens{Output: 200})
	w.spend(key, 1000)
	w.work(key, time.Minute)
	w.agent.Post("/usage", api.Usage{Pauses: []api.Pause{{Task: key, Since: w.Store.Now().Time}}}).OK()
	w.deliver(key)
	w.page("/tasks/" + key).Lacks("Attempt")

	w.MoveClock(time.Hour)
	w.Owner.Post(w.ProjectURL+"/tasks/"+key+"/send-back", "reason", "Again").OK()
	w.page("/tasks/" + key).Shows("Attempt 2 No agent has taken it")
	w.work(w.claim(), 2*time.Minute)
	w.spend(key, 30)
	w.send(late).OK()
	w.page("/tasks/"+key).Shows("Live tokens 1,230", "Working time 3 min", "Attempt 1 1,200 1 min", "Attempt 2 30 2 min")
}

func TestATaskIsUnusualOnlyWithEnoughHistory(t *testing.T) {
	w := start(t)
	finish := func(live int64) string {
		key := w.take("Task", "chore")
		w.spend(key, live)
		w.deliver(key)
		return "/tasks/" + key
	}
	costly := finish(10_500)
	for _, live := range []int64{800, 900, 1000, 1100} {
		finish(live)
	}
	w.page(costly).Lacks("what is usual")
	usual := finish(2000)
	w.page(costly).Shows("About 10 times what is usual here, which is 1k live tokens.")
	w.page(usual).Lacks("what is usual")
}

func TestPassingTheBudgetWarnsOnceAndStopsNothing(t *testing.T) {
	w := start(t)
	manager, member := w.Join("manager@example.com", access.Member, "manager"), w.Join("member@example.com", access.Member, "developer")
	setBudget := func(typed string) *apptest.Reply {
		return manager.Post(w.ProjectURL+"/costs/budget", "budget", typed, "from", w.Project.Path("costs"))
	}
	key := w.take("Cart", "bug")
	w.spend(key, 2000)
	w.page("/tasks/" + key).Lacks("Over budget")
	setBudget("lots").Is(http.StatusUnprocessableEntity).Shows("whole number of tokens").Find(`value="lots"`)
	setBudget("2k").OK().Find(`value="2,000"`)
	w.send(w.reply(key, "large", api.Tokens{CacheRead: 1_000_000})).OK()
	w.page("/tasks/" + key).Lacks("Over budget")
	w.agent.Post("/tasks/"+key+"/overrun", api.Overrun{Explanation: "Early"}).Fails(api.Conflict)

	w.spend(key, 1)
	w.Restart()
	w.spend(key, 499)
	w.page("/tasks/"+key).Shows("In progress", "Over budget", "2,500 live tokens; the budget is 2,000")
	w.page("/costs").Shows("Cart Over budget")
	if told := strings.Count(manager.Get("/notifications").OK().Text(), "went over its budget"); told != 1 {
		t.Errorf("the manager was told %d times", told)
	}
	member.Get("/notifications").OK().Lacks("budget")

	w.deliver(key)
	w.NewAgent().Post("/tasks/"+key+"/overrun", api.Overrun{Explanation: "Not mine"}).Fails(api.NotFound)
	w.agent.Post("/tasks/"+key+"/overrun", api.Overrun{Explanation: "The tests were *slow*.<script>"}).OK()
	w.page("/tasks/"+key).Shows("In review", "Agent 1 explains: The tests were slow .<script>")
	setBudget(" ").OK()
	w.page("/tasks/" + key).Lacks("Over budget")
}
