package main

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"belay/internal/api"
	"belay/internal/costs"
	"belay/internal/guard"
)

const (
	// waiting is how many questions, held commands and reports wait for a person.
	waiting = 20
	// busyTask gets a long feed.
	busyTask, busyComments = "SHOP-1", 1000
)

// prose is about a kilobyte of Markdown, as agents write it.
func prose(n int) string {
	return fmt.Sprintf("## Step %d\n\nThe **rounding** in `Total()` loses a cent; see [the notes](https://example.com/%[1]d).\n\n", n) +
		strings.Repeat("- Changed `internal/cart/total.go`, so that each line is rounded *before* the sum.\n", 6) +
		"\n```go\n" + strings.Repeat("total = total.Add(line.Price.Mul(line.Count).Round(2))\n", 5) + "```\n\n" +
		"| Case | Before | After |\n| --- | --- | --- |\n" + strings.Repeat("| Three items | 9.98 | 9.99 |\n", 4)
}

// addToday puts work in progress on top of the month that was played.
func (r *rig) addToday() {
	prices := url.Values{"currency": {"USD"}, "multiplier": {"1.1"}}
	for n := range models {
		model := fmt.Sprint("model-", n)
		prices.Add("listed", model)
		for kind, price := range (costs.Rates{"3", "15", "0.3", "3.75"}) {
			prices.Set(costs.RateField(model, kind), price)
		}
	}
	r.submit("/o/acme/prices", prices)
	r.submit(projectPath+"/documents", url.Values{"kind": {"text"}, "title": {"Handbook"}, "text": {strings.Repeat(prose(1), 100)}})
	for n := range busyComments {
		post(r, "/tasks/"+busyTask+"/comments", r.account.APIToken, api.NewComment{Body: prose(n)})
	}
	for n := range waiting {
		token := r.setUp().AgentToken
		claim := func() string {
			return decoded[api.Claim](post(r, "/claims", token, api.ClaimRequest{Hooked: true})).Task.Key
		}
		post(r, "/tasks/"+claim()+"/report", token, api.Report{Summary: prose(n)})
		key := claim()
		post(r, "/tasks/"+key+"/questions", token, api.NewQuestion{Question: prose(n), Options: []string{"Up", "Down"}})
		call := api.HeldCall{Call: api.Call{Command: "git reset --hard", Dir: "/home/dev/shop"}, Fingerprint: key}
		post(r, "/approvals", token, api.ApprovalRequest{HeldCall: call, Task: key, Rule: guard.Risky})
	}
}

func (r *rig) submit(path string, form url.Values) {
	r.send(http.MethodPost, path, "", []byte(form.Encode()))
}
