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

// holdFocus is needed because a headless window has the focus only now and then.
func (b *browser) holdFocus() {
	b.t.Helper()
	_, err := chromedp.Call(b.tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	must(b.t, err)
}

// wantFocus waits until the focus is on what a CSS selector matches.
func (b *browser) wantFocus(selector string) {
	b.t.Helper()
	eventually(b.t, func() error {
		elsewhere, err := try(b, chromedp.Evaluate[string](fmt.Sprintf(`document.activeElement.matches(%q) ? "" : document.activeElement.cloneNode().outerHTML`, selector)))
		if err == nil && elsewhere != "" {
			err = fmt.Errorf("the focus is on %s, want %s", elsewhere, selector)
		}
		return err
	})
}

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
	person.holdFocus()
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

func TestTheFocusKeepsItsPlace(t *testing.T) {
	t.Parallel()
	server, person := startServer(t), startBrowser(t)
	account := server.setup()
	person.holdFocus()
	person.open(account.SignInURL)

	// After a decision it is on the next request, and not on that one's button.
	server.hold(account.AgentToken, "make deploy")
	next := fmt.Sprint("#approval-", server.hold(account.AgentToken, "make release").ID)
	person.see("make release")
	person.enter("Allow once")
	person.wantFocus(next)
	task := server.createTask(account.APIToken, "Round the totals")
	server.hold(account.AgentToken, "make clean")
	person.see("make clean")
	person.wantFocus(next)

	person.open(task.URL)
	person.enter("Move to")
	person.tabTo("button", "Backlog")
	person.do(chromedp.KeyEvent(kb.Escape))
	person.wantFocus("#status-menu:not([open]) summary")

	// A tab and a filter each load a page.
	person.tabTo("button", "Feed")
	person.do(chromedp.KeyEvent(kb.Tab + kb.Enter))
	person.see("The agent has asked nothing")
	person.wantFocus(".tabs [aria-current]")
	person.open(account.ProjectURL + "/tasks")
	person.choose("Type", "B")
	person.see("No task matches")
	person.wantFocus("[name=type]")
	if got, want := person.address(), account.ProjectURL+"/tasks?type=bug"; got != want {
		t.Errorf("the address is %s, want %s", got, want)
	}
}
