package handlers_test

import (
	"testing"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/apptest"
)

func TestTheAgentsPageWarnsOfASilentHook(t *testing.T) {
	const warning = "while its hook was silent"
	s := apptest.Start(t)
	agent, page := s.Client(s.AgentToken), s.Project.Path("agents")
	agent.Post("/claims", api.ClaimRequest{}).Is(204)
	s.Owner.Get(page).Lacks(warning)

	agent.Post("/tasks", api.NewTask{Title: "First"}).OK()
	agent.Post("/claims", api.ClaimRequest{}).OK()
	s.Owner.Get(page).Shows(warning, "belay-agent doctor")
	s.Owner.Get(page + "/1").Shows(warning)

	agent.Post("/claims", api.ClaimRequest{Hooked: true}).Is(204)
	s.Owner.Get(page).Lacks(warning)
}

func TestAnAgentIsPausedAndRevokedFromItsOwnPage(t *testing.T) {
	s := apptest.Start(t)
	s.Client(s.AgentToken).Post("/claims", api.ClaimRequest{}).Is(204)
	page := s.Project.Path("agents", "1")
	s.Join("member@example.com", access.Member, "developer").Get(page).Shows("Its commands").Lacks("Pause", "Revoke token")
	s.Owner.Get(page).Shows("Pause", "Revoke token")
	s.Owner.Post(page+"/pause", "from", page).Shows("Paused", "Resume")
	s.Owner.Post(page+"/revoke", "from", page).Shows("Revoked").Lacks("Resume", "Revoke token")
}
