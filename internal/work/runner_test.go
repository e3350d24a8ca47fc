package work_test

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"belay/db"
	"belay/internal/api"
	"belay/internal/approvals"
	"belay/internal/apptest"
	"belay/internal/guard"
)

const agentPage = shop + "/agents/1"

func (w world) queueIs(want api.QueueState) {
	w.t.Helper()
	if got := apptest.Decode[api.Queue](w.agent.Get("/queue")).State; got != want {
		w.t.Fatalf("the queue is %s, want %s", got, want)
	}
}

// whilePolling returns the reply to a long poll that was sent beside a change.
func whilePolling[Reply any](w world, path string, change func()) Reply {
	reply := make(chan *apptest.Reply)
	go func() { reply <- w.agent.Get(path + "&wait=25") }()
	change()
	return apptest.Decode[Reply](<-reply)
}

func TestWaitingForATaskClaimsNothing(t *testing.T) {
	w := start(t)
	w.queueIs(api.QueueEmpty)
	var key string
	if queue := whilePolling[api.Queue](w, "/queue?known=empty", func() { key = w.file(api.NewTask{Title: "Fix the cart"}) }); queue.State != api.QueueReady {
		t.Fatalf("the queue is %s", queue.State)
	}
	w.hasStatus(key, api.Queued)
	w.person.Get("/queue").Fails(api.Forbidden)
}

func TestAHolderHearsOfACancellationAndOfAnEdit(t *testing.T) {
	w := start(t)
	key := w.claimed()
	standing := whilePolling[api.Standing](w, "/tasks/"+key+"/claim?version=1", func() {
		w.person.Call(http.MethodPatch, "/tasks/"+key, api.TaskEdit{ReadOnly: new(true)}).OK()
	})
	if !standing.Held || !standing.ReadOnly {
		t.Fatalf("after an edit: %+v", standing)
	}
	if whilePolling[api.Standing](w, "/tasks/"+key+"/claim?version=2", func() { w.act(key, "status", "status", "cancelled").OK() }).Held {
		t.Fatal("a cancelled task is still held")
	}
}

func TestPausingAndLimitingAnAgent(t *testing.T) {
	w := start(t)
	w.queueIs(api.QueueEmpty)
	open := w.file(api.NewTask{Title: "For anyone"})
	w.Owner.Post(agentPage+"/pause", "from", shop+"/agents").Shows("Paused", "Resume")
	w.queueIs(api.QueuePaused)
	w.claims(w.agent, "")
	w.Owner.Get(shop + "/tasks/" + open).Shows("Its agents are paused")
	w.Owner.Post(agentPage+"/resume", "from", shop+"/agents").Lacks("Paused")
	w.queueIs(api.QueueReady)

	w.Owner.Post(agentPage, "name", "Laptop", "assigned_only", "on").Shows("Only assigned tasks")
	w.claims(w.agent, "")
	w.claims(w.agent, w.file(api.NewTask{Title: "Mine", Assignee: "owner@example.com"}))
}

func TestAUsageLimitEndsByItselfOrByHand(t *testing.T) {
	w := start(t)
	w.file(api.NewTask{Title: "Fix the cart"})
	w.agent.Post("/agent/limit", api.UsageLimit{Seconds: 1 << 62}).Fails(api.Invalid)
	for _, end := range []func(){func() { w.Advance(time.Hour) }, func() { w.Owner.Post(agentPage+"/resume", "from", agentPage).OK() }} {
		w.agent.Post("/agent/limit", api.UsageLimit{Seconds: 3600}).OK()
		w.queueIs(api.QueueLimited)
		w.Owner.Get(shop + "/agents").Shows("Usage limit, until")
		end()
		w.queueIs(api.QueueReady)
	}
}

// parkOnApproval has the agent ask for a command, and leave the task to wait for it.
func (w world) parkOnApproval(key string) db.ID {
	w.t.Helper()
	request := apptest.Decode[api.Approval](w.agent.Post("/approvals", api.ApprovalRequest{
		HeldCall: api.HeldCall{Call: api.Call{Command: "git reset --hard", Dir: "/shop"}, Fingerprint: strconv.Itoa(len(w.task(key).Messages))},
		Task:     key, Rule: guard.Risky,
	}))
	w.agent.Post("/tasks/"+key+"/release", api.Release{Reason: "Parked.", Parked: true, Approval: request.ID, Branch: "belay/shop-1"}).OK()
	w.hasStatus(key, api.Waiting)
	return db.ID(request.ID)
}

func TestADecisionResumesAParkedTask(t *testing.T) {
	w := start(t)
	key := w.claimed()
	for range 4 { // parking is no failed attempt
		id := w.parkOnApproval(key)
		w.claims(w.agent, "")
		if err := w.Approvals.Allow(t.Context(), w.Project, id, approvals.Once); err != nil {
			t.Fatal(err)
		}
		task := w.claims(w.agent, key)
		if last := task.Messages[len(task.Messages)-1]; last.Kind != api.DecisionMessage || !strings.Contains(last.Body, "was allowed") || task.Branch != "belay/shop-1" {
			t.Fatalf("the next attempt gets %+v on %q", last, task.Branch)
		}
	}
	w.agent.Post("/tasks/"+key+"/release", api.Release{Reason: "Parked.", Parked: true, Approval: 99}).Fails(api.Invalid)
}

func TestRequestsThatKeepExpiringSendTheTaskToAPerson(t *testing.T) {
	w := start(t)
	key := w.file(api.NewTask{Title: "Fix the cart"})
	for attempt := range 3 {
		w.agent = conversation(w.agent, strconv.Itoa(attempt))
		w.claims(w.agent, key)
		w.parkOnApproval(key)
		w.Advance(16 * time.Minute)
	}
	w.hasStatus(key, api.Blocked)
}

func TestSwitchingToAWritingTask(t *testing.T) {
	w := start(t)
	ask := func() (key string, reply api.Switch) {
		key = w.file(api.NewTask{Title: "Why is the cart slow?", Limits: api.Limits{ReadOnly: true}})
		agent := conversation(w.agent, key)
		w.claims(agent, key)
		return key, apptest.Decode[api.Switch](agent.Post("/tasks/"+key+"/switch", api.SwitchRequest{Reason: "The fix is one line."}))
	}
	for option, wantReadOnly := range map[string]bool{"Allow writing": false, "Keep it read-only": true} {
		key, reply := ask()
		w.hasStatus(key, api.Waiting)
		w.Owner.Post(shop+"/questions/"+strconv.FormatInt(reply.Question.ID, 10)+"/answer", "option", option, "from", shop+"/questions").OK()
		if task := w.task(key); task.ReadOnly != wantReadOnly || task.Status != api.InProgress {
			t.Errorf("after %q: %s, read-only %v", option, task.Status, task.ReadOnly)
		}
	}

	w.Owner.Post(shop+"/trust/read-only", "switch_free", "on").OK()
	key, reply := ask()
	if reply.Question != nil || w.task(key).ReadOnly {
		t.Fatalf("the agent could not switch by itself: %+v", reply)
	}
	w.Owner.Get(shop+"/tasks/"+key).Shows("made it a writing task", "The fix is one line.")
}

func TestFoldersAreSpelledOneWayAndStayInside(t *testing.T) {
	w := start(t)
	key := w.file(api.NewTask{Title: "Write the manual", Limits: api.Limits{Folders: []string{" ./docs/ ", `src\cart`, "docs", "user guide"}}})
	if got := w.task(key).Folders; !slices.Equal(got, []string{"docs", "src/cart", "user guide"}) {
		t.Errorf("the folders are %q", got)
	}
	for _, folder := range []string{"/etc", "docs/../..", "~/notes", "$HOME/notes", `C:\shop`, "docs/**"} {
		w.person.Post("/tasks", api.NewTask{Title: "Stray", Limits: api.Limits{Folders: []string{folder}}}).Fails(api.Invalid)
	}
}

func TestAWaitForAnAnswerIsNotToldAsAnEndedAttempt(t *testing.T) {
	for name, leave := range map[string]func(w world, key string){
		"parked": func(w world, key string) {
			w.agent.Post("/tasks/"+key+"/release", api.Release{Reason: "Parked.", Parked: true}).OK()
		},
		"gone": func(w world, _ string) { w.Advance(2 * api.LeaseLife) },
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			key := w.claimed()
			_, form := w.ask(key, api.NewQuestion{Question: "Which rates?", Blocking: true})
			leave(w, key)
			w.Owner.Post(form+"/answer", "answer", "The new ones").OK()
			if got := w.claims(w.agent, key).Messages; len(got) != 1 || got[0].Kind != api.WaitMessage {
				t.Errorf("the next attempt gets %+v", got)
			}
		})
	}
}
