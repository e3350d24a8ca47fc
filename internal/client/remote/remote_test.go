package remote_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"belay/internal/api"
	"belay/internal/client/remote"
)

func TestAddress(t *testing.T) {
	for typed, want := range map[string]string{
		"HTTPS://Belay.Example.com:443/\r\n":                      "https://belay.example.com",
		"https://example.com:8443/Belay/":                         "https://example.com:8443/Belay",
		"http://127.0.0.1:8080":                                   "http://127.0.0.1:8080",
		"https://example.com/p/acme/shop/":                        "https://example.com",
		"http://[::1]:80":                                         "http://[::1]",
		"http://LOCALHOST:8080":                                   "http://localhost:8080",
		"http://belay.example.com":                                "",
		"http://localhost.example.com":                            "",
		"http://127.0.0.1@example.com":                            "",
		"http://192.168.1.2":                                      "",
		"https://user:pass@example.com":                           "",
		"https://example.com/?a=b":                                "https://example.com",
		"Belay.example.com":                                       "https://belay.example.com",
		"<belay.example.com/p/acme/shop/tasks?status=queued#top>": "https://belay.example.com",
		"https://example.com/belay/signin/link/secret":            "https://example.com/belay",
		"https://example.com/api/v1":                              "https://example.com",
		"localhost:8080":                                          "http://localhost:8080",
		"192.168.1.2:8080":                                        "https://192.168.1.2:8080",
		"owner@example.com":                                       "",
		"a_token_by_mistake":                                      "",
		"https:/example.com":                                      "",
		"ftp://example.com":                                       "",
	} {
		if got, err := remote.Address(typed); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q and %v, want %q", typed, got, err, want)
		}
	}
}

// proxy stands for whatever an operator put in front of the server.
func proxy(t *testing.T, handler http.HandlerFunc) *remote.Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	client, err := remote.New(server.URL, "token", "")
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestTheTokenFollowsNoRedirect(t *testing.T) {
	client := proxy(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/elsewhere" {
			t.Error("the redirect was followed")
		}
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	})
	if _, err := client.Identity(t.Context()); err == nil || !strings.Contains(err.Error(), "follows no redirect") {
		t.Errorf("got %v", err)
	}
}

func TestRepliesThatAreNotBelays(t *testing.T) {
	for status, want := range map[int]api.Code{200: "", 204: "", 400: "", 404: "", 413: api.TooLarge, 429: api.RateLimited, 502: api.Unavailable} {
		client := proxy(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "7")
			w.WriteHeader(status)
			fmt.Fprint(w, "<html>")
		})
		err := client.Record(t.Context(), nil)
		if err == nil || remote.Code(err) != want || status == 429 && remote.RetryAfter(err) != 7*time.Second {
			t.Errorf("%d: got %v with code %q", status, err, remote.Code(err))
		}
	}
}

func TestPatienceRespectsRetryAfter(t *testing.T) {
	var tries atomic.Int32
	client := proxy(t, func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.Header.Get(api.IdempotencyHeader) != "key" || !strings.Contains(string(body), "fact") {
			t.Errorf("a try had %v and %s", r.Header, body)
		}
		if tries.Add(1) > 1 {
			w.Header().Set("Retry-After", "3600")
		}
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	if err := client.Patient(time.Minute).Remember(t.Context(), api.NewNote{Text: "fact"}, "key"); !remote.Transient(err) || tries.Load() != 2 {
		t.Errorf("got %v after %d tries", err, tries.Load())
	}
}

func TestAPrivateAuthority(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"agent":"a"}`) }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()

	stranger, _ := remote.New(server.URL, "token", "")
	if _, err := stranger.Identity(t.Context()); err == nil || remote.Transient(err) || !strings.Contains(err.Error(), "--ca") {
		t.Errorf("got %v", err)
	}
	trusting, _ := remote.New(server.URL, "token", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	if identity, err := trusting.Identity(t.Context()); err != nil || identity.Agent != "a" {
		t.Errorf("got %+v and %v", identity, err)
	}
	if _, err := remote.New(server.URL, "token", "not PEM"); err == nil {
		t.Error("a file without certificates was taken")
	}
}
