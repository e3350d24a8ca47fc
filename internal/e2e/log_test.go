//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestAKilledServerKeepsEveryAcknowledgedEventOnce(t *testing.T) {
	t.Parallel()
	const agents, batches, size, kills = 8, 55, 20, 4
	s := startServer(t)
	var (
		senders      sync.WaitGroup
		mutex        sync.Mutex
		acknowledged []string
		progress     atomic.Int64
	)
	soFar := func() []string {
		mutex.Lock()
		defer mutex.Unlock()
		return acknowledged
	}
	tokens := make([]string, agents)
	for i := range tokens {
		tokens[i] = s.setup().AgentToken
	}
	kill := make(chan struct{}, kills)
	for agent, token := range tokens {
		senders.Go(func() {
			for batch := range batches {
				ids := numbered(fmt.Sprint(agent, "-", batch), size)
				for status := 0; status != http.StatusOK; status, _, _ = s.send(token, "make", ids...) {
					if t.Context().Err() != nil {
						return
					}
				}
				mutex.Lock()
				acknowledged = append(acknowledged, ids...)
				mutex.Unlock()
				if n := progress.Add(1); n%80 == 0 && n <= 80*kills {
					kill <- struct{}{}
				}
			}
		})
	}
	for range kills {
		<-kill
		s.kill()
		s.wantLog(soFar())
		s.start()
	}
	senders.Wait()
	must(t, contains(s.wantLog(soFar()), fmt.Sprint(agents*batches*size, ":")))
}

func TestTheLogOfAnOutageArrivesWholeAndMasked(t *testing.T) {
	t.Parallel()
	const calls = 300
	s, m := startServer(t), newMachine(t)
	account := s.setup()
	m.connect(s.url, account.AgentToken)
	owner := signIn(t, account.SignInURL)
	secret := "ghp_" + strings.Repeat("Zq7x", 9)

	s.kill()
	for i := range calls {
		for _, event := range []string{"PreToolUse", "PostToolUse"} {
			hook := m.command(m.repo, m.client, "hook", "claude-code")
			hook.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":"one","cwd":%q,"hook_event_name":%q,"tool_name":"Bash",`+
				`"tool_use_id":"call-%d","tool_input":{"command":"echo step-%[3]d- %s"},"tool_response":{}}`, m.repo, event, i, secret))
			if answer := run(t, hook); strings.Contains(answer, "deny") {
				t.Fatalf("the hook answers %s", answer)
			}
		}
	}
	must(t, nowhereIn(m.home, secret))

	s.start()
	var export string
	eventually(t, func() error {
		if export = owner.get(account.ProjectURL + "/commands.csv?outcome=succeeded"); strings.Count(export, "echo") != calls {
			return fmt.Errorf("%d of %d calls have arrived", strings.Count(export, "echo"), calls)
		}
		return nil
	})
	for i := range calls {
		must(t, contains(export, fmt.Sprintf("echo step-%d- [masked]", i)))
	}
	must(t, contains(s.wantLog(nil), fmt.Sprint(2*calls, ":")))
	must(t, nowhereIn(s.data, secret))
}

func TestSomeoneWithTheFileIsFoundOut(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	s.record(s.setup().AgentToken, numbered("a", 5)...)
	head := s.wantLog(numbered("a", 5))
	for _, statement := range []string{
		"UPDATE command_log SET command = 'ls'", "DELETE FROM command_log", "INSERT OR REPLACE INTO command_log SELECT * FROM command_log",
	} {
		wantFailure(t, s.sqlite(statement), "append-only")
	}

	run(t, s.sqlite(`DROP TRIGGER command_log_no_update; DROP TRIGGER command_log_no_delete; DELETE FROM command_log WHERE id = 5;
		UPDATE command_head SET length = 4, chain_hash = (SELECT chain_hash FROM command_log WHERE id = 4)`))
	wantFailure(t, s.command("log", "verify", "--head", head), "dropped triggers", "row 5 was removed")
	run(t, s.sqlite("UPDATE command_log SET command = 'ls' WHERE id = 3"))
	wantFailure(t, s.command("log", "verify"), `row 3 (event "a-2") was edited`)
	run(t, s.sqlite("DELETE FROM command_log WHERE id = 2"))
	wantFailure(t, s.command("log", "verify"), "row 2 was removed")
}

func TestTheLiveTailCanBePaused(t *testing.T) {
	t.Parallel()
	s, b := startServer(t), startBrowser(t)
	account := s.setup()
	b.open(account.SignInURL)
	b.open(account.ProjectURL + "/commands")
	b.see("No commands yet")
	b.fill("Search commands", "half typed")
	s.record(account.AgentToken, "first")
	b.see("make first")
	b.wantTyped("Search commands", "half typed")

	b.click("Pause")
	b.see("Paused")
	s.record(account.AgentToken, "second")
	// The sidebar is still live, and hears of this later than of the command.
	s.createTask(account.APIToken, "Mend the cart")
	request[struct{}](s, account.AgentToken, http.MethodPost, "/claims", []byte("{}"))
	request[struct{}](s, account.AgentToken, http.MethodPost, "/tasks/SHOP-1/report", []byte(`{"summary":"Mended"}`))
	if text := b.see("Needs you\n1"); strings.Contains(text, "make second") {
		t.Errorf("the paused page moved on:\n%s", text)
	}
	b.click("Resume")
	b.see("make second")
	b.look("commands")

	b.click("Any time")
	b.look("commands-time")
	b.press("field", "To")
	b.do(chromedp.Evaluate[chromedp.Void](`document.querySelector("[name=to]").value = "2020-01-01"`), chromedp.KeyEvent("\r"))
	b.see("No command matches", "To 2020-01-01")
	b.click("Clear the filters")
	b.see("make second")

	b.fill("Search commands", "FIRST\r")
	b.seeNo("make second")
	s.record(account.AgentToken, "first-again")
	b.see("make first-again")
	b.click("make first")
	b.see("What happened", "/shop")
	b.look("command")
}
