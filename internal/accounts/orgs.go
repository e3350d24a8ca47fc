package accounts

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"belay/db"
	"belay/internal/access"
)

const maxSlug = 40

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
