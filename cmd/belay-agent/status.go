package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"belay/internal/client/adapter"
	"belay/internal/client/connection"
	"belay/internal/client/doctor"
	"belay/internal/client/repo"
	"belay/internal/client/setup"
	"belay/internal/client/shipper"
	"belay/internal/version"
)

type statusCommand struct{}

func (statusCommand) Help() string {
	return "It exits with 1 if the repository is not connected or something needs mending."
}

func (statusCommand) Run(ctx context.Context, env environment) error { return report(ctx, env, false) }

type doctorCommand struct{}

func (doctorCommand) Help() string {
	return `Besides all that status shows, it gives the installed hook a forbidden command to judge, which never runs, and checks the agent program's version, its trust in the hook and its timeout. It exits with 1 if something needs mending.`
}

func (doctorCommand) Run(ctx context.Context, env environment) error { return report(ctx, env, true) }

func report(ctx context.Context, env environment, examine bool) error {
	found, err := env.connections()
	if err != nil {
		return err
	}
	if len(found) == 0 {
		checkout := repo.Find(env.dir)
		env.printf("%s is not connected to Belay on this machine.\n", checkout.Root)
		if named := connection.ReadProjectFile(checkout); named.URL != "" {
			env.printf("Its %s names %s.\n", connection.ProjectFileName, named)
		}
		env.printf("To connect it, add an agent on the project's Agents page and run belay-agent init --url URL.\n")
		return exitCode(1)
	}
	for _, c := range found {
		if !env.describe(ctx, c, examine) {
			err = exitCode(1)
		}
	}
	return err
}

// describe prints a connection, and reports whether all is well with it.
func (e environment) describe(ctx context.Context, c connected, examine bool) (well bool) {
	well = true
	row := func(label, text string, problem error) {
		if problem != nil {
			well, text = false, "PROBLEM: "+problem.Error()
		}
		e.printf("  %-8s %s\n", label, text)
	}
	unreachable := c.Refresh(ctx)
	identity, noProfile := c.Identity()
	_, noToken := c.Credential()

	e.printf("%s in %s\n", c.program.Traits().Title, c.Repo.Root)
	if noProfile == nil {
		row("Project", fmt.Sprintf("%s, %s", identity.Project, identity.ProjectURL), nil)
		row("Agent", fmt.Sprintf("%s, owned by %s", identity.Agent, identity.Owner), nil)
	}
	row("Profile", identity.Profile.Name, noProfile)
	row("Server", c.URL+" answers", unreachable)
	row("Token", c.TokenPlace(), noToken)
	row("Hook", "installed", adapter.Unguarded(c.program, c.Repo))
	row("Files", "up to date", outdated(c))

	log := "all delivered"
	if waiting := c.Spool().Bytes(); waiting > 0 {
		progress := cmp.Or(shipper.Trouble(c.Connection), "on its way")
		if c.Usable() != nil {
			progress = "kept until belay-agent init connects this agent again"
		}
		log = fmt.Sprintf("%s to deliver (%s)", kilobytes(waiting), progress)
		row("Log", log, shipper.Start(c.Connection))
	} else {
		row("Log", log, nil)
	}
	if examine {
		row("Client", "belay-agent "+version.String(), nil)
		for _, finding := range doctor.Examine(ctx, c.program, c.Repo) {
			row(finding.Check, finding.Text, finding.Problem)
		}
	}
	return well
}

func outdated(c connected) error {
	client, err := setup.Self()
	if err != nil {
		return err
	}
	changes, err := setup.Site{Home: c.Home, Program: c.program, Repo: c.Repo, Client: client}.Outdated(c.Connection)
	if len(changes) == 0 {
		return err
	}
	var names []string
	for _, change := range changes {
		names = append(names, shortPath(change.File, c.Repo))
	}
	return fmt.Errorf("missing or out of date: %s; run belay-agent init", strings.Join(names, ", "))
}

func kilobytes(bytes int64) string { return fmt.Sprintf("%d kB", (bytes+999)/1000) }
