//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"syscall"
	"testing"
)

const ownerEmail = "owner@example.com"

// ports counts the servers so far. The network is the tests' own, so a port
// below the ephemeral range is free, and stays free across a restart.
var ports atomic.Int32

// server is the real belay program with a data folder of its own.
type server struct {
	*process
	t    *testing.T
	addr string
	url  string
	data string
	// env is further settings, and args the arguments that start gives.
	env, args []string
}

func startServer(t *testing.T) *server {
	t.Helper()
	s := newServer(t)
	s.start()
	return s
}

// newServer prepares a server that is not started yet.
func newServer(t *testing.T) *server {
	addr := freeAddress()
	return &server{t: t, addr: addr, url: "http://" + addr, data: t.TempDir()}
}

func freeAddress() string { return fmt.Sprintf("127.0.0.1:%d", 20000+ports.Add(1)) }

func (s *server) command(args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(binaries, "belay"), args...)
	cmd.Env = append([]string{"BELAY_ADDR=" + s.addr, "BELAY_DATA=" + s.data}, s.env...)
	return cmd
}

// sqlite prepares the sqlite3 tool on the server's file.
func (s *server) sqlite(statements string) *exec.Cmd {
	return exec.Command("sqlite3", "-cmd", ".timeout 10000", filepath.Join(s.data, "belay.db"), statements)
}

// start also restarts a server after stop or kill.
func (s *server) start() {
	s.t.Helper()
	s.process = start(s.t, s.command(s.args...))
	eventually(s.t, func() error {
		reply, err := http.Get(s.url + "/healthz")
		if err != nil {
			return err
		}
		defer reply.Body.Close()
		return contains(reply.Status, "200")
	})
}

func (s *server) stop() {
	s.t.Helper()
	must(s.t, s.cmd.Process.Signal(syscall.SIGTERM))
	s.wait()
}

// printedLink waits for a link on the server's console whose path matches, and
// returns the latest.
func (s *server) printedLink(path string) string {
	s.t.Helper()
	pattern := regexp.MustCompile(regexp.QuoteMeta(s.url) + path)
	var links []string
	eventually(s.t, func() error {
		if links = pattern.FindAllString(s.output.String(), -1); links == nil {
			return fmt.Errorf("the server printed no link like %s", pattern)
		}
		return nil
	})
	return links[len(links)-1]
}

// account is what belay setup prints.
type account struct {
	SignInURL  string `json:"sign_in_url"`
	ProjectURL string `json:"project_url"`
	AgentToken string `json:"agent_token"`
	APIToken   string `json:"api_token"`
}

// setup makes the project Shop if it is missing, and one more agent.
func (s *server) setup() account {
	s.t.Helper()
	var made account
	printed := run(s.t, s.command("setup", "--email", ownerEmail, "--project", "Shop", "--json"))
	must(s.t, json.Unmarshal([]byte(printed), &made))
	return made
}
