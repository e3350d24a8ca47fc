//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"belay/internal/client/config"
)

// protocol is one vendor's way to talk to a model.
type protocol interface {
	// offersTools is false for a side request, such as one for a title.
	offersTools(request gjson.Result) bool
	resultOf(request gjson.Result, callID string) (result toolResult, found bool)
	// stream writes a reply, and returns the tokens that it reported.
	stream(w io.Writer, r reply) usage
}

// reply is one turn of the model. A call without a tool is the word "Done".
type reply struct {
	id, model, callID string
	call              toolCall
}

func sendEvent(w io.Writer, kind, fields string) {
	fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, fields)
}

// textOf joins content that is a string, or a list of blocks of text.
func textOf(content gjson.Result) string {
	texts := []string{content.Str}
	for _, text := range content.Get("#.text").Array() {
		texts = append(texts, text.Str)
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

// messages is Anthropic's protocol, for Claude Code and OpenCode.
type messages struct{}

func (messages) offersTools(request gjson.Result) bool { return request.Get("tools.#").Int() > 0 }

func (messages) resultOf(request gjson.Result, id string) (toolResult, bool) {
	block := request.Get(`messages.#.content|@flatten|#(tool_use_id=="` + id + `")`)
	return toolResult{textOf(block.Get("content")), block.Get("is_error").Bool()}, block.Exists()
}

func (messages) stream(w io.Writer, r reply) usage {
	used := usage{input: 100, output: 20, cacheRead: 1000, cacheWrite: 200}
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"Done."}`, "end_turn"
	if r.call.tool != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, r.callID, r.call.tool)
		delta = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%s}`, config.Marshal(string(r.call.input)))
		stop = "tool_use"
	}
	sendEvent(w, "message_start", fmt.Sprintf(`,"message":{"id":"msg_%s","type":"message","role":"assistant","model":%q,"content":[],`+
		`"usage":{"input_tokens":%d,"cache_read_input_tokens":%d,"cache_creation_input_tokens":%d,"output_tokens":1}}`,
		r.id, r.model, used.input, used.cacheRead, used.cacheWrite))
	sendEvent(w, "content_block_start", `,"index":0,"content_block":`+block)
	sendEvent(w, "content_block_delta", `,"index":0,"delta":`+delta)
	sendEvent(w, "content_block_stop", `,"index":0`)
	sendEvent(w, "message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%q},"usage":{"output_tokens":%d}`, stop, used.output))
	sendEvent(w, "message_stop", "")
	return used
}

// responses is OpenAI's protocol, for Codex. A tool is named "namespace/name" or
// "name", and one whose input is a string is a custom tool.
type responses struct{}

func (responses) offersTools(request gjson.Result) bool {
	return request.Get("tools.#").Int() > 0 || request.Get(`input.#(type=="additional_tools")`).Exists()
}

// Neither of these protocols marks every failure, so the words have to tell.
var (
	codexFailure  = regexp.MustCompile(`blocked by PreToolUse hook|Process exited with code [1-9]|Script failed|is disabled by config|\]\n\w+ failed: `)
	geminiFailure = regexp.MustCompile(`\nExit Code: [1-9]`)
)

func (responses) resultOf(request gjson.Result, id string) (toolResult, bool) {
	output := request.Get(`input.#(call_id=="` + id + `")#|#(type%"*_output").output`)
	return toolResult{textOf(output), codexFailure.MatchString(textOf(output))}, output.Exists()
}

func (responses) stream(w io.Writer, r reply) usage {
	used := usage{input: 100, output: 20, reasoning: 5, cacheRead: 1000}
	name := fmt.Sprintf(`"call_id":%q,"name":%q`, r.callID, r.call.tool)
	if namespace, tool, found := strings.Cut(r.call.tool, "/"); found {
		name = fmt.Sprintf(`"call_id":%q,"namespace":%q,"name":%q`, r.callID, namespace, tool)
	}
	var item string
	switch {
	case r.call.tool == "":
		item = fmt.Sprintf(`"type":"message","id":"msg_%s","role":"assistant","content":[{"type":"output_text","text":"Done."}]`, r.id)
	case r.call.input[0] == '"':
		item = fmt.Sprintf(`"type":"custom_tool_call",%s,"input":%s`, name, r.call.input)
	default:
		item = fmt.Sprintf(`"type":"function_call",%s,"arguments":%s`, name, config.Marshal(string(r.call.input)))
	}
	sendEvent(w, "response.created", fmt.Sprintf(`,"response":{"id":"resp_%s"}`, r.id))
	sendEvent(w, "response.output_item.done", `,"item":{`+item+`}`)
	sendEvent(w, "response.completed", fmt.Sprintf(`,"response":{"id":"resp_%s","usage":{"input_tokens":%d,"input_tokens_details":{"cached_tokens":%d},`+
		`"output_tokens":%d,"output_tokens_details":{"reasoning_tokens":%d},"total_tokens":%d}}`,
		r.id, used.input+used.cacheRead, used.cacheRead, used.output, used.reasoning, used.total()))
	return used
}

// generateContent is Google's protocol, for Gemini CLI.
type generateContent struct{}

func (generateContent) offersTools(request gjson.Result) bool {
	return request.Get("tools.#").Int() > 0
}

func (generateContent) resultOf(request gjson.Result, id string) (toolResult, bool) {
	response := request.Get(`contents.#.parts|@flatten|#.functionResponse|#(id%"*` + id + `").response`)
	text, failure := response.Get("output").Str, response.Get("error")
	return toolResult{text + failure.String(), failure.Exists() || geminiFailure.MatchString(text)}, response.Exists()
}

func (generateContent) stream(w io.Writer, r reply) usage {
	used := usage{input: 100, output: 25, reasoning: 5, cacheRead: 1000}
	part := `{"text":"Done."}`
	if r.call.tool != "" {
		part = fmt.Sprintf(`{"functionCall":{"id":%q,"name":%q,"args":%s}}`, r.callID, r.call.tool, r.call.input)
	}
	fmt.Fprintf(w, `data: {"responseId":%q,"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],"usageMetadata":`+
		`{"promptTokenCount":%d,"cachedContentTokenCount":%d,"candidatesTokenCount":%d,"thoughtsTokenCount":%d,"totalTokenCount":%d}}`+"\n\n",
		r.id, part, used.input+used.cacheRead, used.cacheRead, used.output-used.reasoning, used.reasoning, used.total())
	return used
}
