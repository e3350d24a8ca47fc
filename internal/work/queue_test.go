package work_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/apptest"
)

func TestClaimGivesTheMostUrgentTaskThatTheAgentMayTake(t *testing.T) {
	w := start(t)
	w.Join("tester@example.com", access.Member, "QA")
	low := w.file(api.NewTask{Title: "Low", Priority: "low"})
	normal := w.file(api.NewTask{Title: "Normal"})
	w.file(api.NewTask{Title: "Not yet", Priority: "urgent", Status: api.Backlog})
	w.file(api.NewTask{Title: "Another role", Priority: "urgent", Role: "qa"})
	w.file(api.NewTask{Title: "Another person", Priority: "urgent", Assignee: "tester@example.com"})
	w.file(api.NewTask{Title: "Blocked", Priority: "urgent", BlockedBy: []string{low}})
	forRole := w.file(api.NewTask{Title: "Its role", Priority: " High ", Role: "Developer"})
	forOwner := w.file(api.NewTask{Title: "Its owner", Priority: "urgent", Assignee: apptest.OwnerEmail})

	for i, want := range []string{forOwner, forRole, normal, low, ""} {
		w.claims(conversation(w.agent, fmt.Sprint(i)), want)
	}
	w.Owner.Get(shop+"/tasks").Shows("No agent holds the role QA", "Blocked by "+low, "Tester has no agent")
	w.person.Post("/claims", struct{}{}).Fails(api.Forbidden)
}

func TestRacingAgentsTakeEachTaskOnce(t *testing.T) {
	w := start(t)
	const tasks = 120
	for i := range tasks {
		w.file(api.NewTask{Title: fmt.Sprint("Task ", i)})
	}
	taken := make(chan string, 2*tasks)
	var agents sync.WaitGroup
	for range 12 {
		agent := w.NewAgent()
		agents.Go(func() {
			for reply := agent.Post("/claims", nil); reply.Status == http.StatusOK; reply = agent.Post("/claims", nil) {
				taken <- apptest.Decode[api.Claim](reply).Task.Key
			}
		})
	}
	agents.Wait()
	close(taken)
	var keys []string
	for key := range taken {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	if claims, distinct := len(keys), len(slices.Compact(keys)); claims != tasks || distinct != tasks {
		t.Errorf("%d claims took %d tasks, want %d of each", claims, distinct, tasks)
	}
}

func TestAClaimBelongsToOneConversation(t *testing.T) {
	w := start(t)
	key := w.claimed()
	w.claims(w.agent, key)

	other := conversation(w.agent, "second")
	w.claims(other, "")
	other.Post("/tasks/"+key+"/report", api.Report{Summary: "Not mine."}).Fails(api.ClaimLost)
	other.Post("/tasks/"+key+"/renew", nil).Fails(api.ClaimLost)
	w.hasStatus(key, api.InProgress)
}

func TestATaskReturnsWithinTwoMinutesOfItsAgentsLastSign(t *testing.T) {
	w := start(t)
	key := w.claimed()
	for range 5 {
		w.Advance(api.LeaseLife - time.Second)
		w.agent.Post("/tasks/"+key+"/renew", nil).OK()
	}
	w.hasStatus(key, api.InProgress)

	w.Advance(2*time.Minute - time.Second)
	w.hasStatus(key, api.Queued)
	if messages := w.claims(w.newAgent(), key).Messages; len(messages) != 1 || messages[0].Kind != api.HandoffMessage {
		t.Errorf("the next agent is told %+v", messages)
	}
	w.agent.Post("/tasks/"+key+"/comments", api.NewComment{Body: "Still here"}).Fails(api.ClaimLost).Shows("Stop working")
	w.agent.Post("/tasks/"+key+"/report", api.Report{Summary: "Late"}).Fails(api.ClaimLost)
	w.agent.Post("/tasks/"+key+"/questions", api.NewQuestion{Question: "Late?"}).Fails(api.ClaimLost)
}

func TestARestartExpiresNobody(t *testing.T) {
	w := start(t)
	key := w.claimed()
	w.Stop()
	w.MoveClock(time.Hour)
	w.Restart()
	w.Advance(api.RenewEvery)
	w.hasStatus(key, api.InProgress)
}

func TestSleepIsNoFailedAttempt(t *testing.T) {
	w := start(t)
	key := w.claimed()
	for range 5 {
		w.Advance(time.Hour)
		w.hasStatus(key, api.Queued)
		w.agent.Post("/tasks/"+key+"/renew", nil).OK()
		w.hasStatus(key, api.InProgress)
	}

	// Nor is it when the sleeper wakes too late.
	for sleeper, round := w.agent, 0; round < 4; round++ {
		w.Advance(time.Hour)
		next := conversation(w.agent, fmt.Sprint("later ", round))
		w.claims(next, key)
		sleeper.Post("/tasks/"+key+"/renew", nil).Fails(api.ClaimLost)
		sleeper = next
	}
}

func TestThreeFailedAttemptsGoToAPerson(t *testing.T) {
	w := start(t)
	key := w.claimed()
	w.agent.Post("/tasks/"+key+"/release", api.Release{Reason: "Out of my depth."}).OK()
	w.claims(w.agent, "")
	for _, name := range []string{"second", "third"} {
		w.claims(conversation(w.agent, name), key)
		w.Advance(api.LeaseLife)
	}
	w.hasStatus(key, api.Blocked)
	w.claims(w.newAgent(), "")
	w.Owner.Get("/").Shows("Blocked", "Fix the cart", "3 attempts failed")

	w.act(key, "status", "status", "queued").OK()
	conversation(w.agent, "third").Post("/tasks/"+key+"/renew", nil).Fails(api.ClaimLost)
	w.claims(w.agent, key)
	w.Advance(api.LeaseLife)
	w.hasStatus(key, api.Queued)
}

func TestTheThirdSleeperStillTakesItsTaskBack(t *testing.T) {
	w := start(t)
	key := w.file(api.NewTask{Title: "Fix the cart"})
	for _, name := range []string{"first", "second", "third"} {
		w.claims(conversation(w.agent, name), key)
		w.Advance(api.LeaseLife)
	}
	w.hasStatus(key, api.Blocked)
	w.report(conversation(w.agent, "third"), key)
	w.hasStatus(key, api.InReview)
}

func TestAnAgentCanSetATaskAside(t *testing.T) {
	w := start(t)
	key := w.claimed()
	w.agent.Post("/tasks/"+key+"/release", api.Release{Blocked: true}).Fails(api.Invalid)
	w.agent.Post("/tasks/"+key+"/release", api.Release{Blocked: true, Reason: "The test database is down."}).OK()
	w.hasStatus(key, api.Blocked)
	w.Owner.Get(shop + "/tasks").Shows("The test database is down.")
}

func TestAPersonCanTakeATaskAway(t *testing.T) {
	w := start(t)
	key := w.claimed()
	w.act(key, "status", "status", "cancelled").OK()
	w.agent.Post("/tasks/"+key+"/renew", nil).Fails(api.ClaimLost).Shows("cancelled")
	w.claims(w.agent, "")
}

func TestEveryWriteIsSafeToRetry(t *testing.T) {
	w := start(t)
	twice := func(name, path string, body any) *apptest.Reply {
		t.Helper()
		agent := w.Client(w.AgentToken).With(api.IdempotencyHeader, name)
		agent.Post(path, body).OK()
		return agent.Post(path, body).OK()
	}
	twice("create", "/tasks", api.NewTask{Title: "First"})
	twice("create again", "/tasks", api.NewTask{Title: "Second"})
	twice("claim", "/claims", nil).Shows("SHOP-1")
	twice("comment", "/tasks/SHOP-1/comments", api.NewComment{Body: "A comment"})
	twice("ask", "/tasks/SHOP-1/questions", api.NewQuestion{Question: "A question"})
	twice("release", "/tasks/SHOP-1/release", api.Release{Reason: "A reason"})
	twice("claim again", "/claims", nil).Shows("SHOP-1")
	twice("report", "/tasks/SHOP-1/report", api.Report{Summary: "A report"})

	task := w.task("SHOP-1")
	var written []string
	for _, message := range task.Messages {
		written = append(written, message.Body)
	}
	if got := strings.Join(written, ", "); got != "A comment, A reason, A report" || len(task.Questions) != 1 {
		t.Errorf("the task holds %q and %d questions", got, len(task.Questions))
	}
	w.hasStatus("SHOP-2", api.Queued)
	w.person.Get("/tasks/SHOP-3").Fails(api.NotFound)
	w.agent.With(api.IdempotencyHeader, "create").Post("/tasks", api.NewTask{Title: "Other"}).Fails(api.Conflict)
}

func TestFinishingABlockerReleasesWhatWaited(t *testing.T) {
	w := start(t)
	first := w.claimed()
	second := w.file(api.NewTask{Title: "Second", Status: api.Backlog})
	waiting := w.file(api.NewTask{Title: "Last", BlockedBy: []string{strings.ToLower(first), "#2", first}})
	w.report(w.agent, first)
	w.claims(w.agent, "")
	w.act(first, "accept").OK()
	w.claims(w.agent, "")
	w.act(second, "status", "status", "cancelled").OK()
	w.claims(w.agent, waiting)
	w.Owner.Get(shop + "/tasks/" + waiting).Shows("finished SHOP-2 , so nothing blocks this")
}

func TestCyclesAreRefused(t *testing.T) {
	w := start(t)
	first := w.file(api.NewTask{Title: "First"})
	second := w.file(api.NewTask{Title: "Second", BlockedBy: []string{first}})
	third := w.file(api.NewTask{Title: "Third", BlockedBy: []string{second}})
	for blocker, message := range map[string]string{third: "waits for SHOP-1 already", first: "cannot block itself", "SHOP-99": "no task"} {
		edit := api.TaskEdit{Title: new("Changed"), BlockedBy: &[]string{blocker}}
		w.person.Call(http.MethodPatch, "/tasks/"+first, edit).Fails(api.Invalid).Shows(message)
	}
	if task := w.task(first); task.Title != "First" || len(task.BlockedBy) > 0 {
		t.Errorf("a refused edit left %+v", task)
	}
}
