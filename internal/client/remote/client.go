// Package remote calls a Belay server's API with an agent's token.
package remote

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"belay/internal/api"
)

const (
	requestTimeout = 10 * time.Second
	maxReplyBytes  = 32 << 20
	firstPause     = 100 * time.Millisecond
	longestPause   = time.Second
)

// Client sends a token to one address and nowhere else.
type Client struct {
	// Conversation names the holder of the claims that this client makes.
	Conversation string
	// OnRevoked is called when the server says that the token was revoked.
	OnRevoked func()

	address  string
	token    string
	http     *http.Client
	patience time.Duration
}

// New returns a client that tries each request once. If authority holds PEM
// certificates, it trusts those and no others.
func New(address, token, authority string) (*Client, error) {
	address, err := Address(address)
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: time.Minute}
	if authority != "" {
		roots := x509.NewCertPool()
		if !roots.AppendCertsFromPEM([]byte(authority)) {
			return nil, errors.New("the certificate authority's file holds no PEM certificate; give --ca one that starts with -----BEGIN CERTIFICATE-----")
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	}
	return &Client{address: address, token: token, http: &http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Patient returns a client that repeats a request which failed transiently,
// for up to patience after the first failure.
func (c *Client) Patient(patience time.Duration) *Client {
	patient := *c
	patient.patience = patience
	return &patient
}

// Pause waits, and reports whether ctx outlived the wait.
func Pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

type request struct {
	method, path string
	body         []byte
	// wait is how long the server may hold a long poll.
	wait           time.Duration
	idempotencyKey string
}

// nothing is the body of a request or reply that has none to speak of.
type nothing struct{}

func get[Reply any](ctx context.Context, c *Client, path string, wait time.Duration) (Reply, error) {
	if wait = min(wait, api.MaxWait); wait > 0 {
		address, query, _ := strings.Cut(path, "?")
		path = strings.TrimSuffix(fmt.Sprintf("%s?wait=%d&%s", address, (wait+time.Second-1)/time.Second, query), "&")
	}
	return exchange[Reply](ctx, c, request{method: http.MethodGet, path: path, wait: wait})
}

func post[Reply, Body any](ctx context.Context, c *Client, path string, body Body, idempotencyKey string) (Reply, error) {
	data, err := json.Marshal(body)
	if err != nil {
		var none Reply
		return none, err
	}
	return exchange[Reply](ctx, c, request{method: http.MethodPost, path: path, body: data, idempotencyKey: idempotencyKey})
}

// exchange returns the zero Reply when the server sends no content.
func exchange[Reply any](ctx context.Context, c *Client, r request) (reply Reply, err error) {
	data, err := c.try(ctx, r)
	giveUp := time.Now().Add(c.patience)
	for pause := firstPause; Transient(err); pause = min(2*pause, longestPause) {
		if wait := max(pause, RetryAfter(err)); wait > time.Until(giveUp) || !Pause(ctx, wait) {
			break
		}
		data, err = c.try(ctx, r)
	}
	if err != nil || len(data) == 0 {
		return reply, err
	}
	if err := json.Unmarshal(data, &reply); err != nil {
		return reply, &Error{Message: fmt.Sprintf("%s did not answer as a Belay server does (%v)", c.address, err)}
	}
	return reply, nil
}

func (c *Client) try(ctx context.Context, r request) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout+r.wait)
	defer cancel()
	body, err := c.open(ctx, r)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, maxReplyBytes))
	if err != nil {
		return nil, c.unreachable(err)
	}
	return data, nil
}

// open returns the body of a successful reply.
func (c *Client) open(ctx context.Context, r request) (io.ReadCloser, error) {
	message, err := http.NewRequestWithContext(ctx, r.method, c.address+api.Prefix+r.path, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	message.Header.Set("Authorization", "Bearer "+c.token)
	message.Header.Set("Content-Type", "application/json")
	if c.Conversation != "" {
		message.Header.Set(api.ConversationHeader, c.Conversation)
	}
	if r.idempotencyKey != "" {
		message.Header.Set(api.IdempotencyHeader, r.idempotencyKey)
	}
	reply, err := c.http.Do(message)
	if err != nil {
		return nil, c.unreachable(err)
	}
	if reply.StatusCode >= http.StatusMultipleChoices {
		defer reply.Body.Close()
		return nil, c.refusal(reply)
	}
	return reply.Body, nil
}
