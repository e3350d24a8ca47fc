package commandlog_test

import (
	"fmt"
	"html"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/guard"
	"belay/internal/operator"
)

func TestAHeldCallIsOneRowWithItsLatestOutcome(t *testing.T) {
	l := start(t)
	l.page("").Shows("No commands yet", "Connect an agent")
	held := call("a", "git push --force")
	held.Verdict, held.Rule, held.Reason, held.Task = guard.Ask, guard.Risky, "It rewrites history", "shop-3"
	l.record(held)
	l.page("").Shows("Held git push --force SHOP-3 Agent 1")

	l.record(api.Event{ID: "b", Of: "a", Outcome: api.Approved, Approval: 9}, news("a", api.Background))
	l.page("").Shows("Approved git push --force Background")
	l.record(api.Event{ID: "c", Of: "a", Outcome: api.Failed, ExitCode: new(128)})
	page := l.page("").Shows("Approved git push --force Failed (128)")
	if strings.Count(page.Body, "git push") != 1 || !strings.Contains(page.Body, `href="/p/acme/shop/approvals/9"`) {
		t.Errorf("want one row that links to its approval:\n%s", page.Body)
	}
	l.page("/1").Shows("/work/shop", "Risky command", "Held It rewrites history", "Approved", "Background", "Exit code 128", "Agent Agent 1 Owner Owner")
	l.page("/2").Is(http.StatusNotFound)
}

func TestCommandsStayTextAndHideNothing(t *testing.T) {
	l := start(t)
	event := call("a", "  echo '<script>x</script>' \u202Etxt\x1b[2K\x00 after\n\tsecond line")
	event.Task = `"><script>/../..`
	l.record(event)
	l.page("").Shows("<script>x</script>", "U+202E", "U+001B", "␀ after …").Lacks("\u202E", "second line")
	whole := l.page("/1").Shows("U+202E", "second line")
	if strings.Contains(strings.ToLower(whole.Body), "<script>") || !strings.Contains(whole.Body, "<code>  echo") || !strings.Contains(whole.Body, "\n\tsecond line</code>") {
		t.Errorf("the command is not shown as it is:\n%s", whole.Body)
	}
	l.page("?q=after").Shows("echo")
}

func TestSearchIsLiteralAndIgnoresCase(t *testing.T) {
	l := start(t)
	commands := []string{"echo 100%", "echo a_b", "echo axb", `dir C:\Temp`, "cat ÉTÉ[1]*.txt", "cat été1x.txt"}
	for _, command := range commands {
		l.record(call(command, command))
	}
	for text, want := range map[string][]string{
		"%": {commands[0]}, " A_B ": {commands[1]}, `:\t`: {commands[3]}, "été[1]*": {commands[4]},
		"CAT Été": {commands[5], commands[4]}, "' OR 1=1 --": nil,
	} {
		l.wantCommands("q="+url.QueryEscape(text), want...)
	}
	l.page("?q=zebra").Shows("No command matches")
}

// Each choice of filters takes its own way through the indexes, so all are compared with a plain loop.
func TestFiltersAgreeWithAPlainLoop(t *testing.T) {
	l := start(t)
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	agents := map[string]*apptest.Client{"1": l.agent, "2": l.NewAgent()}
	day := func(n int) time.Time { return time.Date(2020, 1, 1+n, 0, 0, 0, 0, time.UTC) }
	type sent struct {
		api.Event
		facts url.Values
	}
	var all []sent
	for i := range 300 {
		facts := url.Values{
			"agent": {pick("1", "2")}, "task": {pick("SHOP-1", "SHOP-2", "")}, "verdict": {pick("allow", "ask", "deny")},
			"outcome": {pick("approved", "declined", ""), pick("succeeded", "failed", "")}, "q": {pick("make", "lint")},
		}
		event := call(fmt.Sprint(i), fmt.Sprint(facts.Get("q"), " ", i))
		event.At, event.Task, event.Verdict = day(random.IntN(4)), facts.Get("task"), guard.Verdict(facts.Get("verdict"))
		batch := []api.Event{event}
		for _, outcome := range facts["outcome"] {
			if outcome != "" {
				batch = append(batch, news(event.ID, api.Outcome(outcome)))
			}
		}
		post(agents[facts.Get("agent")], batch...).OK()
		all = append(all, sent{event, facts})
	}
	slices.SortStableFunc(all, func(a, b sent) int { return a.At.Compare(b.At) })

	for chosen := range 1 << 7 {
		query, from, to := url.Values{}, day(0), day(4)
		verdict, outcome := "ask", pick("approved", "failed")
		if chosen>>6 == 1 {
			verdict, outcome = "allow", "succeeded"
		}
		for bit, filter := range [][2]string{{"agent", "2"}, {"task", "SHOP-1"}, {"verdict", verdict}, {"outcome", outcome}, {"q", "make"}} {
			if chosen>>bit&1 == 1 {
				query.Set(filter[0], filter[1])
			}
		}
		if chosen>>5&1 == 1 {
			from, to = day(1), day(2)
		}
		var want []string
		for _, event := range slices.Backward(all) {
			isChosen := !event.At.Before(from) && !event.At.After(to)
			for name := range query {
				isChosen = isChosen && slices.Contains(event.facts[name], query.Get(name))
			}
			if isChosen {
				want = append(want, event.Command)
			}
		}
		address := query.Encode() + "&from=" + from.Format(time.DateOnly) + "&to=" + to.Format(time.DateOnly)
		l.wantCommands(address, want...)
		if got := l.everyPage(address); !slices.Equal(got, want) {
			t.Errorf("the pages of ?%s show %q, want %q", address, got, want)
		}
	}
}

var (
	shownCommand = regexp.MustCompile(`href="[^"]*/commands/\d+">\s*([^<]+)<`)
	olderLink    = regexp.MustCompile(`href="[^"?]*(\?[^"]*)">Older`)
)

func (l logged) everyPage(query string) (commands []string) {
	l.t.Helper()
	for query = "?" + query; ; {
		body := l.page(query).OK().Body
		for _, match := range shownCommand.FindAllStringSubmatch(body, -1) {
			commands = append(commands, match[1])
		}
		older := olderLink.FindStringSubmatch(body)
		if older == nil {
			return commands
		}
		query = html.UnescapeString(older[1])
	}
}

func TestFiltersAsPeopleTypeThem(t *testing.T) {
	l := start(t)
	old, recent := call("a", "old"), call("b", "recent")
	old.At, old.Task = time.Date(2020, 3, 1, 23, 30, 0, 0, time.UTC), "SHOP-12"
	l.record(old, recent)
	for _, query := range []string{"task=+shop-12", "task=12", "to=2020-03-01", "to=2020-03-01+23:30", "from=2020-03-01t23:30&to=2020-03-01T23:30:00Z&verdict=Allowed"} {
		l.wantCommands(query, "old")
	}
	l.wantCommands("last=Hour&agent=&outcome=", "recent")

	l.Owner.Header.Set("Cookie", "belay_zone=Asia%2FTokyo")
	l.wantCommands("from=2020-03-02&to=2020-03-02", "old")
	if got := l.column("time", "task=12"); got[0] != "2020-03-02T08:30:00+09:00" {
		t.Errorf("in Tokyo the time is %s", got)
	}
	for query, message := range map[string]string{
		"from=3/1/2020": "Write the date as", "verdict=maybe": "allow, ask, deny", "outcome=fine": "must be one of",
		"agent=bob": "by its number", "after=x": "damaged", "last=year": "hour, day, week, month",
	} {
		l.page("?" + query).Is(http.StatusUnprocessableEntity).Shows(message).Lacks("recent")
		l.page(".csv?" + query).Is(http.StatusUnprocessableEntity).Shows(message)
	}
}

func TestNoCellActsAsAFormula(t *testing.T) {
	l := start(t)
	for i, command := range []string{"=1+1", "+1", "-1", "@SUM(A1)", "\t1", " =1", "\u200b=1", "＝1"} {
		event := call(fmt.Sprint(i), command)
		event.Dir, event.Reason = command, command
		l.record(event)
		for _, name := range []string{"command", "dir", "reason"} {
			if got := l.column(name, "")[0]; got != "'"+command {
				t.Errorf("the %s %q is exported as %q", name, command, got)
			}
		}
	}
	l.record(call("y", "split;=1;\"=2\n-3\t@4; -5"))
	l.wantCommands("q=split", "split;'=1;'\"=2\n'-3\t'@4; -5")
	awkward := "echo \"a,b\"; é\nsecond line"
	l.record(call("z", awkward))
	l.wantCommands("q=second", awkward)
	export := l.page(".csv")
	if !strings.HasPrefix(export.Body, "\uFEFFrow,") || !strings.Contains(export.Header.Get("Content-Disposition"), `attachment; filename="shop-commands.csv"`) {
		t.Errorf("the export starts %.10q with the headers %v", export.Body, export.Header)
	}
	if kind := export.Header.Get("Content-Type"); kind != "text/csv; charset=utf-8" {
		t.Errorf("the export's type is %s", kind)
	}
}

func TestOnlyTheProjectSeesItsLog(t *testing.T) {
	l := start(t)
	l.record(call("a", "make private"))
	outsider := l.Join("member@example.com", access.Member)
	other := l.Setup(apptest.OwnerEmail, "Acme", "Other").ProjectURL
	for _, rest := range []string{"", ".csv", "/1", "?agent=1&q=make"} {
		outsider.Get(l.ProjectURL + "/commands" + rest).Is(http.StatusNotFound)
		l.NewBrowser().Get(l.ProjectURL + "/commands" + rest).Lacks("make private")
		l.Owner.Get(other + "/commands" + rest).Lacks("make private")
	}
	post(l.NewAgent(), news("a", api.Failed)).Shows("not in the log")
}

func TestAPlanHidesOldRowsUntilItIsLifted(t *testing.T) {
	l := start(t)
	old := call("a", "make ancient")
	old.At = l.Store.Now().AddDate(0, 0, -8)
	l.record(old, news("a", api.Failed), call("b", "make fresh"))
	limit := func(days int64) {
		_, err := operator.Plan(t.Context(), l.Config.DataDir, "ACME", operator.PlanChange{LogDays: &days})
		must(t, err)
	}

	limit(7)
	l.page("").Shows("make fresh", "the last 7 days")
	for _, rest := range []string{"", ".csv", "/1", "?from=2000-01-01", "?q=make", "?outcome=failed", "?after=9999999999999_9", ".csv?last=month"} {
		l.page(rest).Lacks("ancient")
	}
	if recent, err := l.Commands.RecentCalls(t.Context(), l.Project, 10); err != nil || len(recent) != 1 {
		t.Errorf("the recent calls are %+v, %v", recent, err)
	}
	limit(0)
	l.wantCommands("", "make fresh", "make ancient")
}

func TestRecentCallsAreDistinct(t *testing.T) {
	l := start(t)
	l.record(call("a", "oldest"), call("b", "make"), call("c", "ls"), api.Event{ID: "d", Lost: 1}, call("e", "ls"))
	recent, err := l.Commands.RecentCalls(t.Context(), l.Project, 2)
	if err != nil || len(recent) != 2 || recent[0].ID != db.ID(5) || recent[0].Times != 2 || recent[1].Command != "make" {
		t.Errorf("the recent calls are %+v, %v", recent, err)
	}
}

func TestOnlyTheLatestPageIsLive(t *testing.T) {
	l := start(t)
	for query, want := range map[string]bool{"": true, "?q=ls": true, "?paused=1": false, "?after=1_1": false} {
		if got := strings.Contains(l.page(query).OK().Body, `data-live="commands"`); got != want {
			t.Errorf("/commands%s is live: %t, want %t", query, got, want)
		}
	}
}
