//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"

	"belay/internal/api"
)

func TestLivePagesKeepWhatIsBeingTyped(t *testing.T) {
	t.Parallel()
	server, person := startServer(t), startBrowser(t)
	account := server.setup()
	person.open(account.SignInURL)

	// The list goes from empty to filled around a half-typed title.
	person.open(account.ProjectURL + "/tasks")
	person.fill("Title", "Half a tit")
	task := server.createTask(account.APIToken, "Filed by CI")
	person.see("Filed by CI")
	person.wantTyped("Title", "Half a tit")
	person.click("Add task")
	person.see("SHOP-2")
	person.wantTyped("Title", "")

	// A question arrives above a draft, and is answered; the draft stays.
	person.open(task.URL)
	person.fill("Comment", "A draft")
	request[api.Claim](server, account.AgentToken, http.MethodPost, "/claims", []byte(`{}`))
	ask := func(question string) {
		body := fmt.Appendf(nil, `{"question": %q, "options": ["Euro"], "blocking": true}`, question)
		request[api.Question](server, account.AgentToken, http.MethodPost, "/tasks/SHOP-1/questions", body)
	}
	ask("Which currency?")
	person.see("Waiting for a human")
	person.fill("Your answer", "Half an answ")
	ask("And for refunds?")
	person.see("And for refunds?")
	person.wantTyped("Your answer", "Half an answ")
	person.click("Answer")
	person.see("answered a question")
	person.wantTyped("Your answer", "")
	person.wantTyped("Comment", "A draft")

	// A refused form says why and keeps its text.
	person.open(account.ProjectURL + "/tasks/new")
	person.fill("Title", "Kept")
	person.fill("Blocked by", "SHOP-99")
	person.click("Create task")
	person.see(`has no task "SHOP-99"`)
	person.wantTyped("Title", "Kept")
	person.seeRows("label:has([aria-invalid])", []string{"Blocked by"})
}

func TestClosingAMenuOrPanelDecidesNothing(t *testing.T) {
	t.Parallel()
	server, person := startServer(t), startBrowser(t)
	account := server.setup()
	server.hold(account.AgentToken, "make deploy")
	person.do(chromedp.EmulateViewport(phoneScreen, 800))
	person.open(account.SignInURL)
	person.see("make deploy")
	allow := evaluate[[2]float64](person, control("button", "Allow once")+".middle()")

	person.click("Menu")
	person.see("Documents")
	person.do(chromedp.MouseClickXY(phoneScreen-50, allow[1]))
	person.seeNo("Documents")
	person.click("Notifications, ")
	person.see("Mark all as read")
	person.click("Allow once")
	person.seeNo("Mark all as read")
	person.click("Decline")
	person.see("Declined.")
}
