package operator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/feed"
)

const maxLogDays = 36500

// PlanChange is what the operator sets for an organisation. A nil field stays as it is.
type PlanChange struct {
	LogDays         *int64
	IsCustomAllowed *bool
}

// Plan is `belay plan`. It changes and returns the organisation with that slug,
// or with none returns them all.
func Plan(ctx context.Context, dataDir, slug string, change PlanChange) (orgs []db.Org, err error) {
	switch {
	case slug == "" && change != PlanChange{}:
		return nil, errors.New("name the organisation to change; belay plan lists them")
	case change.LogDays != nil && (*change.LogDays < 0 || *change.LogDays > maxLogDays):
		return nil, fmt.Errorf("--log-days must be from 1 to %d, or 0 for all", maxLogDays)
	}
	if _, err := db.Existing(dataDir); err != nil {
		return nil, err
	}
	store, err := db.Open(ctx, dataDir, time.Now)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	err = store.Write(ctx, func(tx *db.Tx) (err error) {
		if orgs, err = tx.OrgPlans(ctx); err != nil || slug == "" {
			return err
		}
		orgs = slices.DeleteFunc(orgs, func(org db.Org) bool { return !strings.EqualFold(org.Slug, strings.TrimSpace(slug)) })
		if len(orgs) == 0 {
			return fmt.Errorf("there is no organisation %q; belay plan lists them", slug)
		}
		return change.apply(ctx, tx, &orgs[0])
	})
	return orgs, err
}

func (c PlanChange) apply(ctx context.Context, tx *db.Tx, org *db.Org) error {
	before := *org
	if c.LogDays != nil {
		org.LogDays = *c.LogDays
	}
	if c.IsCustomAllowed != nil {
		org.IsCustomAllowed = *c.IsCustomAllowed
	}
	if *org == before {
		return nil
	}
	if err := tx.SetOrgPlan(ctx, org.LogDays, org.IsCustomAllowed, org.ID); err != nil {
		return err
	}
	in := access.OrgScope{Actor: access.Actor{Name: "The server's operator"}, Org: *org}
	return feed.OrgActivity(ctx, tx, in, "changed the plan to "+describePlan(*org))
}

// DescribePlans gives each organisation a line.
func DescribePlans(orgs []db.Org) string {
	var lines strings.Builder
	for _, org := range orgs {
		fmt.Fprintf(&lines, "%s: %s\n", org.Slug, describePlan(org))
	}
	return cmp.Or(lines.String(), "There is no organisation yet.\n")
}

func describePlan(org db.Org) string {
	log, profiles := "the whole log", "custom profiles"
	if org.LogDays > 0 {
		log = fmt.Sprintf("a %d-day log", org.LogDays)
	}
	if !org.IsCustomAllowed {
		profiles = "built-in profiles only"
	}
	return log + " and " + profiles
}
