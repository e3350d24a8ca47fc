package work_test

import (
	"net/http"
	"testing"

	"belay/internal/api"
	"belay/internal/apptest"
)

const shop = "/p/acme/shop"

// world is a server with a personal token and one conversation of its first agent.
type world struct {
	*apptest.Server
	t      *testing.T
	person *apptest.Client
	agent  *apptest.Client
}

func start(t *testing.T) world {
	t.Helper()
	t.Parallel()
	s := apptest.Start(t)
	return world{s, t, s.Client(s.APIToken), conversation(s.Client(s.AgentToken), "first")}
}

func conversation(agent *apptest.Client, name string) *apptest.Client {
	return agent.With(api.ConversationHeader, name)
}

func (w world) newAgent() *apptest.Client { return conversation(w.NewAgent(), "first") }

func (w world) file(task api.NewTask) string {
	w.t.Helper()
	return apptest.Decode[api.Task](w.person.Post("/tasks", task)).Key
}

func (w world) task(key string) api.Task {
	w.t.Helper()
	return apptest.Decode[api.Task](w.person.Get("/tasks/" + key))
}

// claimed files a task and has the agent take it.
func (w world) claimed() string {
	w.t.Helper()
	key := w.file(api.NewTask{Title: "Fix the cart"})
	w.claims(w.agent, key)
	return key
}

// claims checks which task the agent is given; an empty key is none.
func (w world) claims(agent *apptest.Client, key string) (task api.Task) {
	w.t.Helper()
	if reply := agent.Post("/claims", struct{}{}); reply.Status != http.StatusNoContent {
		task = apptest.Decode[api.Claim](reply).Task
	}
	if task.Key != key {
		w.t.Fatalf("the agent was given %q, want %q", task.Key, key)
	}
	return task
}

func (w world) hasStatus(key string, want api.Status) {
	w.t.Helper()
	if got := w.task(key).Status; got != want {
		w.t.Fatalf("%s is %s, want %s", key, got, want)
	}
}

func (w world) report(agent *apptest.Client, key string) {
	w.t.Helper()
	agent.Post("/tasks/"+key+"/report", api.Report{Summary: "Done, with tests."}).OK()
}

// act posts one of the forms of a task's page as the owner.
func (w world) act(key, action string, fields ...string) *apptest.Reply {
	w.t.Helper()
	page := shop + "/tasks/" + key
	return w.Owner.Post(page+"/"+action, append(fields, "from", page)...)
}
