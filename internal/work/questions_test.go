package work_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/apptest"
)

func (w world) ask(key string, question api.NewQuestion) (apiPath, formPath string) {
	w.t.Helper()
	id := apptest.Decode[api.Question](w.agent.Post("/tasks/"+key+"/questions", question)).ID
	return fmt.Sprint("/questions/", id), fmt.Sprint(shop, "/questions/", id)
}

func TestABlockingQuestionHoldsTheTaskUntilTheLastAnswer(t *testing.T) {
	w := start(t)
	key := w.claimed()
	poll, first := w.ask(key, api.NewQuestion{Question: "Which currency?", Options: []string{"Euro", " Euro ", "Pound"}, Blocking: true, WantsFile: true})
	_, second := w.ask(key, api.NewQuestion{Question: "Round up?", Blocking: true})
	w.hasStatus(key, api.Waiting)
	card := w.Owner.Get(shop+"/tasks/"+key).Shows("The agent asks for a file", "Euro Pound").Body
	if strings.Index(card, "Which currency?") > strings.Index(card, `class="task-title"`) {
		t.Error("the question does not stand above the title")
	}

	answered := make(chan *apptest.Reply)
	go func() { answered <- w.agent.Get(poll + "?wait=25") }()
	w.Owner.Post(first+"/answer", "option", "Yen").Is(http.StatusUnprocessableEntity)
	w.Owner.Post(first+"/answer", "answer", " ").Is(http.StatusUnprocessableEntity)
	w.Owner.Upload(first+"/answer", `C:\rates\it's & co.csv`, "EUR,1", "option", "Euro", "answer", "See the file.").OK()
	answer := apptest.Decode[api.Question](<-answered)
	if answer.Answer != "Euro\n\nSee the file." || answer.AnsweredBy != "Owner" || len(answer.Files) != 1 || answer.Files[0].Name != "it's & co.csv" {
		t.Fatalf("the agent gets %+v", answer)
	}
	link := answer.Files[0].URL
	if got := w.NewBrowser().Get(link).OK().Body; got != "EUR,1" || strings.ContainsAny(link, "&' ?") {
		t.Errorf("%s gives %q", link, got)
	}
	w.hasStatus(key, api.Waiting)

	w.Owner.Post(first+"/answer", "option", "Pound").Is(http.StatusConflict).Shows("Owner has answered this question already.")
	w.Owner.Post(second + "/close").OK()
	w.hasStatus(key, api.InProgress)
	w.Owner.Get(shop+"/tasks/"+key+"/questions").Shows("See the file.", "it's & co.csv", "closed it unanswered")
}

func TestAnAnswerReachesTheNextAgentWhenTheAskerIsGone(t *testing.T) {
	w := start(t)
	key := w.claimed()
	_, form := w.ask(key, api.NewQuestion{Question: "Which currency?", Blocking: true})
	w.Advance(api.LeaseLife)
	next := w.newAgent()
	w.claims(next, "")
	w.Owner.Post(form+"/answer", "answer", "Euro").OK()
	w.hasStatus(key, api.Queued)
	if questions := w.claims(next, key).Questions; len(questions) != 1 || questions[0].Answer != "Euro" {
		t.Errorf("the next agent gets %+v", questions)
	}
}

func TestNewsBringsCommentsAndAnswersUntilTheyAreAcknowledged(t *testing.T) {
	w := start(t)
	key := w.claimed()
	cursor := w.task(key).Cursor
	news := func() api.News {
		return apptest.Decode[api.News](w.agent.Get(fmt.Sprintf("/tasks/%s/news?after=%d", key, cursor)))
	}
	_, form := w.ask(key, api.NewQuestion{Question: "Which colour?"})
	w.hasStatus(key, api.InProgress)
	w.agent.Post("/tasks/"+key+"/comments", api.NewComment{Body: "My own"}).OK()
	w.act(key, "comments", "comment", "From the browser").OK()
	w.person.Post("/tasks/"+key+"/comments", api.NewComment{Body: "From CI"}).OK()
	w.Owner.Post(form+"/answer", "answer", "Blue").OK()

	news()
	got := news()
	if len(got.Messages) != 2 || got.Messages[0].External || !got.Messages[1].External || len(got.Settled) != 1 || got.Settled[0].Answer != "Blue" || got.Edited {
		t.Fatalf("the news is %+v", got)
	}
	cursor = got.Cursor
	w.person.Call(http.MethodPatch, "/tasks/"+key, api.TaskEdit{Description: new("More")}).OK()
	if got := news(); len(got.Messages)+len(got.Settled) > 0 || !got.Edited {
		t.Errorf("then the news is %+v", got)
	}
}

func TestWhoAnswers(t *testing.T) {
	w := start(t)
	tester := w.Join("tester@example.com", access.Member, "QA")
	manager := w.Join("manager@example.com", access.Member, "manager")
	admin := w.Join("admin@example.com", access.Admin)
	w.Write(func(tx *db.Tx) error {
		_, err := tx.CreateRole(t.Context(), w.Project.Project.ID, "design", false)
		return err
	})
	key := w.claimed()
	_, toRole := w.ask(key, api.NewQuestion{Question: "For the role", To: "qa"})
	_, toPerson := w.ask(key, api.NewQuestion{Question: "For the person", To: "TESTER"})
	w.ask(key, api.NewQuestion{Question: "For nobody", To: "design"})
	w.ask(key, api.NewQuestion{Question: "For my owner"})
	w.agent.Post("/tasks/"+key+"/questions", api.NewQuestion{Question: "Lost", To: "stranger"}).Fails(api.Invalid)

	for _, page := range []string{"/", shop + "/questions?mine=1"} {
		tester.Get(page).Shows("Needs you 2", "For the role", "For the person").Lacks("For nobody", "For my owner")
		admin.Get(page).Shows("Needs you 1", "For nobody").Lacks("For the role", "For my owner")
		w.Owner.Get(page).Shows("Needs you 2", "For nobody", "For my owner").Lacks("For the role")
	}
	manager.Get(shop + "/questions").Shows("Waiting for QA to answer.").Lacks("Close unanswered")
	manager.Post(toRole+"/answer", "answer", "Mine").Is(http.StatusForbidden)
	manager.Post(toRole + "/close").Is(http.StatusForbidden)
	tester.Post(toRole+"/answer", "answer", "By the role").OK()
	admin.Post(toPerson+"/answer", "answer", "By an admin").OK()
	tester.Get(shop+"/questions?mine=1").Shows("No open questions", "By the role", "By an admin")
}

func TestAFinishedTaskAsksNobody(t *testing.T) {
	w := start(t)
	key := w.claimed()
	poll, _ := w.ask(key, api.NewQuestion{Question: "Which currency?", Blocking: true})
	w.ask(key, api.NewQuestion{Question: "Which colour?"})
	w.act(key, "status", "status", "cancelled").OK()
	w.Owner.Get("/").Shows("Nothing needs you")
	if state := apptest.Decode[api.Question](w.agent.Get(poll + "?wait=25")).State; state != api.QuestionClosed {
		t.Errorf("the question is %s", state)
	}
}
