// Package demo is `belay demo`: a throwaway server in which a scripted agent
// uses the real guard and the real API, and executes nothing.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"

	"belay/internal/accounts"
	"belay/internal/api"
	"belay/internal/app"
	"belay/internal/client/remote"
	"belay/internal/guard"
)

const visitor = "visitor@example.com"

// Run serves the demo until ctx ends, then deletes its data. Of config it uses
// the address, the clock, the log and the console, so that it reaches no mail
// server, chat or replica that the environment names.
func Run(ctx context.Context, listener net.Listener, config app.Config) (err error) {
	dir, err := os.MkdirTemp("", "belay-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	server, err := app.Open(ctx, app.Config{DataDir: dir, URL: config.URL, Clock: config.Clock, Log: config.Log, Console: config.Console, IsDemo: true})
	if err != nil {
		return err
	}

	ctx, stop := context.WithCancel(ctx)
	var cast sync.WaitGroup
	var castErr error
	cast.Go(func() {
		if castErr = perform(ctx, server, app.LocalURL(listener.Addr().String()), config.Console); ctx.Err() != nil {
			castErr = nil
		}
		stop()
	})
	err = server.Serve(ctx, listener)
	stop()
	cast.Wait()
	return errors.Join(err, castErr)
}

// perform sets the sample project up and works its queue, in two conversations
// so that a question and a held command wait side by side.
func perform(ctx context.Context, server *app.App, address string, console io.Writer) error {
	account, err := server.Accounts.Setup(ctx, accounts.Founding{
		Name: "Visitor", Email: visitor, Organisation: "Demo", Project: "Shop (sample)", Level: guard.Standard,
	})
	if err != nil {
		return err
	}
	client, err := remote.New(address, account.AgentToken, "")
	if err != nil {
		return err
	}
	if _, err := client.Hello(ctx, api.Hello{Program: "a script"}); err != nil {
		return err
	}
	for _, scene := range scenes {
		if _, err := client.CreateTask(ctx, scene.task, ""); err != nil {
			return err
		}
	}
	if _, err := fmt.Fprintf(console, "This is a demo of Belay. Its agent is a script, and executes nothing. Open this link:\n\n    %s\n\n"+
		"It works once; after that, sign in as %s. Ctrl-C ends the demo and deletes everything.\n", account.SignInURL, visitor); err != nil {
		return err
	}
	var conversations sync.WaitGroup
	for _, name := range []string{"first", "second"} {
		own := *client
		own.Conversation = name
		conversations.Go(func() { agent{&own, server.Log}.work(ctx) })
	}
	conversations.Wait()
	return nil
}
