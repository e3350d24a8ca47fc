//go:build e2e

package e2e

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"belay/internal/notify/notifytest"
)

const ownerChat = 1001

// startTeamOnTelegram has the owner link a chat, as a person would.
func startTeamOnTelegram(t *testing.T) (team, *notifytest.Telegram) {
	t.Helper()
	telegram := notifytest.StartTelegram(t, time.Now)
	team := startTeamWith(t, claude, "BELAY_TELEGRAM_TOKEN="+notifytest.TelegramToken, "BELAY_TELEGRAM_URL="+telegram.URL)
	person := team.person
	person.open(team.server.url + "/account/notifications")
	person.click("Link Telegram")
	code := regexp.MustCompile(`\b[A-Z2-7]{12}\b`).FindString(person.see("Send this code"))
	person.look("telegram-code")
	must(t, contains(telegram.Say(ownerChat, code), "Linked."))
	person.see("@person1001")
	return team, telegram
}

func TestAQuestionIsAnsweredInTelegram(t *testing.T) {
	t.Parallel()
	team, telegram := startTeamOnTelegram(t)
	team.server.createTask(team.APIToken, "Import the prices")
	agent := team.machine.startClaude(team.machine.repo)
	agent.belay("next_task", arguments{})
	agent.belay("ask_human", arguments{"question": "Which currency?", "options": []string{"Euros", "Pounds"}})
	agent.beginBelay("wait_for_answer", arguments{})

	message := telegram.AwaitMessage(ownerChat, "Which currency?")
	team.person.click("Notifications, 1 unread")
	team.person.see("is waiting for an answer", "Which currency?")
	team.person.look("centre")
	team.person.click("Mark all as read")
	team.person.seeNo("Mark all as read")

	telegram.Press(message, "Pounds")
	agent.wantSuccess("Pounds")
	agent.finish()
	telegram.AwaitMessage(ownerChat, "Answered by")
	team.person.see("Answered by")
}

func TestACommandIsAllowedInTelegram(t *testing.T) {
	t.Parallel()
	team, telegram := startTeamOnTelegram(t)
	machine := team.machine
	work := machine.leaveUncommittedWork(machine.repo)
	agent := machine.startClaude(machine.repo)

	agent.beginShell(discardChanges)
	declined := telegram.AwaitMessage(ownerChat, discardChanges)
	if want := []string{discardChanges, machine.repo}; !slices.Equal(declined.Code, want) {
		t.Errorf("the message shows %q, want %q", declined.Code, want)
	}
	telegram.Press(declined, "Decline")
	agent.wantRefusal()
	telegram.AwaitMessage(ownerChat, "Declined by")
	machine.wantFile(work, "uncommitted\n")

	agent.beginShell(discardChanges + " HEAD")
	telegram.Press(telegram.AwaitMessage(ownerChat, discardChanges+" HEAD"), "Allow once")
	agent.wantSuccess()
	agent.finish()
	machine.wantFile(work, "committed\n")
	telegram.AwaitMessage(ownerChat, "Allowed by")
}
