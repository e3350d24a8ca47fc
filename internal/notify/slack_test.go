package notify_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/notice"
	"belay/internal/notify/notifytest"
)

const (
	shopChannel   = "CSHOP"
	directMessage = "D1"
)

func (w *world) linkSlack(person *apptest.Browser, user string) {
	w.t.Helper()
	w.wantIn(w.slack.Command(user, directMessage, "link "+code(person, notice.Slack)), "Linked.")
}

func startWithChannel(t *testing.T) *world {
	t.Helper()
	w := start(t)
	w.linkSlack(w.Owner, "U1")
	w.Owner.Post(w.contact(notice.Slack)+"/switch", "to", "off").OK()
	w.Owner.Get(w.Project.Path("settings")).Shows("/belay channel acme/shop")
	w.wantIn(w.slack.Command("U1", shopChannel, " Channel  Acme/SHOP "), "now follows")
	w.wantIn(w.channel(), "This is a test from Belay")
	return w
}

// channel is all that the project's channel shows, once all is sent.
func (w *world) channel() string {
	w.t.Helper()
	w.flush()
	return strings.Join(w.slack.Messages(shopChannel), "\n")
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
	wantCount(t, w.slack.Messages(shopChannel), 2)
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
	w.wantIn(wantCount(t, w.slack.Messages(shopChannel), 4)[3], "Allowed by Owner", "/approvals/2")
}

func TestOnlyALeadWhoIsInAChannelGivesItToAProject(t *testing.T) {
	w := startWithChannel(t)
	rival := w.NewBrowser()
	rival.Get(w.Setup("rival@example.com", "Rival", "Secret").SignInURL)
	w.linkSlack(rival, "URIVAL")
	developer := w.Join("developer@example.com", access.Member, "developer")
	w.linkSlack(developer, "UDEVELOPER")

	rival.Post("/p/rival/secret/slack", "channel", shopChannel).Is(http.StatusNotFound)
	for _, c := range []struct{ user, channel, words, reply string }{
		{"URIVAL", directMessage, "channel rival/secret", "in the channel that is to follow"},
		{"URIVAL", "COTHER", "channel acme/shop", "no such project"},
		{"UDEVELOPER", "COTHER", "channel acme/shop", "Only the project's managers"},
		{"USTRANGER", "COTHER", "channel acme/shop", "First link your Belay account"},
		{"U1", "COTHER", "channel", "ORGANISATION/PROJECT"},
	} {
		w.wantIn(w.slack.Command(c.user, c.channel, c.words), c.reply)
	}
	w.flush()
	wantCount(t, w.slack.Messages(shopChannel), 1)
	wantCount(t, append(w.slack.Messages("COTHER"), w.slack.Messages(directMessage)...), 0)
	developer.Get(w.Project.Path("settings")).Is(http.StatusForbidden).Lacks("#cshop")
	w.Owner.Get(w.Project.Path("settings")).Shows("#cshop")
}

func TestARemovedChannelHearsNoMore(t *testing.T) {
	w := startWithChannel(t)
	w.Owner.Post(w.Project.Path("slack", "remove")).Shows("The project has no Slack channel.")
	w.hold("git reset --hard")
	w.wantNotIn(w.channel(), "asks to")
	w.Owner.Get("/o/acme/activity").Shows("set the Slack channel to #cshop", "removed the Slack channel #cshop")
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
	w.Owner.Get(w.Project.Path("settings")).Shows("is_archived")
}

func TestALinkedPersonGetsDirectMessages(t *testing.T) {
	w := start(t)
	w.wantIn(w.slack.Command("U1", directMessage, "help"), "/belay link CODE")
	w.wantIn(w.slack.Command("U1", directMessage, "link AAAAAAAAAAAA"), "wrong or has expired")
	w.slack.Disconnect()
	w.wantIn(w.slack.Command("U1", directMessage, "Link  "+code(w.Owner, notice.Slack)), "Linked.")
	w.Owner.Get(settings).Shows("@u1")

	id := w.hold("echo <@U2> > notes")
	w.flush()
	w.wantIn(wantCount(t, w.slack.Messages("U1"), 1)[0], "echo &lt;@U2&gt; &gt; notes", w.ProjectURL+"/approvals/1")
	w.allow(id)
	w.agent.Post(w.begin("Not addressed to anyone")+"/report", api.Report{Summary: "Done."}).OK()
	w.flush()
	w.wantIn(wantCount(t, w.slack.Messages("U1"), 1)[0], "Allowed by Owner")
}
