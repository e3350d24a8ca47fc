package push

import (
	"net/http"
	"sync"
	"time"
)

// tokenReuse is how long Apple wants a VAPID token used before the next is made.
const tokenReuse = time.Hour

// client follows no redirect, and keeps the token that the library signs anew for each push.
type client struct {
	http   http.Client
	mu     sync.Mutex
	tokens map[string]token
}

type token struct {
	header string
	made   time.Time
}

func newClient() *client {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &client{http: http.Client{Timeout: timeout, CheckRedirect: stay}, tokens: map[string]token{}}
}

func (c *client) Do(request *http.Request) (*http.Response, error) {
	c.mu.Lock()
	// The wall clock, since a token also ages while the machine sleeps.
	if now := time.Now().Round(0); now.Sub(c.tokens[request.URL.Host].made) > tokenReuse {
		c.tokens[request.URL.Host] = token{request.Header.Get("Authorization"), now}
	}
	request.Header.Set("Authorization", c.tokens[request.URL.Host].header)
	c.mu.Unlock()
	return c.http.Do(request)
}
