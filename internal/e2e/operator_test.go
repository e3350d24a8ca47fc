//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"belay/internal/api"
)

// send records a command under each of the ids, and returns the status and body of the reply.
func (s *server) send(token, command string, ids ...string) (status int, reply string, err error) {
	var batch api.EventBatch
	for _, id := range ids {
		batch.Events = append(batch.Events, api.Event{ID: id, At: time.Now(), Call: api.Call{Command: command + " " + id, Dir: "/shop"}, Verdict: "allow"})
	}
	body, err := json.Marshal(batch)
	if err != nil {
		return 0, "", err
	}
	call, err := http.NewRequest(http.MethodPost, s.url+api.Prefix+"/commands", bytes.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	call.Header.Set("Authorization", "Bearer "+token)
	return fetch(http.DefaultClient, call)
}

func (s *server) record(token string, ids ...string) {
	s.t.Helper()
	if status, reply, err := s.send(token, "make", ids...); status != http.StatusOK {
		s.t.Fatalf("recording gives %d %s %v", status, reply, err)
	}
}

func numbered(prefix string, n int) []string {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = fmt.Sprint(prefix, "-", i)
	}
	return ids
}

func fetch(client *http.Client, call *http.Request) (status int, body string, err error) {
	call.Close = true // a kept connection would not outlive a restart
	reply, err := client.Do(call)
	if err != nil {
		return 0, "", err
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	return reply.StatusCode, string(text), err
}

// sqlite prepares the sqlite3 tool on the server's file.
func (s *server) sqlite(statements string) *exec.Cmd {
	return exec.Command("sqlite3", "-cmd", ".timeout 10000", filepath.Join(s.data, "belay.db"), statements)
}

// wantLog checks that the chain verifies and that each of the ids is in it once. It returns the head.
func (s *server) wantLog(ids []string) string {
	s.t.Helper()
	times := map[string]int{}
	for id := range strings.FieldsSeq(run(s.t, s.sqlite("SELECT event FROM command_log"))) {
		times[id]++
	}
	for _, id := range ids {
		if times[id] != 1 {
			s.t.Fatalf("the event %s is in the log %d times", id, times[id])
		}
	}
	_, head, _ := strings.Cut(run(s.t, s.command("log", "verify")), "Head: ")
	return strings.TrimSpace(head)
}

// wantFailure runs a command that must fail and say the words.
func wantFailure(t *testing.T, cmd *exec.Cmd, words ...string) {
	t.Helper()
	p := start(t, cmd)
	select {
	case <-p.exited:
	case <-time.After(2 * patience):
		t.Fatalf("%s is still running", cmd)
	}
	if p.err == nil {
		t.Fatalf("%s succeeded", cmd)
	}
	must(t, contains(p.output.String(), words...))
}

// reader is a signed-in person who needs no browser.
type reader struct {
	t      *testing.T
	client *http.Client
}

func signIn(t *testing.T, link string) reader {
	t.Helper()
	jar, err := cookiejar.New(nil)
	must(t, err)
	r := reader{t, &http.Client{Jar: jar}}
	r.get(link)
	return r
}

func (r reader) get(address string) string {
	r.t.Helper()
	call, err := http.NewRequest(http.MethodGet, address, nil)
	must(r.t, err)
	status, body, err := fetch(r.client, call)
	if err != nil || status != http.StatusOK {
		r.t.Fatalf("%s gives %d %v %s", address, status, err, body)
	}
	return body
}
