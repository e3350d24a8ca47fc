package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"belay/internal/client/adapter"
	"belay/internal/client/connection"
	"belay/internal/client/mcpserver"
	"belay/internal/client/repo"
	"belay/internal/client/shipper"
)

type mcpCommand struct {
	Agent       string `placeholder:"KIND" default:"claude-code" help:"The agent program whose connection to use: ${kinds}."`
	IfConnected bool   `help:"Offer no tools where the repository is not connected."`
}

func (m mcpCommand) Run(ctx context.Context, env environment) error {
	program, err := programOf(m.Agent)
	if err != nil {
		return err
	}
	ctx, cancel := interruptible(ctx)
	defer cancel()
	server := mcpserver.Server{
		Locate: func() (*connection.Connection, error) {
			return adapter.Locate(env.home, program.Traits().Kind, startedIn(program), env.dir)
		},
		Program: program,
		Wake:    shipper.Start,
		Dir:     cmp.Or(startedIn(program), repo.Resolve(env.dir)),
		Session: os.Getenv(program.Traits().SessionVariable),
		Pace:    mcpserver.UsualPace(),
	}
	if m.IfConnected {
		_, err := server.Locate()
		server.Idle = errors.Is(err, connection.ErrNone)
	}
	if err := server.Run(ctx, &mcp.StdioTransport{}); ctx.Err() == nil {
		return err
	}
	return nil
}
