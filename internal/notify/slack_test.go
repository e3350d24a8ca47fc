package notify_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/notice"
	"belay/internal/notify/notifytest"
)

func startWithChannel(t *testing.T) *world {
	t.Helper()
	w := start(t)
	w.Owner.Post(w.Project.Path("slack"), "channel", " Shop-Agents ").Shows("A test is on its way")
	w.wantIn(w.channel(), "This is a test from Belay")
	return w
}

// channel is all that the project's channel shows, once all is sent.
func (w *world) channel() string {
	w.t.Helper()
	w.flush()
	return strings.Join(w.slack.Messages("#shop-agents"), "\n")
}

func TestAChannelFollowsATask(t *testing.T) {
	w := startWithChannel(t)
	task := w.begin("Tell <!channel> & <http://evil.example|click>")
	w.agent.Post(task+"/questions", api.NewQuestion{Question: "A private matter?"}).OK()
	w.wantIn(w.channel(), "Agent 1 started work · SHOP-1 Tell &lt;!channel&gt; &amp;", w.ProjectURL+task, "Agent 1 has a question")
	w.agent.Post(task+"/report", api.Report{Summary: "Done.", PullRequest: "https://example.com/pull/7"}).OK()
	w.wantIn(w.channel(), "opened a pull request", "https://example.com/pull/7", "delivered work for review")
	w.must(w.Work.Accept(t.Context(), w.Project, "SHOP-1"))
	w.wantIn(w.channel(), "Owner accepted the work")
	w.wantNotIn(w.channel(), "A private matter")
}

func TestAChannelShowsAnApprovalsStatusAndNeverItsCommand(t *testing.T) {
	w := startWithChannel(t)
	id := w.hold("git reset --hard")
	w.wantIn(w.channel(), "Agent 1 asks to run a command · Shop · Pending · "+w.ProjectURL+"/approvals/1")
	w.must(w.Approvals.Decline(t.Context(), w.Project, id, "Never git reset."))
	w.wantIn(w.channel(), "Declined by Owner")
	w.wantNotIn(w.channel(), "Pending", "git reset", "/home/owner")
	wantCount(t, w.slack.Messages("#shop-agents"), 2)
}

func TestABurstInAChannelIsOneMessageAndItsOutcomesFollow(t *testing.T) {
	w := startWithChannel(t)
	w.Advance(time.Minute)
	w.hold("echo first")
	w.Settle(notice.SlackChannel)
	second := w.hold("echo second")
	for i := range 60 {
		w.hold(fmt.Sprint("echo ", i))
	}
	w.wantIn(w.channel(), "more: "+w.URL)
	w.allow(second)
	w.flush()
	w.wantIn(wantCount(t, w.slack.Messages("#shop-agents"), 4)[3], "Allowed by Owner", "/approvals/2")
}

func TestOnlyLeadsNameAChannel(t *testing.T) {
	w := startWithChannel(t)
	path := w.Project.Path("slack")
	developer := w.Join("developer@example.com", access.Member, "developer")
	developer.Post(path, "channel", "mine").Is(http.StatusForbidden)
	developer.Get(settings).Lacks("#shop-agents")
	w.Owner.Post(path, "channel", "@someone", "from", settings).Is(http.StatusUnprocessableEntity).Shows("a name like")
	w.Owner.Post(path, "channel", "").Shows("The project has no Slack channel.")
	w.hold("git reset --hard")
	w.wantNotIn(w.channel(), "asks to")

	w.Owner.Post(path, "channel", "C0123456789").OK()
	w.flush()
	wantCount(t, w.slack.Messages("C0123456789"), 1)
}

func TestSlacksWaitsAndRefusalsAreHonoured(t *testing.T) {
	w := startWithChannel(t)
	w.slack.Refuse(notifytest.Answer(http.StatusTooManyRequests, `{}`, "Retry-After", "60"))
	w.hold("echo first")
	w.flush()
	w.slack.Refuse(nil)
	w.Advance(20 * time.Second)
	w.wantNotIn(w.channel(), "Pending")
	w.Advance(40 * time.Second)
	w.wantIn(w.channel(), "Pending")

	w.slack.Refuse(notifytest.Answer(http.StatusOK, `{"ok":false,"error":"is_archived"}`))
	w.hold("echo second")
	w.flush()
	w.slack.Refuse(nil)
	w.hold("echo third")
	w.Advance(time.Minute)
	w.wantNotIn(w.channel(), "/approvals/2", "/approvals/3")
	w.Owner.Get(settings).Shows("is_archived")
}

func TestALinkedPersonGetsDirectMessages(t *testing.T) {
	w := start(t)
	w.wantIn(w.slack.Command("U1", "help"), "/belay link CODE")
	w.wantIn(w.slack.Command("U1", "link AAAAAAAAAAAA"), "wrong or has expired")
	w.slack.Disconnect()
	w.wantIn(w.slack.Command("U1", "Link  "+code(w.Owner, notice.Slack)), "Linked.")
	w.Owner.Get(settings).Shows("@u1")

	id := w.hold("echo <@U2> > notes")
	w.flush()
	w.wantIn(wantCount(t, w.slack.Messages("U1"), 1)[0], "echo &lt;@U2&gt; &gt; notes", w.ProjectURL+"/approvals/1")
	w.allow(id)
	w.agent.Post(w.begin("Not addressed to anyone")+"/report", api.Report{Summary: "Done."}).OK()
	w.flush()
	w.wantIn(wantCount(t, w.slack.Messages("U1"), 1)[0], "Allowed by Owner")
}
