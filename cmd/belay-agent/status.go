package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"belay/internal/client/adapter"
	"belay/internal/client/connection"
	"belay/internal/client/doctor"
	"belay/internal/client/gate"
	"belay/internal/client/repo"
	"belay/internal/client/setup"
	"belay/internal/client/shipper"
	"belay/internal/version"
)

type statusCommand struct{}

func (statusCommand) Help() string {
	return "It exits with 1 if the repository is not connected or something needs mending."
}

func (statusCommand) Run(ctx context.Context, env environment) error {
	return env.report(func(c connected) []doctor.Finding { return standing(ctx, c) })
}

type doctorCommand struct{}

func (doctorCommand) Help() string {
	return `Besides all that status shows, it gives the installed hook a forbidden command to judge, which never runs, and checks the agent program's version, its trust in the hook and its timeout. It exits with 1 if something needs mending.`
}

func (doctorCommand) Run(ctx context.Context, env environment) error {
	return env.report(func(c connected) []doctor.Finding {
		client := doctor.Finding{Check: "Client", Text: "belay-agent " + version.String()}
		return slices.Concat(standing(ctx, c), []doctor.Finding{client}, doctor.Examine(ctx, c.program, c.Repo))
	})
}

// report prints the findings on each connection, and fails if any is a problem.
func (e environment) report(examine func(connected) []doctor.Finding) error {
	found, err := e.connections()
	if err != nil {
		return err
	}
	if len(found) == 0 {
		checkout := repo.Find(e.dir)
		e.printf("%s is not connected to Belay on this machine.\n", checkout.Root)
		if named := connection.ReadProjectFile(checkout); named.URL != "" {
			e.printf("Its %s names %s.\n", connection.ProjectFileName, named)
		}
		e.printf("To connect it, add an agent on the project's Agents page and run belay-agent init --url URL.\n")
		return exitCode(1)
	}
	for _, c := range found {
		e.printf("%s in %s\n", c.program.Traits().Title, c.Repo.Root)
		for _, finding := range examine(c) {
			if finding.Problem != nil {
				finding.Text, err = "PROBLEM: "+finding.Problem.Error(), exitCode(1)
			}
			e.printf("  %-8s %s\n", finding.Check, finding.Text)
		}
	}
	return err
}

// standing asks the server and reads files. It starts no agent program.
func standing(ctx context.Context, c connected) (findings []doctor.Finding) {
	unreachable := gate.ExplainOutage(c.Refresh(ctx))
	identity, noProfile := c.Identity()
	_, noToken := c.Credential()
	if noProfile == nil {
		findings = []doctor.Finding{
			{Check: "Project", Text: identity.Project + ", " + identity.ProjectURL},
			{Check: "Agent", Text: identity.Agent + ", owned by " + identity.Owner},
		}
	}
	return append(findings,
		doctor.Finding{Check: "Profile", Text: identity.Profile.Name, Problem: noProfile},
		doctor.Finding{Check: "Server", Text: c.URL + " answers", Problem: unreachable},
		doctor.Finding{Check: "Token", Text: c.TokenPlace(), Problem: noToken},
		doctor.Finding{Check: "Hook", Text: "installed", Problem: adapter.Unguarded(c.program, c.Repo)},
		doctor.Finding{Check: "Files", Text: "up to date", Problem: outdated(c)},
		delivery(c.Connection),
	)
}

// delivery also starts the background process, if any of the log waits for it.
func delivery(c *connection.Connection) doctor.Finding {
	waiting := c.Spool().Bytes()
	if waiting == 0 {
		return doctor.Finding{Check: "Log", Text: "all delivered"}
	}
	progress := cmp.Or(shipper.Trouble(c), "on its way")
	if c.Usable() != nil {
		progress = "kept until belay-agent init connects this agent again"
	}
	return doctor.Finding{Check: "Log", Text: fmt.Sprintf("%s to deliver (%s)", kilobytes(waiting), progress), Problem: shipper.Start(c)}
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
