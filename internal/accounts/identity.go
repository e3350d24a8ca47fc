package accounts

import (
	"context"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/input"
	"belay/internal/live"
	"belay/internal/profiles"
)

// Greet records which program an agent runs in.
func (s *Service) Greet(ctx context.Context, in access.Scope, hello api.Hello) error {
	if err := in.RequireAgent("connect an agent"); err != nil {
		return err
	}
	var form input.Form
	program, version := form.Line("program", hello.Program, maxName), form.OptionalLine("version", hello.Version, maxName)
	if form.Err != nil {
		return form.Err
	}
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		s.Hub.Announce(tx, in.Project.ID, live.Agents)
		return tx.SetAgentProgram(ctx, program, version, in.Agent)
	})
}

// Identity tells an agent who it is and which rules it works under.
func (s *Service) Identity(ctx context.Context, in access.Scope) (api.Identity, error) {
	if err := in.RequireAgent("read an agent's identity"); err != nil {
		return api.Identity{}, err
	}
	names, err := s.Store.AgentNames(ctx, in.Agent)
	if err != nil {
		return api.Identity{}, err
	}
	profile, err := profiles.Of(ctx, s.Store.Queries, in.Project)
	return api.Identity{
		Agent: names.Name, Owner: names.Owner, Profile: profile,
		Project: in.Project.Name, ProjectKey: in.Project.Prefix, ProjectURL: s.URL + in.Path(),
	}, err
}
