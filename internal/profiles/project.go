package profiles

import (
	"context"
	"fmt"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/live"
)

// Choices is a project's profile, and all that it could have.
type Choices struct {
	Current Profile
	All     []Listed
}

// Choices returns them.
func (s *Service) Choices(ctx context.Context, in access.Scope) (choices Choices, err error) {
	if choices.Current, err = assigned(ctx, s.Store.Queries, in.Project); err != nil {
		return choices, err
	}
	choices.All, err = list(ctx, s.Store.Queries, in.Project.OrgID)
	return choices, err
}

// Switch is a project's move from one profile to another.
type Switch struct{ From, To Profile }

// Stamp changes when either end of the switch does.
func (s Switch) Stamp() string {
	return fmt.Sprintf("%s.%d-%s.%d", s.From.Key(), s.From.Version, s.To.Key(), s.To.Version)
}

func switchTo(ctx context.Context, q *db.Queries, in access.Scope, key string) (move Switch, err error) {
	if err := in.RequireLead("choose the project's profile"); err != nil {
		return move, err
	}
	if move.From, err = assigned(ctx, q, in.Project); err != nil {
		return move, err
	}
	move.To, err = find(ctx, q, in.Project.OrgID, key)
	return move, err
}

// ReviewSwitch says what Assign would change for the project's recent calls.
func (s *Service) ReviewSwitch(ctx context.Context, in access.Scope, key string) (Switch, Review, error) {
	move, err := switchTo(ctx, s.Store.Queries, in, key)
	if err != nil {
		return move, Review{}, err
	}
	to := move.To.Profile
	to.Name = move.From.Name // another name is no change of the rules
	review, err := s.review(ctx, []access.Scope{in}, move.From.Profile, to)
	return move, review, err
}

// Assign puts the project under a profile, if the switch is still the one
// whose stamp the person reviewed.
func (s *Service) Assign(ctx context.Context, in access.Scope, key, stamp string) error {
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		move, err := switchTo(ctx, tx.Queries, in, key)
		switch {
		case err != nil || move.From.Key() == move.To.Key():
			return err
		case move.Stamp() != stamp:
			return api.Errorf(api.Conflict, "Someone changed the rules while you were looking. Here are the differences as they stand now.")
		}
		if err := tx.SetProjectLevel(ctx, move.To.Level, in.Project.ID); err != nil {
			return err
		}
		if move.To.IsCustom() {
			err = tx.AssignProfile(ctx, in.Project.ID, move.To.ID)
		} else {
			err = tx.UnassignProfile(ctx, in.Project.ID)
		}
		if err != nil {
			return err
		}
		s.Hub.Announce(tx, in.Project.ID, live.Rules)
		return feed.ProjectActivity(ctx, tx, in, "switched the profile from "+move.From.Name+" to "+move.To.Name)
	})
}

// SetExpiry sets how long new requests wait for a person, and whether one that
// expires under the profile's lists or its general rule is allowed.
func (s *Service) SetExpiry(ctx context.Context, in access.Scope, span string, isAllowing bool) error {
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		if err := in.RequireLead("change how approvals expire"); err != nil {
			return err
		}
		minutes, err := parseMinutes(span)
		if err != nil || (minutes == in.Project.ApprovalMinutes && isAllowing == in.Project.IsExpiryAllowing) {
			return err
		}
		if err := tx.SetApprovalExpiry(ctx, minutes, isAllowing, in.Project.ID); err != nil {
			return err
		}
		s.Hub.Announce(tx, in.Project.ID, live.Rules, live.Approvals)
		return feed.ProjectActivity(ctx, tx, in, fmt.Sprintf("changed unanswered requests from %s to %s",
			expiryWords(in.Project.ApprovalMinutes, in.Project.IsExpiryAllowing), expiryWords(minutes, isAllowing)))
	})
}

func expiryWords(minutes int64, isAllowing bool) string {
	if isAllowing {
		return "“allowed after " + Span(minutes) + "”"
	}
	return "“refused after " + Span(minutes) + "”"
}
