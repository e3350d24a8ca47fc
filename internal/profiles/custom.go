package profiles

import (
	"context"
	"encoding/json"
	"strings"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/guard"
	"belay/internal/live"
)

const maxCustom = 200 // in one organisation

// ErrPlan refuses a new custom profile to an organisation whose plan has none.
var ErrPlan = api.Errorf(api.Forbidden,
	"This organisation's plan does not include new custom profiles. Strict, Standard and Full always work; the server's operator can change the plan.")

// List returns the built-in profiles, then the organisation's own by name.
func (s *Service) List(ctx context.Context, in access.OrgScope) ([]Listed, error) {
	return list(ctx, s.Store.Queries, in.Org.ID)
}

// Find returns the profile with this key.
func (s *Service) Find(ctx context.Context, in access.OrgScope, key string) (Listed, error) {
	return findListed(ctx, s.Store.Queries, in.Org.ID, key)
}

// MayCreate refuses someone who cannot make a custom profile, with the reason.
func MayCreate(in access.OrgScope) error {
	if err := in.RequireAdmin("make profiles"); err != nil || in.Org.IsCustomAllowed {
		return err
	}
	return ErrPlan
}

// Create adds a custom profile, which no project uses yet.
func (s *Service) Create(ctx context.Context, in access.OrgScope, draft Draft) error {
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.OrgScope) error {
		if err := MayCreate(in); err != nil {
			return err
		}
		profile, err := admit(ctx, tx.Queries, in, 0, draft)
		if err != nil {
			return err
		}
		rules, err := json.Marshal(profile)
		if err != nil {
			return err
		}
		if err := tx.CreateProfile(ctx, db.CreateProfileParams{OrgID: in.Org.ID, UpdatedBy: in.Name, UpdatedAt: tx.Now, Rules: string(rules)}); err != nil {
			return err
		}
		base := guard.BuiltIn(profile.Level)
		summary := "made the profile " + profile.Name + " from " + base.Name
		base.Name = profile.Name
		return feed.OrgActivity(ctx, tx, in, summary+inWords(changes(base, profile)))
	})
}

// Edit is a draft of a custom profile, begun when the profile had this version.
type Edit struct {
	Key     string
	Version int64
	Draft
}

// check returns the saved profile and what the edit would make of it.
func (e Edit) check(ctx context.Context, q *db.Queries, in access.OrgScope) (Listed, guard.Profile, error) {
	saved, err := findOwn(ctx, q, in, e.Key)
	if err != nil {
		return saved, guard.Profile{}, err
	}
	if saved.Version != e.Version {
		return saved, guard.Profile{}, api.Errorf(api.Conflict,
			"%s changed this profile while you were editing. Their version is shown above yours; save again to replace it.", saved.UpdatedBy)
	}
	profile, err := admit(ctx, q, in, saved.ID, e.Draft)
	return saved, profile, err
}

// ReviewEdit says what Save would change, in the profile and for its projects' recent calls.
func (s *Service) ReviewEdit(ctx context.Context, in access.OrgScope, edit Edit) (Review, error) {
	saved, profile, err := edit.check(ctx, s.Store.Queries, in)
	if err != nil {
		return Review{}, err
	}
	projects := make([]access.Scope, len(saved.Uses))
	for i, use := range saved.Uses {
		if projects[i], err = access.Open(ctx, s.Store.Queries, in.Actor, use.ID); err != nil {
			return Review{}, err
		}
	}
	return s.review(ctx, projects, saved.Profile.Profile, profile)
}

// Save changes a custom profile, and tells the agents that work under it.
func (s *Service) Save(ctx context.Context, in access.OrgScope, edit Edit) error {
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.OrgScope) error {
		saved, profile, err := edit.check(ctx, tx.Queries, in)
		if err != nil {
			return err
		}
		changed := changes(saved.Profile.Profile, profile)
		if len(changed) == 0 {
			return nil
		}
		rules, err := json.Marshal(profile)
		if err != nil {
			return err
		}
		if err := tx.UpdateProfile(ctx, db.UpdateProfileParams{ID: saved.ID, UpdatedBy: in.Name, UpdatedAt: tx.Now, Rules: string(rules)}); err != nil {
			return err
		}
		for _, use := range saved.Uses {
			s.Hub.Announce(tx, use.ID, live.Rules)
		}
		return feed.OrgActivity(ctx, tx, in, "changed the profile "+saved.Name+inWords(changed))
	})
}

// Delete removes a custom profile that no project uses.
func (s *Service) Delete(ctx context.Context, in access.OrgScope, key string) error {
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.OrgScope) error {
		saved, err := findOwn(ctx, tx.Queries, in, key)
		if err != nil {
			return err
		}
		if len(saved.Uses) > 0 {
			return api.Errorf(api.Conflict, "%s cannot be deleted while it is in use. First choose another profile for %s.", saved.Name, saved.ProjectNames())
		}
		if err := tx.DeleteProfile(ctx, saved.ID); err != nil {
			return err
		}
		return feed.OrgActivity(ctx, tx, in, "deleted the profile "+saved.Name)
	})
}

// ProjectNames is for owners and admins, who may see every project.
func (l Listed) ProjectNames() string {
	names := make([]string, len(l.Uses))
	for i, use := range l.Uses {
		names[i] = use.Name
	}
	return strings.Join(names, ", ")
}

// findOwn finds a profile that the person is about to change.
func findOwn(ctx context.Context, q *db.Queries, in access.OrgScope, key string) (Listed, error) {
	if err := in.RequireAdmin("change profiles"); err != nil {
		return Listed{}, err
	}
	saved, err := findListed(ctx, q, in.Org.ID, key)
	if err == nil && !saved.IsCustom() {
		err = api.Errorf(api.Invalid, "%s is built in and cannot be changed. Start a custom profile from it.", saved.Name)
	}
	return saved, err
}

// admit cleans the draft of the profile with this id, or of a new one, and
// checks that it fits beside the organisation's others.
func admit(ctx context.Context, q *db.Queries, in access.OrgScope, id db.ID, draft Draft) (guard.Profile, error) {
	profile, err := draft.clean()
	if err != nil {
		return profile, err
	}
	all, err := list(ctx, q, in.Org.ID)
	if err != nil {
		return profile, err
	}
	if id == 0 && len(all)-len(levels) >= maxCustom {
		return profile, api.Errorf(api.Invalid, "An organisation can have up to %d custom profiles. Delete one that is not in use.", maxCustom)
	}
	for _, other := range all {
		if strings.EqualFold(other.Name, profile.Name) && (id == 0 || other.ID != id) {
			return profile, api.Invalidf("name", "There is a profile named %s already. Choose another name.", other.Name)
		}
	}
	return profile, nil
}
