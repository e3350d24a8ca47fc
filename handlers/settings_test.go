package handlers_test

import (
	"net/http"
	"testing"

	"belay/internal/access"
	"belay/internal/apptest"
)

func TestAProjectIsRenamedInItsSettings(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	settings := s.Project.Path("settings")
	s.Join("member@example.com", access.Member, "developer").Get(s.Project.Path("tasks")).Lacks(settings)
	manager := s.Join("manager@example.com", access.Member, "manager")
	manager.Get(s.Project.Path("tasks")).Find(`href="` + settings + `"`)

	manager.Post(s.Project.Path("name"), "from", settings, "name", " ").Is(http.StatusUnprocessableEntity).Shows("Slack channel")
	if landed := manager.Post(s.Project.Path("name"), "name", "Store").Shows("Project renamed", "not connected to Slack"); landed.Address != settings {
		t.Errorf("landed on %s", landed.Address)
	}
}

func TestTheFormThatAddsAMemberStartsWithNobodyAndNoPower(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	members := s.Project.Path("members")
	s.Join("first@example.com", access.Member)
	s.Join("second@example.com", access.Member)
	s.Owner.Get(members).Shows("Choose a person First (first@example.com)", "Starts as developer No role manager", "developer 1 member").
		Find(`selected>developer<`)

	s.Owner.Post(members, "user", s.UserID("first@example.com"), "role", "").Shows("first@example.com no role")
	s.Owner.Post(members, "user", s.UserID("second@example.com"), "role", s.RoleID("developer")).Shows("developer 2 members").Lacks("Choose a person")
}

func TestTheListOfProjectsNamesTheirProfiles(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Owner.Post("/o/acme/projects", "name", "Blog", "level", "strict").OK()
	s.Owner.Get("/o/acme").Shows("BLOG Blog Strict SHOP Shop Standard")
	s.Owner.Get(s.Owner.Get("/").Find(`/o/acme\?new`)).Find(`<details class="menu" open>`)
	s.Join("member@example.com", access.Member, "developer").Get("/o/acme").Shows("SHOP Shop Standard").Lacks("Blog", "New project")
}

func TestTheServerPageSaysWhatTurnsAChannelOn(t *testing.T) {
	t.Parallel()
	apptest.StartWithMail(t).Owner.Get("/o/acme/server").Shows("Mail On", "Telegram Off Needs BELAY_TELEGRAM_TOKEN")
}
