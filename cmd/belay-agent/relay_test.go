package main

import (
	"bytes"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
)

// relay stands between the client and the real server. It sees all that is
// sent, and can lose replies.
type relay struct {
	url string

	mutex sync.Mutex
	sent  strings.Builder
	// losses counts the replies still to be lost, by the end of the request's path.
	losses map[string]int
}

func newRelay(t testing.TB, server string) *relay {
	target, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	r := &relay{losses: map[string]int{}}
	proxy := &httputil.ReverseProxy{
		Rewrite:        func(request *httputil.ProxyRequest) { request.SetURL(target) },
		Transport:      &http.Transport{DisableKeepAlives: true},
		ModifyResponse: r.passOn,
		ErrorHandler:   func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
		ErrorLog:       log.New(io.Discard, "", 0),
	}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(body))
		r.mutex.Lock()
		r.sent.WriteString(request.Method + " " + request.URL.Path + " " + string(body) + "\n")
		r.mutex.Unlock()
		proxy.ServeHTTP(w, request)
	}))
	t.Cleanup(func() {
		listener.CloseClientConnections()
		listener.Close()
	})
	r.url = listener.URL
	return r
}

func (r *relay) passOn(reply *http.Response) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for suffix, left := range r.losses {
		if left > 0 && strings.HasSuffix(reply.Request.URL.Path, suffix) {
			r.losses[suffix]--
			return errors.New("lost")
		}
	}
	return nil
}

// lose lets the server do the next requests to a path, and drops its replies.
func (r *relay) lose(suffix string, replies int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.losses[suffix] = replies
}

// traffic returns every request so far, one a line.
func (r *relay) traffic() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.sent.String()
}
