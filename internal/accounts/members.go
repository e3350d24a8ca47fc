package accounts

import (
	"context"
	"slices"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/live"
)

// ProjectMember is a person in a project, with their roles there.
type ProjectMember struct {
	db.User
	Roles []db.Role
}

// Team is who works in a project.
type Team struct {
	Members []ProjectMember
	Roles   []db.Role
	// Others are in the organisation but not in the project.
	Others []db.User
}

// Team lists the project's members and roles.
func (s *Service) Team(ctx context.Context, in access.Scope) (Team, error) {
	return teamOf(ctx, s.Store.Queries, in.Project)
}

func teamOf(ctx context.Context, q *db.Queries, project db.Project) (team Team, err error) {
	everyone, err := q.OrgMembers(ctx, project.OrgID)
	if err != nil {
		return team, err
	}
	members, err := q.ProjectMembers(ctx, project.ID)
	if err != nil {
		return team, err
	}
	held, err := q.ProjectMemberRoles(ctx, project.ID)
	if err != nil {
		return team, err
	}
	rolesOf := map[db.ID][]db.Role{}
	for _, row := range held {
		rolesOf[row.UserID] = append(rolesOf[row.UserID], row.Role)
	}
	for _, person := range everyone {
		if slices.ContainsFunc(members, func(user db.User) bool { return user.ID == person.User.ID }) {
			team.Members = append(team.Members, ProjectMember{person.User, rolesOf[person.User.ID]})
		} else {
			team.Others = append(team.Others, person.User)
		}
	}
	team.Roles, err = q.ProjectRoles(ctx, project.ID)
	return team, err
}

func (t Team) member(user db.ID) (ProjectMember, error) {
	if i := slices.IndexFunc(t.Members, func(m ProjectMember) bool { return m.ID == user }); i >= 0 {
		return t.Members[i], nil
	}
	return ProjectMember{}, api.Errorf(api.NotFound, "That person is not in the project.")
}

// AddMember puts a person of the organisation in the project.
func (s *Service) AddMember(ctx context.Context, in access.Scope, user db.ID, chosen []db.ID) error {
	return s.changeTeam(ctx, in, "add members", func(tx *db.Tx, in access.Scope, team Team) error {
		i := slices.IndexFunc(team.Others, func(other db.User) bool { return other.ID == user })
		if i < 0 {
			return api.Invalidf("user", "That person is in the project already, or not in the organisation.")
		}
		roles, ok := pickRoles(team.Roles, chosen)
		if !ok {
			return errRoleGone
		}
		if err := giveRoles(ctx, tx, in.Project.ID, user, roles...); err != nil {
			return err
		}
		return record(ctx, tx, in, "added %s with %s", team.Others[i].Name, describeRoles(roles))
	})
}

// SetRoles gives a member exactly these roles. One that they lose, their agents lose too.
func (s *Service) SetRoles(ctx context.Context, in access.Scope, user db.ID, chosen []db.ID) error {
	return s.changeTeam(ctx, in, "change members' roles", func(tx *db.Tx, in access.Scope, team Team) error {
		member, err := team.member(user)
		if err != nil {
			return err
		}
		roles, ok := pickRoles(team.Roles, chosen)
		if !ok {
			return errRoleGone
		} else if slices.Equal(member.Roles, roles) {
			return nil
		}
		for _, role := range member.Roles {
			if slices.Contains(roles, role) {
				continue
			}
			if err := tx.TakeRole(ctx, role.ID, user); err != nil {
				return err
			}
		}
		if err := giveRoles(ctx, tx, in.Project.ID, user, roles...); err != nil {
			return err
		}
		return record(ctx, tx, in, "gave %s %s, in place of %s", member.Name, describeRoles(roles), describeRoles(member.Roles))
	})
}

// RemoveMember takes a person out of the project, and revokes their tokens and their agents' there.
func (s *Service) RemoveMember(ctx context.Context, in access.Scope, user db.ID) error {
	return s.changeTeam(ctx, in, "remove members", func(tx *db.Tx, in access.Scope, team Team) error {
		member, err := team.member(user)
		if err != nil {
			return err
		}
		if err := record(ctx, tx, in, "removed %s from the project", member.Name); err != nil {
			return err
		}
		return s.dropFromProject(ctx, tx, in, user)
	})
}

func (s *Service) dropFromProject(ctx context.Context, tx *db.Tx, in access.Scope, user db.ID) error {
	agents, err := tx.ProjectAgents(ctx, in.Project.ID)
	if err != nil {
		return err
	}
	for _, agent := range slices.DeleteFunc(agents, func(a db.ProjectAgentsRow) bool { return a.OwnerID != user }) {
		if err := s.revokeAgent(ctx, tx, in, agent); err != nil {
			return err
		}
	}
	tokens, err := tx.PersonalTokens(ctx, user)
	if err != nil {
		return err
	}
	for _, token := range slices.DeleteFunc(tokens, func(t db.PersonalTokensRow) bool { return t.ProjectID != in.Project.ID }) {
		if err := s.revokePersonalToken(ctx, tx, in, token); err != nil {
			return err
		}
	}
	if err := s.Work.HandOver(ctx, tx, in, user); err != nil {
		return err
	}
	return tx.RemoveProjectMember(ctx, in.Project.ID, user)
}

// changeTeam runs an operation that only leads may do, and that may change what anyone sees.
func (s *Service) changeTeam(ctx context.Context, in access.Scope, action string, op func(*db.Tx, access.Scope, Team) error) error {
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		if err := in.RequireLead(action); err != nil {
			return err
		}
		team, err := teamOf(ctx, tx.Queries, in.Project)
		if err != nil {
			return err
		}
		// Before and after, for whoever leaves and whoever joins.
		if err := s.tellProject(ctx, tx, in.Project.ID); err != nil {
			return err
		}
		if err := op(tx, in, team); err != nil {
			return err
		}
		s.Hub.Announce(tx, in.Project.ID, live.Agents, live.Rules, live.Tasks)
		return s.tellProject(ctx, tx, in.Project.ID)
	})
}

// tellProject refreshes the open pages of everyone who can see the project.
func (s *Service) tellProject(ctx context.Context, tx *db.Tx, project db.ID) error {
	people, err := tx.ProjectRights(ctx, project)
	for _, person := range people {
		s.Hub.Announce(tx, person.UserID, live.People)
	}
	return err
}

func giveRoles(ctx context.Context, tx *db.Tx, project, user db.ID, roles ...db.Role) error {
	if err := tx.AddProjectMember(ctx, project, user); err != nil {
		return err
	}
	for _, role := range roles {
		if err := tx.GiveRole(ctx, project, user, role.ID); err != nil {
			return err
		}
	}
	return nil
}
