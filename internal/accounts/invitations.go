package accounts

import (
	"context"
	"slices"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/input"
	"belay/internal/limit"
	"belay/internal/mail"
	"belay/internal/outbox"
	"belay/internal/secret"
)

// InvitationMail is the kind of posting whose subject is an invitation.
const InvitationMail outbox.Kind = "invitation"

const invitationLife = 7 * 24 * time.Hour

// Invitations have allowances of their own, so that one never holds up a sign-in.
var (
	invitationsByPerson  = limit.Rule{Name: "invitations by", Uses: 200, Per: 24 * time.Hour, Refusal: "You have sent 200 invitations within a day."}
	invitationsToMailbox = limit.Rule{Name: "invitations to", Uses: 10, Per: time.Hour, Refusal: "That mailbox was sent ten invitations within an hour."}
)

// InvitationDraft says whom to invite, and as what.
type InvitationDraft struct {
	Email string
	Rank  access.Rank
	// Role puts the person in the role's project. It is optional.
	Role db.ID
}

// SentInvitation is an invitation that was just made.
type SentInvitation struct {
	Email string
	// Link is for the inviter to pass on. It is empty if it goes by mail.
	Link string
}

// Invite replaces any earlier invitation to that address.
func (s *Service) Invite(ctx context.Context, in access.OrgScope, draft InvitationDraft) (sent SentInvitation, err error) {
	err = s.administer(ctx, in, "invite people", func(tx *db.Tx, in access.OrgScope) error {
		if draft, err = cleanInvitation(ctx, tx, in, draft); err != nil {
			return err
		}
		sent.Email = draft.Email
		row := db.CreateInvitationParams{
			OrgID: in.Org.ID, InviterID: in.User, Email: draft.Email, Rank: string(draft.Rank), RoleID: draft.Role,
			IsMailed: s.HasMailServer, ExpiresAt: tx.Now.Plus(invitationLife),
		}
		if !row.IsMailed {
			sent.Link, row.SecretHash = s.newInvitationLink()
		}
		id, err := tx.CreateInvitation(ctx, row)
		if err != nil {
			return err
		}
		if row.IsMailed {
			if err := s.queueInvitation(ctx, tx, id, row); err != nil {
				return err
			}
		}
		return s.recordInOrg(ctx, tx, in, "invited %s as %s", draft.Email, describeRank(draft.Rank))
	})
	return sent, err
}

func cleanInvitation(ctx context.Context, tx *db.Tx, in access.OrgScope, draft InvitationDraft) (InvitationDraft, error) {
	members, err := tx.OrgMembers(ctx, in.Org.ID)
	if err != nil {
		return draft, err
	}
	roles, err := tx.OrgRoles(ctx, in.Org.ID)
	if err != nil {
		return draft, err
	}
	var form input.Form
	draft.Email, draft.Rank = form.Email("email", draft.Email), input.Choice(&form, "rank", draft.Rank, access.Member, Ranks)
	if slices.ContainsFunc(members, func(m Member) bool { return m.User.Email == draft.Email }) {
		form.Refuse("email", "%s is in %s already.", draft.Email, in.Org.Name)
	}
	if form.Err != nil {
		return draft, form.Err
	}
	if draft.Role != 0 && !slices.ContainsFunc(roles, func(r db.OrgRolesRow) bool { return r.Role.ID == draft.Role }) {
		return draft, errRoleGone
	}
	return draft, requirePowerOver(in, draft.Rank)
}

func (s *Service) queueInvitation(ctx context.Context, tx *db.Tx, id db.ID, row db.CreateInvitationParams) error {
	if err := invitationsByPerson.Take(ctx, tx, row.InviterID.String()); err != nil {
		return err
	}
	if err := invitationsToMailbox.Take(ctx, tx, mail.Mailbox(row.Email)); err != nil {
		return err
	}
	return outbox.Add(ctx, tx, s.Hub, outbox.Posting{Channel: outbox.Mail, Kind: InvitationMail, Subject: id, To: row.Email, Expires: row.ExpiresAt})
}

// ComposeInvitation makes the link of a mailed invitation, and its mail.
func (s *Service) ComposeInvitation(ctx context.Context, posting outbox.Posting) (letter *mail.Letter, err error) {
	err = s.Store.Write(ctx, func(tx *db.Tx) error {
		found, err := findInvitation(ctx, tx.Queries, db.FindInvitationsParams{ID: posting.Subject, Now: tx.Now})
		if api.HasCode(err, api.NotFound) {
			return nil
		} else if err != nil {
			return err
		}
		link, hash := s.newInvitationLink()
		subject := "Join " + found.OrgName + " on Belay"
		letter = &mail.Letter{
			Subject: subject, Heading: subject,
			Lead:   found.Inviter + " invited you to " + found.OrgName + " on Belay, where the team hands tasks to coding agents.",
			Action: "Open the invitation", URL: link,
			Closing: "The link works once, within a week. If you did not expect it, ignore this mail.",
		}
		return tx.SetInvitationSecret(ctx, hash, posting.Subject)
	})
	return letter, err
}

func (s *Service) newInvitationLink() (link string, hash []byte) {
	text, hash := secret.New("")
	return s.URL + "/invitations/" + text, hash
}

// WithdrawInvitation makes its link stop working.
func (s *Service) WithdrawInvitation(ctx context.Context, in access.OrgScope, id db.ID) error {
	return s.administer(ctx, in, "withdraw invitations", func(tx *db.Tx, in access.OrgScope) error {
		rows, err := tx.OrgInvitations(ctx, in.Org.ID)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(rows, func(row db.OrgInvitationsRow) bool { return row.Invitation.ID == id })
		if i < 0 {
			return api.Errorf(api.NotFound, "That invitation was accepted, replaced or withdrawn already.")
		}
		if err := tx.DeleteInvitation(ctx, id); err != nil {
			return err
		}
		return s.recordInOrg(ctx, tx, in, "withdrew the invitation of %s", rows[i].Invitation.Email)
	})
}
