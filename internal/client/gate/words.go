package gate

import (
	"cmp"
	"fmt"
	"strings"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/remote"
	"belay/internal/guard"
	"belay/internal/words"
)

// NoDetour goes with every refusal.
const NoDetour = "Do not look for another way to do the same thing."

// refusal tells the agent why a call does not run. The reason has no full stop.
func refusal(reason string) adapter.Answer {
	return adapter.Answer{Verdict: guard.Deny, Reason: fmt.Sprintf(
		"Belay refused this call. %s. %s If the work needs it, say so and let a person decide.", reason, NoDetour)}
}

// Refused says, with no full stop, how a request was declined or expired.
func Refused(approval api.Approval) string {
	if approval.State != api.ApprovalDeclined {
		return "The request expired unanswered"
	}
	text := cmp.Or(approval.DecidedBy, "A person") + " declined it"
	if reason := strings.TrimSpace(approval.Reason); reason != "" {
		text += `, saying: "` + reason + `"`
	}
	return text
}

// needsApproval is the refusal of a held call.
func needsApproval(decision guard.Decision, outcome string) adapter.Answer {
	return refusal(fmt.Sprintf("It needs a person's approval: %s. %s", why(decision), outcome))
}

func why(decision guard.Decision) string {
	switch rule := strings.ToLower(decision.Rule.Title()); {
	case decision.Rule == guard.StopPattern:
		return decision.Reason + " (a stop pattern, which nobody can approve)"
	case decision.Rule == "" || strings.HasSuffix(decision.Reason, rule):
		return decision.Reason
	default:
		return decision.Reason + " (" + rule + ")"
	}
}

// ExplainOutage adds what follows, to an error that means that the server is away.
func ExplainOutage(err error) error {
	if remote.Transient(err) {
		return fmt.Errorf("%w; until it is back, allowed work goes on and calls that need approval are refused", err)
	}
	return err
}

// Sentence turns an error into a reason.
func Sentence(err error) string { return words.Capital(strings.TrimSuffix(err.Error(), ".")) }

// Indent makes a text a Markdown code block that nothing in it can end.
func Indent(text string) string {
	return "    " + strings.NewReplacer("\r\n", "\n    ", "\r", "\n    ", "\n", "\n    ").Replace(strings.TrimSpace(text))
}
