package accounts_test

import (
	"net/http"
	"testing"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/apptest"
)

func personalToken(s *apptest.Server, owner *apptest.Browser) *apptest.Client {
	return s.Client(owner.Post("/account/tokens", "name", "Importer", "project", s.Project.Project.ID.String()).Find(`belay_api_\w+`))
}

func TestALostRoleIsTakenFromAgentsForGood(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	a := addAgent(s, s.Join(developer, access.Member, "developer", "QA"), "Laptop", "developer", "QA")
	queue(s, api.NewTask{Title: "Check the basket", Role: "QA"})
	member := members + "/" + s.UserID(developer)

	s.Owner.Post(member, "role", s.RoleID("developer")).OK()
	s.Owner.Get(a.page).Shows("Roles developer").Lacks("QA")
	s.Owner.Post(member, "role", s.RoleID("developer"), "role", s.RoleID("QA")).Shows("developer, QA")
	a.Post("/claims", struct{}{}).Is(http.StatusNoContent)
	s.Owner.Get("/o/acme/activity").Shows("gave Developer the role developer, in place of the roles developer, QA")
}

func TestRemovalRevokesHandsOverAndKeepsHistory(t *testing.T) {
	t.Parallel()
	for name, from := range map[string]string{"the project": members, "the organisation": people} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := apptest.Start(t)
			browser := s.Join(developer, access.Member, "developer")
			a, script, other := addAgent(s, browser, "Laptop"), personalToken(s, browser), s.Client(s.AgentToken)
			key := queue(s, api.NewTask{Title: "Fix the basket", Assignee: developer})
			a.Post("/claims", struct{}{}).Is(http.StatusOK)
			a.Post("/tasks/"+key+"/comments", api.NewComment{Body: "Halfway there."}).OK()
			asking := queue(s, api.NewTask{Title: "Fix the search"})
			other.Post("/claims", struct{}{}).Is(http.StatusOK)
			other.Post("/tasks/"+asking+"/questions", api.NewQuestion{Question: "Which index?", To: developer}).OK()

			s.Owner.Post(from + "/" + s.UserID(developer) + "/remove").OK()
			browser.Get(agents).Is(http.StatusNotFound)
			if task := taskOf(s, key); task.Status != api.Queued || task.Assignee != "" {
				t.Errorf("the task is %s for %q", task.Status, task.Assignee)
			}
			s.Owner.Get("/p/acme/shop/tasks/"+key).Shows("Laptop", "Halfway there.")
			s.Owner.Get("/").Shows("Which index?")
			other.Get("/agent").OK()

			// Coming back revives nothing.
			if from == people {
				browser.Post(invite(s, developer)).OK()
			}
			s.Owner.Post(members, "user", s.UserID(developer)).OK()
			browser.Get(agents).Shows("Laptop Revoked")
			a.Get("/agent").Fails(api.Revoked)
			script.Get("/tasks").Fails(api.Revoked)
		})
	}
}

func TestSomeoneInNoProjectIsToldWhatTheyCanDo(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	member := s.Join(developer, access.Member)
	member.Get("/").Shows("Ask a project's manager or an admin")
	s.Owner.Post(people + "/" + s.UserID(developer) + "/remove").OK()
	member.Get("/").Shows("Invitations appear on")
}

func TestOnlyPeopleOfTheOrganisationGetItsRoles(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Join(developer, access.Member)
	s.Setup("rival@example.com", "Rival", "Secret")
	s.Owner.Post(members, "user", s.UserID("rival@example.com")).Is(http.StatusUnprocessableEntity)
	foreignRole := "3"
	s.Owner.Post(members, "user", s.UserID(developer), "role", foreignRole).Is(http.StatusUnprocessableEntity)
	s.Owner.Post("/o/acme/invitations", "email", "new@example.com", "role", foreignRole).Is(http.StatusUnprocessableEntity)
	s.Owner.Post("/p/acme/shop/roles/4/delete").Is(http.StatusNotFound)
	s.Owner.Post(members+"/"+s.UserID(developer), "role", s.RoleID("manager")).Is(http.StatusNotFound)
}

func TestNamingRoles(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	const roles = "/p/acme/shop/roles"
	s.Owner.Post(roles, "name", " Prüfer ").Shows("Prüfer")
	s.Owner.Post(roles, "name", "PRÜFER").Is(http.StatusUnprocessableEntity).Shows("already has the role")
	role := roles + "/" + s.RoleID("Prüfer")
	s.Owner.Post(role, "name", "QA").Shows("QA").Lacks("Prüfer")
	s.Owner.Post(roles + "/" + s.RoleID("manager") + "/delete").Is(http.StatusNotFound)

	key, cancelled := queue(s, api.NewTask{Title: "Check the basket", Role: "QA"}), api.Cancelled
	s.Owner.Post(role + "/delete").Is(http.StatusConflict).Shows("Open tasks")
	s.Client(s.APIToken).Call(http.MethodPatch, "/tasks/"+key, api.TaskEdit{Status: &cancelled}).OK()
	s.Owner.Post(role + "/delete").OK()
	s.Owner.Get("/o/acme/activity").Shows("deleted the role QA", "renamed the role Prüfer to QA", "added the role Prüfer")
}

func TestRenamingKeepsAddresses(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Owner.Post("/p/acme/shop/name", "name", "Store").OK()
	s.Owner.Post("/o/acme/name", "name", "Apex").OK()
	s.Owner.Get(members).Shows("Store", "Apex").Lacks("Shop")
	s.Owner.Post("/o/acme/projects", "name", "store").Is(http.StatusUnprocessableEntity).Shows("already has a project")
}
