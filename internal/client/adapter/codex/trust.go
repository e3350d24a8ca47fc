package codex

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/tidwall/gjson"

	"belay/internal/client/config"
	"belay/internal/client/repo"
)

// Trusts implements adapter.Wary by asking Codex, which alone knows what its
// version and all its layers of settings make of the hooks.
func (p Program) Trusts(ctx context.Context, checkout repo.Repo) (string, error) {
	listed, err := listHooks(ctx, p.Traits().Command, checkout.Root)
	if errors.Is(err, exec.ErrNotFound) {
		return "not confirmed, since codex is not on the PATH", nil
	} else if err != nil {
		return "", fmt.Errorf("codex does not list its hooks (%w); check that it starts, and upgrade it to %s or later", err, p.Traits().Tried)
	}
	active := 0
	for _, hook := range listed {
		if strings.Contains(hook.Get("command").Str, registration.Arguments) && hook.Get("enabled").Bool() && hook.Get("trustStatus").Str == "trusted" {
			active++
		}
	}
	if active < len(registration.Hooks) {
		return "", fmt.Errorf("codex says that it runs %d of Belay's %d hooks; run belay-agent init, or start codex and accept them when it asks", active, len(registration.Hooks))
	}
	return "Codex says that it runs Belay's hooks", nil
}

func listHooks(ctx context.Context, program, dir string) ([]gjson.Result, error) {
	server := exec.CommandContext(ctx, program, "app-server")
	server.Dir = dir
	requests, inErr := server.StdinPipe()
	replies, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		return nil, err
	}
	defer server.Wait() //nolint:errcheck // only reaps it: it ends with its input
	defer requests.Close()
	defer context.AfterFunc(ctx, func() { _ = replies.Close() })() // npm's launcher leaves a child that holds them open

	fmt.Fprintln(requests, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"belay-agent","version":"1"}}}`)
	for lines := bufio.NewReader(replies); ; {
		line, err := lines.ReadString('\n')
		switch reply := gjson.Parse(line); {
		case err != nil:
			return nil, errors.New("codex app-server ended without an answer")
		case reply.Get("error").Exists():
			return nil, errors.New(reply.Get("error.message").Str)
		case reply.Get("id").Int() == 1:
			fmt.Fprintf(requests, `{"id":2,"method":"hooks/list","params":{"cwds":[%s]}}`+"\n", config.Marshal(dir))
		case reply.Get("id").Int() == 2:
			return reply.Get("result.data.0.hooks").Array(), nil
		}
	}
}
