package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/term"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/config"
	"belay/internal/client/connection"
	"belay/internal/client/gate"
	"belay/internal/client/remote"
	"belay/internal/client/repo"
	"belay/internal/client/setup"
)

type initCommand struct {
	URL        string `placeholder:"URL" help:"The Belay server, such as https://belay.example.com. Needed the first time."`
	Agent      string `placeholder:"KIND" help:"The agent program: ${kinds}. By default the one that is connected here, or else claude-code."`
	CA         string `name:"ca" placeholder:"FILE" help:"A PEM file of the private certificate authority that signed the server's certificate."`
	TokenStore choice `enum:"auto,file" placeholder:"PLACE" default:"auto" env:"BELAY_TOKEN_STORE" help:"Where to keep the token: auto is the system's secure storage if there is one; file is a private file under ~/.belay."`
}

func (initCommand) Help() string {
	return `The token comes from BELAY_TOKEN or a prompt; the project's Agents page issues it. Each teammate runs init for their own agent.

It merges the hooks, the MCP entry and a short section of instructions into the agent program's files, and writes .belay.json. Running it again changes nothing, or mends what is missing.`
}

func (i initCommand) Run(ctx context.Context, env environment) error {
	site, old, err := i.site(env)
	if err != nil {
		return err
	}
	named := connection.ReadProjectFile(site.Repo)
	grant, err := i.grant(ctx, old, named)
	if err != nil {
		return err
	}
	if old != nil {
		setup.Flush(ctx, old)
	}
	c, changes, err := site.Connect(ctx, grant)
	if err != nil {
		return explainRefusal(grant.URL, err)
	}
	identity, err := c.Identity()
	if err != nil {
		return err
	}

	env.printf("Connected %s to %s as %s, under the %s profile.\n", site.Program.Traits().Title, identity.Project, identity.Agent, identity.Profile.Name)
	env.listChanges(changes, site.Repo, whetherToCommit)
	env.printf("The token is kept %s.\n", c.TokenPlace())
	if old != nil && old.SpoolID != c.SpoolID {
		env.noteUndelivered(old.Spool().Bytes())
	}
	if named.PointsAway(c.URL, c.Project) {
		env.printf("Note: %s named %s until now.\n", connection.ProjectFileName, named)
	}
	if site.Repo.GitDir == "" && old == nil {
		env.printf("Note: %s is no git repository, so all that is below it is connected. If you meant a repository, run belay-agent uninstall here and init there.\n", site.Repo.Root)
	}
	if note := site.Program.Traits().Note; note != "" {
		env.printf("Note: %s\n", note)
	}
	if filepath.IsAbs(site.Client.Command) && !slices.ContainsFunc(site.Program.Files(site.Repo, site.Client), func(f config.File) bool { return f.Personal }) {
		env.printf("Note: belay-agent is not on your PATH, so the MCP entry names this machine's copy. Before you commit that, put it on your PATH and run init again.\n")
	}
	if err := adapter.Unguarded(site.Program, site.Repo); err != nil {
		return fmt.Errorf("the agent is not guarded yet: %w", err)
	}
	env.printf("Next, start %s here and ask it to take the next Belay task.\n", site.Program.Traits().Title)
	return nil
}

// site returns what to connect, and the connection that it has so far, if any.
func (i initCommand) site(env environment) (site setup.Site, old *connection.Connection, err error) {
	site = setup.Site{Home: env.home, Repo: repo.Find(env.dir)}
	if site.Program, err = env.chosen(i.Agent); errors.Is(err, connection.ErrNone) {
		site.Program = programs[0]
	} else if err != nil {
		return site, nil, err
	}
	if traits := site.Program.Traits(); runtime.GOOS == "windows" && !traits.OnWindows {
		return site, nil, fmt.Errorf("on Windows %s works through PowerShell, which Belay cannot guard; run both in WSL", traits.Title)
	}
	if site.Client, err = setup.Self(); err != nil {
		return site, nil, err
	}
	old, _ = env.home.Find(site.Program.Traits().Kind, env.dir) // init mends a damaged record
	if old != nil && site.Repo.GitDir == "" {
		site.Repo = old.Repo
	} else if old != nil && old.Repo.ID != site.Repo.ID {
		old = nil
	}
	if home, err := filepath.Rel(site.Repo.Root, repo.Resolve(filepath.Dir(string(env.home)))); err == nil && filepath.IsLocal(home) {
		return site, nil, errors.New("this would connect your whole home directory; run init inside the project's repository")
	}
	return site, old, nil
}

// explainRefusal says what to do about a first request that failed.
func explainRefusal(url string, err error) error {
	const advice = "copy an agent's token from the project's Agents page"
	switch remote.Code(err) {
	case api.Unauthenticated:
		return fmt.Errorf("%s does not know this token; %s", url, advice)
	case api.Revoked:
		return fmt.Errorf("this token was revoked; %s", advice)
	case api.Forbidden:
		return fmt.Errorf("this token is not an agent's; %s", advice)
	case api.Unavailable:
		return fmt.Errorf("%w; check the address, with its http or https, and that the server is running", err)
	default:
		return err
	}
}

// grant gathers what to connect with. The address never comes from .belay.json,
// which may be someone else's.
func (i initCommand) grant(ctx context.Context, old *connection.Connection, named connection.ProjectFile) (grant connection.Grant, err error) {
	grant.FileOnly = i.TokenStore == "file"
	switch {
	case i.URL != "":
		if grant.URL, err = remote.Address(i.URL); err != nil {
			return grant, err
		}
	case old != nil:
		grant.URL = old.URL
	case named.URL != "":
		return grant, fmt.Errorf("say where the token may go, with --url; %s names %s, which you should check first", connection.ProjectFileName, named)
	default:
		return grant, errors.New("say which server to connect to, as in: belay-agent init --url https://belay.example.com")
	}

	token := strings.TrimSpace(os.Getenv("BELAY_TOKEN"))
	if old != nil && old.URL == grant.URL {
		grant.Authority = old.Authority()
		if token == "" {
			token = savedToken(ctx, old)
		}
	}
	if i.CA != "" {
		pem, err := os.ReadFile(i.CA)
		if err != nil {
			return grant, fmt.Errorf("the file after --ca cannot be read: %w", err)
		}
		grant.Authority = string(pem)
	}
	if grant.Token = token; token == "" {
		grant.Token = promptToken(grant.URL)
	}
	switch {
	case grant.Token == "":
		return grant, errors.New("no token was given; set BELAY_TOKEN to the one that the project's Agents page shows")
	case strings.ContainsFunc(grant.Token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return grant, errors.New("the token holds a space or another character that no token has; copy it again")
	}
	return grant, nil
}

// savedToken returns a connection's token, or "" if it is known not to work.
func savedToken(ctx context.Context, c *connection.Connection) string {
	saved, err := c.Credential()
	if err != nil || saved.URL != c.URL || isBadToken(gate.Refresh(ctx, c)) {
		return ""
	}
	return saved.Token
}

func isBadToken(err error) bool {
	code := remote.Code(err)
	return code == api.Unauthenticated || code == api.Revoked || code == api.Forbidden
}

// promptToken returns "" if nothing can be read.
func promptToken(url string) string {
	fmt.Fprintf(os.Stderr, "Agent token for %s (it will not show): ", url)
	defer fmt.Fprintln(os.Stderr)
	if fd := int(os.Stdin.Fd()); term.IsTerminal(fd) {
		typed, _ := term.ReadPassword(fd)
		return strings.TrimSpace(string(typed))
	}
	line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	return strings.TrimSpace(line)
}
