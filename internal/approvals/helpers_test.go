package approvals_test

import (
	"fmt"
	"testing"

	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/guard"
)

const (
	shop = "/p/acme/shop"
	list = shop + "/approvals"
)

// world is a server whose first agent holds the task SHOP-1.
type world struct {
	*apptest.Server
	t     *testing.T
	agent *apptest.Client
}

func start(t *testing.T) world {
	t.Helper()
	t.Parallel()
	s := apptest.Start(t)
	w := world{s, t, s.Client(s.AgentToken)}
	w.agent.Post("/tasks", api.NewTask{Title: "Fix the cart"}).OK()
	w.agent.Post("/claims", nil).OK()
	return w
}

func risky(command string) api.ApprovalRequest {
	return api.ApprovalRequest{
		HeldCall: api.HeldCall{Call: api.Call{Command: command, Dir: "/home/dev/shop"}, Fingerprint: fmt.Sprintf("%x", len(command))},
		Task:     "SHOP-1", Rule: guard.Risky, Reason: "it would lose work", Effects: []string{"deletes 2 files"},
	}
}

// ordinary is a request that may be allowed more widely.
func ordinary(command string) api.ApprovalRequest {
	request := risky(command)
	request.Rule, request.Grant = guard.GeneralRule, &api.GrantScope{Key: command, Label: command, Single: true}
	return request
}

func (w world) request(request api.ApprovalRequest) api.Approval {
	w.t.Helper()
	return apptest.Decode[api.Approval](w.agent.Post("/approvals", request))
}

// answers checks the state in which a request is made or found.
func (w world) answers(request api.ApprovalRequest, want api.ApprovalState) api.Approval {
	w.t.Helper()
	approval := w.request(request)
	if approval.State != want {
		w.t.Fatalf("%q is %s, want %s", request.Command, approval.State, want)
	}
	return approval
}

func (w world) look(approval api.Approval) api.Approval {
	w.t.Helper()
	return apptest.Decode[api.Approval](w.agent.Get(apiPath(approval)))
}

func (w world) use(approval api.Approval, request api.ApprovalRequest, useID string) *apptest.Reply {
	w.t.Helper()
	return w.agent.Post(apiPath(approval)+"/use", api.ApprovalUse{HeldCall: request.HeldCall, UseID: useID})
}

func apiPath(approval api.Approval) string { return fmt.Sprint("/approvals/", approval.ID) }
