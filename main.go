// Belay is a self-hosted place where a team hands tasks to coding agents and
// stays in control. This is the server; cmd/belay-agent is the client.
package main

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"
	_ "time/tzdata" // readers' zones, also in a container that has none

	"github.com/alecthomas/kong"

	"belay/db"
	"belay/internal/accounts"
	"belay/internal/app"
	"belay/internal/commandlog"
	"belay/internal/demo"
	"belay/internal/operator"
	"belay/internal/replica"
	"belay/internal/version"
)

//go:embed litestream.yml
var litestreamSettings string

// place is the flags that every command takes.
type place struct {
	Addr       string `help:"The address to listen on. By default ${default}." default:"127.0.0.1:8080" placeholder:"HOST:PORT"`
	Data       string `help:"The directory of the database, belay.db. By default ${default}." default:"./data" placeholder:"DIR"`
	URL        string `help:"The public address, which links are built from. By default it follows --addr." placeholder:"URL"`
	ReplicaURL string `help:"Where Litestream keeps a copy of the database, and restores a missing one from: s3://bucket/path, or a directory." placeholder:"URL"`
	LogFormat  string `help:"The format of the server's own log." default:"text" placeholder:"text|json"`
}

// AfterApply is called by kong once the flags are read.
func (p *place) AfterApply() (err error) {
	if p.LogFormat = strings.ToLower(p.LogFormat); p.LogFormat != "text" && p.LogFormat != "json" {
		return fmt.Errorf("--log-format (BELAY_LOG_FORMAT) must be text or json, not %q", p.LogFormat)
	}
	if p.Data == "" {
		return errors.New("--data must name a directory")
	}
	if p.Addr, err = app.CleanAddr(p.Addr); err != nil {
		return err
	}
	p.URL, err = app.CleanURL(p.URL)
	return err
}

func (p *place) logger() *slog.Logger {
	if p.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, nil))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, nil))
}

func (p *place) replica() replica.Config {
	return replica.Config{URL: strings.TrimSpace(p.ReplicaURL), Settings: litestreamSettings, LogFormat: p.LogFormat}
}

// listen also returns the part of a server's configuration that these flags give.
func (p *place) listen() (net.Listener, app.Config, error) {
	listener, err := app.Listen(p.Addr)
	if err != nil {
		return nil, app.Config{}, err
	}
	url := cmp.Or(p.URL, app.LocalURL(listener.Addr().String()))
	return listener, app.Config{DataDir: p.Data, URL: url, Clock: time.Now, Log: p.logger(), Console: os.Stdout}, nil
}

type serveCommand struct {
	MetricsToken string `help:"The bearer token that opens /metrics. Without one there are no metrics." placeholder:"TOKEN"`

	People   app.People   `embed:"" group:"Mail and sign-in:"`
	Channels app.Channels `embed:"" group:"Chat apps and push:"`
}

func (c *serveCommand) Run(ctx context.Context, at *place) error {
	listener, config, err := at.listen()
	if err != nil {
		return err
	}
	config.Replica, config.MetricsToken = at.replica(), strings.TrimSpace(c.MetricsToken)
	config.People, config.Channels = c.People, c.Channels
	server, err := app.Open(ctx, config)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	return server.Serve(ctx, listener)
}

type demoCommand struct{}

func (*demoCommand) Run(ctx context.Context, at *place) error {
	listener, config, err := at.listen()
	if err != nil {
		return err
	}
	return demo.Run(ctx, listener, config)
}

type setupCommand struct {
	Email        string `help:"The owner's mail address." required:"" placeholder:"ADDRESS"`
	Project      string `help:"The project's name." required:"" placeholder:"NAME"`
	Name         string `help:"The owner's name, if the account is new. By default the start of the address." placeholder:"NAME"`
	Organisation string `help:"The organisation's name, if the owner has none. By default the project's." placeholder:"NAME"`
	JSON         bool   `help:"Print JSON."`
}

func (c *setupCommand) Run(ctx context.Context, at *place) error {
	// A new database would stand in the way of the one in the replica.
	if err := replica.Restore(ctx, at.replica(), at.Data, at.logger()); err != nil {
		return err
	}
	result, err := operator.Setup(ctx, at.Data, at.URL, app.LocalURL(at.Addr), accounts.Founding{
		Name: c.Name, Email: c.Email, Organisation: c.Organisation, Project: c.Project,
	})
	if err != nil {
		return err
	}
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(result)
	}
	_, err = fmt.Print(operator.DescribeSetup(result))
	return err
}

type verifyCommand struct {
	Head *commandlog.Head `help:"A head that an earlier run printed. The log must still begin with all that it had then." placeholder:"HEAD" env:"-"`
}

func (c *verifyCommand) Run(ctx context.Context, at *place) error {
	return operator.VerifyLog(ctx, at.Data, c.Head, os.Stdout, os.Stderr)
}

type backupCommand struct {
	File string `arg:"" help:"The file to write, which must not exist."`
}

func (c *backupCommand) Run(ctx context.Context, at *place) error {
	if err := db.Backup(ctx, at.Data, c.File); err != nil {
		return err
	}
	_, err := fmt.Println("Wrote", c.File)
	return err
}

type planCommand struct {
	Organisation   string `arg:"" optional:"" help:"The organisation, as its address names it. Leave it out to list them all."`
	LogDays        *int64 `help:"How many days of the command log can be viewed; 0 is all. Older rows are kept." placeholder:"DAYS" env:"-"`
	CustomProfiles *bool  `help:"Whether custom trust profiles can be made." negatable:"" env:"-"`
}

func (c *planCommand) Run(ctx context.Context, at *place) error {
	orgs, err := operator.Plan(ctx, at.Data, c.Organisation, operator.PlanChange{LogDays: c.LogDays, IsCustomAllowed: c.CustomProfiles})
	if err != nil {
		return err
	}
	_, err = fmt.Print(operator.DescribePlans(orgs))
	return err
}

type healthCommand struct{}

func (*healthCommand) Run(ctx context.Context, at *place) error {
	return operator.CheckHealth(ctx, app.LocalURL(at.Addr))
}

type commandLine struct {
	Place place        `embed:""`
	Serve serveCommand `cmd:"" default:"withargs" help:"Run the server. This is the default command."`
	Demo  demoCommand  `cmd:"" help:"Try Belay with a scripted agent that executes nothing. Nothing is kept."`
	Setup setupCommand `cmd:"" help:"Make an owner, organisation and project where missing, and one more agent."`
	Log   struct {
		Verify verifyCommand `cmd:"" help:"Check that no row of the command log was edited or removed, and print its head."`
	} `cmd:"" help:"Work with the command log."`
	Backup  backupCommand    `cmd:"" help:"Copy the database to a file, also while the server runs."`
	Plan    planCommand      `cmd:"" help:"Show or limit what an organisation may use."`
	Health  healthCommand    `cmd:"" help:"Exit with 0 if the server at --addr is well."`
	Version kong.VersionFlag `help:"Print the version." env:"-"`
}

const description = `Hand tasks to coding agents, and stay in control.

With no command, belay runs the server. Its settings for mail, sign-in and chat apps are under "belay serve --help".`

// tidyVariables trims Belay's, which a file with Windows line ends would spoil,
// and makes a blank one mean the default.
func tidyVariables() {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if !strings.HasPrefix(name, "BELAY_") {
			continue
		}
		if value = strings.TrimSpace(value); value == "" {
			os.Unsetenv(name)
		} else {
			os.Setenv(name, value)
		}
	}
}

// collectLessOften spends a few megabytes on speed: so small a heap is otherwise collected all the time.
func collectLessOften() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
}

func main() {
	tidyVariables()
	collectLessOften()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var line commandLine
	parser := kong.Must(&line,
		kong.Name("belay"),
		kong.Description(description),
		kong.Vars{"version": "belay " + version.String()},
		kong.DefaultEnvars("BELAY"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	command, err := parser.Parse(os.Args[1:])
	if err != nil {
		parser.FatalIfErrorf(fmt.Errorf("%w; see belay --help", err))
	}
	parser.FatalIfErrorf(operator.WithAdvice(command.Run(&line.Place)))
}
