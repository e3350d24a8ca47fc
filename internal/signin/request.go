package signin

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"math/big"
	"net/netip"
	"time"

	"belay/db"
	"belay/internal/api"
	"belay/internal/input"
	"belay/internal/limit"
	"belay/internal/mail"
	"belay/internal/outbox"
	"belay/internal/secret"
)

// Mail is the kind of posting whose subject is a request to sign in.
const Mail outbox.Kind = "sign-in"

// Life is how long a link and its code work, counted from the request.
const Life = 15 * time.Minute

const maxNext = 2000

var (
	mailsPerMinute  = limit.Rule{Name: "mail a minute", Uses: 1, Per: time.Minute, Refusal: "A sign-in mail for that mailbox was asked for a moment ago."}
	mailsPerHour    = limit.Rule{Name: "mails an hour", Uses: 10, Per: time.Hour, Refusal: "Ten sign-in mails for that mailbox were asked for within an hour."}
	mailsPerNetwork = limit.Rule{Name: "mails from", Uses: 60, Per: time.Hour, Refusal: "Sixty sign-in mails were asked for from your network within an hour."}
)

// Request queues a mail with a link and a code. It does the same work and gives
// the same answer whether or not the address has an account.
func (s *Service) Request(ctx context.Context, browser Browser, email, next string) error {
	return s.request(ctx, browser, Identity{Email: email}, next)
}

func (s *Service) request(ctx context.Context, browser Browser, who Identity, next string) error {
	var form input.Form
	if who.Email = form.Email("email", who.Email); form.Err != nil {
		return form.Err
	}
	if len(next) > maxNext {
		next = ""
	}
	return s.Store.Write(ctx, func(tx *db.Tx) error {
		if err := reserveMail(ctx, tx, who.Email, browser.Network); api.HasCode(err, api.RateLimited) {
			return err
		} else if err != nil {
			// A link cannot be guessed, so broken counters need not lock everyone out.
			s.Log.Error("cannot count sign-in mails; sending anyway", "error", err)
		}
		expires := tx.Now.Plus(Life)
		id, err := tx.CreateSignIn(ctx, db.CreateSignInParams{
			Email: who.Email, MarkHash: secret.Hash(browser.Mark), NextPath: next, Provider: who.Provider, Subject: who.Subject, ExpiresAt: expires,
		})
		if err != nil {
			return err
		}
		return outbox.Add(ctx, tx, s.Hub, outbox.Posting{Channel: outbox.Mail, Kind: Mail, Subject: id, To: who.Email, Expires: expires})
	})
}

// reserveMail asks the longest limits first, so that a refusal names the real wait.
func reserveMail(ctx context.Context, tx *db.Tx, email string, network netip.Addr) error {
	if err := mailsPerNetwork.Take(ctx, tx, subscriber(network)); err != nil {
		return err
	}
	if err := mailsPerHour.Take(ctx, tx, mail.Mailbox(email)); err != nil {
		return err
	}
	return mailsPerMinute.Take(ctx, tx, mail.Mailbox(email))
}

// subscriber counts an IPv6 /64 as one address, since one line gets all of it.
func subscriber(address netip.Addr) string {
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}

// Compose makes a request's link and code, and its mail. An address that would
// not be let in gets none.
func (s *Service) Compose(ctx context.Context, posting outbox.Posting) (*mail.Letter, error) {
	if may, err := s.Accounts.MayEnter(ctx, s.Store.Queries, posting.To); err != nil {
		return nil, err
	} else if !may {
		s.Log.Info("no sign-in mail sent: the address has no account and no invitation", "address", posting.To)
		return nil, nil
	}
	number, err := rand.Int(rand.Reader, big.NewInt(1_000_000))
	if err != nil {
		return nil, err
	}
	code := fmt.Sprintf("%06d", number)
	link, linkHash := secret.New("")
	err = s.Store.Write(ctx, func(tx *db.Tx) error {
		request, err := tx.SignInByID(ctx, posting.Subject, tx.Now)
		if err != nil {
			return err
		}
		return tx.SetSignInSecrets(ctx, linkHash, s.hashCode(request, code), request.ID)
	})
	if db.IsMissing(err) {
		return nil, nil
	}
	return &mail.Letter{
		Subject: "Sign in to Belay", Heading: "Sign in to Belay", Lead: "As " + posting.To,
		Action: "Sign in", URL: s.URL + "/signin/link/" + link, Code: code,
		Closing: "The link or the code works once, within 15 minutes. Give them to nobody. If you did not ask to sign in, ignore this mail.",
	}, err
}

func (s *Service) hashCode(request db.SignIn, code string) []byte {
	mac := hmac.New(sha256.New, s.CodeKey)
	mac.Write(request.MarkHash)
	fmt.Fprint(mac, request.ID, " ", code)
	return mac.Sum(nil)
}
