package approvals_test

import (
	"net/http"
	"testing"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/guard"
)

func TestWiderApprovalsAreOfferedOnlyWhereSafe(t *testing.T) {
	w := start(t)
	dangerous, protected, chain, taskless := ordinary("npm publish"), ordinary("rm .mcp.json"), ordinary("make && make test"), ordinary("make")
	dangerous.Rule, protected.Rule, chain.Grant.Single, taskless.Task = guard.Risky, guard.ProtectedPath, false, ""
	buttons := map[string]string{"task": "Allow for this task", "always": "Allow always in this project"}
	for _, c := range []struct {
		request api.ApprovalRequest
		offered string
	}{{dangerous, ""}, {protected, ""}, {chain, "task"}, {taskless, "always"}} {
		held := w.request(c.request)
		for reach, button := range buttons {
			if reach == c.offered {
				w.Owner.Get(held.URL).Shows(button)
				continue
			}
			w.Owner.Get(held.URL).Lacks(button)
			w.Owner.Post(held.URL+"/allow", "reach", reach).Is(http.StatusUnprocessableEntity)
		}
	}
}

func TestAGrantForATaskEndsWithTheWorkOnIt(t *testing.T) {
	w := start(t)
	request := ordinary("npm test")
	held := w.request(request)
	w.Owner.Post(held.URL+"/allow", "reach", "task").OK()
	w.use(held, request, "first").OK()
	w.use(w.answers(request, api.ApprovalAllowed), request, "second").OK()
	w.answers(ordinary("npm run build"), api.ApprovalPending)
	w.Owner.Get(list+"/grants").Shows("npm test", "For SHOP-1")
	w.Owner.Get(shop + "/tasks/SHOP-1").Shows("Owner allowed, for this task, npm test")

	bystander := w
	bystander.agent = w.NewAgent()
	bystander.answers(request, api.ApprovalPending)

	w.Owner.Post(shop+"/tasks/SHOP-1/status", "status", "done").OK()
	w.answers(request, api.ApprovalPending)
	w.Owner.Get(list + "/grants").Shows("No grants")
}

func TestAGrantForAlwaysCoversEveryAgentUntilWithdrawn(t *testing.T) {
	w := start(t)
	request := ordinary("npm test")
	w.Owner.Post(w.request(request).URL+"/allow", "reach", "always").OK()
	w.agent = w.NewAgent()
	ahead := w.answers(request, api.ApprovalAllowed)

	// The same command has become risky, as when a script that it runs changed.
	worse := request
	worse.Rule, worse.Fingerprint = guard.Risky, "changed"
	w.answers(worse, api.ApprovalPending)

	w.Join("member@example.com", access.Member, "developer").Post(list + "/grants/1/withdraw").Is(http.StatusForbidden)
	w.Owner.Post(list+"/grants/1/withdraw", "from", list+"/grants").OK().Shows("No grants")
	if state := w.look(ahead).State; state == api.ApprovalAllowed {
		t.Error("a call that the grant allowed ahead of time can still run")
	}
	w.answers(request, api.ApprovalPending)
}

// The call is the same, but files that it would destroy have appeared since.
func TestAnAnswerToAnOrdinaryCallDoesNotCoverItOnceItIsRisky(t *testing.T) {
	for _, reach := range []string{"once", "always"} {
		t.Run(reach, func(t *testing.T) {
			w := start(t)
			request := ordinary("git checkout .")
			w.Owner.Post(w.request(request).URL+"/allow", "reach", reach).OK()
			if reach == "always" {
				w.agent = w.NewAgent()
			}
			w.answers(request, api.ApprovalAllowed)
			request.Rule = guard.Risky
			held := w.answers(request, api.ApprovalPending)
			w.Owner.Post(held.URL + "/allow").OK()
			w.answers(request, api.ApprovalAllowed)
		})
	}
}
