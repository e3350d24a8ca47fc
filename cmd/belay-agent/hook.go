package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"belay/internal/client/adapter"
	"belay/internal/client/connection"
	"belay/internal/client/gate"
	"belay/internal/client/remote"
	"belay/internal/client/shipper"
)

const (
	maxPayloadBytes = 64 << 20
	// margin is the time between the end of a hold and the agent program's timeout.
	margin = 30 * time.Second
	outage = time.Minute
	// blocked is the only exit code that every agent program takes as a refusal.
	blocked exitCode = 2
)

type hookCommand struct {
	Kind        string `arg:"" help:"The agent program: ${kinds}."`
	Connected   bool   `xor:"scope" help:"Refuse every call unless the repository is connected. init installs a repository's hook this way."`
	IfConnected bool   `xor:"scope" help:"Act only where the repository is connected. init installs a hook in your user settings this way."`
	Unconnected bool   `xor:"scope" help:"Act only where the repository is not connected. For a hook in your user settings."`
}

// quickHook reads the command lines that agent programs are given.
func quickHook(args []string) (hook hookCommand, ok bool) {
	if len(args) < 2 || args[0] != "hook" || strings.HasPrefix(args[1], "-") {
		return hook, false
	}
	flags := strings.Join(args[2:], " ")
	hook = hookCommand{Kind: args[1], Connected: flags == "--connected", IfConnected: flags == adapter.IfConnected, Unconnected: flags == "--unconnected"}
	return hook, flags == "" || hook.Connected || hook.IfConnected || hook.Unconnected
}

// Run fails closed: whatever goes wrong, a panic included, exits with 2.
func (h hookCommand) Run() error {
	if err := h.answer(); err != nil {
		return block(err)
	}
	return nil
}

func block(err error) exitCode {
	fmt.Fprintf(os.Stderr, "belay-agent: %v. %s\n", err, gate.NoDetour)
	return blocked
}

func (h hookCommand) answer() error {
	program, err := programOf(h.Kind)
	if err != nil {
		return err
	}
	g := gate.Gate{Program: program, Started: startedIn(program), CanAsk: program.Traits().CanAsk, Outage: outage, Wake: shipper.Start, Waiting: whileWanted}
	if g.Home, err = connection.UserHome(); err != nil {
		return err
	}
	timeout := program.Traits().DefaultTimeout
	switch {
	case h.Connected:
		g.Scope, timeout = gate.Connected, adapter.HookTimeout
	case h.IfConnected:
		g.Scope, timeout = gate.IfConnected, adapter.HookTimeout
	case h.Unconnected:
		g.Scope = gate.Unconnected
	}
	g.Hold = min(gate.MaxHold, timeout-margin)
	watchdog := time.AfterFunc(g.Hold+margin/2, func() { os.Exit(int(block(errors.New("the call could not be checked in time")))) })
	defer watchdog.Stop()

	var payload strings.Builder
	if _, err := io.CopyN(&payload, os.Stdin, maxPayloadBytes+1); err == nil {
		return fmt.Errorf("the hook's input is over %d MiB", maxPayloadBytes>>20)
	} else if !errors.Is(err, io.EOF) {
		return fmt.Errorf("read the hook's input: %w", err)
	}
	event, err := program.Parse(payload.String())
	if err != nil && !g.Ignores(event) {
		return fmt.Errorf("the call cannot be checked: %w", err)
	}
	reply, err := program.Reply(event, g.Handle(context.Background(), event))
	if err != nil || reply == "" {
		return err
	}
	_, err = io.WriteString(os.Stdout, reply)
	return err
}

// whileWanted returns a context that ends when the agent program gives up on
// the hook: with a signal, or by killing only the shell that started it.
func whileWanted(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := interruptible(ctx)
	parent := os.Getppid()
	go func() {
		defer cancel()
		for remote.Pause(ctx, 200*time.Millisecond) {
			if os.Getppid() != parent {
				return
			}
		}
	}()
	return ctx, cancel
}
