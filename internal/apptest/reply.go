package apptest

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"belay/internal/api"
)

// Reply is the server's answer, after any redirects. Its checks fail the test.
type Reply struct {
	Status int
	Header http.Header
	Body   string
	// Address is the path and query that answered.
	Address string
	t       testing.TB
}

// Text is what a person reads of a page: its words, with single spaces between them.
func (r *Reply) Text() string {
	if !strings.HasPrefix(r.Header.Get("Content-Type"), "text/html") {
		return r.Body
	}
	var words []string
	for tokens := html.NewTokenizer(strings.NewReader(r.Body)); tokens.Next() != html.ErrorToken; {
		if token := tokens.Token(); token.Type == html.TextToken {
			words = append(words, strings.Fields(token.Data)...)
		}
	}
	return strings.Join(words, " ")
}

// Is checks the status.
func (r *Reply) Is(status int) *Reply {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("%s: status %d, want %d:\n%s", r.Address, r.Status, status, r.Text())
	}
	return r
}

// OK checks that the request succeeded.
func (r *Reply) OK() *Reply {
	r.t.Helper()
	if r.Status >= http.StatusMultipleChoices {
		return r.Is(http.StatusOK)
	}
	return r
}

// Shows checks that each of the phrases is in the Text.
func (r *Reply) Shows(phrases ...string) *Reply {
	r.t.Helper()
	text := r.Text()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			r.t.Errorf("%s does not show %q:\n%s", r.Address, phrase, text)
		}
	}
	return r
}

// Lacks checks that none of the phrases is in the Text or the markup.
func (r *Reply) Lacks(phrases ...string) *Reply {
	r.t.Helper()
	text := r.Text()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) || strings.Contains(r.Body, phrase) {
			r.t.Errorf("%s shows %q:\n%s", r.Address, phrase, text)
		}
	}
	return r
}

// Fails checks that the API answered with an error of that code.
func (r *Reply) Fails(code api.Code) *Reply {
	r.t.Helper()
	var failure api.Failure
	if err := json.Unmarshal([]byte(r.Body), &failure); err != nil || failure.Error.Code != code {
		r.t.Fatalf("%s: status %d, want the error %q:\n%s", r.Address, r.Status, code, r.Body)
	}
	return r
}

// Decode checks that the request succeeded, and returns its JSON.
func Decode[T any](r *Reply) (body T) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.OK().Body), &body); err != nil {
		r.t.Fatalf("%s: status %d: %v:\n%s", r.Address, r.Status, err, r.Body)
	}
	return body
}

// Find returns the first match of a pattern in the markup, or its group if it has one.
func (r *Reply) Find(pattern string) string {
	r.t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(r.Body)
	if found == nil {
		r.t.Fatalf("%s (status %d) has no %s:\n%s", r.Address, r.Status, pattern, r.Text())
	}
	return found[len(found)-1]
}
