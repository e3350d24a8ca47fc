//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/chromedp"

	"belay/internal/api"
)

// wantTyped checks what the field with this label holds.
func (b *browser) wantTyped(label, want string) {
	b.t.Helper()
	eventually(b.t, func() error {
		got, err := try(b, chromedp.Evaluate[string](control("field", label)+".element.value"))
		if err == nil && got != want {
			err = fmt.Errorf("%s holds %q, want %q", label, got, want)
		}
		return err
	})
}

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

func TestNoImageLoadsByItself(t *testing.T) {
	t.Parallel()
	author := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the page asked for %s", r.URL)
	}))
	defer author.Close()
	server, person := startServer(t), startBrowser(t)
	account := server.setup()
	description := fmt.Sprintf(`![a chart](%[1]s/1.png) <img src="%[1]s/2.png" alt="raw"> ![local](/healthz) <video poster="%[1]s/3.png"></video>`, author.URL)
	task := request[api.Task](server, account.APIToken, http.MethodPost, "/tasks", fmt.Appendf(nil, `{"title": "Images", "description": %q}`, description))

	person.open(account.SignInURL)
	person.open(task.URL)
	person.see("a chart", "raw", "local")
	person.seeRows(".prose a", []string{"a chart"}, []string{"raw"})
	person.seeRows(".prose :is(img, video)")
}

func TestClosingThePhoneMenuPressesNothingUnderIt(t *testing.T) {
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
	person.click("Decline")
	person.see("Declined.")
}
