// Package call turns an agent's tool call into what may leave the machine:
// secrets masked, file content reduced to its size, and a keyed fingerprint
// that still tells any two calls apart.
package call

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	"belay/internal/api"
	"belay/internal/client/repo"
	"belay/internal/guard"
	"belay/internal/redact"
)

// Call is one use of a tool, as an adapter translated it.
type Call struct {
	guard.Call
	// Input is the JSON of the tool's arguments.
	Input string
	// Edits are what a file tool would do, in order.
	Edits []Edit
	// MoreURLs are the addresses that a fetch reaches besides URL.
	MoreURLs []string
	// Unsandboxed marks a command that asks to leave the agent program's sandbox.
	Unsandboxed bool
}

// Judged is a call with the guard's decision.
type Judged struct {
	Call
	guard.Decision
	// Root is the top of the checkout that the call was judged in.
	Root string
}

// Judge asks the guard about a call, as this machine stands now.
func Judge(c Call, profile guard.Profile, root string) Judged {
	judged := Judged{Call: c, Decision: guard.Judge(c.Call, profile, guard.LocalMachine(root)), Root: root}
	for _, address := range c.MoreURLs {
		other := c.Call
		other.URL = address
		if decision := guard.Judge(other, profile, guard.LocalMachine(root)); decision.Verdict == guard.Deny || judged.Verdict == guard.Allow {
			judged.Decision = decision
		}
	}
	switch {
	case !filepath.IsAbs(c.Dir):
		return judged.Refuse("The call names no absolute directory to run in")
	case strings.ContainsRune(c.Dir+c.Command+strings.Join(c.Paths, ""), 0):
		return judged.Refuse("The call holds a NUL character")
	}
	return judged
}

// Refuse denies the call for a reason that is no rule of the guard's. What the
// guard found to be file content still stays on the machine.
func (j Judged) Refuse(reason string) Judged {
	j.Decision = guard.Decision{Verdict: guard.Deny, Reason: reason, Content: j.Content, RunContent: j.RunContent}
	return j
}

// Key is a machine's secret. Without it, a fingerprint gives no hold for
// guessing a masked secret or a file's content.
type Key []byte

func (k Key) sum(parts ...string) string {
	mac := hmac.New(sha256.New, k)
	for _, part := range parts {
		fmt.Fprintf(mac, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(mac.Sum(nil))
}

func (j Judged) isShell() bool { return j.Kind == guard.Shell || j.Kind == guard.ForeignShell }

// Fingerprint covers all that decides what the call does. For a shell that is
// the command, not the tool that runs it or the agent's description of it.
func (j Judged) Fingerprint(key Key) string {
	if j.isShell() {
		return key.sum(string(j.Kind), j.Dir, j.Command, j.ScriptDigest, strconv.FormatBool(j.Unsandboxed))
	}
	return key.sum(string(j.Kind), j.Dir, j.Tool, canonical(j.Input))
}

// Shown returns what people see of the call.
func (j Judged) Shown(key Key) api.Call {
	shown := api.Call{Kind: j.Kind, Tool: j.Tool, Dir: redact.Text(j.Dir)}
	switch {
	case j.isShell():
		shown.Command = redact.Command(j.withoutContent(key))
	case j.Kind == guard.Write, j.Kind == guard.Read:
		shown.Command = redact.Text(strings.Join(j.Paths, "\n"))
	case j.Kind == guard.Fetch:
		shown.Command = redact.Text(strings.Join(append([]string{j.URL}, j.MoreURLs...), "\n"))
	default:
		shown.Command = redact.Text(j.arguments(j.Fingerprint(key)))
	}
	shown.Command = cmp.Or(shown.Command, j.Tool)
	if j.Kind == guard.Write {
		change := measure(j.Dir, j.Edits)
		change.Fingerprint = j.Fingerprint(key)
		shown.Change = &change
	}
	return shown
}

// Request returns the request for a person's approval of the call.
func (j Judged) Request(key Key, task string) api.ApprovalRequest {
	request := api.ApprovalRequest{
		HeldCall: api.HeldCall{Call: j.Shown(key), Fingerprint: j.Fingerprint(key)},
		Task:     task,
		Rule:     j.Rule,
		Reason:   redact.Text(j.Reason),
	}
	if j.isShell() {
		request.Tool = "" // a request made ahead cannot know which tool will run the command
	}
	for _, effect := range j.Effects {
		request.Effects = append(request.Effects, redact.Text(effect))
	}
	if j.Unsandboxed {
		request.Effects = append(request.Effects, "Runs outside the agent program's own sandbox")
	}
	if j.Rule.Relaxable() && len(j.MoreURLs) == 0 {
		request.Grant = j.scope(key, request.Call)
	}
	return request
}

// scope says what a wider approval would cover. Its key is the same on a
// teammate's machine, unless the call holds something that is not shown.
func (j Judged) scope(key Key, shown api.Call) *api.GrantScope {
	var public Key
	rule := string(j.Rule)
	if !j.isShell() {
		label := "the " + j.Tool + " tool"
		if address, err := url.Parse(j.URL); err == nil && address.Host != "" {
			// Or one tap would lift the network rules for every host.
			label += " on " + redact.Text(strings.ToLower(address.Host))
		}
		return &api.GrantScope{Key: public.sum(rule, string(j.Kind), label), Label: label, Single: true}
	}
	if shown.Command == j.Command && shown.Dir == j.Dir {
		key = public
	}
	dir := j.Dir
	if inside, err := filepath.Rel(j.Root, repo.Resolve(j.Dir)); err == nil && filepath.IsLocal(inside) {
		dir = filepath.ToSlash(inside)
	}
	sum := key.sum(rule, string(j.Kind), dir, j.Command, j.ScriptDigest, strconv.FormatBool(j.Unsandboxed))
	label := shown.Command
	if dir != "." {
		label += "  # in " + redact.Text(dir)
	}
	return &api.GrantScope{Key: sum, Label: label, Single: j.Single}
}
