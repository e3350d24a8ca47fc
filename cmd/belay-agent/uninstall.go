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
	shared := slices.ContainsFunc(existing, func(c connected) bool { return !slices.Contains(chosen, c.program) })

	for _, program := range chosen {
		site := setup.Site{Home: env.home, Program: program, Repo: repo.Find(env.dir)}
		i := slices.IndexFunc(existing, func(c connected) bool { return c.program == program })
		if i >= 0 {
			site.Repo = existing[i].Repo
		}
		changes, undelivered, err := site.Disconnect(ctx, shared)
		if err != nil {
			return err
		}
		if i < 0 && len(changes) == 0 {
			env.printf("%s is not connected here, so there is nothing to take out.\n", program.Traits().Title)
			continue
		}
		env.printf("Disconnected %s in %s.\n", program.Traits().Title, site.Repo.Root)
		env.listChanges(changes, site.Repo, false)
		env.noteUndelivered(undelivered)
	}
	return nil
}

func (e environment) noteUndelivered(bytes int64) {
	if bytes > 0 {
		e.printf("Note: %s of the former agent's command log could not be delivered. It is kept, and sent if you connect that agent here again.\n", kilobytes(bytes))
	}
}
