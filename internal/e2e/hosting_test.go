//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"belay/internal/api"
)

func TestShutdownWaitsForNoStreamOrSlowCaller(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.env = []string{"BELAY_LOG_FORMAT=json"}
	s.start()
	account := s.setup()
	owner := signIn(t, account.SignInURL)
	for _, path := range []string{"/events", api.Prefix + "/agent/stream"} {
		call, err := http.NewRequest(http.MethodGet, s.url+path, nil)
		must(t, err)
		call.Header.Set("Authorization", "Bearer "+account.AgentToken)
		stream, err := owner.client.Do(call)
		must(t, err)
		t.Cleanup(func() { stream.Body.Close() })
		must(t, contains(stream.Header.Get("Content-Type"), "event-stream"))
	}
	slow, err := net.Dial("tcp", s.addr)
	must(t, err)
	defer slow.Close()
	_, err = fmt.Fprint(slow, "POST /signin HTTP/1.1\r\nHost: belay\r\nContent-Length: 100\r\n\r\nhalf")
	must(t, err)

	began := time.Now()
	if s.stop(); time.Since(began) > 5*time.Second {
		t.Errorf("stopping took %v", time.Since(began))
	}
	if line := regexp.MustCompile(`.*shutting down.*`).FindString(s.output.String()); !json.Valid([]byte(line)) {
		t.Errorf("the log is not JSON: %q", line)
	}
}

func TestAServerRefusesDataThatIsNotItsToUse(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	wantFailure(t, s.command("--addr", freeAddress()), "another Belay server is already running")
	s.stop()
	run(t, s.sqlite("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)"))
	wantFailure(t, s.command(), "a newer version of Belay")
}

func TestABadSettingSaysWhatToDo(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	wantFailure(t, s.command("--addr="), "must be like 127.0.0.1:8080")
	wantFailure(t, s.command("--log-format", "xml"), "text or json")
	wantFailure(t, s.command("srve"), "see belay --help")
	must(t, os.MkdirAll(s.data, 0o700))
	must(t, os.WriteFile(filepath.Join(s.data, "belay.db"), []byte(strings.Repeat("text", 2000)), 0o600))
	wantFailure(t, s.command(), "the database is damaged", "restore a backup")
}

func TestAnEmptyVariableMeansTheDefault(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.env = []string{"BELAY_LOG_FORMAT=", "BELAY_OPEN_SIGNUP= "}
	s.start()
	// The tests' network has nothing on the default address.
	s.env = []string{"BELAY_ADDR="}
	wantFailure(t, s.command("health"), "127.0.0.1:8080")
}

func TestABackupOfARunningServerStartsElsewhere(t *testing.T) {
	t.Parallel()
	s, elsewhere := startServer(t), newServer(t)
	account := s.setup()
	s.record(account.AgentToken, "a")
	run(t, s.command("plan", "shop", "--log-days", "7", "--no-custom-profiles"))
	run(t, s.command("backup", filepath.Join(elsewhere.data, "belay.db")))
	elsewhere.wantLog([]string{"a"})
	elsewhere.start()
	elsewhere.record(account.AgentToken, "a", "b")
	elsewhere.wantLog([]string{"a", "b"})
	must(t, contains(run(t, elsewhere.command("plan")), "shop: a 7-day log and built-in profiles only"))
}

func TestOnAFullDiskReadsGoOnAndNothingAcknowledgedIsLost(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	must(t, syscall.Mount("tmpfs", s.data, "tmpfs", 0, "size=6m"))
	t.Cleanup(func() { must(t, syscall.Unmount(s.data, syscall.MNT_DETACH)) })
	s.start()
	account := s.setup()
	owner := signIn(t, account.SignInURL)
	task := s.createTask(account.APIToken, "Mend the cart")

	var acknowledged []string
	for _, size := range []int{20_000, 0} {
		for status := http.StatusOK; status == http.StatusOK; {
			ids := numbered(fmt.Sprint(len(acknowledged)), 5)
			var reply string
			if status, reply, _ = s.send(account.AgentToken, "echo "+strings.Repeat("x ", size), ids...); status == http.StatusOK {
				acknowledged = append(acknowledged, ids...)
			} else {
				must(t, contains(fmt.Sprint(status, reply), "503", "disk is full"))
			}
		}
	}
	wantReads := func() {
		t.Helper()
		must(t, contains(owner.get(account.ProjectURL+"/commands.csv"), acknowledged[len(acknowledged)-1]))
		must(t, contains(owner.get(account.ProjectURL+"/tasks"), s.task(account.APIToken, task.Key).Title))
	}
	wantReads()
	s.kill()
	s.start()
	wantReads()

	must(t, syscall.Mount("tmpfs", s.data, "tmpfs", syscall.MS_REMOUNT, "size=64m"))
	s.record(account.AgentToken, "again")
	must(t, contains(s.wantLog(acknowledged), fmt.Sprint(len(acknowledged)+1, ":")))
}

// startCaddy runs the manual's Caddyfile with Caddy's own authority, and returns the file of its root certificate.
func startCaddy(t *testing.T, site, upstream string) string {
	manual, err := os.ReadFile("../../docs/hosting.md")
	must(t, err)
	recipe := regexp.MustCompile("(?s)```caddyfile\n(.*?)```").FindStringSubmatch(string(manual))[1]
	home := t.TempDir()
	settings := "{\nadmin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\n}\n" +
		strings.NewReplacer("belay.example.com", site, "127.0.0.1:8080", upstream).Replace(recipe)
	must(t, os.WriteFile(filepath.Join(home, "Caddyfile"), []byte(settings), 0o600))
	cmd := exec.Command("caddy", "run")
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home}
	caddy := start(t, cmd)
	eventually(t, func() error { return contains(caddy.output.String(), "certificate obtained successfully") })
	return filepath.Join(home, ".local/share/caddy/pki/authorities/local/root.crt")
}

func TestPagesAndAClientWorkThroughCaddy(t *testing.T) {
	t.Parallel()
	s, site := newServer(t), strings.Replace(freeAddress(), "127.0.0.1", "https://localhost", 1)
	s.env = []string{"BELAY_URL=" + site}
	s.start()
	authority := startCaddy(t, site, s.addr)
	account, b, m := s.setup(), startBrowser(t, chromedp.IgnoreCertErrors), newMachine(t)
	b.open(account.SignInURL)
	b.open(account.ProjectURL + "/commands")
	b.see("No commands yet")

	connect := m.command(m.repo, m.client, "init", "--url", site, "--ca", authority)
	connect.Env = append(connect.Env, "BELAY_TOKEN="+account.AgentToken)
	run(t, connect)
	claude := m.startClaude(m.repo)
	claude.shell("echo through the proxy")
	b.see("echo through the proxy", "Succeeded")

	b.click("Approvals")
	m.leaveUncommittedWork(m.repo)
	claude.beginShell(discardChanges)
	b.click("Allow once")
	claude.wantSuccess()
	claude.finish()
}
