// Package notifytest runs local stand-ins for Telegram, Slack and a push
// service. Each speaks its service's protocol, and fails the test when a
// request breaks one of that service's documented limits.
package notifytest

import (
	"encoding/json"
	"net/http"
	"sync"
	"testing"
	"time"
)

const (
	patience = 30 * time.Second
	poll     = 2 * time.Millisecond
)

// Await waits until isDone reports true, and otherwise fails the test.
func Await(t testing.TB, what string, isDone func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !isDone(); time.Sleep(poll) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// fake is what the stand-ins share.
type fake struct {
	t testing.TB
	// clock is the one that rate limits go by.
	clock func() time.Time

	mu       sync.Mutex
	lastSent map[string]time.Time
	refusal  http.HandlerFunc
	stall    func()
}

// Refuse answers every message with refusal in place of taking it, until that is nil again.
func (f *fake) Refuse(refusal http.HandlerFunc) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.refusal = refusal
}

// Stall closes arrived when the next message comes, and takes it only once proceed is closed.
func (f *fake) Stall(arrived chan<- struct{}, proceed <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stall = sync.OnceFunc(func() {
		close(arrived)
		<-proceed
	})
}

func (f *fake) refuses(w http.ResponseWriter, r *http.Request) bool {
	f.mu.Lock()
	refusal, stall := f.refusal, f.stall
	f.mu.Unlock()
	if stall != nil {
		stall()
	}
	if refusal != nil {
		refusal(w, r)
	}
	return refusal != nil
}

// pace enforces one message a second in a chat. The caller holds the lock.
func (f *fake) pace(chat string) {
	now := f.clock()
	if last, ok := f.lastSent[chat]; ok && now.Sub(last) < time.Second-time.Millisecond {
		f.t.Errorf("chat %s got two messages within %s", chat, now.Sub(last))
	}
	if f.lastSent == nil {
		f.lastSent = map[string]time.Time{}
	}
	f.lastSent[chat] = now
}

func (f *fake) require(holds bool, rule string) {
	if !holds {
		f.t.Errorf("a request broke the rule: %s", rule)
	}
}

// object is a JSON object on its way out.
type object = map[string]any

// Answer is a refusal with this status and JSON body, and headers as name, value.
func Answer(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		reply(w, status, json.RawMessage(body))
	}
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the caller may have left
}
