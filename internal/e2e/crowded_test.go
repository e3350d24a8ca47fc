//go:build e2e

package e2e

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/app"
	"belay/internal/apptest"
	"belay/internal/guard"
	"belay/internal/notify/notifytest"
)

// Each is near the longest that Belay takes, and has a stretch with nowhere to break.
var (
	longWord     = strings.Repeat("Wmw", 23)
	longName     = "Very long " + longWord
	longEmail    = strings.Repeat("long", 15) + "@" + strings.Repeat("department.", 5) + "example.com"
	invitedEmail = "new" + longEmail[3:]
	longTitle    = strings.Repeat("A title that goes on and on. ", 7) + longWord
	longPath     = strings.Repeat("/a_deep_folder", 12)
	longLink     = "https://example.com" + longPath
	longCommand  = "echo " + strings.Repeat(longWord, 3) + strings.Repeat(" --and-a-flag", 20) + "\n\u200bls " + longPath
	longText     = longTitle + "\n\n- [ ] " + longLink + "\n\n```\n" + longCommand + "\n```\n\n" +
		strings.Repeat("| Heading ", 12) + "|\n" + strings.Repeat("| --- ", 12) + "|\n" + strings.Repeat("| Cell ", 12) + "|"
)

// crowded is a server with every channel on, and something of every kind in it, all with very long names.
type crowded struct {
	*apptest.MailingServer
	t     *testing.T
	agent *apptest.Client
	// profile is the key of the project's profile; the others are keys of tasks.
	profile, delivered, byHand string
}

func startCrowded(t *testing.T) *crowded {
	t.Helper()
	s := &crowded{t: t, MailingServer: apptest.StartWithMail(t, func(config *app.Config) {
		config.Channels = app.Channels{
			TelegramToken: notifytest.TelegramToken, TelegramURL: notifytest.StartTelegram(t, config.Clock).URL,
			SlackBotToken: notifytest.SlackBotToken, SlackAppToken: notifytest.SlackAppToken, SlackURL: notifytest.StartSlack(t, config.Clock).URL,
		}
		config.People.GitHub = app.Registration{ClientID: "id", ClientSecret: "secret", URL: config.URL}
	})}
	s.agent = s.Client(s.AgentToken)
	s.addPeople()
	s.addProfile()
	s.addDocuments()
	s.addTasks()
	s.Advance(5 * time.Minute) // mail waits a little for more to say
	return s
}

// mailed returns what matches in the latest mail in which anything does.
func (s *crowded) mailed(pattern string) string {
	s.t.Helper()
	for _, mail := range slices.Backward(s.Mails()) {
		if found := regexp.MustCompile(pattern).FindString(mail.Text); found != "" {
			return found
		}
	}
	s.t.Fatalf("no mail matches %s", pattern)
	return ""
}

func (s *crowded) addPeople() {
	project := s.Project.Path
	s.Owner.Post("/account/name", "name", longName).OK()
	s.Owner.Post("/o/acme/name", "name", longName).OK()
	s.Owner.Post(project("name"), "name", longName).OK()
	s.Owner.Post("/o/acme/projects", "name", longWord).OK()
	s.Owner.Post(project("agents", "1"), "name", longWord, "role", s.RoleID("developer")).OK()
	s.Join(longEmail, access.Member, "manager", longWord[:40])
	s.Join("other"+longEmail[5:], access.Admin)
	s.Owner.Post("/o/acme/invitations", "email", invitedEmail, "role", s.RoleID(longWord[:40])).OK()
	s.Owner.Post("/account/notifications/link", "app", "telegram").OK()
	s.agent.Post("/agent", api.Hello{Program: "claude-code"}).OK()
}

func (s *crowded) addProfile() {
	s.profile = s.Owner.Post("/o/acme/profiles/new", "name", longWord[:60], "level", "standard",
		"need_approval", "^"+longWord, "protected_paths", longPath[1:]).OK().Find(`/profiles/(\d+)`)
	move := s.Project.Path("trust", "switch", s.profile)
	s.Owner.Post(move, "reviewed", s.Owner.Get(move).Find(`name="reviewed" value="([^"]+)"`)).OK()
}

func (s *crowded) addDocuments() {
	s.Owner.Post(s.Project.Path("documents"), "kind", "text", "title", longTitle, "text", longText).OK()
	s.agent.Post("/notes", map[string]string{"text": longTitle}).OK()
}

func (s *crowded) addTasks() {
	file := func(task api.NewTask) string {
		task.Title, task.Description = longTitle, longText
		return apptest.Decode[api.Task](s.Client(s.APIToken).Post("/tasks", task)).Key
	}
	// take files a task, and has the agent claim it in a conversation of its own.
	take := func(kind string) (string, *apptest.Client) {
		key := file(api.NewTask{Type: kind, Priority: "urgent"})
		agent := s.agent.With(api.ConversationHeader, key)
		agent.Post("/claims", struct{}{}).OK()
		s.addCalls(agent, key)
		return key, agent
	}

	waiting, agent := take("bug")
	s.Owner.Upload(s.Project.Path("tasks", waiting, "attachments"), longWord+".txt", "Notes").OK()
	s.Owner.Post(s.Project.Path("tasks", waiting, "comments"), "comment", longText).OK()
	for _, ending := range []string{"", "\n\nAnd now?"} {
		agent.Post("/tasks/"+waiting+"/questions", api.NewQuestion{Question: longText + ending, Options: []string{longTitle, "No"}, Blocking: true, WantsFile: true}).OK()
	}
	s.Owner.Post(s.Project.Path("questions", "1", "answer"), "answer", longTitle).OK()
	for _, name := range []string{"1", "2", "3"} {
		agent.Post("/approvals", api.ApprovalRequest{
			HeldCall: api.HeldCall{Call: api.Call{Command: longCommand + name, Dir: longPath}, Fingerprint: name},
			Task:     waiting, Rule: guard.GeneralRule, Reason: longTitle, Effects: []string{"Deletes " + longPath}, Purpose: longTitle,
			Grant: &api.GrantScope{Key: name, Label: longWord, Single: true},
		}).OK()
	}
	s.Owner.Post(s.Project.Path("approvals", "1", "allow"), "reach", "always").OK()
	s.Owner.Post(s.Project.Path("approvals", "2", "decline"), "reason", longTitle).OK()

	s.delivered, agent = take("feature")
	agent.Post("/tasks/"+s.delivered+"/report", api.Report{Summary: longText, Branch: longWord, PullRequest: longLink}).OK()
	blocked, agent := take("refactor")
	agent.Post("/tasks/"+blocked+"/release", api.Release{Reason: longTitle, Blocked: true}).OK()
	file(api.NewTask{Assignee: longEmail, BlockedBy: []string{blocked}})
	s.byHand = file(api.NewTask{Status: api.Backlog})
	s.Owner.Post(s.Project.Path("tasks", s.byHand, "status"), "status", string(api.InProgress)).OK()
}

// addCalls logs a call of each verdict, and what the task has used.
func (s *crowded) addCalls(agent *apptest.Client, task string) {
	now := s.Store.Now().Time
	var events []api.Event
	for i, verdict := range []guard.Verdict{guard.Allow, guard.Ask, guard.Deny} {
		events = append(events, api.Event{
			ID: task + strconv.Itoa(i), At: now, Call: api.Call{Command: longCommand, Dir: longPath}, Verdict: verdict, Reason: longTitle, Task: task,
		})
	}
	events = append(events, api.Event{ID: task, At: now, Of: events[0].ID, Outcome: api.Failed, ExitCode: new(1)})
	agent.Post("/commands", api.EventBatch{Events: events}).OK()
	agent.Post("/usage", api.Usage{Billing: api.Metered, Replies: []api.Reply{
		{ID: task, At: now, Model: longWord, Task: task, Tokens: api.Tokens{Input: 900_000_000, Output: 1000}},
	}}).OK()
}
