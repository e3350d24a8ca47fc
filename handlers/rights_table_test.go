package handlers_test

// crowd is a set of kinds of actor.
type crowd uint

// The kinds of actor. Whatever a route names belongs to Acme's project Shop,
// and to neither the member nor the manager unless its fixture says so.
const (
	nobody   crowd = 1 << iota
	outsider       // in Acme, but not in Shop
	rival          // the owner of another organisation
	member
	manager
	admin
	owner
	script // the owner's personal token
	agent
	revokedAgent
	rivalAgent

	noOne     crowd = 0
	everyone        = rivalAgent<<1 - 1
	admins          = admin | owner
	leads           = manager | admins
	team            = member | leads
	staff           = outsider | team
	signedIn        = rival | staff
	anyAgent        = agent | rivalAgent // each in its own project
	ownTokens       = script | agent
	anyToken        = script | anyAgent
)

// right says who may use a route. A {name} stands for a fresh fixture of that
// name. The body is JSON under /api, and elsewhere a form.
type right struct {
	may   crowd
	route string
	body  string
}

const heldCall = `"command": "make deploy-{n}", "dir": "/repo", "fingerprint": "{n}"`

var rights = []right{
	{everyone, "GET /healthz", ""},
	{everyone, "GET /static/{asset}", ""},
	{noOne, "GET /metrics", ""}, // it has a token of its own
	{signedIn, "GET /", ""},
	{signedIn, "GET /events", ""},

	// Holding a link is the permission to use it.
	{noOne, "GET /welcome/{welcome}", ""},
	{noOne, "POST /welcome/{welcome}", "name=Late&email=late@example.com&organisation=Late&project=Late"},
	{everyone, "GET /signin", ""},
	{everyone, "POST /signin", "email=new{n}@example.com"},
	{everyone, "GET /signin/code", ""},
	{everyone, "POST /signin/code", "code={code}"},
	{everyone, "GET /signin/link/{link}", ""},
	{everyone, "POST /signin/link/{link}", ""},
	{everyone, "GET /signin/setup/{setupLink}", ""},
	{everyone, "POST /signin/setup/{setupLink}", ""},
	{everyone, "GET /signin/with/{provider}", ""},
	{noOne, "GET /signin/with/{provider}/callback", ""}, // none of them left for it
	{everyone, "GET /invitations/{invitationLink}", ""},
	{everyone, "POST /invitations/{invitationLink}", "name=New"},
	{everyone, "GET /files/{fileTicket}/{asset}", ""},

	{signedIn, "POST /signout", "from=/account"},
	{signedIn, "GET /account", ""},
	{signedIn, "POST /account/name", "name=Renamed"},
	{signedIn, "POST /account/sessions/end", ""},
	{signedIn, "POST /account/sessions/{n}/end", ""}, // another's is left alone
	{signedIn, "POST /account/identities/{n}/unlink", ""},
	{team, "POST /account/tokens", "name=Script&project=1"},
	{owner, "POST /account/tokens/{token}/revoke", ""},
	{member, "POST /account/invitations/{membersInvitation}/accept", ""},
	{member, "POST /account/invitations/{membersInvitation}/decline", ""},
	{owner | rival, "POST /orgs", "name=Lab"},

	{everyone, "GET /worker.js", ""},
	{everyone, "GET /offline", ""},
	{everyone, "GET /unsubscribe/{unsubscribeLink}", ""},
	{everyone, "POST /unsubscribe/{unsubscribeLink}", ""},
	{signedIn, "GET /notifications", ""},
	{signedIn, "GET /notifications/latest", ""},
	{signedIn, "POST /notifications/read", "newest={n}"},
	{owner, "POST /notifications/{notice}/open", ""},
	{signedIn, "GET /account/notifications", ""},
	{signedIn, "POST /account/notifications/digest", "hour=9&zone=UTC"},
	{signedIn, "POST /account/notifications/devices", "{subscription}"},
	{signedIn, "POST /account/notifications/link", "app=telegram"},
	{owner, "POST /account/notifications/{device}/switch", "to=off"},
	{owner, "POST /account/notifications/{device}/test", ""},
	{owner, "POST /account/notifications/{device}/remove", ""},
	{leads, "POST /p/acme/shop/slack/remove", ""},

	{staff, "GET /o/acme", ""},
	{staff, "GET /o/acme/people", ""},
	{staff, "GET /o/acme/activity", ""},
	{admins, "GET /o/acme/server", ""},
	{admins, "POST /o/acme/name", "name=Acme"},
	{admins, "POST /o/acme/projects", "name=Site {n}"},
	{admins, "POST /o/acme/people/{colleague}/rank", "rank=admin"},
	{admins, "POST /o/acme/people/{colleague}/remove", ""},
	{admins, "POST /o/acme/invitations", "email=new{n}@example.com"},
	{admins, "POST /o/acme/invitations/{invitation}/withdraw", ""},
	{staff, "GET /o/acme/profiles", ""},
	{staff, "GET /o/acme/profiles/{profile}", ""},
	{admins, "GET /o/acme/profiles/new", ""},
	{admins, "POST /o/acme/profiles/new", "name=New {n}&level=standard"},
	{admins, "POST /o/acme/profiles/try", "name=Draft&level=standard&command=ls"},
	{admins, "POST /o/acme/profiles/{profile}", "name=Edited {n}&level=strict&version=1"},
	{admins, "POST /o/acme/profiles/{profile}/delete", ""},

	{team, "GET /p/acme/shop", ""},
	{leads, "GET /p/acme/shop/settings", ""},
	{leads, "POST /p/acme/shop/name", "name=Shop"},
	{team, "GET /p/acme/shop/members", ""},
	{leads, "POST /p/acme/shop/members", "user={colleague}"},
	{leads, "POST /p/acme/shop/members/{teammate}", "role={role}"},
	{leads, "POST /p/acme/shop/members/{teammate}/remove", ""},
	{leads, "POST /p/acme/shop/roles", "name=New {n}"},
	{leads, "POST /p/acme/shop/roles/{role}", "name=Renamed {n}"},
	{leads, "POST /p/acme/shop/roles/{role}/delete", ""},

	{team, "GET /p/acme/shop/agents", ""},
	{team, "POST /p/acme/shop/agents", "name=New {n}&program=claude-code"},
	{team, "GET /p/acme/shop/costs", ""},
	{team, "GET /p/acme/shop/costs.csv", ""},
	{leads, "POST /p/acme/shop/costs/budget", "budget=200k"},
	{admins, "GET /o/acme/prices", ""},
	{admins, "POST /o/acme/prices", "currency=EUR"},
	{team, "GET /p/acme/shop/agents/{agent}", ""},
	{leads, "POST /p/acme/shop/agents/{agent}/billing", "billing=metered"},
	{team, "GET /p/acme/shop/agents/{agent}/connection", ""},
	{leads, "POST /p/acme/shop/agents/{agent}", "name=Renamed {n}"},
	{leads, "POST /p/acme/shop/agents/{agent}/pause", ""},
	{leads, "POST /p/acme/shop/agents/{agent}/resume", ""},
	{leads, "POST /p/acme/shop/agents/{agent}/revoke", ""},
	{team, "POST /p/acme/shop/agents/{membersAgent}/revoke", ""},
	{member, "POST /p/acme/shop/agents/{membersAgent}/token", "replaces={agentsToken}"},

	{team, "GET /p/acme/shop/tasks", ""},
	{team, "GET /p/acme/shop/tasks/new", ""},
	{team, "POST /p/acme/shop/tasks", "title=New&status=backlog"},
	{team, "GET /p/acme/shop/tasks/{task}", ""},
	{team, "GET /p/acme/shop/tasks/{task}/questions", ""},
	{team, "GET /p/acme/shop/tasks/{task}/approvals", ""},
	{team, "GET /p/acme/shop/tasks/{task}/commands", ""},
	{team, "GET /p/acme/shop/tasks/{task}/edit", ""},
	{team, "POST /p/acme/shop/tasks/{task}/edit", "title=Edited&was_title=" + confidential},
	{team, "POST /p/acme/shop/tasks/{task}/status", "status=cancelled"},
	{leads, "POST /p/acme/shop/tasks/{delivered}/status", "status=done"},
	{team, "POST /p/acme/shop/tasks/{task}/comments", "comment=Noted"},
	{team, "POST /p/acme/shop/tasks/{started}/report", "summary=Done"},
	{leads, "POST /p/acme/shop/tasks/{delivered}/accept", ""},
	{leads, "POST /p/acme/shop/tasks/{delivered}/send-back", "reason=Again"},
	{team, "POST /p/acme/shop/tasks/{task}/attachments", withFile},
	{team, "POST /p/acme/shop/tasks/{task}/attachments/{file}/delete", ""},
	{team, "GET /p/acme/shop/files/{file}", ""},

	{team, "GET /p/acme/shop/questions", ""},
	{admins, "POST /p/acme/shop/questions/{question}/answer", "answer=Yes"},
	{admins, "POST /p/acme/shop/questions/{question}/close", ""},
	{team, "GET /p/acme/shop/approvals", ""},
	{team, "GET /p/acme/shop/approvals/grants", ""},
	{team, "GET /p/acme/shop/approvals/{approval}", ""},
	{leads, "POST /p/acme/shop/approvals/{approval}/allow", ""},
	{leads, "POST /p/acme/shop/approvals/{approval}/decline", ""},
	{leads, "POST /p/acme/shop/approvals/grants/{grant}/withdraw", ""},
	{team, "GET /p/acme/shop/commands", ""},
	{team, "GET /p/acme/shop/commands.csv", ""},
	{team, "GET /p/acme/shop/commands/{command}", ""},

	{team, "GET /p/acme/shop/documents", ""},
	{team, "GET /p/acme/shop/documents/new", ""},
	{team, "POST /p/acme/shop/documents", "kind=text&title=New {n}&text=Words"},
	{team, "GET /p/acme/shop/documents/{document}", ""},
	{team, "GET /p/acme/shop/documents/{document}/edit", ""},
	{team, "POST /p/acme/shop/documents/{document}/edit", "kind=text&title=Edited {n}&text=Words&version=1"},
	{team, "POST /p/acme/shop/documents/{document}/delete", ""},
	{team, "POST /p/acme/shop/documents/notes", "text=Note {n}"},
	{team, "GET /p/acme/shop/documents/notes/{note}", ""},
	{team, "POST /p/acme/shop/documents/notes/{note}", "text=Edited {n}&version=1"},
	{team, "POST /p/acme/shop/documents/notes/{note}/delete", ""},

	{team, "GET /p/acme/shop/trust", ""},
	{team, "POST /p/acme/shop/trust", "command=ls"},
	{leads, "GET /p/acme/shop/trust/switch/{profile}", ""},
	{leads, "POST /p/acme/shop/trust/switch/{profile}", "reviewed={review}"},
	{leads, "POST /p/acme/shop/trust/expiry", "expiry=15"},
	{leads, "POST /p/acme/shop/trust/read-only", ""},

	{anyAgent, "GET /api/v1/agent", ""},
	{anyAgent, "POST /api/v1/agent", `{"program": "claude-code"}`},
	{anyAgent, "GET /api/v1/agent/stream", ""},
	{anyToken, "GET /api/v1/tasks", ""},
	{anyToken, "POST /api/v1/tasks", `{"title": "New"}`},
	{ownTokens, "GET /api/v1/tasks/{task}", ""},
	{script, "PATCH /api/v1/tasks/{task}", `{"priority": "high"}`},
	{ownTokens, "POST /api/v1/tasks/{claimed}/comments", `{"body": "Noted"}`},
	{ownTokens, "GET /api/v1/tasks/{claimed}/news", ""},
	{anyAgent, "POST /api/v1/claims", `{}`},
	{agent, "POST /api/v1/tasks/{claimed}/renew", ""},
	{agent, "GET /api/v1/tasks/{claimed}/claim", ""},
	{agent, "POST /api/v1/tasks/{claimed}/switch", `{"reason": "It needs a fix"}`},
	{anyAgent, "GET /api/v1/queue", ""},
	{ownTokens, "POST /api/v1/tasks/{underWay}/report", `{"summary": "Done"}`},
	{agent, "POST /api/v1/tasks/{claimed}/release", `{"reason": "Stuck"}`},
	{agent, "POST /api/v1/tasks/{claimed}/questions", `{"question": "Which?"}`},
	{ownTokens, "GET /api/v1/questions/{question}", ""},
	{ownTokens, "GET /api/v1/documents/{document}", ""},
	{anyAgent, "POST /api/v1/notes", `{"text": "Note {n}"}`},
	{anyAgent, "POST /api/v1/usage", `{"billing": "metered"}`},
	{ownTokens, "GET /api/v1/tasks/{task}/budget", ""},
	{agent, "POST /api/v1/tasks/{overBudget}/overrun", `{"explanation": "It was larger"}`},
	{anyAgent, "POST /api/v1/commands", `{"events": []}`},
	{anyAgent, "POST /api/v1/approvals", `{` + heldCall + `, "reason": "It deploys."}`},
	{agent, "GET /api/v1/approvals/{approval}", ""},
	{agent, "POST /api/v1/approvals/{approval}/leave", ""},
	{agent, "POST /api/v1/approvals/{allowed}/use", `{` + heldCall + `, "use_id": "first"}`},
	{anyAgent, "POST /api/v1/agent/limit", `{"seconds": 1}`},
}
