//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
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
	return s.call(token, http.MethodPost, "/commands", body)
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
