package costs_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"belay/internal/api"
	"belay/internal/costs"
)

func TestAReplyCountsOnceWithItsHighestCounts(t *testing.T) {
	w := start(t)
	key := w.take("Cart", "bug")
	first := w.reply(key, "large", api.Tokens{Input: 1000, Output: 1, CacheRead: 50_000, CacheWrite: 700})
	grown, copied := first, first
	grown.Output, copied.Task, copied.Model = 234, "", "other"
	w.send(first, first, grown).OK()
	w.Restart()
	w.send(grown, copied, first).OK()

	w.page("/tasks/" + key).Shows("Live tokens 1,234 cache 50,700")
	w.page("/costs").Shows("Live tokens 1,234 1,000 in · 234 out", "50,000 read · 700 written").Lacks("Outside any task", ">other<")
}

func TestUsageOfNoTaskOfTheAgentsIsOutsideAnyTask(t *testing.T) {
	w := start(t)
	others := w.by(w.NewAgent(), api.Metered).take("Not ours", "bug")
	w.spend("", 1)
	w.spend("SHOP-99", 20)
	w.spend(others, 300)
	w.page("/costs").Shows("Outside any task 321").Lacks("Not ours")
	w.page("/tasks/" + others).Shows("Live tokens unknown")
}

func TestAClockThatIsAheadLosesNothing(t *testing.T) {
	w := start(t)
	reply := w.reply("", "large", api.Tokens{Output: 77})
	reply.At = reply.At.AddDate(1, 0, 0)
	w.send(reply).OK()
	w.page("/costs?period=day").Shows("Live tokens 77")
}

func TestABadBatchIsRefusedWhole(t *testing.T) {
	w := start(t)
	good := w.reply("", "large", api.Tokens{Input: 5})
	for phrase, spoil := range map[string]func(*api.Reply){
		"id is missing":    func(r *api.Reply) { r.ID = " " },
		"the limit is 128": func(r *api.Reply) { r.Model = strings.Repeat("m", 129) },
		"needs a time":     func(r *api.Reply) { r.At = time.Time{} },
		"from 0 to":        func(r *api.Reply) { r.CacheRead = -1 },
		"1000000000":       func(r *api.Reply) { r.Input = 1 << 62 },
	} {
		bad := w.reply("", "large", api.Tokens{Input: 5})
		spoil(&bad)
		w.send(good, bad).Fails(api.Invalid).Shows(phrase)
	}
	w.send(slices.Repeat([]api.Reply{good}, api.MaxReplies+1)...).Fails(api.Invalid)
	w.agent.Post("/usage", api.Usage{Billing: "free"}).Fails(api.Invalid).Shows("metered, subscription")
	w.page("/costs").Shows("No usage was reported for this week")
}

func TestAFloodOfUsageWaitsAndABacklogStillGetsThrough(t *testing.T) {
	w := start(t)
	backlog := make([]api.Reply, costs.RepliesAtOnce+2*api.MaxReplies)
	for i := range backlog {
		backlog[i] = w.reply("", "large", api.Tokens{Output: 1})
	}
	batches := slices.Collect(slices.Chunk(backlog, api.MaxReplies))
	for _, batch := range batches[:len(batches)-1] {
		w.send(batch...).OK()
	}
	w.send(batches[len(batches)-1]...).Fails(api.RateLimited).Shows("1200 replies a minute", "Try again in 25 seconds")
	w.by(w.NewAgent(), api.Metered).spend("", 7)

	w.MoveClock(26 * time.Second)
	for _, batch := range batches {
		w.send(batch...).OK()
	}
	w.page("/costs").Shows("Live tokens 11,007")
}
