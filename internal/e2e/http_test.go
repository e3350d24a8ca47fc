//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"testing"

	"belay/internal/api"
)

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

// call calls the JSON API. It fails no test, so any goroutine may use it.
func (s *server) call(token, method, path string, body []byte) (status int, reply string, err error) {
	call, err := http.NewRequest(method, s.url+api.Prefix+path, bytes.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	call.Header.Set("Authorization", "Bearer "+token)
	call.Header.Set("Content-Type", "application/json")
	return fetch(http.DefaultClient, call)
}

// request is a call that must succeed.
func request[Reply any](s *server, token, method, path string, body []byte) (decoded Reply) {
	s.t.Helper()
	status, reply, err := s.call(token, method, path, body)
	if err != nil || status >= http.StatusBadRequest {
		s.t.Fatalf("%s %s: %d %s %v", method, path, status, reply, err)
	}
	if status != http.StatusNoContent {
		must(s.t, json.Unmarshal([]byte(reply), &decoded))
	}
	return decoded
}

func (s *server) createTask(token, title string) api.Task {
	s.t.Helper()
	body, err := json.Marshal(api.NewTask{Title: title})
	must(s.t, err)
	return request[api.Task](s, token, http.MethodPost, "/tasks", body)
}

func (s *server) task(token, key string) api.Task {
	s.t.Helper()
	return request[api.Task](s, token, http.MethodGet, "/tasks/"+key, nil)
}

// hold asks for the approval of a command.
func (s *server) hold(token, command string) api.Approval {
	s.t.Helper()
	return request[api.Approval](s, token, http.MethodPost, "/approvals", fmt.Appendf(nil, `{"command": %q, "dir": "/shop", "fingerprint": %[1]q}`, command))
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
