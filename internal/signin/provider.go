package signin

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/input"
)

const (
	providerTimeout  = 15 * time.Second
	maxProviderReply = 1 << 20
)

// Provider is a service that people can sign in through.
type Provider struct {
	// Key stands in addresses and in the database, and Name on buttons.
	Key, Name string
	config    oauth2.Config
	identify  func(context.Context, *http.Client) (Identity, error)
}

// Identity is a person as a provider knows them.
type Identity struct {
	Provider string
	// Subject never changes, unlike the address.
	Subject string
	Name    string
	// Email is empty unless the provider has verified it.
	Email string
	// IsVouched is false if the provider verified the address once, but cannot
	// know that it is still this person's.
	IsVouched bool
}

// Errand is what a browser keeps in a cookie while it is away at a provider.
type Errand struct {
	State, Verifier, Next string
}

// Depart returns the provider's address to send the browser to.
func (s *Service) Depart(providerKey, next string) (string, Errand, error) {
	provider, err := s.provider(providerKey)
	if err != nil {
		return "", Errand{}, err
	}
	errand := Errand{State: provider.Key + "." + rand.Text(), Verifier: oauth2.GenerateVerifier(), Next: next}
	return provider.config.AuthCodeURL(errand.State, oauth2.S256ChallengeOption(errand.Verifier)), errand, nil
}

// Return signs in a browser that is back from a provider. The entry has no
// session if the address must first be proven by mail, which is then under way.
func (s *Service) Return(ctx context.Context, browser Browser, providerKey string, errand Errand, state, code string) (entry Entry, err error) {
	who, err := s.identify(ctx, providerKey, errand, state, code)
	if err != nil {
		return entry, err
	}
	err = s.Store.Write(ctx, func(tx *db.Tx) error {
		if user, err := tx.UserByIdentity(ctx, who.Provider, who.Subject); err == nil {
			who.Email = user.Email
		} else if !db.IsMissing(err) {
			return err
		} else if !who.IsVouched {
			return nil
		}
		if entry, err = s.enter(ctx, tx, browser, who.Email, who.Name); err != nil {
			return err
		}
		return link(ctx, tx, entry.User, who)
	})
	if err == nil && entry.Session == "" {
		err = s.request(ctx, browser, who, errand.Next)
	}
	entry.Next = errand.Next
	return entry, err
}

// identify asks the provider who came back. Its token is used here and dropped.
func (s *Service) identify(ctx context.Context, providerKey string, errand Errand, state, code string) (Identity, error) {
	provider, err := s.provider(providerKey)
	if err != nil {
		return Identity{}, err
	}
	if !strings.HasPrefix(state, provider.Key+".") || !hmac.Equal([]byte(state), []byte(errand.State)) {
		return Identity{}, api.Errorf(api.Forbidden, "This sign-in did not start in this browser, or took too long. Try again.")
	}
	if code == "" {
		return Identity{}, api.Errorf(api.Forbidden, "%s did not sign you in.", provider.Name)
	}
	ctx, cancel := context.WithTimeout(ctx, providerTimeout)
	defer cancel()
	var who Identity
	token, err := provider.config.Exchange(ctx, code, oauth2.VerifierOption(errand.Verifier))
	if err == nil {
		who, err = provider.identify(ctx, provider.config.Client(ctx, token))
	}
	if err != nil || who.Subject == "" {
		s.Log.Warn("sign-in through a provider failed", "provider", provider.Key, "error", err)
		return Identity{}, api.Errorf(api.Unavailable, "%s did not say who you are. Try again, or sign in by mail.", provider.Name)
	}
	var form input.Form
	email := form.Email("email", who.Email)
	if form.Err != nil {
		return Identity{}, api.Errorf(api.Forbidden, "Your %s account has no verified address. Verify it there, or sign in by mail.", provider.Name)
	}
	// Cleaning can make one address of another: the Kelvin sign's lower case is k.
	who.Provider, who.Email, who.IsVouched = provider.Key, email, who.IsVouched && len(email) == len(who.Email)
	return who, nil
}

// Unlink makes one of the person's identities stop signing in to their account.
func (s *Service) Unlink(ctx context.Context, person access.Actor, identity db.ID) error {
	return s.Store.Write(ctx, func(tx *db.Tx) error { return tx.UnlinkIdentity(ctx, identity, person.User) })
}

func link(ctx context.Context, tx *db.Tx, user db.User, who Identity) error {
	return tx.LinkIdentity(ctx, db.LinkIdentityParams{UserID: user.ID, Provider: who.Provider, Subject: who.Subject, CreatedAt: tx.Now})
}

func (s *Service) provider(key string) (*Provider, error) {
	i := slices.IndexFunc(s.Providers, func(p *Provider) bool { return p.Key == key })
	if i < 0 {
		return nil, api.Errorf(api.NotFound, "This server does not offer that way of signing in.")
	}
	return s.Providers[i], nil
}

func fetch[T any](ctx context.Context, client *http.Client, address string) (reply T, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
	if err != nil {
		return reply, err
	}
	response, err := client.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return reply, fmt.Errorf("%s answered %s", address, response.Status)
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxProviderReply)).Decode(&reply)
	return reply, err
}
