package accounts_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/guard"
)

const (
	agents  = "/p/acme/shop/agents"
	members = "/p/acme/shop/members"
	people  = "/o/acme/people"

	developer = "developer@example.com"

	agentTokenPattern = `belay_agent_\w+`
)

// agent is one that a person added on the Agents page.
type agent struct {
	*apptest.Client
	page string
}

func addAgent(s *apptest.Server, owner *apptest.Browser, name string, roles ...string) agent {
	fields := []string{"name", name, "program", "claude-code"}
	for _, role := range roles {
		fields = append(fields, "role", s.RoleID(role))
	}
	reply := owner.Post(agents, fields...).OK()
	return agent{s.Client(reply.Find(agentTokenPattern)), reply.Find(`"([^"]+)/connection"`)}
}

func queue(s *apptest.Server, task api.NewTask) string {
	return apptest.Decode[api.Task](s.Client(s.APIToken).Post("/tasks", task)).Key
}

func taskOf(s *apptest.Server, key string) api.Task {
	return apptest.Decode[api.Task](s.Client(s.APIToken).Get("/tasks/" + key))
}

func TestANewAgentsTokenIsShownOnceAndItTurnsToConnected(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	reply := s.Owner.Post(agents, "name", " <b>Laptop</b> ", "program", "claude-code", "role", s.RoleID("developer")).OK()
	token, news := reply.Find(agentTokenPattern), reply.Find(`"([^"]+/connection)"`)
	reply.Shows("BELAY_TOKEN="+token+" belay-agent init --url "+s.URL+" --agent claude-code", "<b>Laptop</b> Not set up Owner Claude Code developer")
	if headers := fmt.Sprint(reply.Header); strings.Contains(headers, token) || reply.Header.Get("Cache-Control") != "no-store" {
		t.Errorf("the headers are %s", headers)
	}
	s.Owner.Get(news).Shows("Waiting for")

	s.Client(token).Post("/agent", api.Hello{Program: "claude-code"}).OK()
	s.Owner.Get(news).Shows("is connected").Lacks(token)
	s.Owner.Get(agents).Shows("<b>Laptop</b> Connected").Lacks(token)
	s.MoveClock(11 * time.Minute)
	s.Owner.Get(agents).Shows("<b>Laptop</b> Away since")
}

func TestAnEmptyAgentsPageWelcomes(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Owner.Post("/o/acme/projects", "name", "Site").Shows("Welcome to Belay", "Connect an agent")
}

func TestBadAgentsAreRefused(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Join("tester@example.com", access.Member, "QA")
	for message, fields := range map[string][]string{
		"already has an agent named": {"name", " agent  1", "program", "claude-code"},
		"name is missing":            {"name", " ", "program", "claude-code"},
		"Choose the program":         {"name", "Laptop", "program", "x; echo"},
		"that its owner holds":       {"name", "Laptop", "program", "claude-code", "role", s.RoleID("QA")},
		"only the working roles":     {"name", "Laptop", "program", "claude-code", "role", s.RoleID("manager")},
	} {
		s.Owner.Post(agents, fields...).Is(http.StatusUnprocessableEntity).Shows(message)
	}
	s.Owner.Get(agents).Lacks("Laptop")
}

func TestRevokingCutsTheAgentOffAtOnce(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	a := addAgent(s, s.Owner, "Laptop")
	key := queue(s, api.NewTask{Title: "Fix the basket"})
	a.Post("/claims", struct{}{}).Is(http.StatusOK)
	held := apptest.Decode[api.Approval](a.Post("/approvals", api.ApprovalRequest{
		HeldCall: api.HeldCall{Call: api.Call{Kind: guard.Shell, Command: "make deploy", Dir: "/repo"}, Fingerprint: "print"},
		Task:     key, Reason: "It deploys.",
	}))
	s.Owner.Get(agents).Shows(key + " Fix the basket")
	stream := a.Stream(api.Prefix + "/agent/stream")
	stream.Next()
	polls := make(chan *apptest.Reply)
	go func() { polls <- a.Get(fmt.Sprintf("/approvals/%d?wait=25", held.ID)) }()

	s.Owner.Post(a.page+"/revoke", "from", agents).Shows("Laptop Revoked").Lacks("Fix the basket")
	if name, _ := stream.Next(); name != api.RevokedEvent {
		t.Errorf("the stream said %q", name)
	}
	(<-polls).Fails(api.Revoked)
	a.Get("/agent").Fails(api.Revoked)
	if task := taskOf(s, key); task.Status != api.Queued {
		t.Errorf("the task is %s", task.Status)
	}
	s.Owner.Get(held.URL).Shows("revoked").Lacks("Allow once")
	s.Owner.Post(a.page+"/revoke", "from", agents).OK()
}

func TestANewTokenKeepsTheAgentAndNeverRevivesTheOld(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	a := addAgent(s, s.Join(developer, access.Member, "developer"), "Desktop")
	s.Owner.Post(a.page+"/revoke", "from", agents).OK()
	s.Owner.Post(a.page+"/token", "replaces", "0").Is(http.StatusForbidden).Shows("Only Developer")

	a = addAgent(s, s.Owner, "Laptop", "developer")
	s.Owner.Post(a.page+"/revoke", "from", agents).OK()
	renewed := s.Client(s.Owner.Post(a.page+"/token", "replaces", "0").Shows("Laptop Not set up Owner Claude Code developer").Find(agentTokenPattern))
	// Reloading that page sends the form again.
	s.Owner.Post(a.page+"/token", "replaces", "0").Is(http.StatusConflict)
	if got := apptest.Decode[api.Identity](renewed.Get("/agent")); got.Agent != "Laptop" {
		t.Errorf("the new token belongs to %s", got.Agent)
	}
	a.Get("/agent").Fails(api.Revoked)
	s.Owner.Get("/o/acme/activity").Shows("Owner made a new token for Laptop", "Owner revoked the token of Laptop", "Owner added the agent Laptop")
}

func TestEditingAnAgentChangesWhatItTakes(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	a := addAgent(s, s.Owner, "Laptop")
	queue(s, api.NewTask{Title: "Fix the basket", Role: "developer"})
	a.Post("/claims", struct{}{}).Is(http.StatusNoContent)
	s.Owner.Post(a.page, "name", "Desktop", "role", s.RoleID("developer")).Shows("Desktop Connected Owner Claude Code developer")
	a.Post("/claims", struct{}{}).Is(http.StatusOK)
	s.Owner.Get(a.page).Shows("Fix the basket")
}

func TestAnAgentsWordsNeverReachTheLineToPaste(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	a := addAgent(s, s.Owner, "Laptop")
	a.Post("/agent", api.Hello{Program: "codex; echo planted"}).OK()
	s.Owner.Post(a.page+"/revoke", "from", agents).OK()
	if kind := s.Owner.Post(a.page+"/token", "replaces", "0").Find(`--agent ([^<]*)`); kind != "claude-code" {
		t.Errorf("the line ends in %q", kind)
	}
}
