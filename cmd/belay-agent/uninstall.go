package main

import (
	"context"
	"slices"

	"belay/internal/client/adapter"
	"belay/internal/client/repo"
	"belay/internal/client/setup"
)

type uninstallCommand struct {
	Agent string `placeholder:"KIND" help:"Only this agent program, instead of all: ${kinds}."`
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
	staying := slices.DeleteFunc(env.recorded(), func(program adapter.Program) bool { return slices.Contains(chosen, program) })
	var sites, leftovers []setup.Site
	for _, program := range chosen {
		if c, err := env.home.Find(program.Traits().Kind, env.dir); err == nil {
			sites = append(sites, setup.Site{Home: env.home, Program: program, Repo: c.Repo})
		} else { // a damaged record is removed all the same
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
			env.listChanges(changes, site.Repo, noRemark)
			env.noteUndelivered(undelivered)
		}
	}
	if len(sites) > 0 {
		env.printf("A token stays valid until it is revoked on the project's Agents page.\n")
	}
	if !found {
		env.printf("Nothing is connected here, so there is nothing to take out.\n")
	}
	return nil
}
