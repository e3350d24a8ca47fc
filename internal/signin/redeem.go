package signin

import (
	"context"
	"crypto/hmac"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"belay/db"
	"belay/internal/accounts"
	"belay/internal/api"
	"belay/internal/limit"
	"belay/internal/secret"
)

const (
	codeDigits   = 6
	triesPerCode = 3
)

var triesPerDay = limit.Rule{
	Name: "code tries", Uses: 20, Per: 24 * time.Hour,
	Refusal: "Twenty codes were tried for this address within a day, so for now only the link in the mail works.",
}

var errNothingAsked = api.Errorf(api.NotFound,
	"This browser is not waiting for a code. A code works for 15 minutes, and only in the browser that asked for it.")

// Pending returns the request whose code this browser may type.
func (s *Service) Pending(ctx context.Context, browser Browser) (db.SignIn, error) {
	return pending(ctx, s.Store.Queries, browser, s.Store.Now())
}

func pending(ctx context.Context, q *db.Queries, browser Browser, now db.Time) (db.SignIn, error) {
	request, err := q.LatestSignIn(ctx, secret.Hash(browser.Mark), now)
	if db.IsMissing(err) {
		return request, errNothingAsked
	}
	return request, err
}

// ByCode signs in with the code of the browser's latest request. A try is
// counted before it is compared, so one that cannot be counted fails.
func (s *Service) ByCode(ctx context.Context, browser Browser, typed string) (entry Entry, err error) {
	code, ok := cleanCode(typed)
	if !ok {
		return entry, api.Invalidf("code", "The code has six digits.")
	}
	// A wrong code must not undo the transaction that counts it.
	var wrong error
	err = s.Store.Write(ctx, func(tx *db.Tx) error {
		request, err := pending(ctx, tx.Queries, browser, tx.Now)
		if err != nil {
			return err
		}
		if request.Tries >= triesPerCode {
			return api.Errorf(api.RateLimited, "This code was tried three times. Open the link in the mail, or ask for a new mail.")
		}
		if err := triesPerDay.Take(ctx, tx, request.Email); err != nil {
			return err
		}
		if err := tx.CountSignInTry(ctx, request.ID); err != nil {
			return err
		}
		if !hmac.Equal(request.CodeHash, s.hashCode(request, code)) {
			wrong = api.Invalidf("code", "That is not the code in the latest mail. %s", triesLeft[request.Tries])
			return nil
		}
		entry, err = s.spend(ctx, tx, browser, request)
		return err
	})
	if err != nil {
		return Entry{}, err
	}
	return entry, wrong
}

var triesLeft = [triesPerCode]string{"Two tries are left.", "One try is left.", "Open the link in it, or ask for a new mail."}

// cleanCode reads a code as people paste it: spaced, hyphenated, or in wide digits.
func cleanCode(typed string) (string, bool) {
	code := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.In(r, unicode.Pd, unicode.Cf) {
			return -1
		}
		return r
	}, norm.NFKC.String(typed))
	return code, len(code) == codeDigits && strings.Trim(code, "0123456789") == ""
}

// Link is what opening a sign-in link would do.
type Link struct {
	Email string
	// IsAskedHere is true in the browser that asked for it.
	IsAskedHere bool
}

// PeekLink looks at a link without spending it.
func (s *Service) PeekLink(ctx context.Context, browser Browser, linkSecret string) (Link, error) {
	request, err := linked(ctx, s.Store.Queries, linkSecret, s.Store.Now())
	return Link{Email: request.Email, IsAskedHere: browser.asked(request)}, err
}

// ByLink signs in with a link, in any browser.
func (s *Service) ByLink(ctx context.Context, browser Browser, linkSecret string) (entry Entry, err error) {
	err = s.Store.Write(ctx, func(tx *db.Tx) error {
		request, err := linked(ctx, tx.Queries, linkSecret, tx.Now)
		if err != nil {
			return err
		}
		entry, err = s.spend(ctx, tx, browser, request)
		return err
	})
	return entry, err
}

func linked(ctx context.Context, q *db.Queries, linkSecret string, now db.Time) (db.SignIn, error) {
	request, err := q.SignInByLink(ctx, secret.Hash(linkSecret), now)
	if db.IsMissing(err) {
		return request, accounts.ErrLinkGone
	}
	return request, err
}

// spend uses up the request's link and code, and those of its earlier mails.
func (s *Service) spend(ctx context.Context, tx *db.Tx, browser Browser, request db.SignIn) (Entry, error) {
	if err := tx.SpendSignIns(ctx, request.MarkHash, request.Email); err != nil {
		return Entry{}, err
	}
	entry, err := s.enter(ctx, tx, browser, request.Email, "")
	entry.Next = request.NextPath
	// From another browser the link proves the mailbox, but not that its owner holds the identity.
	if err != nil || request.Provider == "" || !browser.asked(request) {
		return entry, err
	}
	return entry, link(ctx, tx, entry.User, Identity{Provider: request.Provider, Subject: request.Subject})
}

func (b Browser) asked(request db.SignIn) bool {
	return hmac.Equal(secret.Hash(b.Mark), request.MarkHash)
}
