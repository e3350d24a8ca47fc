package accounts

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/input"
	"belay/internal/live"
)

const (
	maxSlug          = 40
	activityPageSize = 100
)

// FoundOrg makes an organisation that the person owns, and returns its address.
func (s *Service) FoundOrg(ctx context.Context, person access.Actor, name string) (path string, err error) {
	err = s.Store.Write(ctx, func(tx *db.Tx) error {
		if may, err := s.mayFoundOrg(ctx, tx.Queries, person.User); err != nil {
			return err
		} else if !may {
			return api.Errorf(api.Forbidden, "On this server, only someone who owns an organisation can make another.")
		}
		var form input.Form
		if name = form.Line("name", name, maxName); form.Err != nil {
			return form.Err
		}
		org, err := createOrg(ctx, tx, person, name)
		path = access.OrgPath(org.Slug)
		s.Hub.Announce(tx, person.User, live.People)
		return err
	})
	return path, err
}

// mayFoundOrg keeps closed sign-up closed: whoever has an organisation can invite anyone.
func (s *Service) mayFoundOrg(ctx context.Context, q *db.Queries, user db.ID) (bool, error) {
	_, err := q.FirstOwnedOrg(ctx, user)
	if db.IsMissing(err) {
		return s.OpenSignUp, nil
	}
	return err == nil, err
}

// RenameOrg leaves the organisation's address as it is.
func (s *Service) RenameOrg(ctx context.Context, in access.OrgScope, name string) error {
	return s.administer(ctx, in, "rename it", func(tx *db.Tx, in access.OrgScope) error {
		var form input.Form
		if name = form.Line("name", name, maxName); form.Err != nil || name == in.Org.Name {
			return form.Err
		}
		if err := tx.RenameOrg(ctx, name, in.Org.ID); err != nil {
			return err
		}
		return s.recordInOrg(ctx, tx, in, "renamed the organisation from %s to %s", in.Org.Name, name)
	})
}

// Activity returns a page of the changes that the person may see, newest first.
func (s *Service) Activity(ctx context.Context, in access.OrgScope, after db.ID) (db.Page[db.OrgActivityRow], error) {
	rows, err := s.Store.OrgActivity(ctx, db.OrgActivityParams{
		OrgID: in.Org.ID, Before: after.OrNewest(), IsAdmin: in.IsAdmin(), UserID: in.User, Size: activityPageSize + 1,
	})
	return db.PageOf(rows, activityPageSize, func(row db.OrgActivityRow) string { return row.ID.String() }), err
}

// administer runs an operation that only owners and admins may do.
func (s *Service) administer(ctx context.Context, in access.OrgScope, action string, op func(*db.Tx, access.OrgScope) error) error {
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.OrgScope) error {
		if err := in.RequireAdmin(action); err != nil {
			return err
		}
		return op(tx, in)
	})
}

// recordInOrg adds a change to the activity page, and refreshes the members' open pages.
func (s *Service) recordInOrg(ctx context.Context, tx *db.Tx, in access.OrgScope, format string, args ...any) error {
	members, err := tx.OrgMembers(ctx, in.Org.ID)
	if err != nil {
		return err
	}
	for _, member := range members {
		s.Hub.Announce(tx, member.User.ID, live.People)
	}
	return feed.OrgActivity(ctx, tx, in, fmt.Sprintf(format, args...))
}

func createOrg(ctx context.Context, tx *db.Tx, owner access.Actor, name string) (db.Org, error) {
	stem := strings.Join(asciiWords(name), "-")
	stem = cmp.Or(strings.TrimSuffix(stem[:min(len(stem), maxSlug)], "-"), "team")
	slug := stem
	for n := 2; ; n++ {
		taken, err := tx.SlugIsTaken(ctx, slug)
		if err != nil {
			return db.Org{}, err
		}
		if !taken {
			break
		}
		slug = stem + "-" + strconv.Itoa(n)
	}
	org, err := tx.CreateOrg(ctx, slug, name, tx.Now)
	if err != nil {
		return db.Org{}, err
	}
	return org, tx.AddOrgMember(ctx, org.ID, owner.User, string(access.Owner))
}

// asciiWords keeps what can stand in an address: "Café Müller" is cafe, muller.
func asciiWords(name string) []string {
	return strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			return r
		case r < 0x80 && r != '\'':
			return ' '
		}
		return -1
	}, norm.NFD.String(strings.ToLower(name))))
}
