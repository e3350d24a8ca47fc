package commandlog_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/guard"
)

var benchRows = flag.Int("rows", 1_000_000, "the size of the log that BenchmarkLargeLog reads")

const (
	benchAgents  = 50
	benchSenders = 8
)

var benchCommands = []string{
	"go test ./internal/cart/... -run TestCheckout%d -count=1",
	"git diff --stat HEAD~%d",
	"npm run build -- --filter=web-%d 2>&1 | tail -40",
	"rg -n 'func applyDiscount%d' src/ --glob '!*_test.go'",
	"sed -n '1,%dp' src/checkout/payment_service.py",
	"cd services/api && python -m pytest tests/test_orders.py::test_case_%d -x -q",
}

// traffic makes up what agents send: mostly allowed calls, each with news of its ending if hasNews.
type traffic struct {
	server  *apptest.Server
	agents  []*apptest.Client
	hasNews bool
	sent    atomic.Int64
}

func newTraffic(b *testing.B, hasNews bool) *traffic {
	t := &traffic{server: apptest.Start(b), hasNews: hasNews}
	for range benchAgents {
		t.agents = append(t.agents, t.server.NewAgent())
	}
	return t
}

func (t *traffic) batch(first int64, size int) []byte {
	random, now := rand.New(rand.NewPCG(uint64(first), 0)), t.server.Store.Now().Time
	events := make([]api.Event, 0, size+1)
	for len(events) < size {
		n := first + int64(len(events))
		event := call(fmt.Sprintf("%011x%016x", n, random.Uint64()), fmt.Sprintf(benchCommands[random.IntN(len(benchCommands))], n))
		event.At, event.Task, event.Dir = now, fmt.Sprintf("SHOP-%d", n/100+1), "/home/developer/work/shop"
		ending := api.Event{ID: event.ID + "e", At: now, Of: event.ID, Outcome: api.Succeeded}
		switch luck := random.IntN(50_000); {
		case luck == 0:
			event.Verdict, ending.Outcome = guard.Ask, api.Expired
		case luck == 1:
			event.Verdict, ending.Outcome = guard.Deny, ""
		case luck < 2500:
			ending.Outcome = api.Failed
		}
		if events = append(events, event); t.hasNews && ending.Outcome != "" && len(events) < size {
			events = append(events, ending)
		}
	}
	body, _ := json.Marshal(api.EventBatch{Events: events})
	return body
}

// send posts events over HTTP from several agents at once. The clock keeps each below its ceilings.
func (t *traffic) send(events, size int) {
	var senders sync.WaitGroup
	end := t.sent.Load() + int64(events)
	for range benchSenders {
		senders.Go(func() {
			for next := t.sent.Add(int64(size)); next-int64(size) < end; next = t.sent.Add(int64(size)) {
				t.server.MoveClock(time.Duration(size) * time.Second)
				agent := t.agents[next/int64(size)%benchAgents]
				agent.Send(http.MethodPost, api.Prefix+"/commands", "application/json", bytes.NewReader(t.batch(next, size))).OK()
			}
		})
	}
	senders.Wait()
}

func BenchmarkIngest(b *testing.B) {
	for _, size := range []int{1, 20, 100, 500} {
		b.Run(fmt.Sprintf("batch=%d", size), func(b *testing.B) {
			traffic := newTraffic(b, true)
			b.ResetTimer()
			traffic.send(b.N*size, size)
			b.ReportMetric(float64(b.N*size)/b.Elapsed().Seconds(), "events/s")
		})
	}
}

// BenchmarkLargeLog reads a log as agents write it, and one of calls alone, which has twice as many to search.
func BenchmarkLargeLog(b *testing.B) {
	b.Run("news", func(b *testing.B) { benchPages(b, newTraffic(b, true)) })
	b.Run("calls", func(b *testing.B) { benchPages(b, newTraffic(b, false)) })
}

func benchPages(b *testing.B, traffic *traffic) {
	s, began := traffic.server, time.Now()
	traffic.send(*benchRows, 100)
	size, err := s.Store.Size(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	fmt.Printf("%d rows at %.0f a second, %d bytes each\n", *benchRows, float64(*benchRows)/time.Since(began).Seconds(), size/int64(*benchRows))

	owner := s.NewBrowser()
	owner.Get(s.Setup(apptest.OwnerEmail, "Acme", "Shop").SignInURL)
	middle := s.Store.Now().Add(-time.Duration(*benchRows/2) * time.Second)
	dates := strings.NewReplacer("DAY", middle.Format(time.DateOnly), "KEY", fmt.Sprintf("%d_1", middle.UnixMilli()))
	for _, query := range []string{
		"", "after=KEY", "verdict=allow", "verdict=deny", "outcome=succeeded", "outcome=expired", "outcome=declined",
		"verdict=deny&outcome=succeeded", "agent=7", "agent=7&outcome=failed&after=KEY", "agent=7&verdict=ask",
		"task=SHOP-7", "task=SHOP-7&agent=3&q=zebra", "from=DAY&to=DAY", "last=hour",
		"q=pytest", "q=zebra", "q=test+zebra", "q=zèbre", "q=zebra&agent=7", "q=zebra&outcome=succeeded", "q=pytest&verdict=deny",
	} {
		b.Run("?"+query, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				began := time.Now()
				owner.Get(s.ProjectURL + "/commands?" + dates.Replace(query)).OK()
				times = append(times, time.Since(began))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
		})
	}
}
