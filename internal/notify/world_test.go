package notify_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"belay/db"
	"belay/internal/api"
	"belay/internal/app"
	"belay/internal/approvals"
	"belay/internal/apptest"
	"belay/internal/mail/mailtest"
	"belay/internal/notice"
	"belay/internal/notify"
	"belay/internal/notify/notifytest"
	"belay/internal/outbox"
)

const (
	settings  = notify.SettingsPath
	ownerChat = 1001
	otherChat = 1002
)

// world is a server with every channel set up, and the owner's agent.
type world struct {
	*apptest.MailingServer
	t        *testing.T
	telegram *notifytest.Telegram
	slack    *notifytest.Slack
	device   *notifytest.Subscriber
	agent    *apptest.Client
	calls    int
}

func start(t *testing.T, adjust ...func(*app.Config)) *world {
	t.Helper()
	w := &world{t: t, device: notifytest.StartSubscriber(t)}
	w.MailingServer = apptest.StartWithMail(t, func(config *app.Config) {
		// Noon, so that no digest is due unless a test means it to be.
		clock, offset := config.Clock, time.Date(2027, time.March, 10, 12, 0, 0, 0, time.UTC).Sub(config.Clock())
		config.Clock = func() time.Time { return clock().Add(offset) }
		w.telegram, w.slack = notifytest.StartTelegram(t, config.Clock), notifytest.StartSlack(t, config.Clock)
		config.Channels = app.Channels{
			TelegramToken: notifytest.TelegramToken, TelegramURL: w.telegram.URL, PushURL: w.device.URL,
			SlackBotToken: notifytest.SlackBotToken, SlackAppToken: notifytest.SlackAppToken, SlackURL: w.slack.URL,
		}
		for _, change := range adjust {
			change(config)
		}
	})
	w.agent = w.Client(w.AgentToken)
	t.Cleanup(func() {
		for _, secret := range []string{notifytest.TelegramToken, notifytest.SlackBotToken, notifytest.SlackAppToken, w.device.Endpoint, notify.UnsubscribePath} {
			if strings.Contains(w.Output.String(), secret) {
				t.Errorf("the server's output holds %s", secret)
			}
		}
	})
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

var channels = []outbox.Channel{notice.Email, notice.Digest, notice.Push, notice.Telegram, notice.Slack, notice.SlackChannel}

// flush waits until all that is due has been tried, letting recipients' rests pass.
func (w *world) flush() {
	w.t.Helper()
	const restAfter = 250 * time.Millisecond
	w.Advance(3 * time.Second)
	moved := time.Now()
	notifytest.Await(w.t, "an empty outbox", func() bool {
		for _, channel := range channels {
			due, err := w.Store.DueRecipients(w.t.Context(), string(channel), w.Store.Now())
			if w.must(err); len(due) == 0 {
				continue
			}
			if time.Since(moved) > restAfter {
				w.Advance(time.Second)
				moved = time.Now()
			}
			return false
		}
		return true
	})
}

// mails returns those to one person.
func (w *world) mails(to string) (mails []mailtest.Mail) {
	w.t.Helper()
	w.flush()
	for _, mail := range w.SMTP.Received() {
		if mail.To == to {
			mails = append(mails, mail)
		}
	}
	return mails
}

func (w *world) hold(command string) db.ID {
	w.t.Helper()
	return w.holdCall(api.Call{Command: command, Dir: "/home/owner/shop"})
}

func (w *world) holdCall(call api.Call) db.ID {
	w.t.Helper()
	w.calls++
	return db.ID(apptest.Decode[api.Approval](w.agent.Post("/approvals", api.ApprovalRequest{
		HeldCall: api.HeldCall{Call: call, Fingerprint: fmt.Sprint(w.calls)}, Reason: "discards uncommitted work",
	})).ID)
}

func (w *world) allow(id db.ID) {
	w.t.Helper()
	w.must(w.Approvals.Allow(w.t.Context(), w.Project, id, approvals.Once))
}

func (w *world) wantState(id db.ID, want api.ApprovalState) {
	w.t.Helper()
	request, err := w.Approvals.Find(w.t.Context(), w.Project, id)
	if w.must(err); request.State != want {
		w.t.Fatalf("the request is %s, want %s", request.State, want)
	}
}

func (w *world) create(task api.NewTask) string {
	w.t.Helper()
	return apptest.Decode[api.Task](w.Client(w.APIToken).Post("/tasks", task)).Key
}

// begin has the agent take a new task, in a conversation of its own, and returns its path.
func (w *world) begin(title string) string {
	w.t.Helper()
	key := w.create(api.NewTask{Title: title, Priority: "urgent"})
	w.agent = w.agent.With(api.ConversationHeader, key)
	w.agent.Post("/claims", struct{}{}).Is(http.StatusOK)
	return "/tasks/" + key
}

func (w *world) ask(question api.NewQuestion) db.ID {
	w.t.Helper()
	return db.ID(apptest.Decode[api.Question](w.agent.Post(w.begin("Import the prices")+"/questions", question)).ID)
}

func (w *world) user(email string) db.User {
	w.t.Helper()
	user, err := w.Store.UserByEmail(w.t.Context(), email)
	w.must(err)
	return user
}

// contact is the path of the forms for the owner's contact on a channel.
func (w *world) contact(channel outbox.Channel) string {
	w.t.Helper()
	contacts, err := w.Notify.Contacts(w.t.Context(), w.Project.Actor)
	w.must(err)
	return settings + "/" + contacts.On(channel)[0].ID.String()
}

var codePattern = regexp.MustCompile(`\b[A-Z2-7]{12}\b`)

func code(person *apptest.Browser, app outbox.Channel) string {
	return codePattern.FindString(person.Post(settings+"/link", "app", string(app)).OK().Text())
}

func (w *world) linkTelegram(person *apptest.Browser, chat int64) {
	w.t.Helper()
	w.wantIn(w.telegram.Say(chat, "/start "+code(person, notice.Telegram)), "Linked.")
}

func (w *world) subscribe(person *apptest.Browser) {
	w.t.Helper()
	person.Post(settings+"/devices", "endpoint", w.device.Endpoint, "p256dh", w.device.PublicKey, "auth", w.device.AuthKey).Is(http.StatusNoContent)
}

func (w *world) wantIn(text string, phrases ...string) {
	w.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			w.t.Errorf("%q is missing from:\n%s", phrase, text)
		}
	}
}

func (w *world) wantNotIn(text string, phrases ...string) {
	w.t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			w.t.Errorf("%q should not be in:\n%s", phrase, text)
		}
	}
}

func wantCount[T any](t *testing.T, all []T, want int) []T {
	t.Helper()
	if len(all) != want {
		t.Fatalf("got %d, want %d: %+v", len(all), want, all)
	}
	return all
}
