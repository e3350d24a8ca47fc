//go:build e2e

package e2e

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// toolCall is a model's request to use a tool.
type toolCall struct {
	tool  string
	input json.RawMessage
}

// toolResult is what the model is told of its call.
type toolResult struct {
	text   string
	failed bool
}

// usage is the tokens of one reply. Input is without the cache, and output
// includes reasoning, however the vendor's protocol adds them up.
type usage struct {
	model string
	// side marks the reply to a request with no tools, such as one for a title.
	side                                            bool
	input, output, reasoning, cacheRead, cacheWrite int64
}

func (u usage) total() int64 { return u.input + u.output + u.cacheRead + u.cacheWrite }

// model speaks each vendor's protocol, and the test is its mind: each
// reply waits until the test says what to do, so a step can depend on any
// earlier result.
type model struct {
	t   *testing.T
	url string
	// calls takes the next reply; one without a tool ends the turn.
	calls chan toolCall
	// results gives what the agent sent after each call.
	results chan toolResult

	mutex    sync.Mutex
	requests []string
	served   []toolCall
	usages   []usage
}

func startModel(t *testing.T) *model {
	m := &model{t: t, calls: make(chan toolCall), results: make(chan toolResult, 1)}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", m.speaking(messages{}))
	mux.HandleFunc("POST /v1/responses", m.speaking(responses{}))
	mux.HandleFunc("POST /v1beta/models/{model}", m.speaking(generateContent{}))
	listener := httptest.NewServer(mux)
	t.Cleanup(func() {
		listener.CloseClientConnections()
		listener.Close()
		if t.Failed() {
			t.Logf("the model asked for: %s", m.served)
		}
	})
	m.url = listener.URL
	return m
}

// received returns the body of every request so far.
func (m *model) received() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Clone(m.requests)
}

// used returns the tokens that each reply so far reported.
func (m *model) used() []usage {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Clone(m.usages)
}

func (m *model) speaking(vendor protocol) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the agent has gone
		}
		request := gjson.ParseBytes(body)
		m.mutex.Lock()
		m.requests = append(m.requests, request.Raw)
		lastCall := len(m.served)
		m.mutex.Unlock()

		name, _, _ := strings.Cut(r.PathValue("model"), ":")
		next := reply{id: rand.Text(), model: cmp.Or(name, request.Get("model").Str), callID: callID(lastCall + 1)}
		side := !vendor.offersTools(request)
		isScripted := !side && !isHelpers(request.Raw)
		if isScripted {
			if result, found := vendor.resultOf(request, callID(lastCall)); found {
				m.results <- result
			}
			select {
			case next.call = <-m.calls:
			case <-r.Context().Done():
				return
			}
		}
		m.mutex.Lock()
		defer m.mutex.Unlock()
		w.Header().Set("Content-Type", "text/event-stream")
		used := vendor.stream(w, next)
		used.model, used.side = next.model, side
		if m.usages = append(m.usages, used); isScripted {
			m.served = append(m.served, next.call)
		}
	}
}

// helperPrompt starts a sub-agent that the model answers at once, by itself.
const helperPrompt = "Help out, and say so."

func isHelpers(request string) bool {
	return strings.Contains(request, helperPrompt) && !strings.Contains(request, prompt)
}

func callID(number int) string { return fmt.Sprintf("toolu_%d", number) }
