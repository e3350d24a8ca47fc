// Package doctor examines an agent program's hook as it is installed.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"belay/internal/client/adapter"
	"belay/internal/client/gate"
	"belay/internal/client/repo"
)

// forbidden is refused under every profile. It is only ever text for the hook.
const forbidden = "belay setup # a test by belay-agent doctor, judged and never run"

// patience bounds each program that is started.
const patience = 30 * time.Second

// Finding is the result of one check: what is so, or a problem and how to mend it.
type Finding struct {
	Check, Text string
	Problem     error
}

// Examine runs the checks that take more than reading files.
func Examine(ctx context.Context, program adapter.Program, checkout repo.Repo) []Finding {
	findings := []Finding{version(ctx, program.Traits())}
	// What keeps a program from running the hook is the status's to report.
	if hook, _ := program.Installed(checkout); hook.Command != "" {
		findings = append(findings, blocks(ctx, program, hook, checkout.Root), waits(program.Traits(), hook))
	}
	if wary, ok := program.(adapter.Wary); ok {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		text, err := wary.Trusts(ctx, checkout)
		findings = append(findings, Finding{"Trust", text, err})
	}
	return findings
}

func blocks(ctx context.Context, program adapter.Program, hook adapter.Installed, dir string) Finding {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var complaint strings.Builder
	shell := exec.CommandContext(ctx, "sh", "-c", hook.Command)
	shell.Dir, shell.Stdin, shell.Stderr, shell.WaitDelay = dir, strings.NewReader(program.Probe(dir, forbidden)), &complaint, time.Second
	answer, err := shell.Output()

	finding := Finding{Check: "Blocks", Text: "the installed hook refused a forbidden command, which the Commands page will show"}
	switch {
	case err != nil:
		first, _, _ := strings.Cut(strings.TrimSpace(complaint.String()), "\n")
		finding.Problem = fmt.Errorf("the hook does not work (%s); run belay-agent init", cmp.Or(first, err.Error()))
	case len(answer) == 0:
		finding.Problem = errors.New("the hook let a forbidden command pass; run belay-agent init")
	case !strings.Contains(string(answer), "stop pattern"):
		finding.Problem = fmt.Errorf("the hook did not judge the command, but answered %.300s; mend what that names", strings.TrimSpace(string(answer)))
	case !strings.HasSuffix(hook.Command, adapter.OrRefuse):
		finding.Problem = errors.New("the hook works, but calls would pass if belay-agent went missing; run belay-agent init")
	}
	return finding
}

func waits(traits adapter.Traits, hook adapter.Installed) Finding {
	timeout := cmp.Or(hook.Timeout, traits.DefaultTimeout)
	finding := Finding{Check: "Timeout", Text: fmt.Sprintf("longer than the %.0f minutes that a call may be held", gate.MaxHold.Minutes())}
	if timeout < adapter.HookTimeout {
		finding.Problem = fmt.Errorf("%s gives the hook up after %v, and may then run a call that is still held; run belay-agent init", traits.Title, timeout)
	}
	return finding
}

// version finds no problems: an editor may bring its own copy of the program.
func version(ctx context.Context, traits adapter.Traits) Finding {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	command := exec.CommandContext(ctx, traits.Command, "--version")
	command.WaitDelay = time.Second
	printed, _ := command.Output() // a failure prints no version
	found := regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(string(printed))

	finding := Finding{Check: "Version", Text: traits.Title + " " + found}
	switch order := slices.Compare(numbers(found), numbers(traits.Tried)); {
	case traits.Tried == "":
		finding.Text = "Belay has not been run with any version of " + traits.Title
	case found == "":
		finding.Text = fmt.Sprintf("unknown, since %s --version gave none; Belay is tested with %s", traits.Command, traits.Tried)
	case order < 0:
		finding.Text += fmt.Sprintf(", which may lack hooks that Belay needs; upgrade to %s or later", traits.Tried)
	case order > 0:
		finding.Text += ", newer than the " + traits.Tried + " that Belay is tested with"
	default:
		finding.Text += ", which Belay is tested with"
	}
	return finding
}

func numbers(version string) []int {
	n := make([]int, 3)
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &n[0], &n[1], &n[2]) // no version is 0.0.0
	return n
}
