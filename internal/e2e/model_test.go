//go:build e2e

package e2e

import (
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

// model speaks Anthropic's Messages protocol, and the test is its mind: each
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
}

func startModel(t *testing.T) *model {
	m := &model{t: t, calls: make(chan toolCall), results: make(chan toolResult, 1)}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", m.serve)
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

func (m *model) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the agent has gone
	}
	request := gjson.ParseBytes(body)
	m.mutex.Lock()
	m.requests = append(m.requests, request.Raw)
	number, lastCall := len(m.requests), len(m.served)
	m.mutex.Unlock()

	var call toolCall
	if isSideRequest := request.Get("tools.#").Int() == 0; !isSideRequest { // such as one for a title
		if result, found := resultOf(request, callID(lastCall)); found {
			m.results <- result
		}
		select {
		case call = <-m.calls:
		case <-r.Context().Done():
			return
		}
		m.mutex.Lock()
		m.served = append(m.served, call)
		m.mutex.Unlock()
	}
	streamReply(w, number, request.Get("model").Str, callID(lastCall+1), call)
}

func callID(number int) string { return fmt.Sprintf("toolu_%d", number) }

func resultOf(request gjson.Result, id string) (toolResult, bool) {
	block := request.Get(`messages.#.content|@flatten|#(tool_use_id=="` + id + `")`)
	content := block.Get("content")
	texts := []string{content.Str}
	for _, text := range content.Get("#.text").Array() {
		texts = append(texts, text.Str)
	}
	return toolResult{strings.TrimSpace(strings.Join(texts, "\n")), block.Get("is_error").Bool()}, block.Exists()
}

func streamReply(w http.ResponseWriter, number int, modelName, id string, call toolCall) {
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"Done."}`, "end_turn"
	if call.tool != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, id, call.tool)
		delta = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%s}`, gjson.AppendJSONString(nil, string(call.input)))
		stop = "tool_use"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	event := func(kind, fields string) { fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, fields) }
	event("message_start", fmt.Sprintf(`,"message":{"id":"msg_%d","type":"message","role":"assistant","model":%q,"content":[],`+
		`"usage":{"input_tokens":100,"cache_read_input_tokens":1000,"cache_creation_input_tokens":200,"output_tokens":1}}`, number, modelName))
	event("content_block_start", `,"index":0,"content_block":`+block)
	event("content_block_delta", `,"index":0,"delta":`+delta)
	event("content_block_stop", `,"index":0`)
	event("message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%q},"usage":{"output_tokens":20}`, stop))
	event("message_stop", "")
}
