package notify_test

import (
	"errors"
	"net/http"
	"strconv"
	"testing"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/notice"
)

func (w *world) wantUnread(person *apptest.Browser, count string) {
	w.t.Helper()
	w.wantIn(person.Get("/").Body, `aria-label="Notifications, `+count+` unread"`)
}

func TestAnApprovalGoesToTheOwnerAndHalfwayToTheManagers(t *testing.T) {
	w := start(t)
	manager, developer := w.Join("manager@example.com", access.Member, "manager"), w.Join("developer@example.com", access.Member, "developer")
	id := w.hold("git reset --hard")
	w.Owner.Get("/notifications").Shows("Agent 1 asks to run a command", "git reset --hard", "Waiting")
	w.wantUnread(w.Owner, "1")

	w.Advance(7 * time.Minute)
	w.wantUnread(manager, "0")
	w.Advance(30 * time.Second)
	w.wantUnread(manager, "1")
	w.wantUnread(developer, "0")
	wantCount(t, w.mails("manager@example.com"), 1)
	wantCount(t, w.mails(apptest.OwnerEmail), 1) // a manager too, but told once

	w.allow(id)
	w.wantUnread(manager, "0")
	manager.Get("/notifications/latest").Shows("Allowed by Owner").Lacks("Waiting")
}

func TestManagersHearNothingOfARequestDecidedInTime(t *testing.T) {
	w := start(t)
	manager := w.Join("manager@example.com", access.Member, "manager")
	w.allow(w.hold("git reset --hard"))
	w.Advance(10 * time.Minute)
	manager.Get("/notifications").Shows("Nothing yet")
	wantCount(t, w.mails("manager@example.com"), 0)
}

func TestAQuestionGoesToEveryoneInItsRole(t *testing.T) {
	w := start(t)
	designer, developer := w.Join("designer@example.com", access.Member, "design"), w.Join("developer@example.com", access.Member, "developer")
	id := w.ask(api.NewQuestion{Question: "Which <b>blue</b>?", To: "design", Blocking: true})
	designer.Get("/notifications").Shows("Agent 1 is waiting for an answer", "Which <b>blue</b>?", "SHOP-1 Import the prices")
	w.wantUnread(developer, "0")
	w.wantUnread(w.Owner, "0")

	developer.Post("/notifications/1/open").Is(http.StatusNotFound)
	designer.Post("/notifications/1/open").Shows("Agent 1 asks design")
	w.wantUnread(designer, "0")
	w.must(w.Work.CloseQuestion(t.Context(), w.Project, id))
	designer.Get("/notifications").Shows("Closed by Owner")
}

func TestAssignmentsAreToldAndTakenBack(t *testing.T) {
	w := start(t)
	first, second := w.Join("first@example.com", access.Member, "developer"), w.Join("second@example.com", access.Member, "developer")
	key := w.create(api.NewTask{Title: "Fix the cart", Assignee: "first@example.com"})
	first.Get("/notifications").Shows("assigned you a task", "SHOP-1 Fix the cart")

	w.Client(w.APIToken).Call(http.MethodPatch, "/tasks/"+key, api.TaskEdit{Assignee: new("second@example.com")}).OK()
	first.Get("/notifications").Shows("Reassigned by")
	w.wantUnread(first, "0")
	w.wantUnread(second, "1")
	second.Post(w.Project.Path("tasks", key, "status"), "status", "in_progress").OK()
	w.wantUnread(second, "0")

	w.Owner.Post(w.Project.Path("tasks"), "title", "For myself", "assignee", apptest.OwnerEmail).Shows("For myself")
	w.wantUnread(w.Owner, "0")
}

func TestManagersAreToldOfWorkThatHaltsButNotByMail(t *testing.T) {
	w := start(t)
	w.agent.Post(w.begin("Fix the cart")+"/report", api.Report{Summary: "Done."}).OK()
	w.agent.Post(w.begin("Fix the till")+"/release", api.Release{Reason: "No access to the till.", Blocked: true}).OK()
	w.Owner.Get("/notifications").Shows("Agent 1 delivered work for review", "Agent 1 marked a task as blocked", "No access to the till.")
	w.must(w.Work.Accept(t.Context(), w.Project, "SHOP-1"))
	w.wantUnread(w.Owner, "1")
	wantCount(t, w.mails(apptest.OwnerEmail), 0)
}

func TestMarkingAllAsReadSparesWhatCameLater(t *testing.T) {
	w := start(t)
	for range 3 {
		w.hold("git reset --hard")
	}
	w.Owner.Post("/notifications/read", "newest", "2").OK()
	w.wantUnread(w.Owner, "1")
	w.Advance(91 * 24 * time.Hour)
	page, err := w.Notify.Centre(t.Context(), w.Project.Actor, 0, 10)
	w.must(err)
	wantCount(t, page.Rows, 0)
}

func TestLeavingAProjectEndsItsNotices(t *testing.T) {
	w := start(t)
	const email = "designer@example.com"
	designer := w.Join(email, access.Member, "design")
	w.create(api.NewTask{Title: "First", Assignee: email})
	w.Settle(notice.Email)
	w.ask(api.NewQuestion{Question: "Which blue?", To: "design"}) // waits out the rest after the first mail
	w.must(w.Accounts.RemoveMember(t.Context(), w.Project, w.user(email).ID))

	wantCount(t, w.mails(email), 1)
	designer.Get("/notifications").Shows("Nothing yet")
	designer.Post("/notifications/2/open").Is(http.StatusNotFound)
	w.wantUnread(designer, "0")
}

func TestContactsAreTheirOwnersAlone(t *testing.T) {
	w := start(t)
	admin := w.Join("admin@example.com", access.Admin)
	mail := w.contact(notice.Email)
	for _, action := range []string{"/switch", "/test", "/remove"} {
		admin.Post(mail + action).Is(http.StatusNotFound)
	}
	w.Owner.Post(mail + "/remove").Is(http.StatusConflict)
}

func TestAServerWithNoChannelsSaysSoAndPrintsNoMail(t *testing.T) {
	s := apptest.Start(t)
	s.Client(s.APIToken).Post("/tasks", api.NewTask{Title: "Private plans", Assignee: apptest.OwnerEmail}).OK()
	s.Settle(notice.Email)
	s.Owner.Get(settings).Shows("This server sends no mail.", "not connected to Telegram", "not connected to Slack")
	s.Owner.Post(settings+"/link", "app", "telegram").Is(http.StatusNotFound)
	s.Owner.Get("/notifications").Shows("Private plans")
	(&world{t: t}).wantNotIn(s.Output.String(), "Private plans")
}

func TestProvingAnAddressUnlinksTheChatsOfWhoeverHeldTheAccount(t *testing.T) {
	w := start(t)
	const email = "invited@example.com"
	holder := w.Join(email, access.Member, "developer")
	id := w.user(email).ID
	w.Write(func(tx *db.Tx) error { return tx.SetUserUnproven(t.Context(), true, id) })
	w.linkTelegram(holder, otherChat)
	w.Write(func(tx *db.Tx) error {
		_, err := w.Accounts.Prove(t.Context(), tx, email, "")
		return err
	})
	w.wantIn(w.telegram.Say(otherChat, "hello"), "not linked")
}

// Every page counts the unread notices for its bell.
func BenchmarkUnread(b *testing.B) {
	for _, unread := range []int{0, 1000} {
		b.Run(strconv.Itoa(unread), func(b *testing.B) {
			s := apptest.Start(b)
			s.Write(func(tx *db.Tx) (err error) {
				for range unread {
					halt := notice.Notice{Kind: notice.Halt, Project: s.Project.Project.ID}
					err = errors.Join(err, notice.At(b.Context(), tx, s.Hub).Tell(halt, s.Project.User))
				}
				return err
			})
			for b.Loop() {
				if _, err := s.Notify.Unread(b.Context(), s.Project.Actor); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
