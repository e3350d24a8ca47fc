//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"belay/internal/api"
)

// tabTo presses Tab until the control has the focus, and checks that this shows.
func (b *browser) tabTo(kind, words string) {
	b.t.Helper()
	const mostPresses = 60
	target := control(kind, words) + ".element"
	eventually(b.t, func() error {
		_, err := try(b, chromedp.Evaluate[chromedp.Void](target))
		return err
	})
	for range mostPresses {
		if evaluate[bool](b, target+" === document.activeElement") {
			if evaluate[string](b, `getComputedStyle(document.activeElement).outlineStyle`) == "none" {
				b.t.Errorf("nothing shows that %q has the focus", words)
			}
			return
		}
		b.do(chromedp.KeyEvent(kb.Tab))
	}
	b.t.Fatalf("%d presses of Tab do not reach %q", mostPresses, words)
}

// enter is click by keyboard.
func (b *browser) enter(words string) {
	b.t.Helper()
	b.tabTo("button", words)
	b.do(chromedp.KeyEvent(kb.Enter))
}

func TestTheMainPathByKeyboardAlone(t *testing.T) {
	t.Parallel()
	server, person := startServer(t), startBrowser(t)
	account := server.setup()
	agent, key := account.AgentToken, "SHOP-1"
	// A headless window has the focus only now and then.
	_, err := chromedp.Call(person.tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	must(t, err)
	person.open(account.SignInURL)

	person.enter("New task")
	person.tabTo("field", "Title")
	person.do(chromedp.KeyEvent("Round the totals" + kb.Enter))
	person.see("Queued", "Round the totals")
	person.enter("Needs you")
	person.see("Nothing needs you")

	request[api.Claim](server, agent, http.MethodPost, "/claims", []byte(`{}`))
	question := request[api.Question](server, agent, http.MethodPost, "/tasks/"+key+"/questions", []byte(`{"question": "Up or down?", "blocking": true}`))
	person.tabTo("field", "Your answer")
	person.do(chromedp.KeyEvent("Half up"))
	person.enter("Answer")
	person.seeNo("Up or down?")
	answered := request[api.Question](server, agent, http.MethodGet, fmt.Sprint("/questions/", question.ID), nil)
	must(t, contains(answered.Answer, "Half up"))

	held := server.hold(agent, "make deploy")
	person.enter("Allow once")
	person.seeNo("make deploy")
	if got := request[api.Approval](server, agent, http.MethodGet, fmt.Sprint("/approvals/", held.ID), nil).State; got != api.ApprovalAllowed {
		t.Errorf("the request is %s", got)
	}

	request[struct{}](server, agent, http.MethodPost, "/tasks/"+key+"/report", []byte(`{"summary": "Totals round half up."}`))
	person.see("Ready for review")
	person.enter("Round the totals")
	person.enter("Accept")
	person.seeNo("Send back")
	if got := server.task(agent, key).Status; got != api.Done {
		t.Errorf("the task is %s", got)
	}
}
