package approvals_test

import (
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/guard"
)

func TestARequestShowsAllThatItWouldAllow(t *testing.T) {
	w := start(t)
	long := "echo " + strings.Repeat("word ", 20000)
	w.request(risky(long + "\u202e\x1b[2K\r&& git reset\u00a0--hard <b>"))
	for _, page := range []string{"/", list, list + "/1", shop + "/tasks/SHOP-1"} {
		w.Owner.Get(page).Shows(long+"U+202E U+001B [2K U+000D && git reset U+00A0 --hard <b>", "/home/dev/shop", "Agent 1", "SHOP-1",
			"15 min left", "Deletes 2 files", "Risky command. It would lose work", "Allow once", "Decline").
			Lacks("\u202e", "\x1b", "for this task", "stopped waiting")
	}
}

func TestAWriteShowsItsMeasures(t *testing.T) {
	w := start(t)
	request := ordinary("/home/dev/shop/cart.py")
	request.Kind, request.Tool = guard.Write, "Edit"
	request.Change = &api.Change{Fingerprint: "9f2c41", Files: 1, LinesAdded: 12, LinesRemoved: 3, Bytes: 640}
	w.request(request)
	w.Owner.Get(list).Shows("cart.py", "9f2c41", "1 file, 12 lines added, 3 removed, 640 bytes", "belay-agent show 1")
}

func TestAnApprovalIsForOneCallOnce(t *testing.T) {
	w := start(t)
	request := risky("git reset --hard")
	held := w.answers(request, api.ApprovalPending)
	w.use(held, request, "early").Fails(api.Conflict)

	decided := make(chan *apptest.Reply)
	go func() { decided <- w.agent.Get(apiPath(held) + "?wait=25") }()
	w.Owner.Post(held.URL+"/allow", "from", list).OK().Shows("Allowed git reset --hard by Owner")
	if got := apptest.Decode[api.Approval](<-decided); got.State != api.ApprovalAllowed || got.DecidedBy != "Owner" {
		t.Fatalf("the waiting agent gets %+v", got)
	}

	otherDir, otherCommand, otherSecret := request, request, request
	otherDir.Dir += "/web"
	otherCommand.Command += " "
	otherSecret.Fingerprint = "other"
	for _, other := range []api.ApprovalRequest{otherDir, otherCommand, otherSecret} {
		w.use(held, other, "other").Fails(api.Conflict)
		w.answers(other, api.ApprovalPending)
	}
	stranger := w
	stranger.agent = w.NewAgent()
	stranger.use(held, request, "stranger").Fails(api.NotFound)
	stranger.answers(request, api.ApprovalPending)

	w.use(held, request, "first").OK()
	w.use(held, request, "first").OK()
	w.use(held, request, "second").Fails(api.Conflict)
	w.answers(request, api.ApprovalPending)
}

func TestADeclineCarriesItsReason(t *testing.T) {
	w := start(t)
	request := risky("git clean -fd")
	held := w.request(request)
	w.Owner.Post(held.URL+"/decline", "reason", " Those drafts are mine. ").OK()
	if got := apptest.Decode[api.Approval](w.use(held, request, "use")); got.State != api.ApprovalDeclined || got.Reason != "Those drafts are mine." {
		t.Errorf("the agent gets %+v", got)
	}
	w.Owner.Get(shop+"/tasks/SHOP-1").Shows("Agent 1 was held at git clean -fd", "Owner declined git clean -fd", "Those drafts are mine.")
	w.answers(request, api.ApprovalPending)
}

func TestWhoDecides(t *testing.T) {
	w := start(t)
	member := w.Join("member@example.com", access.Member, "developer")
	held := w.request(risky("git reset --hard"))
	member.Get(list).Shows("git reset --hard").Lacks("Allow once")
	member.Get("/").Shows("Nothing needs you")
	member.Post(held.URL + "/allow").Is(http.StatusForbidden)
	member.Post(held.URL + "/decline").Is(http.StatusForbidden)
	for _, token := range []string{w.AgentToken, w.APIToken} {
		w.Client(token).Send(http.MethodPost, held.URL+"/allow", "", nil).Shows("Sign in")
		w.Client(token).Post(apiPath(held)+"/allow", nil).Fails(api.NotFound)
	}
	if state := w.look(held).State; state != api.ApprovalPending {
		t.Fatalf("the request is %s", state)
	}

	for name, decider := range map[string]*apptest.Browser{
		"Manager": w.Join("manager@example.com", access.Member, "manager"), "Admin": w.Join("admin@example.com", access.Admin),
	} {
		held := w.request(risky("git stash clear # " + name))
		decider.Post(held.URL + "/allow").OK()
		if got := w.look(held).DecidedBy; got != name {
			t.Errorf("the decider is %q, want %s", got, name)
		}
	}
}

func TestTheFirstDecisionWins(t *testing.T) {
	w := start(t)
	held := w.request(risky("git reset --hard"))
	var wins atomic.Int32
	var deciders sync.WaitGroup
	for i := range 20 {
		deciders.Go(func() {
			action, state := []string{"/allow", "/decline"}[i%2], []api.ApprovalState{api.ApprovalAllowed, api.ApprovalDeclined}[i%2]
			if w.Owner.Post(held.URL+action).Status == http.StatusOK {
				wins.Add(1)
				if got := w.look(held).State; got != state {
					t.Errorf("%s won, but the request is %s", action, got)
				}
			}
		})
	}
	deciders.Wait()
	if wins.Load() != 1 {
		t.Errorf("%d decisions won", wins.Load())
	}
}

func TestARequestExpiresAfterFifteenMinutes(t *testing.T) {
	w := start(t)
	request := risky("git reset --hard")
	held := w.request(request)
	w.Advance(15*time.Minute - time.Millisecond)
	if again := w.answers(request, api.ApprovalPending); again.ID != held.ID {
		t.Errorf("the retry made request %d", again.ID)
	}
	w.MoveClock(time.Millisecond)
	w.Owner.Post(held.URL + "/allow").Is(http.StatusConflict).Shows("expired")
	if state := w.look(held).State; state != api.ApprovalExpired {
		t.Errorf("the request is %s", state)
	}
	w.answers(request, api.ApprovalPending)
}

func TestALateDecisionWaitsForTheRetry(t *testing.T) {
	w := start(t)
	request := risky("git reset --hard")
	left, killed := w.request(request), w.request(risky("git clean -fd"))
	w.agent.Post(apiPath(left)+"/leave", nil).OK()
	w.Owner.Get(left.URL).Shows("stopped waiting")
	w.Owner.Get(killed.URL).Lacks("stopped waiting")
	w.Advance(time.Minute)
	w.Owner.Get(killed.URL).Shows("stopped waiting")
	w.look(killed)
	w.Owner.Get(killed.URL).Lacks("stopped waiting")

	w.Owner.Post(left.URL + "/allow").OK()
	w.Restart()
	w.Advance(time.Hour)
	w.answers(request, api.ApprovalAllowed)
	w.Advance(23 * time.Hour)
	w.use(left, request, "stale").Fails(api.Conflict)
	w.answers(request, api.ApprovalPending)
}

func TestRequestsThatCannotBeShownTrulyAreRefused(t *testing.T) {
	w := start(t)
	for message, spoil := range map[string]func(*api.ApprovalRequest){
		"absolute path":         func(r *api.ApprovalRequest) { r.Dir = "shop" },
		"directory holds a NUL": func(r *api.ApprovalRequest) { r.Dir += "\x00" },
		"command holds a NUL":   func(r *api.ApprovalRequest) { r.Command += "\x00" },
		"longer than 131072":    func(r *api.ApprovalRequest) { r.Command = strings.Repeat("é", api.MaxCommandLength+1) },
		"fingerprint is":        func(r *api.ApprovalRequest) { r.Fingerprint = "" },
		"rule must be":          func(r *api.ApprovalRequest) { r.Rule = guard.StopPattern },
	} {
		request := risky("git reset --hard")
		spoil(&request)
		w.agent.Post("/approvals", request).Fails(api.Invalid).Shows(message)
	}
	w.Client(w.APIToken).Post("/approvals", risky("ls")).Fails(api.Forbidden)
	w.Owner.Get(list).Shows("No agent is held")
}

func TestTheServerMasksAgain(t *testing.T) {
	w := start(t)
	const password = "hunter2hunter2"
	request := ordinary("psql postgres://app:" + password + "@db/shop")
	request.Grant.Key = "key"
	request.Reason, request.Purpose, request.Effects = request.Command, request.Command, []string{request.Command}
	held := w.request(request)
	w.Owner.Post(held.URL+"/allow", "reach", "always").OK()
	for _, page := range []string{held.URL, list + "/grants", shop + "/tasks/SHOP-1", "/o/acme/activity"} {
		w.Owner.Get(page).Shows("postgres://app:").Lacks(password)
	}
	w.use(held, request, "use").OK()
}
