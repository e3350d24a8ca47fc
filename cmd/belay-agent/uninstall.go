package main

import (
	"context"
	"slices"

	"belay/internal/client/adapter"
	"belay/internal/client/repo"
	"belay/internal/client/setup"
)

type uninstallCommand struct {
	Agent string `placeholder:"KIND" help:"Only this agent program, instead of all."`
}

func (uninstallCommand) Help() string {
	return `It delivers what is left of the command log, forgets the token, and takes Belay's parts out of the agent program's files. The token stays valid until it is revoked on the Agents page.`
}

func (u uninstallCommand) Run(ctx context.Context, env environment) error {
	chosen := programs
	if u.Agent != "" {
		program, err := programOf(u.Agent)
		if err != nil {
			return err
		}
		chosen = []adapter.Program{program}
	}
	existing, _ := env.connections() // a damaged record is removed all the same
	var staying []adapter.Program
	var sites, leftovers []setup.Site
	for _, c := range existing {
		if slices.Contains(chosen, c.program) {
			sites = append(sites, setup.Site{Home: env.home, Program: c.program, Repo: c.Repo})
		} else {
			staying = append(staying, c.program)
		}
	}
	for _, program := range chosen {
		if !slices.ContainsFunc(existing, func(c connected) bool { return c.program == program }) {
			leftovers = append(leftovers, setup.Site{Home: env.home, Program: program, Repo: repo.Find(env.dir)})
		}
	}

	found := false
	for i, site := range slices.Concat(sites, leftovers) {
		changes, undelivered, err := site.Disconnect(ctx, staying)
		switch wasConnected := i < len(sites); {
		case err != nil && !wasConnected && len(chosen) > 1:
			env.printf("Note: %s's files were left as they are: %v.\n", site.Program.Traits().Title, err)
		case err != nil:
			return err
		case wasConnected || len(changes) > 0:
			found = true
			env.printf("Disconnected %s in %s.\n", site.Program.Traits().Title, site.Repo.Root)
			env.listChanges(changes, site.Repo, false)
			env.noteUndelivered(undelivered)
		}
	}
	if !found {
		env.printf("Nothing is connected here, so there is nothing to take out.\n")
	}
	return nil
}

func (e environment) noteUndelivered(bytes int64) {
	if bytes > 0 {
		e.printf("Note: %s of the former agent's command log could not be delivered. It is kept, and sent if you connect that agent here again.\n", kilobytes(bytes))
	}
}
