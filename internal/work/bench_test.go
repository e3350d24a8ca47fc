package work_test

import (
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"belay/db"
	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/work"
)

// busyProject has 10,000 tasks, of which the newest 1,000 are not finished.
func busyProject(b *testing.B) *apptest.Server {
	s := apptest.Start(b)
	s.Write(func(tx *db.Tx) error {
		for i := range 10_000 {
			status := api.Done
			if i >= 9000 {
				status = []api.Status{api.Queued, api.Queued, api.Backlog, api.InReview}[i%4]
			}
			if _, err := tx.CreateTask(b.Context(), db.CreateTaskParams{
				ProjectID: s.Project.Project.ID, Number: int64(i + 1), Status: status, Priority: db.Priority(i / 7 % 4),
				Type: work.Types[i%len(work.Types)], CreatedAt: tx.Now, UpdatedAt: tx.Now,
				Title: fmt.Sprintf("Handle case %d of the checkout", i), Description: strings.Repeat(fmt.Sprintf("Step %d goes **wrong**. ", i), 40),
			}); err != nil {
				return err
			}
		}
		return nil
	})
	return s
}

// withClients shares b.N calls among eight clients.
func withClients(b *testing.B, call func()) {
	b.SetParallelism(max(1, 8/runtime.GOMAXPROCS(0)))
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			call()
		}
	})
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "calls/s")
}

// The target is 20 ms for each, and 1,500 a second for the task list.
func BenchmarkPages(b *testing.B) {
	s := busyProject(b)
	for _, page := range []string{
		"/", shop + "/tasks", shop + "/tasks?view=board", shop + "/tasks?status=cancelled", shop + "/tasks?status=all&assignee=developer",
		shop + "/tasks?q=checkout", shop + "/tasks?q=nowhere", shop + "/tasks?view=board&q=checkout", shop + "/tasks/SHOP-9500",
	} {
		b.Run(strings.TrimPrefix(page, shop), func(b *testing.B) {
			withClients(b, func() {
				response, err := s.Owner.HTTP.Get(s.URL + page)
				if err != nil {
					b.Error(err)
					return
				}
				defer response.Body.Close()
				if _, err := io.Copy(io.Discard, response.Body); err != nil || response.StatusCode != http.StatusOK {
					b.Error(response.Status, err)
				}
			})
		})
	}
}

// The target is 1,500 a second.
func BenchmarkDurableComments(b *testing.B) {
	s := busyProject(b)
	agent := s.Client(s.AgentToken)
	withClients(b, func() { agent.Post("/tasks/SHOP-9500/comments", api.NewComment{Body: "The tests pass now."}).OK() })
}

func BenchmarkClaimAndRequeue(b *testing.B) {
	s := busyProject(b)
	agent := s.Client(s.AgentToken)
	withClients(b, func() {
		key := apptest.Decode[api.Claim](agent.Post("/claims", nil)).Task.Key
		if err := s.Work.Move(b.Context(), s.Project, key, api.Queued); err != nil {
			b.Error(err)
		}
	})
}
