// Belay is a self-hosted place where a team hands tasks to coding agents and
// stays in control. This is the server; cmd/belay-agent is the client.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"
	_ "time/tzdata" // readers' zones, also in a container that has none

	"github.com/alecthomas/kong"

	"belay/internal/accounts"
	"belay/internal/app"
)

// place is the flags that every command takes.
type place struct {
	Addr string `help:"Address to listen on." default:"127.0.0.1:8080" placeholder:"HOST:PORT"`
	Data string `help:"Directory of the database, belay.db." default:"./data" placeholder:"DIR"`
	URL  string `help:"Public address, which links are built from. By default it follows --addr."`
}

// AfterApply is called by kong once the flags are read.
func (p *place) AfterApply() (err error) {
	p.URL, err = app.CleanURL(p.URL)
	return err
}

type serveCommand struct{}

func (*serveCommand) Run(ctx context.Context, at *place) error {
	listener, err := net.Listen("tcp", at.Addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr", err)
	}
	server, err := app.Open(ctx, app.Config{
		DataDir: at.Data,
		URL:     cmp.Or(at.URL, app.LocalURL(listener.Addr().String())),
		Clock:   time.Now,
		Log:     slog.New(slog.NewTextHandler(os.Stderr, nil)),
		Console: os.Stdout,
	})
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	return server.Serve(ctx, listener)
}

type setupCommand struct {
	Email        string `help:"The owner's mail address." required:""`
	Project      string `help:"The project's name." required:"" placeholder:"NAME"`
	Name         string `help:"The owner's name, if the account is new. By default the start of the address."`
	Organisation string `help:"The organisation's name, if the owner has none. By default the project's." placeholder:"NAME"`
	JSON         bool   `help:"Print JSON."`
}

func (c *setupCommand) Run(ctx context.Context, at *place) error {
	result, err := app.Setup(ctx, at.Data, at.URL, app.LocalURL(at.Addr), accounts.Founding{
		Name: c.Name, Email: c.Email, Organisation: c.Organisation, Project: c.Project,
	})
	if err != nil {
		return err
	}
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(result)
	}
	_, err = fmt.Printf("Sign in, once, within a day:  %s\nProject:                      %s\n"+
		"Token of a new agent:         %s\nPersonal API token:           %s\n",
		result.SignInURL, result.ProjectURL, result.AgentToken, result.APIToken)
	return err
}

func main() {
	var cli struct {
		Place place        `embed:""`
		Serve serveCommand `cmd:"" default:"withargs" help:"Run the server. This is the default command."`
		Setup setupCommand `cmd:"" help:"Make an owner, organisation and project where missing, and one more agent."`
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	command := kong.Parse(&cli,
		kong.Name("belay"),
		kong.Description("Hand tasks to coding agents, and stay in control."),
		kong.DefaultEnvars("BELAY"),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	command.FatalIfErrorf(command.Run(&cli.Place))
}
