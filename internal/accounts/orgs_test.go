package accounts_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/guard"
)

func person(s *apptest.Server, email, action string) string {
	return people + "/" + s.UserID(email) + "/" + action
}

func TestTheLastOwnerCannotLeaveOrStepDown(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Owner.Post(person(s, apptest.OwnerEmail, "remove")).Is(http.StatusConflict).Shows("needs an owner")
	s.Owner.Post(person(s, apptest.OwnerEmail, "rank"), "rank", "admin").Is(http.StatusConflict)
	s.Client(s.AgentToken).Get("/agent").OK()

	owners := map[string]*apptest.Browser{apptest.OwnerEmail: s.Owner}
	for i := range 9 {
		email := fmt.Sprintf("owner%d@example.com", i)
		owners[email] = s.Join(email, access.Owner)
	}
	var leaving sync.WaitGroup
	for email, browser := range owners {
		leaving.Go(func() { browser.Post(person(s, email, "remove")) })
	}
	leaving.Wait()
	if left, err := s.Store.OrgMembers(t.Context(), s.Project.Project.OrgID); err != nil || len(left) != 1 {
		t.Errorf("ten owners left at once, and there remain %+v (%v)", left, err)
	}
}

func TestAdminsHaveNoPowerOverOwners(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	admin := s.Join("admin@example.com", access.Admin)
	s.Join("second@example.com", access.Owner)
	admin.Post(person(s, "second@example.com", "remove")).Is(http.StatusForbidden)
	admin.Post(person(s, "second@example.com", "rank"), "rank", "member").Is(http.StatusForbidden)
	admin.Post(person(s, "admin@example.com", "rank"), "rank", "owner").Is(http.StatusForbidden)
	admin.Post("/o/acme/invitations", "email", "other@example.com", "rank", "owner").Is(http.StatusForbidden)
	s.Owner.Post(person(s, "admin@example.com", "rank")).Is(http.StatusUnprocessableEntity)
	s.Owner.Post(person(s, "admin@example.com", "rank"), "rank", " Owner").OK()
	admin.Post(person(s, "second@example.com", "remove")).OK()
}

func TestADemotedAdminLosesWhatTheRankGave(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	admin := s.Join("admin@example.com", access.Admin)
	script := personalToken(s, admin)
	backDoor := admin.Post("/o/acme/invitations", "email", "again@example.com", "rank", "admin").Find(invitationPattern)
	admin.Post("/o/acme/projects", "name", "Site").OK()

	s.Owner.Post(person(s, "admin@example.com", "rank"), "rank", "member").OK()
	admin.Get("/o/acme").Shows("Site").Lacks("Shop")
	script.Get("/tasks").Fails(api.Revoked)
	s.NewBrowser().Get(backDoor).Is(http.StatusNotFound)
}

func TestANewProjectTakesTheChosenProfile(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	page := s.Owner.Post("/o/acme/projects", "name", "Billing", "level", "strict").Address
	token := s.Owner.Post(page, "name", "Laptop", "program", "claude-code").Find(agentTokenPattern)
	if got := apptest.Decode[api.Identity](s.Client(token).Get("/agent")); got.Project != "Billing" || got.Profile.Level != guard.Strict {
		t.Errorf("the agent is %+v", got)
	}
}

func TestMembersSeeNothingOfOtherProjects(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	member := s.Join(developer, access.Member, "developer")
	s.Setup(apptest.OwnerEmail, "Acme", "Takeover")
	s.Owner.Post("/o/acme/invitations", "email", "lawyer@example.com", "role", "4").Shows("developer in Takeover")
	for _, page := range []string{"/", "/account", "/o/acme", people, "/o/acme/activity", members} {
		member.Get(page).OK().Shows("Shop").Lacks("Takeover", "lawyer")
	}
	member.Post("/account/tokens", "name", "Script", "project", "2").Is(http.StatusNotFound)
}

func TestTheSidebarFollowsTheOrganisation(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Join(developer, access.Member).Post("/orgs", "name", "Mine").Is(http.StatusForbidden)
	s.Owner.Post("/orgs", "name", "Lab").Shows("Acme Lab").Lacks("Shop")
	s.Owner.Post("/o/lab/projects", "name", "Probe").OK()
	for page, want := range map[string]string{"/o/acme": "Shop", "/o/lab/people": "Probe", "/account": "Probe"} {
		if got := s.Owner.Get(page).Find(`Project: (\w+)`); got != want {
			t.Errorf("on %s the sidebar shows %s, want %s", page, got, want)
		}
	}
}

func TestActivityPages(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for i := range 100 {
		if err := s.Accounts.AddRole(t.Context(), s.Project, fmt.Sprintf("r%03d", i)); err != nil {
			t.Fatal(err)
		}
	}
	first := s.Owner.Get("/o/acme/activity").Shows("r099", "r000").Lacks("created the project")
	if got := strings.Count(first.Text(), "added the role"); got != 100 {
		t.Errorf("the first page has %d entries", got)
	}
	s.Owner.Get(first.Find(`/o/acme/activity\?after=\d+`)).Shows("created the project").Lacks("r000", "Older")
}
