package work_test

import (
	"net/http"
	"testing"

	"belay/internal/access"
	"belay/internal/api"
)

func TestOnlyLeadsReview(t *testing.T) {
	w := start(t)
	member := w.Join("member@example.com", access.Member, "developer")
	manager := w.Join("manager@example.com", access.Member, "manager")
	key := w.claimed()
	page := shop + "/tasks/" + key
	w.agent.Post("/tasks/"+key+"/report", api.Report{Summary: "Done", PullRequest: "javascript:alert(1)"}).Fails(api.Invalid)
	w.agent.Post("/tasks/"+key+"/report", api.Report{Summary: "Now **right**.", Branch: "fix-cart", PullRequest: "https://example.com/pull/7"}).OK()

	member.Get(page).Shows("Now right .", "fix-cart", "https://example.com/pull/7").Lacks("Send back")
	member.Get("/").Shows("Nothing needs you")
	member.Post(page + "/accept").Is(http.StatusForbidden)
	member.Post(page+"/send-back", "reason", "No").Is(http.StatusForbidden)
	member.Post(page+"/status", "status", "done").Is(http.StatusForbidden)
	member.Post(page+"/status", "status", "queued").Is(http.StatusForbidden)
	w.agent.Call(http.MethodPatch, "/tasks/"+key, api.TaskEdit{Status: new(api.Done)}).Fails(api.Forbidden)

	manager.Get("/").Shows("Ready for review", "Fix the cart")
	manager.Post(page+"/accept", "from", page).OK().Shows("Manager accepted it")
	w.hasStatus(key, api.Done)
	w.act(key, "send-back", "reason", "Too late").Is(http.StatusConflict).Shows("no longer in review")
}

func TestReworkCarriesItsReasonAndPrefersItsAgent(t *testing.T) {
	w := start(t)
	other := w.newAgent()
	rework := w.claimed()
	w.report(w.agent, rework)
	fresh, last := w.file(api.NewTask{Title: "Fresh"}), w.file(api.NewTask{Title: "Last"})
	w.act(rework, "send-back").Is(http.StatusUnprocessableEntity).Shows("The reason is missing.")
	w.act(rework, "send-back", "reason", "Cover refunds too.").OK()

	w.claims(other, fresh)
	messages := w.claims(w.agent, rework).Messages
	if got := messages[len(messages)-1]; got.Kind != api.ReworkMessage || got.Body != "Cover refunds too." || got.Author != "Owner" {
		t.Errorf("the next attempt is told %+v", got)
	}

	// It does not wait for that agent when another has nothing else to do.
	w.report(w.agent, rework)
	w.act(rework, "send-back", "reason", "And tax.").OK()
	w.claims(conversation(other, "second"), last)
	w.claims(conversation(other, "third"), rework)
}

func TestAPersonCanDoATaskByHand(t *testing.T) {
	w := start(t)
	member := w.Join("member@example.com", access.Member, "developer")
	key := w.file(api.NewTask{Title: "Call the bank", Assignee: "Member"})
	page := shop + "/tasks/" + key
	member.Get("/").Shows("Assigned to you", "Call the bank")
	member.Post(page+"/status", "status", "in_progress", "from", page).OK().Shows("Deliver for review")
	w.claims(w.agent, "")

	w.act(key, "report", "summary", "Not mine").Is(http.StatusConflict)
	member.Post(page+"/report", "summary", "They agreed.").OK()
	w.act(key, "accept").OK().Shows("They agreed.")
	w.hasStatus(key, api.Done)
}

func TestATaskThatNobodyIsLeftToDoIsQueuedAgain(t *testing.T) {
	const email = "member@example.com"
	for name, abandon := range map[string]func(w world, key string){
		"the person leaves": func(w world, _ string) { w.Owner.Post(shop + "/members/" + w.UserID(email) + "/remove").OK() },
		"it is given to a role": func(w world, key string) {
			w.person.Call(http.MethodPatch, "/tasks/"+key, api.TaskEdit{Role: new("developer")}).OK()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			key := w.file(api.NewTask{Title: "Call the bank"})
			w.Join(email, access.Member, "developer").Post(shop+"/tasks/"+key+"/status", "status", "in_progress").OK()
			abandon(w, key)
			w.claims(w.agent, key)
		})
	}
}
