package costs_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"belay/internal/api"
	"belay/internal/costs"
)

// The sums are kept ahead, so they are checked against adding up every reply.
func TestEveryPeriodInEveryZoneAddsUp(t *testing.T) {
	w, random := start(t), rand.New(rand.NewPCG(1, 2))
	types := map[string]string{"": ""}
	var replies []api.Reply
	for i := range 14 {
		key, worker := "", w.by(w.NewAgent(), api.Metered)
		if i > 0 {
			key = worker.take("Task", "bug")
			types[key] = "bug"
		}
		var own []api.Reply
		for range 60 {
			reply := w.reply(key, fmt.Sprint("model-", random.IntN(3)), api.Tokens{Input: random.Int64N(1e6), Output: 1, CacheRead: random.Int64N(1e6), CacheWrite: 3})
			reply.At = reply.At.Add(-time.Duration(random.IntN(1+i*i*30)) * 15 * time.Minute).Add(-time.Duration(random.IntN(2)) * time.Millisecond)
			own = append(own, reply)
		}
		worker.send(own...).OK()
		if replies = append(replies, own...); i%3 == 1 {
			types[key] = "docs"
			w.Client(w.APIToken).Call(http.MethodPatch, "/tasks/"+key, api.TaskEdit{Type: new("docs")}).OK()
		}
	}
	for _, name := range []string{"UTC", "Asia/Kathmandu", "America/St_Johns", "Pacific/Kiritimati"} {
		zone, err := time.LoadLocation(name)
		must(t, err)
		for _, unit := range costs.Units {
			for _, daysAgo := range []int{0, 1, 9, 31} {
				period, err := costs.ReadPeriod(string(unit), "", w.Store.Now().In(zone).AddDate(0, 0, -daysAgo))
				must(t, err)
				report, err := w.Costs.Report(t.Context(), w.Project, period)
				must(t, err)
				checkReport(t, report, replies, types)
			}
		}
	}
}

func checkReport(t *testing.T, report costs.Report, replies []api.Reply, types map[string]string) {
	t.Helper()
	within := func(span costs.Span, matches func(api.Reply) bool) (sum api.Tokens) {
		for _, reply := range replies {
			if !reply.At.Before(span.Since) && reply.At.Before(span.Until) && matches(reply) {
				sum = sum.Plus(reply.Tokens)
			}
		}
		return sum
	}
	all := func(api.Reply) bool { return true }
	want := func(what string, got, want api.Tokens) {
		if got != want {
			t.Errorf("%s from %s: %s is %v, want %v", report.Unit, report.Since, what, got, want)
		}
	}
	want("the total", report.Total.Tokens, within(report.Span, all))
	for _, split := range [][]costs.Share{report.ByAgent, report.ByModel, report.ByType} {
		var sum api.Tokens
		for _, share := range split {
			sum = sum.Plus(share.Tokens)
		}
		want("a split", sum, report.Total.Tokens)
	}
	for _, share := range report.ByType {
		want("type "+share.Name, share.Tokens, within(report.Span, func(r api.Reply) bool { return types[r.Task] == share.Name }))
	}
	for _, bar := range report.Bars {
		want("a bar", api.Tokens{Input: bar.Live}, api.Tokens{Input: within(bar.Span, all).Live()})
	}
	ofTask := func(key string) api.Tokens {
		return within(report.Span, func(r api.Reply) bool { return r.Task == key })
	}
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(types)), func(key string) bool { return key == "" || ofTask(key).Live() == 0 })
	slices.SortFunc(keys, func(a, b string) int { return int(ofTask(b).Live() - ofTask(a).Live()) })
	if len(report.Costliest) != min(len(keys), 10) {
		t.Fatalf("%d of %d tasks are listed", len(report.Costliest), len(keys))
	}
	for i, task := range report.Costliest {
		want(task.Key, task.Tokens, ofTask(keys[i]))
	}
}

func TestPeriodsFollowTheReadersCalendar(t *testing.T) {
	for _, c := range []struct {
		zone, unit, date, since string
		hours                   float64
	}{
		{"Europe/Oslo", "day", "2027-03-28", "2027-03-28T00:00:00+01:00", 23},
		{"Europe/Oslo", " Week", "2027-01-03", "2026-12-28T00:00:00+01:00", 168},
		{"Europe/Oslo", "month", "2027-10-31", "2027-10-01T00:00:00+02:00", 745},
		{"America/Havana", "day", "2026-03-08", "2026-03-08T01:00:00-04:00", 23},
	} {
		zone, err := time.LoadLocation(c.zone)
		must(t, err)
		got, err := costs.ReadPeriod(c.unit, c.date, time.Unix(0, 0).In(zone))
		if err != nil || got.Since.Format(time.RFC3339) != c.since || got.Until.Sub(got.Since).Hours() != c.hours {
			t.Errorf("%v gives %v (%v)", c, got, err)
		}
	}
	w := start(t)
	w.Owner.Get(w.ProjectURL + "/costs?period=year").Is(http.StatusUnprocessableEntity).Shows("day, week, month")
	w.Owner.Get(w.ProjectURL + "/costs.csv?date=1/2/27").Is(http.StatusUnprocessableEntity).Shows("The date must be")
	w.Owner.Get(w.ProjectURL + "/costs?date=9999-12-31").Is(http.StatusUnprocessableEntity).Shows("this century")
}

func TestTheExportHasEachDayAndKeepsTextAsText(t *testing.T) {
	w := start(t)
	w.setPrices("=model", costs.Rates{"1"}).OK()
	key, first := w.take(`=HYPERLINK("x"), <b>`, "bug"), w.Store.Now().Format(time.DateOnly)
	w.send(w.reply(key, "=model", api.Tokens{Input: 2000, Output: 30, CacheRead: 400})).OK()
	w.MoveClock(24 * time.Hour)
	w.spend("", 7)

	got := fmt.Sprintf("%q", w.export("period=month"))
	want := fmt.Sprintf("%q", [][]string{
		{first, key, `'=HYPERLINK("x"), <b>`, "bug", "Agent 1", "metered", "'=model", "2030", "2000", "30", "400", "0", "0.002", "USD", "'=model (output), =model (cache read)"},
		{w.Store.Now().Format(time.DateOnly), "", "", "", "Agent 1", "metered", "large", "7", "7", "0", "0", "0", "", "", "large"},
	})
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	w.page("/costs?period=month").Shows(`=HYPERLINK("x"), <b>`)
}
