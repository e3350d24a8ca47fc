package accounts

import (
	"context"
	"slices"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/input"
)

// Ranks are those that a person can have in an organisation, lowest first.
var Ranks = []access.Rank{access.Member, access.Admin, access.Owner}

// Member is a person in an organisation.
type Member = db.OrgMembersRow

// People is who is in an organisation. Only owners and admins get more than Members.
type People struct {
	Members     []Member
	Invitations []db.OrgInvitationsRow
	// Roles are those of every project, which an invitation can name.
	Roles []db.OrgRolesRow
}

// People lists the organisation's members and invitations.
func (s *Service) People(ctx context.Context, in access.OrgScope) (people People, err error) {
	if people.Members, err = s.Store.OrgMembers(ctx, in.Org.ID); err != nil || !in.IsAdmin() {
		return people, err
	}
	if people.Invitations, err = s.Store.OrgInvitations(ctx, in.Org.ID); err != nil {
		return people, err
	}
	people.Roles, err = s.Store.OrgRoles(ctx, in.Org.ID)
	return people, err
}

// HasPowerOver reports whether the actor may give and take this rank.
func HasPowerOver(in access.OrgScope, rank access.Rank) bool {
	return in.Rank == access.Owner || (in.IsAdmin() && rank != access.Owner)
}

func requirePowerOver(in access.OrgScope, ranks ...access.Rank) error {
	if slices.ContainsFunc(ranks, func(rank access.Rank) bool { return !HasPowerOver(in, rank) }) {
		return api.Errorf(api.Forbidden, "Only an owner can make, change or remove an owner.")
	}
	return nil
}

// SetRank makes a person an owner, an admin or a plain member.
func (s *Service) SetRank(ctx context.Context, in access.OrgScope, user db.ID, rank access.Rank) error {
	return s.administer(ctx, in, "change ranks", func(tx *db.Tx, in access.OrgScope) error {
		var form input.Form
		if rank = input.Choice(&form, "rank", rank, "", Ranks); rank == "" {
			form.Refuse("rank", "The rank is missing.")
		}
		if form.Err != nil {
			return form.Err
		}
		member, err := findMember(ctx, tx, in.Org.ID, user)
		if err != nil || member.Rank == string(rank) {
			return err
		}
		if err := requirePowerOver(in, access.Rank(member.Rank), rank); err != nil {
			return err
		}
		if err := s.recordInOrg(ctx, tx, in, "made %s %s", member.User.Name, describeRank(rank)); err != nil {
			return err
		}
		return s.moveMember(ctx, tx, in, user, rank)
	})
}

// RemoveFromOrg takes a person out of the organisation and its projects. Anyone
// may remove themselves. What they and their agents did stays on record.
func (s *Service) RemoveFromOrg(ctx context.Context, in access.OrgScope, user db.ID) error {
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.OrgScope) error {
		summary := "left the organisation"
		if user != in.User {
			if err := in.RequireAdmin("remove people"); err != nil {
				return err
			}
			member, err := findMember(ctx, tx, in.Org.ID, user)
			if err != nil {
				return err
			}
			if err := requirePowerOver(in, access.Rank(member.Rank)); err != nil {
				return err
			}
			summary = "removed " + member.User.Name + " from the organisation"
		}
		if err := s.recordInOrg(ctx, tx, in, "%s", summary); err != nil {
			return err
		}
		return s.moveMember(ctx, tx, in, user, "")
	})
}

// moveMember gives a person a rank, or with none removes them, and takes away
// what they could have only by their old one.
func (s *Service) moveMember(ctx context.Context, tx *db.Tx, in access.OrgScope, user db.ID, rank access.Rank) error {
	before, err := access.Projects(ctx, tx.Queries, access.Actor{User: user})
	if err != nil {
		return err
	}
	if rank == "" {
		err = tx.RemoveOrgMember(ctx, in.Org.ID, user)
	} else {
		err = tx.SetRank(ctx, string(rank), in.Org.ID, user)
	}
	if err != nil || rank == access.Owner {
		return err
	}
	members, err := tx.OrgMembers(ctx, in.Org.ID)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(members, func(m Member) bool { return m.Rank == string(access.Owner) }) {
		return api.Errorf(api.Conflict, "%s needs an owner. Make someone else an owner first.", in.Org.Name)
	}
	for _, project := range before {
		_, err := access.Open(ctx, tx.Queries, project.Actor, project.Project.ID)
		if api.HasCode(err, api.NotFound) {
			project.Actor = in.Actor
			err = s.dropFromProject(ctx, tx, project, user)
		}
		if err != nil {
			return err
		}
	}
	// Or they could come back by an invitation to another address of theirs.
	return tx.DeleteInvitationsBy(ctx, in.Org.ID, user, rank == access.Admin)
}

func findMember(ctx context.Context, tx *db.Tx, org, user db.ID) (Member, error) {
	members, err := tx.OrgMembers(ctx, org)
	if err != nil {
		return Member{}, err
	}
	if i := slices.IndexFunc(members, func(m Member) bool { return m.User.ID == user }); i >= 0 {
		return members[i], nil
	}
	return Member{}, api.Errorf(api.NotFound, "That person is not in the organisation.")
}

func describeRank(rank access.Rank) string {
	if rank == access.Member {
		return "a member"
	}
	return "an " + string(rank)
}
