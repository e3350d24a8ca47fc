package handlers_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/apptest"
)

// taken files a task and has the agent take it.
func taken(agent *apptest.Client, title string) string {
	agent.Post("/tasks", api.NewTask{Title: title}).OK()
	return apptest.Decode[api.Claim](agent.Post("/claims", api.ClaimRequest{Hooked: true})).Task.Key
}

func TestListsMarkTheTasksThatAreOverBudget(t *testing.T) {
	s := apptest.Start(t)
	for title, live := range map[string]int64{"Dear": 1001, "Exact": 1000} {
		agent := s.NewAgent()
		key := taken(agent, title)
		reply := api.Reply{ID: key, At: s.Store.Now().Time, Model: "model", Task: key, Tokens: api.Tokens{Input: live}}
		agent.Post("/usage", api.Usage{Replies: []api.Reply{reply}}).OK()
		agent.Post("/tasks/"+key+"/report", api.Report{Summary: "Done."}).OK()
	}
	for budget, want := range map[string]int{"1000": 1, "999": 2, "2000": 0, "": 0} {
		s.Owner.Post(s.Project.Path("costs", "budget"), "budget", budget).OK()
		for _, list := range []string{"/", s.Project.Path("tasks"), s.Project.Path("tasks") + "?view=board"} {
			page := s.Owner.Get(list).OK()
			if got := strings.Count(page.Text(), "Over budget"); got != want {
				t.Errorf("with a budget of %q, %s marks %d tasks, want %d", budget, list, got, want)
			}
			if want == 1 {
				page.Shows("Dear Over budget")
			}
		}
	}
}

func TestNeedsYouStartsWithWhatHoldsAnAgentUpInAnyProject(t *testing.T) {
	s := apptest.Start(t)
	shop, tools := s.Client(s.AgentToken), s.Client(s.Setup(apptest.OwnerEmail, "Acme", "Tools").AgentToken)
	shop.Post("/tasks/"+taken(shop, "Delivered")+"/report", api.Report{Summary: "Done."}).OK()
	shop.Post("/tasks/"+taken(shop, "Unclear")+"/questions", api.NewQuestion{Question: "Which?"}).OK()
	tools.Post("/approvals", map[string]string{"command": "make deploy", "dir": "/tools", "fingerprint": "a", "reason": "It deploys."}).OK()

	s.Owner.Get("/").Find(`(?s)make deploy.*Which\?.*Delivered`)
	s.Owner.Get("/").Shows("Approvals 1 Tools", "Questions 1 Shop", "Ready for review 1 Shop")
}

func TestOnlyTheAddresseeIsAskedAsYou(t *testing.T) {
	s := apptest.Start(t)
	agent, questions := s.Client(s.AgentToken), s.Project.Path("questions")
	agent.Post("/tasks/"+taken(agent, "Unclear")+"/questions", api.NewQuestion{Question: "Which?"}).OK()
	s.Owner.Get(questions).Shows("Agent 1 asks you")
	s.Join("member@example.com", access.Member, "developer").Get(questions).Shows("Agent 1 asks Owner")
}

func TestASwitchOfProjectKeepsTheSection(t *testing.T) {
	s := apptest.Start(t)
	s.Setup(apptest.OwnerEmail, "Acme", "Tools")
	for from, to := range map[string]string{"/p/acme/shop/commands?q=make": "commands", "/p/acme/shop/agents/1": "agents", "/account": "tasks"} {
		s.Owner.Get(from).OK().Find(`href="/p/acme/tools/` + to + `" aria-current="false"`)
	}
}

func TestAnErrorKeepsTheSidebarButDoesNotFetchItselfAgain(t *testing.T) {
	s := apptest.Start(t)
	missing := s.Project.Path("tasks", "SHOP-9")
	page := s.Owner.Get(missing).Is(http.StatusNotFound).Shows("Needs you", `has no task "SHOP-9"`)
	// The refresh would fail too, and a failed refresh reloads the page.
	if strings.Contains(page.Body, `hx-get="`+missing) {
		t.Error("a part of the error's page is live")
	}
	s.NewBrowser().Get("/nothing").Is(http.StatusNotFound).Shows("Go to the start page").Lacks("Needs you")
}

func TestClearingTheFiltersKeepsTheView(t *testing.T) {
	s := apptest.Start(t)
	s.Client(s.APIToken).Post("/tasks", api.NewTask{Title: "Cart"}).OK()
	board := s.Project.Path("tasks") + "?view=board"
	s.Owner.Get(board).Lacks("Clear")
	for _, search := range []string{"cart", "nothing"} {
		s.Owner.Get(board + "&q=" + search).Find(`tasks\?view=board">Clear`)
	}
}

func TestAnOlderTaskShowsItsDayInTheList(t *testing.T) {
	s := apptest.Start(t)
	s.Client(s.APIToken).Post("/tasks", api.NewTask{Title: "Cart"}).OK()
	s.MoveClock(48 * time.Hour)
	s.Owner.Get(s.Project.Path("tasks")).Find(`class="when">(\d+ \w{3}|\w{3} \d{4})<`)
}
