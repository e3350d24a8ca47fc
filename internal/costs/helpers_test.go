package costs_test

import (
	"crypto/rand"
	"encoding/csv"
	"strings"
	"testing"
	"time"

	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/costs"
)

// team is a server whose one agent is metered.
type team struct {
	*apptest.Server
	t     testing.TB
	agent *apptest.Client
}

func start(t *testing.T) team {
	t.Helper()
	t.Parallel()
	return startFor(t)
}

// startFor sets the clock to the 11th of a month, so that a test stays within that.
func startFor(t testing.TB) team {
	s := apptest.Start(t)
	now := s.Store.Now().Time
	for now.Day() != 10 {
		now = now.AddDate(0, 0, 1)
	}
	s.MoveClock(now.Truncate(24 * time.Hour).Add(24 * time.Hour).Sub(s.Store.Now().Time))
	s.Owner.Get(s.Setup(apptest.OwnerEmail, "Acme", "Shop").SignInURL) // the session may have run out
	w := team{s, t, s.Client(s.AgentToken)}
	w.agent.Post("/usage", api.Usage{Billing: api.Metered}).OK()
	return w
}

// by returns the team with another agent at work.
func (w team) by(agent *apptest.Client, mode api.Billing) team {
	w.agent = agent
	agent.Post("/usage", api.Usage{Billing: mode}).OK()
	return w
}

func (w team) take(title, kind string) string {
	w.t.Helper()
	w.Client(w.APIToken).Post("/tasks", api.NewTask{Title: title, Type: kind}).OK()
	return w.claim()
}

func (w team) claim() string {
	w.t.Helper()
	return apptest.Decode[api.Claim](w.agent.Post("/claims", struct{}{})).Task.Key
}

func (w team) deliver(key string) {
	w.t.Helper()
	w.agent.Post("/tasks/"+key+"/report", api.Report{Summary: "Done"}).OK()
}

// work lets time pass while the agent keeps its task.
func (w team) work(key string, d time.Duration) {
	w.t.Helper()
	w.MoveClock(d)
	w.agent.Post("/tasks/"+key+"/renew", nil).OK()
}

func (w team) reply(task, model string, tokens api.Tokens) api.Reply {
	return api.Reply{ID: rand.Text(), At: w.Store.Now().Time, Model: model, Task: task, Tokens: tokens}
}

func (w team) send(replies ...api.Reply) *apptest.Reply {
	w.t.Helper()
	return w.agent.Post("/usage", api.Usage{Replies: replies})
}

func (w team) spend(task string, live int64) {
	w.t.Helper()
	w.send(w.reply(task, "large", api.Tokens{Input: live})).OK()
}

func (w team) page(path string) *apptest.Reply {
	w.t.Helper()
	return w.Owner.Get(w.ProjectURL + path).OK()
}

func (w team) setPrices(model string, rates costs.Rates, fields ...string) *apptest.Reply {
	w.t.Helper()
	fields = append(fields, "currency", "USD", "listed", model, "from", "/o/acme/prices")
	for kind, rate := range rates {
		fields = append(fields, costs.RateField(model, kind), rate)
	}
	return w.Owner.Post("/o/acme/prices", fields...)
}

func (w team) export(query string) [][]string {
	w.t.Helper()
	table, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(w.page("/costs.csv?"+query).Body, "\uFEFF"))).ReadAll()
	must(w.t, err)
	return table[1:]
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
