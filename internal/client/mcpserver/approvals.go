package mcpserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"path/filepath"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/call"
	"belay/internal/client/gate"
	"belay/internal/client/held"
	"belay/internal/client/repo"
	"belay/internal/guard"
	"belay/internal/redact"
)

type approvalInput struct {
	Command string `json:"command" jsonschema:"the shell command, exactly as you will run it"`
	Reason  string `json:"reason,omitempty" jsonschema:"why the task needs it, for the person who decides"`
	Dir     string `json:"dir,omitempty" jsonschema:"the absolute directory that your shell will be in; by default where you were started"`
}

func (s *session) requestApproval(ctx context.Context, input approvalInput) (string, error) {
	dir := cmp.Or(input.Dir, s.dir)
	if filepath.IsAbs(dir) {
		dir = repo.Resolve(dir) // as the hook will see it
	}
	c, err := adapter.Locate(s.connection.Home, s.connection.Program, s.dir, dir)
	if err != nil {
		return "", err
	}
	command := guard.Call{Kind: guard.Shell, Dir: dir, Command: input.Command}
	if s.held() != "" {
		if command.Limits, err = s.conversation.Limits(); err != nil {
			return "", err
		}
	}
	judged := gate.Judge(c, call.Call{Call: command})
	switch judged.Verdict {
	case guard.Allow:
		return "This command needs no approval.", nil
	case guard.Deny:
		return "", fmt.Errorf("no approval can be asked for. %s. %s", judged.Reason, gate.NoDetour)
	case guard.Ask:
	}

	key, err := c.Home.FingerprintKey()
	if err != nil {
		return "", err
	}
	request := judged.Request(key, s.held())
	request.Ahead, request.Purpose = true, redact.Text(input.Reason)
	approval, err := s.client.RequestApproval(ctx, request)
	if err != nil {
		return "", err
	}
	switch approval.State {
	case api.ApprovalPending:
		return fmt.Sprintf("Request %d waits for a person: %s\nWork on meanwhile. When you need the command, run exactly it in %s: it is held until the decision, or runs at once if it was allowed.",
			approval.ID, approval.URL, dir), held.Keep(c, approval, judged, request.Fingerprint)
	case api.ApprovalAllowed:
		return fmt.Sprintf("Allowed. Run exactly that command in %s.", dir), nil
	case api.ApprovalDeclined, api.ApprovalExpired:
	}
	// The agent is told here, so the refusal is spent. If it is not, the hook tells again.
	_, _ = s.client.UseApproval(ctx, approval.ID, api.ApprovalUse{HeldCall: request.HeldCall, UseID: rand.Text()})
	_ = held.Drop(c, approval.ID)
	return fmt.Sprintf("%s. %s", gate.Refused(approval), gate.NoDetour), nil
}
