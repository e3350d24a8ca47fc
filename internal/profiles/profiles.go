// Package profiles keeps an organisation's trust profiles and assigns them to its projects.
package profiles

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"belay/db"
	"belay/internal/api"
	"belay/internal/commandlog"
	"belay/internal/guard"
	"belay/internal/live"
)

// ErrNoProfile is also the answer for another organisation's profile.
var ErrNoProfile = api.Errorf(api.NotFound, "There is no such profile. It may have been deleted.")

var levels = []guard.Level{guard.Strict, guard.Standard, guard.Full}

// Service is the package's operations.
type Service struct {
	Store    *db.Store
	Hub      *live.Hub
	Commands *commandlog.Service
}

// Profile is a custom profile, or with no ID a built-in one.
type Profile struct {
	guard.Profile
	ID        db.ID
	Version   int64
	UpdatedBy string
	UpdatedAt db.Time
}

// IsCustom is false for the three built-in profiles.
func (p Profile) IsCustom() bool { return p.ID != 0 }

// Key names the profile in addresses and forms.
func (p Profile) Key() string { return keyOf(p.Level, p.ID) }

func keyOf(level guard.Level, id db.ID) string {
	if id == 0 {
		return string(level)
	}
	return id.String()
}

// Listed is a profile with the projects that work under it.
type Listed struct {
	Profile
	Uses []db.ProfileUsesRow
}

// Of returns the profile that a project's agents work under.
func Of(ctx context.Context, q *db.Queries, project db.Project) (guard.Profile, error) {
	profile, err := assigned(ctx, q, project)
	return profile.Profile, err
}

// assigned reads the project's level again, so that it is of one moment with the assignment.
func assigned(ctx context.Context, q *db.Queries, project db.Project) (Profile, error) {
	row, err := q.ProjectProfile(ctx, project.ID)
	if err != nil {
		return Profile{}, err
	}
	return find(ctx, q, project.OrgID, keyOf(row.Level, row.ProfileID))
}

func find(ctx context.Context, q *db.Queries, org db.ID, key string) (Profile, error) {
	if level := guard.Level(strings.ToLower(key)); slices.Contains(levels, level) {
		return Profile{Profile: guard.BuiltIn(level)}, nil
	}
	id, err := strconv.ParseInt(key, 10, 64)
	if err != nil {
		return Profile{}, ErrNoProfile
	}
	row, err := q.OrgProfile(ctx, org, db.ID(id))
	if db.IsMissing(err) {
		return Profile{}, ErrNoProfile
	} else if err != nil {
		return Profile{}, err
	}
	return decode(row)
}

func findListed(ctx context.Context, q *db.Queries, org db.ID, key string) (Listed, error) {
	profile, err := find(ctx, q, org, key)
	if err != nil {
		return Listed{}, err
	}
	uses, err := q.ProfileUses(ctx, org)
	return profile.among(uses), err
}

// list returns the built-in profiles, then the organisation's own by name.
func list(ctx context.Context, q *db.Queries, org db.ID) ([]Listed, error) {
	rows, err := q.OrgProfiles(ctx, org)
	if err != nil {
		return nil, err
	}
	uses, err := q.ProfileUses(ctx, org)
	if err != nil {
		return nil, err
	}
	var all []Listed
	for _, level := range levels {
		all = append(all, Profile{Profile: guard.BuiltIn(level)}.among(uses))
	}
	for _, row := range rows {
		profile, err := decode(row)
		if err != nil {
			return nil, err
		}
		all = append(all, profile.among(uses))
	}
	slices.SortFunc(all[len(levels):], func(a, b Listed) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	return all, nil
}

func (p Profile) among(uses []db.ProfileUsesRow) Listed {
	listed := Listed{Profile: p}
	for _, use := range uses {
		if keyOf(use.Level, use.ProfileID) == p.Key() {
			listed.Uses = append(listed.Uses, use)
		}
	}
	return listed
}

func decode(row db.Profile) (Profile, error) {
	profile := Profile{ID: row.ID, Version: row.Version, UpdatedBy: row.UpdatedBy, UpdatedAt: row.UpdatedAt}
	if err := json.Unmarshal([]byte(row.Rules), &profile.Profile); err != nil {
		return Profile{}, fmt.Errorf("read profile %d: %w", row.ID, err)
	}
	return profile, nil
}
