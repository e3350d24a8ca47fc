package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// inRepository runs a program in a scratch repository with a scratch home.
func (r *rig) inRepository(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(r.ctx, program, args...)
	command.Dir = r.path("home/shop")
	command.Env = []string{"HOME=" + r.path("home"), "PATH=" + os.Getenv("PATH"), "BELAY_TOKEN_STORE=file"}
	return command
}

// hook is the hook as Claude Code starts it before a shell command. The guard
// only reads the command; nothing here runs it.
func (r *rig) hook(shellCommand string) *exec.Cmd {
	command := r.inRepository(r.path("belay-agent"), "hook", "claude-code", "--connected")
	command.Stdin = bytes.NewReader(fmt.Appendf(nil,
		`{"hook_event_name": "PreToolUse", "session_id": "bench", "cwd": %q, "tool_name": "Bash", "tool_use_id": %q, "tool_input": {"command": %q}}`,
		command.Dir, rand.Text(), shellCommand))
	return command
}

func (r *rig) measureClient() {
	check(os.MkdirAll(r.path("home/shop/docs"), 0o700))
	check(os.WriteFile(r.path("home/shop/docs/guide.md"), []byte("# Guide\n"), 0o600))
	output(r.inRepository("sh", "-c", "git init -q -b main && git add -A && git -c user.name=dev -c user.email=dev@example.com commit -qm start"))
	connect := r.inRepository(r.path("belay-agent"), "init", "--url", "http://"+r.addr, "--agent", "claude-code")
	connect.Env = append(connect.Env, "BELAY_TOKEN="+r.account.AgentToken)
	output(connect)
	// This also ends the client's background process.
	defer func() { _ = r.inRepository(r.path("belay-agent"), "uninstall").Run() }()

	allowed := func(command string) {
		if answer := output(r.hook(command)); len(answer) > 0 {
			failf("the hook answers %q with %s", command, answer)
		}
	}
	hook := timed(500, func(n int) { allowed(fmt.Sprintf(commands[n%len(commands)], n)) })
	empty := timed(500, func(int) { output(r.inRepository(r.path("empty"))) })
	withGit := timed(100, func(int) { allowed("rm -r docs") })
	report("Hook, whole process, connected, median", fmt.Sprintf("%s (an empty Go program: %s)", millis(hook.percentile(50)), millis(empty.percentile(50))), "5 ms")
	report("The same when it must ask git", millis(withGit.percentile(50)), "15 ms")
	large := timed(100, func(n int) { allowed("cat > docs/new.md <<'END'\n" + strings.Repeat(prose(n), 100) + "END") })
	report("The same for a command that writes 100 KB", millis(large.percentile(50)), "")
	for _, args := range [][]string{{"check", "make test"}, {"status"}} {
		times := timed(100, func(int) { output(r.inRepository(r.path("belay-agent"), args...)) })
		report("`belay-agent "+args[0]+"`, median", millis(times.percentile(50)), "")
	}

	var decisions timings
	for range 100 {
		decisions = append(decisions, r.timeDecision())
	}
	report("Allow posted until the hook returns, p99", millis(decisions.percentile(99)), "50 ms")
	r.measureTools()
}

var allowForm = regexp.MustCompile(projectPath + `/approvals/\d+/allow`)

func (r *rig) timeDecision() time.Duration {
	var answer bytes.Buffer
	hook := r.hook("git push --force")
	hook.Stdout = &answer
	others := r.page(projectPath + "/approvals")
	check(hook.Start())
	var action []byte
	for giveUp := time.Now().Add(time.Minute); action == nil && time.Now().Before(giveUp); time.Sleep(20 * time.Millisecond) {
		for _, form := range allowForm.FindAll(r.page(projectPath+"/approvals"), -1) {
			if !bytes.Contains(others, form) {
				action = form
			}
		}
	}
	took := timed(1, func(int) {
		r.send(http.MethodPost, string(action), "", nil)
		check(hook.Wait())
	})
	if !bytes.Contains(answer.Bytes(), []byte(`"allow"`)) {
		failf("after an approval the hook answers %s", &answer)
	}
	return took[0]
}

func (r *rig) measureTools() {
	transport := &mcp.CommandTransport{Command: r.inRepository(r.path("belay-agent"), "mcp")}
	session := must(mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(r.ctx, transport, nil))
	defer session.Close()
	tools := []struct {
		name, arguments string
		times           timings
	}{
		{name: "next_task", arguments: `{}`},
		{name: "get_task", arguments: `{}`},
		{name: "release_task", arguments: `{"reason": "Out of time."}`},
		{name: "next_task", arguments: `{}`},
		{name: "get_task", arguments: `{"key": "` + busyTask + `"}`},
		{name: "get_document", arguments: `{"id": 1}`},
		{name: "comment", arguments: `{"body": "Halfway there."}`},
		{name: "ask_human", arguments: `{"question": "Round up or down?"}`},
		{name: "remember", arguments: `{"text": "Tests need the fixtures first."}`},
		{name: "create_task", arguments: `{"title": "A follow-up"}`},
		{name: "report", arguments: `{"summary": "Mended, with a test."}`},
	}
	for range 200 {
		for i, tool := range tools {
			tools[i].times = append(tools[i].times, timed(1, func(int) {
				if result := must(session.CallTool(r.ctx, &mcp.CallToolParams{Name: tool.name, Arguments: json.RawMessage(tool.arguments)})); result.IsError {
					failf("%s: %s", tool.name, must(json.Marshal(result.Content)))
				}
			})...)
		}
	}
	slowest := tools[0]
	for _, tool := range tools {
		log.Printf("%9s median %9s p99  %s %s", millis(tool.times.percentile(50)), millis(tool.times.percentile(99)), tool.name, tool.arguments)
		if tool.times.percentile(99) > slowest.times.percentile(99) {
			slowest = tool
		}
	}
	report("The slowest MCP tool that does not wait, p99", fmt.Sprintf("%s (`%s`)", millis(slowest.times.percentile(99)), slowest.name), "20 ms")
}
