package notify_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/app"
	"belay/internal/apptest"
	"belay/internal/guard"
	"belay/internal/notice"
	"belay/internal/notify"
	"belay/internal/notify/notifytest"
	"belay/internal/work"
)

func startLinked(t *testing.T) *world {
	t.Helper()
	w := start(t)
	w.linkTelegram(w.Owner, ownerChat)
	return w
}

// latest is the owner's newest Telegram message, once all is sent.
func (w *world) latest() notifytest.TelegramMessage {
	w.t.Helper()
	w.flush()
	messages := w.telegram.Messages(ownerChat)
	return messages[len(messages)-1]
}

func TestOnlyAFreshCodeInAPrivateChatLinks(t *testing.T) {
	w := start(t)
	wantRefusal := func(chat int64, text string) {
		t.Helper()
		if reply := w.telegram.Say(chat, text); reply != notify.ErrUnlinked.Message {
			t.Errorf("%q got the reply %q", text, reply)
		}
	}
	stale := code(w.Owner, notice.Telegram)
	w.Advance(notify.CodeLife)
	wantRefusal(ownerChat, stale)
	wantRefusal(ownerChat, code(w.Owner, notice.Slack))

	fresh := code(w.Owner, notice.Telegram)
	wantRefusal(-ownerChat, fresh)
	w.Owner.Get(settings).Shows("@belay_test_bot")
	w.wantIn(w.telegram.Say(ownerChat, " "+strings.ToLower(fresh[:6]+" - "+fresh[6:])+"\n"), "Linked.")
	wantRefusal(otherChat, fresh)
	w.Owner.Get(settings).Shows("@person1001").Lacks(fresh)
	w.wantNotIn(w.Output.String(), fresh)

	w.Owner.Post(w.contact(notice.Telegram) + "/remove").Lacks("@person1001")
	wantRefusal(ownerChat, "hello")
}

func TestACodeEndsWithItsSession(t *testing.T) {
	w := start(t)
	orphan := code(w.Owner, notice.Telegram)
	w.Owner.Post("/signout")
	w.wantIn(w.telegram.Say(ownerChat, orphan), notify.ErrUnlinked.Message)
}

func TestAButtonAllowsAndTheMessageShowsIt(t *testing.T) {
	w := startLinked(t)
	const command = "git reset --hard @{u} &&\necho '<b>🙂 @everyone</b>'"
	id := w.hold(command)
	message := w.latest()
	if want := []string{command, "/home/owner/shop"}; !slices.Equal(message.Code, want) {
		t.Errorf("the message shows %q as code, want %q", message.Code, want)
	}
	w.wantIn(w.telegram.Press(message, "Allow once"), "Allowed.")
	w.wantState(id, api.ApprovalAllowed)
	w.wantIn(w.latest().Text, command, "Allowed by Owner")
	wantCount(t, w.latest().Buttons, 0)
	w.wantIn(w.telegram.Press(message, "Decline"), "Owner has allowed this request already.")
}

func TestAMessageShowsWhatWasDecidedElsewhere(t *testing.T) {
	w := startLinked(t)
	id := w.hold("git reset --hard")
	w.flush()
	w.must(w.Approvals.Decline(t.Context(), w.Project, id, "Commit first."))
	w.wantIn(w.latest().Text, "Declined by Owner: Commit first.")

	w.hold("git clean -fd")
	message := w.latest()
	w.Restart()
	w.Advance(15 * time.Minute)
	w.wantIn(w.latest().Text, "git clean -fd", "Expired with no answer")
	w.wantIn(w.telegram.Press(message, "Allow once"), "expired")
}

func TestARequestDecidedWhileItsMessageTravelsStillShowsTheOutcome(t *testing.T) {
	w := startLinked(t)
	arrived, proceed := make(chan struct{}), make(chan struct{})
	w.telegram.Stall(arrived, proceed)
	id := w.hold("git reset --hard")
	<-arrived
	w.allow(id)
	close(proceed)
	w.flush()
	w.wantIn(w.latest().Text, "Allowed by Owner")
}

func TestWhatCannotBeShownUnalteredCanOnlyBeDeclined(t *testing.T) {
	w := startLinked(t)
	for i, c := range []struct{ command, dir, why string }{
		{"echo " + strings.Repeat("🙂", 1400), "/shop", "too long"},
		{"curl -H 'Authorization: Bearer abcd1234efgh5678ijkl' example.com", "/shop", "masked"},
		{"cat > a <<E\n" + api.ContentMark + "12 bytes]\nE", "/shop", "file content"},
		{"echo a\tb", "/shop", "invisible"},
		{"echo a\u030Ab", "/shop", "invisible"},
		{"echo safe", "/shop\u202E", "invisible"},
	} {
		id := w.holdCall(api.Call{Command: c.command, Dir: c.dir})
		message := w.latest()
		w.wantIn(message.Text, c.why, fmt.Sprintf("%s/approvals/%d", w.ProjectURL, id))
		wantCount(t, message.Code, 0)
		wantCount(t, message.Buttons, 1)

		w.wantIn(w.telegram.PressData(ownerChat, fmt.Sprintf("allow %d 0", i+1)), "only in Belay", c.why)
		w.wantState(id, api.ApprovalPending)
		w.telegram.Press(message, "Decline")
		w.wantState(id, api.ApprovalDeclined)
	}
}

func TestTheLongestMessagesFit(t *testing.T) {
	w := startLinked(t)
	task := w.begin(strings.Repeat("@🙂", 150))
	command := "echo " + strings.Repeat("x", 2790)
	held := apptest.Decode[api.Approval](w.agent.Post("/approvals", api.ApprovalRequest{
		HeldCall: api.HeldCall{Call: api.Call{Command: command, Dir: "/shop"}, Fingerprint: "f"},
		Task:     "SHOP-1", Reason: strings.Repeat("@", 2000),
	}))
	w.wantIn(w.latest().Code[0], command)
	w.Owner.Post(held.URL+"/decline", "reason", strings.Repeat("@🙂", 1000)).OK()
	w.wantIn(w.latest().Text, "Declined by Owner")

	var options []string
	for i := range 12 {
		options = append(options, fmt.Sprint(i, strings.Repeat("o", 114)))
	}
	w.agent.Post(task+"/questions", api.NewQuestion{Question: strings.Repeat("@a", 30000), Options: options, WantsFile: true}).OK()
	wantCount(t, w.latest().Buttons, 12)
	w.agent.Post(task+"/questions", api.NewQuestion{Question: "Which?", Options: []string{strings.Repeat("a", 1000), strings.Repeat("b", 1000)}}).OK()
	wantCount(t, w.latest().Buttons, 0)
}

func TestAFileWriteShowsItsStatistics(t *testing.T) {
	w := startLinked(t)
	w.holdCall(api.Call{
		Kind: guard.Write, Tool: "Edit", Command: "/shop/.github/workflows/ci.yml", Dir: "/shop",
		Change: &api.Change{Fingerprint: "ab12", Files: 1, LinesAdded: 3, LinesRemoved: 2, Bytes: 80},
	})
	w.wantIn(w.latest().Text, "asks to change 1 file", "ci.yml", "1 file, 3 lines added, 2 removed, 80 bytes")
	wantCount(t, w.latest().Buttons, 2)
}

func TestRightsAreCheckedAtThePress(t *testing.T) {
	w := start(t)
	const email = "manager@example.com"
	w.linkTelegram(w.Join(email, access.Member, "manager", "developer"), otherChat)
	id := w.hold("git reset --hard")
	w.Advance(8 * time.Minute)
	message := w.telegram.AwaitMessage(otherChat, "git reset --hard")

	w.wantIn(w.telegram.PressData(ownerChat, message.Buttons[0].Data), notify.ErrUnlinked.Message)
	for _, data := range []string{"", "allow", "allow x 0", "allow 99 0", "choose 1 0", "always 1 0"} {
		w.wantNotIn(w.telegram.PressData(otherChat, data), "Allowed", "went wrong")
	}
	w.must(w.Accounts.SetRoles(t.Context(), w.Project, w.user(email).ID, nil))
	w.wantIn(w.telegram.Press(message, "Allow once"), "Only the agent's owner")
	w.must(w.Accounts.RemoveMember(t.Context(), w.Project, w.user(email).ID))
	w.wantIn(w.telegram.Press(message, "Decline"), "no such project")
	w.wantState(id, api.ApprovalPending)
}

func TestAQuestionIsAnsweredByButtonOrReply(t *testing.T) {
	w := startLinked(t)
	wantAnswer := func(id fmt.Stringer, want string) {
		t.Helper()
		w.wantIn(w.agent.Get("/questions/"+id.String()).OK().Body, want)
	}
	id := w.ask(api.NewQuestion{Question: "Which currency, @someone?", Options: []string{"Euros", "Pounds"}, Blocking: true})
	w.wantIn(w.telegram.PressData(ownerChat, "choose 1 2"), "does not belong")
	w.telegram.Press(w.latest(), "Pounds")
	wantAnswer(id, "Pounds")
	w.wantIn(w.latest().Text, "Answered by Owner: Pounds")

	id = w.ask(api.NewQuestion{Question: "Which shop?"})
	message := w.latest()
	w.wantIn(w.telegram.Say(ownerChat, "The big one"), "reply to its message")
	w.wantIn(w.telegram.Reply(message, "The small one"), "on its way")
	wantAnswer(id, "The small one")
	question, err := w.Store.QuestionByID(t.Context(), w.Project.Project.ID, id)
	if w.must(err); !question.IsExternal {
		t.Error("the answer is not marked as coming from outside")
	}
	if err := w.Work.Answer(t.Context(), w.Project, id, work.Answer{Words: "Late"}); !api.HasCode(err, api.Conflict) {
		t.Errorf("a second answer gave %v", err)
	}
}

func TestAFewRequestsKeepTheirButtonsAndManyAreFolded(t *testing.T) {
	w := startLinked(t)
	w.hold("echo first")
	w.Settle(notice.Telegram)
	for range 3 {
		w.hold("echo few")
	}
	wantCount(t, w.latest().Buttons, 2)
	wantCount(t, w.telegram.Messages(ownerChat), 5)

	w.Advance(5 * time.Second)
	w.hold("echo first")
	w.Settle(notice.Telegram)
	for range 30 {
		w.hold("echo many")
	}
	w.wantIn(w.latest().Text, "30 things are waiting for you")
	wantCount(t, w.telegram.Messages(ownerChat), 7)
}

func TestTelegramsWaitIsHonoured(t *testing.T) {
	w := startLinked(t)
	w.telegram.Refuse(notifytest.Answer(http.StatusTooManyRequests, `{"ok":false,"error_code":429,"parameters":{"retry_after":120}}`))
	w.hold("echo first")
	w.Settle(notice.Telegram)
	w.Settle(notice.Email)
	w.telegram.Refuse(nil)
	w.Advance(119 * time.Second)
	w.hold("echo second")
	w.Settle(notice.Email)
	wantCount(t, w.telegram.Messages(ownerChat), 1)
	w.flush()
	wantCount(t, w.telegram.Messages(ownerChat), 3)
}

func TestABlockedBotTurnsTheChatOff(t *testing.T) {
	w := startLinked(t)
	w.telegram.Refuse(notifytest.Answer(http.StatusForbidden, `{"ok":false,"error_code":403,"description":"Forbidden: bot was blocked by the user"}`))
	w.hold("echo first")
	w.flush()
	w.telegram.Refuse(nil)
	w.hold("echo second")
	w.wantIn(w.latest().Text, "Linked.")
	w.Owner.Get(settings).Shows("The bot is blocked in this chat")
	w.Owner.Get("/notifications/latest").Shows("Telegram: the last message did not reach you.")

	contact := w.contact(notice.Telegram)
	w.Owner.Post(contact+"/switch", "to", "on").Lacks("blocked in this chat")
	w.Owner.Post(contact + "/test").OK()
	w.wantIn(w.latest().Text, "This is a test from Belay")
}

func TestFailuresNeverShowTheToken(t *testing.T) {
	w := startLinked(t)
	for _, refusal := range []http.HandlerFunc{
		func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, "no route to "+r.URL.Path, http.StatusBadGateway)
		},
		func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		w.telegram.Refuse(refusal)
		w.hold("git reset --hard")
		w.flush()
		w.Owner.Get(settings).Shows("Failed").Lacks(notifytest.TelegramToken)
	}
}

func TestAdminsSeeThatTokensAreRefused(t *testing.T) {
	w := start(t, func(config *app.Config) {
		config.Channels.TelegramToken, config.Channels.SlackAppToken = "1:wrong", "xapp-wrong"
	})
	notifytest.Await(t, "both troubles", func() bool {
		return w.Notify.Standing(notice.Telegram).Trouble != "" && w.Notify.Standing(notice.Slack).Trouble != ""
	})
	w.Owner.Get("/o/acme/server").Shows("must check BELAY_TELEGRAM_TOKEN", "invalid_auth").Lacks("1:wrong")
	w.Owner.Get(settings).Shows("Belay hears nothing from Telegram")
}
