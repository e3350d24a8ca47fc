package approvals

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"belay/db"
	"belay/internal/api"
	"belay/internal/guard"
	"belay/internal/input"
	"belay/internal/redact"
	"belay/internal/words"
)

const (
	maxDir     = 4096 // bytes
	maxName    = 256
	maxPhrase  = 2000
	maxEffects = 30
)

var (
	kinds = []guard.Kind{guard.Shell, guard.ForeignShell, guard.Write, guard.Read, guard.Fetch, guard.MCP, guard.Other}
	// Nobody can approve a stop pattern.
	askingRules = []guard.Rule{guard.ProtectedPath, guard.Risky, guard.ProfileList, guard.GeneralRule}
	// absolute matches the start of a Unix, drive or network path.
	absolute = regexp.MustCompile(`^(/|[A-Za-z]:[\\/]|\\\\)`)
)

// cleanCall checks a call and masks it again. It changes nothing else, since
// the command and directory are compared in full.
func cleanCall(call api.HeldCall) (api.HeldCall, error) {
	var form input.Form
	call.Kind = input.Choice(&form, "kind", call.Kind, guard.Shell, kinds)
	call.Tool = form.OptionalLine("tool", call.Tool, maxName)
	call.Fingerprint = form.Line("fingerprint", call.Fingerprint, maxName)
	switch {
	case call.Command == "" && call.Tool == "":
		form.Refuse("command", "The command is missing.")
	case utf8.RuneCountInString(call.Command) > api.MaxCommandLength:
		form.Refuse("command", "The command is longer than %d characters.", api.MaxCommandLength)
	case strings.ContainsRune(call.Command, 0):
		form.Refuse("command", "The command holds a NUL character.")
	case strings.ContainsRune(call.Dir, 0):
		form.Refuse("dir", "The directory holds a NUL character.")
	case !absolute.MatchString(call.Dir) || len(call.Dir) > maxDir:
		form.Refuse("dir", "The directory must be an absolute path of at most %d bytes.", maxDir)
	}
	if form.Err != nil {
		return call, form.Err
	}
	call.Command, call.Dir = mask(call.Kind, call.Command), redact.Text(call.Dir)
	return call, nil
}

func mask(kind guard.Kind, text string) string {
	if kind == guard.Shell || kind == guard.ForeignShell {
		return redact.Command(text)
	}
	return redact.Text(text)
}

func isSameCall(request db.Approval, call api.HeldCall) bool {
	return request.Fingerprint == call.Fingerprint && request.Command == call.Command && request.Dir == call.Dir &&
		request.Kind == call.Kind && request.Tool == call.Tool
}

// describe makes the part of a new request that the agent states.
func describe(asked api.ApprovalRequest, call api.HeldCall) (db.CreateApprovalParams, error) {
	var form input.Form
	change := cmp.Or(call.Change, &api.Change{})
	request := db.CreateApprovalParams{
		Fingerprint: call.Fingerprint, Kind: call.Kind, Tool: call.Tool, Command: call.Command, Dir: call.Dir, IsAhead: asked.Ahead,
		Rule:         input.Choice(&form, "rule", asked.Rule, guard.Risky, askingRules),
		ChangeDigest: form.OptionalLine("change", change.Fingerprint, maxName),
		ChangeFiles:  change.Files, ChangeAdded: change.LinesAdded, ChangeRemoved: change.LinesRemoved, ChangeBytes: change.Bytes,
		Reason: phrase(asked.Reason), Purpose: phrase(asked.Purpose),
	}
	for _, effect := range asked.Effects[:min(len(asked.Effects), maxEffects)] {
		request.EffectList = append(request.EffectList, phrase(effect))
	}
	if more := len(asked.Effects) - maxEffects; more > 0 {
		request.EffectList = append(request.EffectList, fmt.Sprintf("And %d more", more))
	}
	if asked.Grant != nil && request.Rule.Relaxable() {
		request.ScopeKey = form.Line("grant", asked.Grant.Key, maxName)
		request.ScopeLabel, request.IsSingle = words.Clip(mask(call.Kind, asked.Grant.Label), maxPhrase), asked.Grant.Single
	}
	return request, form.Err
}

// phrase cuts an explanation short rather than refuse a request over it.
func phrase(text string) string { return words.Clip(redact.Text(strings.TrimSpace(text)), maxPhrase) }
