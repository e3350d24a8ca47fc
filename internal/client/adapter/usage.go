package adapter

import (
	"context"
	"os/exec"
	"time"

	"belay/internal/api"
)

// Counting is a Program whose use of tokens can be read.
type Counting interface {
	// SubTranscripts returns the transcripts of a session's sub-agents that no hook's input names.
	SubTranscripts(session, transcript string) []string
	// ReadReply returns the reply, if any, whose tokens a line of a transcript gives.
	// Several lines may give the same one.
	ReadReply(line string) api.Reply
	// BillingVariables names the environment variables that bear on how the program is paid for.
	BillingVariables() []string
	// Billing works that out, if it can, from which of them are set. It opens no credential.
	Billing(ctx context.Context, set []string) api.Billing
}

const askTimeout = 20 * time.Second

// Ask returns what a program prints about itself, or "". That may include part
// of a key, so it is only ever matched against known words.
func Ask(ctx context.Context, command string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	process := exec.CommandContext(ctx, command, args...)
	process.WaitDelay = time.Second
	output, _ := process.CombinedOutput() // one that is not signed in says so and fails
	return string(output)
}
