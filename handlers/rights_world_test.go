package handlers_test

import (
	"cmp"
	"database/sql"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"belay/db"
	"belay/internal/access"
	"belay/internal/accounts"
	"belay/internal/api"
	"belay/internal/app"
	"belay/internal/apptest"
	"belay/internal/guard"
	"belay/internal/notify/notifytest"
	"belay/internal/outbox"
)

// confidential is in the text of what belongs to the project.
const confidential = "Confidential"

// actor has either an address or a token, or is nobody.
type actor struct {
	kind         crowd
	name         string
	email, token string
}

// world is one server with every kind of actor, in which fixtures are made on demand.
type world struct {
	*apptest.Server
	t      *testing.T
	file   *sql.DB
	actors []actor
	device *notifytest.Subscriber
	// made holds the fixtures of the request at hand, which actor sends from browser.
	made    map[string]string
	serial  int
	actor   actor
	browser *apptest.Browser
	// script and agent make fixtures through the API.
	script, agent *apptest.Client
}

func startWorld(t *testing.T) *world {
	device := notifytest.StartSubscriber(t)
	s := apptest.Start(t, func(config *app.Config) {
		config.Channels = app.Channels{PushURL: device.URL, TelegramToken: notifytest.TelegramToken, TelegramURL: notifytest.StartTelegram(t, config.Clock).URL}
		config.MetricsToken = "metrics"
		config.People.GitHub = app.Registration{ClientID: "id", ClientSecret: "secret", URL: config.URL}
	})
	w := &world{Server: s, t: t, device: device, script: s.Client(s.APIToken), agent: s.Client(s.AgentToken)}
	var err error
	w.file, err = sql.Open("sqlite3", "file:"+filepath.Join(s.Config.DataDir, db.FileName)+"?_query_only=on")
	w.must(err)
	t.Cleanup(func() { w.file.Close() })

	s.Join("outsider@example.com", access.Member)
	s.Join("member@example.com", access.Member, "developer")
	s.Join("manager@example.com", access.Member, "manager")
	s.Join("admin@example.com", access.Admin)
	revoked := s.NewAgent().Token
	s.Owner.Post(s.Project.Path("agents", w.newest("agents"), "revoke")).OK()
	w.actors = []actor{
		{nobody, "nobody", "", ""},
		{outsider, "an outsider", "outsider@example.com", ""},
		{rival, "another organisation's owner", "rival@example.com", ""},
		{member, "a member", "member@example.com", ""},
		{manager, "a manager", "manager@example.com", ""},
		{admin, "an admin", "admin@example.com", ""},
		{owner, "the owner", apptest.OwnerEmail, ""},
		{script, "a personal token", "", s.APIToken},
		{agent, "an agent", "", s.AgentToken},
		{revokedAgent, "a revoked agent", "", revoked},
		{rivalAgent, "another organisation's agent", "", s.Setup("rival@example.com", "Rival", "Other").AgentToken},
	}
	return w
}

// browserOf signs in afresh, since some routes end or change the session.
func (w *world) browserOf(who actor) *apptest.Browser {
	browser := w.NewBrowser()
	if who.token != "" {
		browser.Header.Set("Authorization", "Bearer "+who.token)
	} else if who.email != "" {
		w.Write(func(tx *db.Tx) error {
			user, err := tx.UserByEmail(w.t.Context(), who.email)
			w.must(err)
			session, err := w.Accounts.StartSession(w.t.Context(), tx, user.ID, accounts.Browser{})
			site, _ := url.Parse(w.URL)
			browser.HTTP.Jar.SetCookies(site, []*http.Cookie{{Name: "belay_session", Value: session}})
			return err
		})
	}
	return browser
}

// post sends a fixture's form as the person with this address.
func (w *world) post(email, address string, fields ...string) *apptest.Reply {
	w.t.Helper()
	browser := w.browserOf(actor{email: email})
	defer browser.HTTP.CloseIdleConnections()
	browser.HTTP.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	reply := browser.Post(address, fields...)
	if reply.Status != http.StatusSeeOther {
		reply.OK()
	}
	return reply
}

// add is post by the owner, and returns the id of the row that it added to the table.
func (w *world) add(table, address string, fields ...string) string {
	w.t.Helper()
	w.post(apptest.OwnerEmail, address, fields...)
	return w.newest(table)
}

func (w *world) newest(table string) (id string) {
	w.t.Helper()
	w.must(w.file.QueryRowContext(w.t.Context(), "SELECT max(id) FROM "+table).Scan(&id))
	return id
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) forget() {
	w.serial++
	w.made = map[string]string{"n": strconv.Itoa(1_000_000 + w.serial)}
}

func (w *world) fill(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(name string) string { return w.id(strings.Trim(name, "{}")) })
}

func (w *world) id(name string) string {
	if w.made[name] == "" {
		w.made[name] = w.accountFixture(name) + w.noticeFixture(name) + w.projectFixture(name)
	}
	if w.made[name] == "" {
		w.t.Fatalf("there is no fixture %s", name)
	}
	return w.made[name]
}

func (w *world) lastPrinted(pattern string) string {
	w.Settle(outbox.Mail)
	found := regexp.MustCompile(pattern).FindAllString(w.Output.String(), -1)
	return path.Base(found[len(found)-1])
}

func (w *world) accountFixture(name string) string {
	n, shop := w.made["n"], w.Project.Path
	newcomer := "new" + n + "@example.com"
	switch name {
	case "asset":
		return "belay.css"
	case "provider":
		return "github"
	case "welcome":
		return w.lastPrinted(`/welcome/\w+`)
	case "code":
		w.id("invitation")
		w.browser.Post("/signin", "email", newcomer).OK()
		return w.lastPrinted(`(?m)^\d{6}$`)
	case "link":
		w.id("code")
		return w.lastPrinted(`/signin/link/\w+`)
	case "setupLink":
		return path.Base(w.Setup(newcomer, "New", "New").SignInURL)
	case "invitationLink":
		return w.post(apptest.OwnerEmail, "/o/acme/invitations", "email", newcomer).Find(`/invitations/(\w{26})`)
	case "invitation":
		w.id("invitationLink")
		return w.newest("invitations")
	case "membersInvitation":
		return w.add("invitations", w.post(apptest.OwnerEmail, "/orgs", "name", "Lab").Header.Get("Location")+"/invitations", "email", "member@example.com")
	case "token":
		return w.add("tokens", "/account/tokens", "name", confidential, "project", "1")
	case "colleague":
		w.Join(newcomer, access.Member)
		return w.UserID(newcomer)
	case "teammate":
		w.Join(newcomer, access.Member, "developer")
		return w.UserID(newcomer)
	case "role":
		return w.add("roles", shop("roles"), "name", confidential+n)
	case "agent":
		return w.add("agents", shop("agents"), "name", confidential+n, "program", "claude-code")
	case "membersAgent":
		w.post("member@example.com", shop("agents"), "name", confidential+n, "program", "claude-code")
		return w.newest("agents")
	case "agentsToken":
		return w.newest("tokens")
	case "profile":
		return w.add("profiles", "/o/acme/profiles/new", "name", "Profile "+n, "level", "standard")
	case "review":
		return w.browserOf(actor{email: apptest.OwnerEmail}).Get(shop("trust", "switch", w.id("profile"))).Find(`name="reviewed" value="([^"]+)"`)
	}
	return ""
}

func (w *world) noticeFixture(name string) string {
	switch name {
	case "notice": // for the owner
		w.id("approval")
		return w.newest("notices")
	case "subscription":
		return url.Values{"endpoint": {w.device.Endpoint}, "p256dh": {w.device.PublicKey}, "auth": {w.device.AuthKey}}.Encode()
	case "device": // the owner's
		return w.add("contacts", "/account/notifications/devices", "endpoint", w.device.Endpoint, "p256dh", w.device.PublicKey, "auth", w.device.AuthKey)
	case "unsubscribeLink":
		link, err := w.Notify.UnsubscribeURL(w.t.Context(), 1)
		w.must(err)
		return path.Base(link)
	}
	return ""
}

func (w *world) projectFixture(name string) string {
	n, shop := w.made["n"], w.Project.Path
	conversation := w.agent.With(api.ConversationHeader, n)
	switch name {
	case "task":
		return apptest.Decode[api.Task](w.script.Post("/tasks", api.NewTask{Title: confidential, Status: api.Backlog})).Key
	case "claimed":
		w.script.Post("/tasks", api.NewTask{Title: confidential}).OK()
		return apptest.Decode[api.Claim](conversation.Post("/claims", struct{}{})).Task.Key
	case "delivered":
		conversation.Post("/tasks/"+w.id("claimed")+"/report", api.Report{Summary: confidential}).OK()
		return w.id("claimed")
	case "overBudget":
		w.Write(func(tx *db.Tx) error { return tx.SaveBudget(w.t.Context(), w.Project.Project.ID, 1) })
		reply := api.Reply{ID: w.id("claimed"), At: w.Store.Now().Time, Model: "model", Task: w.id("claimed"), Tokens: api.Tokens{Input: 2}}
		conversation.Post("/usage", api.Usage{Replies: []api.Reply{reply}}).OK()
		return reply.Task
	case "underWay":
		if w.actor.kind == script {
			return w.id("started")
		}
		return w.id("claimed")
	case "started": // by hand: by the person who acts, or if they cannot by the member
		starter := "member@example.com"
		if w.actor.kind&(team|script) != 0 {
			starter = cmp.Or(w.actor.email, apptest.OwnerEmail)
		}
		w.post(starter, shop("tasks", w.id("task"), "status"), "status", string(api.InProgress))
		return w.id("task")
	case "file":
		w.browserOf(actor{email: apptest.OwnerEmail}).Upload(shop("tasks", w.id("task"), "attachments"), "notes.txt", "Notes").OK()
		return w.newest("files")
	case "fileTicket":
		w.id("file")
		return w.script.Get("/tasks/" + w.id("task")).Find(`/files/([^/"]+)/`)
	case "question": // for the owner
		conversation.Post("/tasks/"+w.id("claimed")+"/questions", api.NewQuestion{Question: confidential, To: apptest.OwnerEmail}).OK()
		return w.newest("questions")
	case "approval":
		conversation.Post("/approvals", api.ApprovalRequest{
			HeldCall: api.HeldCall{Call: api.Call{Command: "make deploy-" + n, Dir: "/repo"}, Fingerprint: n},
			Rule:     guard.GeneralRule, Reason: confidential, Grant: &api.GrantScope{Key: n, Label: confidential, Single: true},
		}).OK()
		return w.newest("approvals")
	case "allowed":
		return w.add("approvals", shop("approvals", w.id("approval"), "allow"))
	case "grant":
		return w.add("grants", shop("approvals", w.id("approval"), "allow"), "reach", "always")
	case "command":
		w.agent.Post("/commands", api.EventBatch{Events: []api.Event{
			{ID: n, At: w.Store.Now().Time, Call: api.Call{Command: "echo " + confidential, Dir: "/repo"}, Verdict: guard.Allow},
		}}).OK()
		return w.newest("command_log")
	case "document":
		return w.add("documents", shop("documents"), "kind", "text", "title", confidential+n, "text", confidential)
	case "note":
		return w.add("notes", shop("documents", "notes"), "text", confidential+n)
	}
	return ""
}
