package notify_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/notice"
)

func TestMailHasTextAndHTMLInWhichAgentsWordsStayText(t *testing.T) {
	w := start(t)
	const token = "ghp_" + "Zx81KqLmN0pQr5StUvWxYz12Ab34Cd56Ef78"
	w.ask(api.NewQuestion{Question: "Use <img src=x>?\nUnsubscribe: http://evil.example\nThe token is " + token, Blocking: true})
	w.Settle(notice.Email) // with the clock standing still
	mail := wantCount(t, w.SMTP.Received(), 1)[0]
	w.wantIn(mail.Subject, "Agent 1 is waiting for an answer · SHOP-1 Import the prices")
	link := w.ProjectURL + "/questions#question-1"
	w.wantIn(mail.Text, "> Use <img src=x>?\n> Unsubscribe: http://evil.example\n", "Answer: "+link)
	w.wantIn(mail.Parts["text/html"], "Use &lt;img src=x&gt;?", `href="`+link+`"`)
	w.wantNotIn(mail.Text+mail.Parts["text/html"], token)
}

func TestOneClickUnsubscribes(t *testing.T) {
	w := start(t)
	w.hold("git reset --hard")
	mail := w.mails(apptest.OwnerEmail)[0]
	link := strings.Trim(mail.Header.Get("List-Unsubscribe"), "<>")
	w.wantIn(mail.Header.Get("List-Unsubscribe-Post"), "List-Unsubscribe=One-Click")
	w.wantIn(mail.Text, link)

	webmail := w.NewBrowser()
	webmail.Header.Set("Sec-Fetch-Site", "cross-site")
	webmail.Get(link).Shows("Unsubscribe?")
	webmail.Post(link[:len(link)-1]).Is(http.StatusNotFound)
	webmail.Post(strings.Replace(link, "/unsubscribe/1-", "/unsubscribe/2-", 1)).Is(http.StatusNotFound)
	w.hold("git clean -fd")
	wantCount(t, w.mails(apptest.OwnerEmail), 2)

	if reply := webmail.Upload(link, "", "", "List-Unsubscribe", "One-Click").Shows("You are unsubscribed"); w.URL+reply.Address != link {
		t.Errorf("the request was redirected to %s", reply.Address)
	}
	w.hold("git stash clear")
	wantCount(t, w.mails(apptest.OwnerEmail), 2)

	contact := w.contact(notice.Email)
	w.Owner.Post(contact + "/test").Is(http.StatusConflict)
	w.Owner.Post(contact+"/switch", "to", "on").OK()
	w.Owner.Post(contact + "/test").Shows("A test is on its way.")
	w.wantIn(wantCount(t, w.mails(apptest.OwnerEmail), 3)[2].Subject, "This is a test from Belay")
}

func TestABurstIsFoldedAndWhatIsDecidedLeftOut(t *testing.T) {
	w := start(t)
	w.hold("echo first")
	w.Settle(notice.Email)
	w.allow(w.hold("echo decided"))
	for i := range 25 {
		w.create(api.NewTask{Title: fmt.Sprint("Task ", i), Assignee: apptest.OwnerEmail})
	}
	folded := wantCount(t, w.mails(apptest.OwnerEmail), 2)[1]
	w.wantIn(folded.Subject+folded.Text, "25 things need you", "SHOP-1 Task 0", "And 5 more")
	w.wantNotIn(folded.Text, "echo decided")
}

func TestMailIsRetriedAcrossARestart(t *testing.T) {
	w := start(t)
	w.SMTP.OnRecipient(func(string) error { return &smtp.SMTPError{Code: 451, Message: "try later"} })
	w.create(api.NewTask{Title: "Fix the cart", Assignee: apptest.OwnerEmail})
	w.Settle(notice.Email)
	w.Owner.Get(settings).Shows("Failed", "try later")
	w.Owner.Get("/o/acme/server").Shows("Owner, Mail", "try later")

	w.SMTP.OnRecipient(nil)
	w.Restart()
	w.Advance(4 * time.Second)
	w.Settle(notice.Email)
	wantCount(t, w.SMTP.Received(), 0)
	wantCount(t, w.mails(apptest.OwnerEmail), 1)
	w.Owner.Get(settings).Shows("Last message").Lacks("try later")
}

func TestRefusedMailIsNotTriedAgain(t *testing.T) {
	w := start(t)
	w.SMTP.OnRecipient(func(string) error { return &smtp.SMTPError{Code: 550, Message: "no such mailbox"} })
	w.create(api.NewTask{Title: "Fix the cart", Assignee: apptest.OwnerEmail})
	w.Settle(notice.Email)
	w.SMTP.OnRecipient(nil)
	w.Advance(time.Hour)
	wantCount(t, w.mails(apptest.OwnerEmail), 0)
	w.Owner.Get(settings).Shows("no such mailbox")
}

func TestAHangingMailServerDelaysNoOtherChannel(t *testing.T) {
	w := start(t)
	w.linkTelegram(w.Owner, ownerChat)
	w.subscribe(w.Owner)
	hang := make(chan struct{})
	defer close(hang)
	w.SMTP.OnRecipient(func(string) error { <-hang; return nil })
	w.hold("git reset --hard")
	w.Settle(notice.Telegram)
	w.Settle(notice.Push)
	wantCount(t, w.telegram.Messages(ownerChat), 2)
	wantCount(t, w.device.Received(), 1)
	wantCount(t, w.SMTP.Received(), 0)
}

func TestTestsAreLimited(t *testing.T) {
	w := start(t)
	test := w.contact(notice.Email) + "/test"
	for range 20 {
		w.Owner.Post(test).OK()
	}
	w.Owner.Post(test).Is(http.StatusTooManyRequests)
}
