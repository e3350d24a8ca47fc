package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/accounts"
	"belay/internal/api"
	"belay/internal/app"
	"belay/internal/approvals"
	"belay/internal/guard"
	"belay/internal/work"
)

const (
	teamAgents  = 50
	crowdAgents = 1000
	models      = 3
	history     = 30 * 24 * time.Hour
	// Each task leaves 100 rows in the log, 50 replies' usage and 10 entries in the feed.
	callsPerTask, commentsPerTask = 50, 5
	// openTasks are filed last and left for the measures.
	openTasks = 1000
)

var (
	subjects = []string{"checkout", "refund", "invoice", "search", "basket", "voucher", "shipping", "sign-up", "tax report", "stock level", "wish list"}
	commands = []string{
		"go test ./internal/cart/... -run TestCheckout%d -count=1",
		"git diff --stat HEAD~%d",
		"npm run build -- --filter=web-%d 2>&1 | tail -40",
		"rg -n 'func applyDiscount%d' src/ --glob '!*_test.go'",
		"sed -n '1,%dp' src/checkout/payment_service.py",
		"cd services/api && python -m pytest tests/test_orders.py::test_case_%d -x -q",
	}
)

// seeded is what the measures need to know of the database.
type seeded struct {
	Tasks int
	// Crowd are the tokens of a thousand agents in a project of their own.
	Crowd []string
}

// prepare fills the data directory. A copy in keep, if that is named, spares later runs the wait.
func (r *rig) prepare(tasks int, keep string) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	r.addr = listener.Addr().String()
	const description = "seeded.json"
	if keep != "" {
		if kept, err := os.ReadFile(filepath.Join(keep, description)); err == nil {
			r.seeded = decoded[seeded](kept)
			log.Printf("copying the database of %d tasks from %s", r.Tasks, keep)
			check(os.CopyFS(r.path("data"), os.DirFS(keep)))
			syscall.Sync() // or the first commits would wait for the copy
			check(listener.Close())
			return
		}
	}
	r.seed(listener, tasks)
	if keep != "" {
		check(os.CopyFS(keep, os.DirFS(r.path("data"))))
		check(os.WriteFile(filepath.Join(keep, description), must(json.Marshal(r.seeded)), 0o600))
	}
}

// seed plays a month of work through the API of a server whose clock it moves.
func (r *rig) seed(listener net.Listener, tasks int) {
	log.Printf("playing a month of work on %d tasks", tasks)
	var ago atomic.Int64
	ago.Store(int64(history))
	r.Tasks = tasks
	server := must(app.Open(r.ctx, app.Config{
		DataDir: r.path("data"), URL: "http://" + r.addr, Log: slog.New(slog.DiscardHandler), Console: io.Discard,
		Clock: func() time.Time { return time.Now().Add(-time.Duration(ago.Load())) },
	}))
	serving, stop := context.WithCancel(r.ctx)
	served := make(chan error)
	go func() { served <- server.Serve(serving, listener) }()
	defer func() {
		r.light.CloseIdleConnections()
		stop()
		check(<-served)
	}()

	account, owner, team := r.found(server, "Shop", teamAgents)
	r.account = account
	_, _, r.Crowd = r.found(server, "Crowd", crowdAgents)

	rounds := max(1, tasks/teamAgents)
	for round := range rounds {
		together(teamAgents, func(i int) { r.playTask(server, owner, team[i], round*teamAgents+i) })
		ago.Add(-int64(history) / int64(rounds))
	}
	for n := range openTasks {
		post(r, "/tasks", r.account.APIToken, sampleTask(n))
	}
	log.Printf("the database has %d MB", must(server.Store.Size(r.ctx))/1e6)
}

// found makes a project with that many agents, and returns their tokens.
func (r *rig) found(server *app.App, project string, agents int) (accounts.SetupResult, access.Scope, []string) {
	account := must(server.Accounts.Setup(r.ctx, accounts.Founding{Email: ownerEmail, Organisation: "Acme", Project: project}))
	person := access.Person(must(server.Store.UserByEmail(r.ctx, ownerEmail)))
	owner := must(access.Open(r.ctx, server.Store.Queries, person, must(server.Accounts.Bearer(r.ctx, account.APIToken)).Project.ID))
	tokens := []string{account.AgentToken}
	for len(tokens) < agents {
		draft := accounts.AgentDraft{Name: fmt.Sprint("Agent ", len(tokens)+1), Program: "claude-code"}
		tokens = append(tokens, must(server.Accounts.AddAgent(r.ctx, owner, draft)).Token)
	}
	return account, owner, tokens
}

func sampleTask(n int) api.NewTask {
	subject := subjects[n%len(subjects)]
	return api.NewTask{
		Title: fmt.Sprintf("Handle case %d of the %s", n, subject), Type: work.Types[n%len(work.Types)], Priority: db.PriorityNames[n/7%4],
		Description: fmt.Sprintf("The **%s** goes wrong in case %d.\n\n", subject, n) + strings.Repeat("- Reproduce it with a test, then mend `the cause`.\n", 8),
	}
}

func (r *rig) playTask(server *app.App, owner access.Scope, token string, n int) {
	post(r, "/tasks", token, sampleTask(n))
	key := decoded[api.Claim](post(r, "/claims", token, api.ClaimRequest{Hooked: true})).Task.Key
	task, now := "/tasks/"+key, server.Store.Now().Time
	post(r, "/commands", token, sampleEvents(now, key, n*callsPerTask, callsPerTask))
	post(r, "/usage", token, sampleUsage(now, key, n, callsPerTask))
	for range commentsPerTask {
		post(r, task+"/comments", token, api.NewComment{Body: "The failing test passes now, and I am looking at the *next* case."})
	}
	if n%10 == 0 {
		asked := decoded[api.Question](post(r, task+"/questions", token, api.NewQuestion{Question: "Round up or down?", Blocking: true}))
		check(server.Work.Answer(r.ctx, owner, db.ID(asked.ID), work.Answer{Words: "Down."}))
		call := api.HeldCall{Call: api.Call{Command: "git reset --hard", Dir: "/home/dev/shop"}, Fingerprint: key}
		held := decoded[api.Approval](post(r, "/approvals", token, api.ApprovalRequest{HeldCall: call, Task: key, Rule: guard.Risky}))
		check(server.Approvals.Allow(r.ctx, owner, db.ID(held.ID), approvals.Once))
	}
	post(r, task+"/report", token, api.Report{Summary: "Mended, with a test.", Branch: strings.ToLower(key)})
	r.send(http.MethodPatch, task, r.account.APIToken, []byte(`{"status": "done"}`))
}

// idMark is in every sample's ids, for a flood to replace.
const idMark = "~~~~~~~~"

func sampleUsage(at time.Time, task string, n, replies int) api.Usage {
	usage := api.Usage{Billing: api.Metered}
	for i := range replies {
		usage.Replies = append(usage.Replies, api.Reply{
			ID: fmt.Sprint(idMark, task, "/", i), At: at, Model: fmt.Sprint("model-", n%models), Task: task,
			Tokens: api.Tokens{Input: int64(n * 7919 % 3000), Output: 400, CacheRead: 60_000, CacheWrite: 2000},
		})
	}
	return usage
}

// sampleEvents are calls, each with news of its ending. A few fail, and very few are refused.
func sampleEvents(at time.Time, task string, first, calls int) (batch api.EventBatch) {
	for n := first; n < first+calls; n++ {
		call := api.Event{
			ID: fmt.Sprintf("%011x-%.8s%s", at.UnixMilli(), rand.Text(), idMark), At: at, Task: task, Verdict: guard.Allow,
			Call: api.Call{Command: fmt.Sprintf(commands[n%len(commands)], n), Dir: "/home/dev/shop"},
		}
		ending := api.Event{ID: call.ID + "e", At: at, Task: task, Of: call.ID, Outcome: api.Succeeded}
		if n%19 == 0 {
			ending.Outcome = api.Failed
		}
		if n%50_021 == 0 {
			call.Verdict, ending.Outcome = guard.Ask, api.Declined
		}
		batch.Events = append(batch.Events, call, ending)
	}
	return batch
}
