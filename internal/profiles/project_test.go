package profiles_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/guard"
)

const expiryPath = shopTrust + "/expiry"

func TestManagersChooseAndMembersRead(t *testing.T) {
	w := start(t)
	member := w.Join("member@example.com", access.Member, "developer")
	member.Get(shopTrust).OK().Shows("Agents work under Standard", "Work in the project", "After 15 min a request expires").Lacks("/switch/", expiryPath)
	member.Get(shopTrust + "/switch/full").Is(http.StatusForbidden)
	member.Post(shopTrust+"/switch/full", "reviewed", "standard.0-full.0").Is(http.StatusForbidden)
	member.Post(expiryPath, "expiry", "1", "expiry_allows", "on").Is(http.StatusForbidden)
	w.Join("other@example.com", access.Member).Get(shopTrust).Is(http.StatusNotFound)

	manager := w.Join("manager@example.com", access.Member, "manager")
	w.open(manager, shopTrust+"/switch/strict").send().OK().Shows("Agents work under Strict")
	manager.Get(shopTrust + "/switch/strict").OK().Shows("has this profile already")
	manager.Get(shopTrust + "/switch/lax").Is(http.StatusNotFound)
	w.activity().Shows("Manager switched the profile from Standard to Strict").Lacks("Full")
}

func TestASwitchIsReviewedAgainIfTheRulesChangedMeanwhile(t *testing.T) {
	w := start(t)
	w.makeCareful()
	const path = shopTrust + "/switch/1"
	reviewed := w.open(w.Owner, path)
	w.open(w.Owner, carefulPath).send("level", "full").OK()

	again := reviewed.send().Is(http.StatusConflict).Shows("Someone changed the rules", "From Standard to Full")
	if got := w.inForce(); got.Level != guard.Standard {
		t.Fatalf("the agent has %+v, which nobody reviewed", got)
	}
	w.formOn(w.Owner, again, path).send().OK().Shows("Agents work under Careful")
}

func TestAnyMemberTriesACommandUnderTheProjectsProfile(t *testing.T) {
	w := start(t)
	w.makeCareful("need_approval", "^make deploy")
	w.assign(shopTrust, "1")
	member := w.Join("member@example.com", access.Member, "developer")
	tester := w.open(member, shopTrust)
	tester.send("command", "make deploy").OK().Shows("Agents work under Careful", "Needs approval Profile rule")
	tester.send("command", "ls").Shows("Allowed General rule").Lacks("can differ")
	tester.send("command", "cat ~/.ssh/id_ed25519").Shows("Forbidden Stop pattern")
	tester.send("command", "./clean.sh; git push").Shows("can differ", "what is in clean.sh", "which branch is checked out")
	tester.send("command", "rm -rf src").Shows("Needs approval Risky command", "whether work would be lost")
	tester.send("command", " \r\n").Shows("Nothing is run")

	member.Header.Set("HX-Request", "true")
	tester.send("command", "make deploy").OK().Shows("Needs approval").Lacks("<html")
}

func TestExpirySettingsGovernRequests(t *testing.T) {
	w := start(t)
	settings := w.formOn(w.Owner, w.Owner.Get(shopTrust), expiryPath)
	saved := w.formOn(w.Owner, settings.send("expiry", "1,5 h", "expiry_allows", "on").OK(), expiryPath)
	if saved.values.Get("expiry") != "1 h 30 min" || !saved.values.Has("expiry_allows") {
		t.Errorf("the form holds %v", saved.values)
	}
	w.activity().Shows("Owner changed unanswered requests from “refused after 15 min” to “allowed after 1 h 30 min”")

	agent := w.Client(w.AgentToken)
	for rule, want := range map[guard.Rule]api.ApprovalState{
		guard.ProfileList: api.ApprovalAllowed, guard.GeneralRule: api.ApprovalAllowed,
		guard.Risky: api.ApprovalExpired, guard.ProtectedPath: api.ApprovalExpired,
	} {
		request := api.ApprovalRequest{HeldCall: api.HeldCall{Call: api.Call{Command: "make", Dir: "/shop"}, Fingerprint: string(rule)}, Rule: rule}
		path := fmt.Sprint("/approvals/", apptest.Decode[api.Approval](agent.Post("/approvals", request)).ID)
		state := func() api.ApprovalState { return apptest.Decode[api.Approval](agent.Get(path)).State }
		w.Advance(89 * time.Minute)
		early := state()
		w.Advance(time.Minute)
		if late := state(); early != api.ApprovalPending || late != want {
			t.Errorf("under the rule %s a request is %s, then %s; want %s", rule, early, late, want)
		}
	}
}

func TestARefusedExpiryIsKeptInTheFormAndNotSaved(t *testing.T) {
	w := start(t)
	refused := w.formOn(w.Owner, w.Owner.Get(shopTrust), expiryPath).send("expiry", "2 days", "expiry_allows", "on")
	kept := w.formOn(w.Owner, refused.Is(http.StatusUnprocessableEntity).Shows("from 1 minute to 24 hours"), expiryPath).values
	if kept.Get("expiry") != "2 days" || !kept.Has("expiry_allows") {
		t.Errorf("the form holds %v", kept)
	}
	if saved := w.formOn(w.Owner, w.Owner.Get(shopTrust), expiryPath).values; saved.Get("expiry") != "15 min" || saved.Has("expiry_allows") {
		t.Errorf("the project has %v", saved)
	}
}
