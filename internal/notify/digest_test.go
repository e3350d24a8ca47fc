package notify_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/mail/mailtest"
	"belay/internal/notice"
)

func (w *world) digests(to string) []mailtest.Mail {
	w.t.Helper()
	return slices.DeleteFunc(w.mails(to), func(mail mailtest.Mail) bool { return !strings.Contains(mail.Subject, "digest") })
}

// at sets the clock, forwards or back, to a time in UTC.
func (w *world) at(moment string) {
	w.t.Helper()
	to, err := time.Parse("2006-01-02 15:04", moment)
	w.must(err)
	w.Advance(to.Sub(w.Store.Now().Time))
}

func TestADigestTellsLeadsWhatHappenedAndEveryoneWhatWaits(t *testing.T) {
	w := start(t)
	const email = "designer@example.com"
	w.Join(email, access.Member, "design")
	w.Join("idle@example.com", access.Member, "developer")
	w.agent.Post(w.begin("Fix the cart")+"/report", api.Report{Summary: "Done.", PullRequest: "https://example.com/pull/7"}).OK()
	w.agent.Post(w.begin("Fix the till")+"/release", api.Release{Reason: "No access.", Blocked: true}).OK()
	w.ask(api.NewQuestion{Question: "Which blue?", To: "design", Blocking: true})
	w.create(api.NewTask{Title: "Draw the logo", Assignee: email})
	w.create(api.NewTask{Title: "Draw the bag", Role: "design"})
	w.at("2027-03-11 07:58")
	w.hold("git reset --hard")
	wantCount(t, w.digests(apptest.OwnerEmail), 0)

	w.at("2027-03-11 08:00")
	lead := wantCount(t, w.digests(apptest.OwnerEmail), 1)[0]
	w.wantIn(lead.Subject, "Thursday 11 March")
	w.wantIn(lead.Text,
		"WAITING FOR YOU\n\nApprovals\n- Agent 1 asks to run a command\n  > git reset --hard",
		"Delivered since the last digest\n- SHOP-1 Fix the cart\n  https://example.com/pull/7",
		"Waiting for acceptance\n- SHOP-1", "Stuck\n- SHOP-2 Fix the till\n  > Blocked: No access.", "SHOP-3 Import the prices\n  > Waiting for a human",
		"- For a person: 1\n- design: 1", "Agents free now\n- Agent 1")
	w.wantNotIn(lead.Text, "Which blue?")
	member := wantCount(t, w.digests(email), 1)[0]
	w.wantIn(member.Text, "Which blue?", "Assigned to you and not started\n- SHOP-4 Draw the logo")
	w.wantNotIn(member.Text+member.Parts["text/html"], "Fix the cart", "git reset", "Agents free")
	wantCount(t, w.digests("idle@example.com"), 0)

	w.at("2027-03-12 08:00")
	w.wantNotIn(wantCount(t, w.digests(apptest.OwnerEmail), 2)[1].Text, "Delivered")
	w.NewBrowser().Post(strings.Trim(lead.Header.Get("List-Unsubscribe"), "<>")).Shows("no longer sends the daily digest")
	w.at("2027-03-13 08:00")
	wantCount(t, w.digests(apptest.OwnerEmail), 2)
}

func TestAnAgentThatTakesNoTaskIsNotFree(t *testing.T) {
	w := start(t)
	w.create(api.NewTask{Title: "Always there"})
	limited, free := w.NewAgent(), w.NewAgent()
	w.Owner.Post(w.Project.Path("agents", "1", "pause")).OK()
	w.at("2027-03-11 07:58")
	w.agent.Post("/agent", api.Hello{Program: "claude-code"}).OK()
	free.Post("/agent", api.Hello{Program: "claude-code"}).OK()
	limited.Post("/agent/limit", api.UsageLimit{Seconds: 3600}).OK()

	w.at("2027-03-11 08:00")
	w.wantIn(wantCount(t, w.digests(apptest.OwnerEmail), 1)[0].Text, "Agents free now\n- Agent 3\n")
}

func TestOneDigestADayAcrossRestartsAndClockChanges(t *testing.T) {
	w := start(t)
	w.create(api.NewTask{Title: "Always there"})
	want := func(moment string, count int) {
		t.Helper()
		w.at(moment)
		wantCount(t, w.digests(apptest.OwnerEmail), count)
	}
	choose := func(hour int64, zone string) { w.must(w.Digest.Choose(t.Context(), w.Project.Actor, hour, zone)) }
	choose(2, " america/new york ")
	want("2027-03-13 06:59", 0)
	want("2027-03-13 07:00", 1)
	w.Restart()
	want("2027-03-13 07:05", 1)
	want("2027-03-14 06:59", 1) // 2:00 does not exist there on this day
	want("2027-03-14 07:00", 2)
	want("2027-03-13 20:00", 2) // the server's clock is set back
	want("2027-03-14 20:00", 2)
	w.Stop()
	w.MoveClock(72 * time.Hour)
	w.Restart()
	want("2027-03-17 20:01", 3)

	choose(1, "America/New_York")
	want("2027-11-07 05:00", 4) // 1:00 comes twice there on this day
	want("2027-11-07 06:00", 4)
	choose(9, "utc")
	want("2027-11-07 09:00", 4)
}

func TestTheDigestsTimeIsChecked(t *testing.T) {
	w := start(t)
	for _, bad := range [][2]string{{"24", "UTC"}, {"noon", "UTC"}, {"8", "Local"}, {"8", ""}, {"8", "Europe/Nowhere"}} {
		w.Owner.Post(settings+"/digest", "hour", bad[0], "zone", bad[1]).Is(http.StatusUnprocessableEntity)
	}
	for _, name := range []string{"Asia/Tokyo", "Europe/Oslo"} {
		zone, err := time.LoadLocation(name)
		w.must(err)
		w.must(w.Digest.LearnZone(t.Context(), w.Project.Actor, zone))
	}
	w.wantIn(w.Owner.Get(settings).Body, `value="Asia/Tokyo"`)
	w.Owner.Post(w.contact(notice.Digest) + "/test").Is(http.StatusConflict)
}
