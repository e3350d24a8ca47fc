package signin_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/oauth2"

	"belay/internal/access"
	"belay/internal/app"
	"belay/internal/apptest"
)

const accessToken = "token-of-the-fake-provider"

// fakeProvider speaks GitHub's and Google's authorisation-code flow, with PKCE.
type fakeProvider struct {
	mu sync.Mutex
	// grants are the authorisation requests, by the code that answered them.
	grants map[string]url.Values
	// replies are the bodies of the API, by path.
	replies map[string]string
}

func startWithProviders(t *testing.T) (*apptest.MailingServer, *fakeProvider) {
	fake := &fakeProvider{grants: map[string]url.Values{}, replies: map[string]string{}}
	server := httptest.NewServer(fake)
	t.Cleanup(server.Close)
	return apptest.StartWithMail(t, func(config *app.Config) {
		config.People.GitHub = app.Registration{ClientID: "id", ClientSecret: "secret", URL: server.URL}
		config.People.Google = config.People.GitHub
	}), fake
}

func (f *fakeProvider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	switch r.URL.Path {
	case "/login/oauth/authorize", "/o/oauth2/v2/auth":
		code, asked := rand.Text(), r.URL.Query()
		f.grants[code] = asked
		http.Redirect(w, r, asked.Get("redirect_uri")+"?"+url.Values{"code": {code}, "state": asked["state"]}.Encode(), http.StatusFound)
	case "/login/oauth/access_token", "/token":
		asked := f.grants[r.FormValue("code")]
		delete(f.grants, r.FormValue("code"))
		if asked.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) || asked.Get("code_challenge_method") != "S256" ||
			asked.Get("redirect_uri") != r.FormValue("redirect_uri") || !strings.Contains(asked.Get("scope"), "email") || r.FormValue("client_secret") != "secret" {
			http.Error(w, `{"error": "invalid_grant"}`, http.StatusBadRequest)
			return
		}
		fmt.Fprintf(w, `{"access_token": %q, "token_type": "bearer"}`, accessToken)
	default:
		if f.replies[r.URL.Path] == "" || r.Header.Get("Authorization") != "Bearer "+accessToken {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, f.replies[r.URL.Path])
	}
}

func (f *fakeProvider) asGitHubUser(id int, email string, isVerified bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.replies["/api/v3/user"] = fmt.Sprintf(`{"id": %d, "login": "developer", "name": null, "email": %q}`, id, owner)
	f.replies["/api/v3/user/emails"] = fmt.Sprintf(`[{"email": %q, "primary": true, "verified": %t}, {"email": %q, "primary": false, "verified": true}]`,
		email, isVerified, owner)
}

func (f *fakeProvider) asGoogleUser(subject, email string, isVerified bool, domain string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.replies["/v1/userinfo"] = fmt.Sprintf(`{"sub": %q, "name": "Developer", "email": %q, "email_verified": %t, "hd": %q}`, subject, email, isVerified, domain)
}

func through(s *apptest.MailingServer, provider string) (*apptest.Browser, *apptest.Reply) {
	browser := s.NewBrowser()
	return browser, browser.Get("/signin/with/" + provider + "?next=/o/acme")
}

func TestGitHubSignsInByIDOnceLinked(t *testing.T) {
	t.Parallel()
	s, fake := startWithProviders(t)
	s.NewBrowser().Get("/signin").Shows("Continue with GitHub", "Continue with Google")
	for _, email := range []string{"Owner@example.com", "changed@example.com"} {
		fake.asGitHubUser(7, email, true)
		browser, landed := through(s, "github")
		if wantAccount(t, browser, owner); landed.Address != "/o/acme" {
			t.Errorf("landed on %s", landed.Address)
		}
	}
	fake.asGitHubUser(8, "changed@example.com", true)
	_, stranger := through(s, "github")
	stranger.Is(http.StatusForbidden)

	fake.asGitHubUser(7, "changed@example.com", true)
	unlink := s.Owner.Get("/account").Shows("Linked accounts GitHub").Find(`/account/identities/\d+/unlink`)
	s.Join("member@example.com", access.Member).Post(unlink)
	s.Owner.Get("/account").Shows("GitHub")
	s.Owner.Post(unlink).Lacks("GitHub")
	_, refused := through(s, "github")
	refused.Is(http.StatusForbidden).Shows("changed@example.com has no account")

	s.Stop()
	if file, err := os.ReadFile(filepath.Join(s.Config.DataDir, "belay.db")); err != nil || bytes.Contains(file, []byte(accessToken)) {
		t.Errorf("the provider's token was kept (%v)", err)
	}
}

func TestUnverifiedAddressesAreRefused(t *testing.T) {
	t.Parallel()
	s, fake := startWithProviders(t)
	fake.asGitHubUser(7, owner, false)
	fake.asGoogleUser("7", owner, false, "example.com")
	for _, provider := range []string{"github", "google"} {
		browser, reply := through(s, provider)
		reply.Is(http.StatusForbidden).Shows("no verified address")
		wantAccount(t, browser, "")
	}
	wantMails(t, s, 0)
}

func TestAnInvitedPersonCanComeThroughGoogle(t *testing.T) {
	t.Parallel()
	s, fake := startWithProviders(t)
	fake.asGoogleUser("7", "developer@gmail.com", true, "")
	_, reply := through(s, "google")
	reply.Is(http.StatusForbidden)
	s.Owner.Post("/o/acme/invitations", "email", "developer@gmail.com").OK()
	_, reply = through(s, "google")
	reply.Shows("Owner invited you to Acme", "Developer")

	fake.asGoogleUser("8", owner, true, "example.com")
	browser, _ := through(s, "google")
	wantAccount(t, browser, owner)
}

func TestAnAddressThatGoogleDoesNotHostIsConfirmedByMail(t *testing.T) {
	t.Parallel()
	s, fake := startWithProviders(t)
	fake.asGoogleUser("7", owner, true, "")
	browser, reply := through(s, "google")
	reply.Shows("confirm it once")
	wantAccount(t, browser, "")

	// The mailbox's owner, who may be someone else by now, opens the link.
	s.NewBrowser().Post(read(s, browser).link).OK()
	s.MoveClock(time.Minute)
	browser, _ = through(s, "google")
	wantAccount(t, browser, "")

	a := read(s, browser)
	a.try(a.code).OK()
	browser, _ = through(s, "google")
	wantAccount(t, browser, owner)
	wantMails(t, s, 2)
}

func TestALookalikeAddressIsConfirmedByMail(t *testing.T) {
	t.Parallel()
	s, fake := startWithProviders(t)
	s.Join("keeper@example.com", access.Admin)
	fake.asGitHubUser(7, "\u212Aeeper@example.com", true)
	browser, reply := through(s, "github")
	reply.Shows("Check your mail")
	wantAccount(t, browser, "")
}

func TestACallbackWorksOnlyInTheBrowserThatLeft(t *testing.T) {
	t.Parallel()
	s, fake := startWithProviders(t)
	fake.asGitHubUser(7, owner, true)
	depart := func() (*apptest.Browser, string) {
		browser := s.NewBrowser()
		browser.HTTP.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
			if strings.HasSuffix(next.URL.Path, "/callback") {
				return http.ErrUseLastResponse
			}
			return nil
		}
		return browser, browser.Get("/signin/with/github").Header.Get("Location")
	}
	_, callback := depart()
	other, _ := depart()
	for _, browser := range []*apptest.Browser{s.NewBrowser(), other} {
		browser.Get(callback).Is(http.StatusForbidden).Shows("did not start in this browser")
	}
	s.NewBrowser().Get("/signin/with/github/callback").Is(http.StatusForbidden)

	browser, callback := depart()
	browser.Get(strings.Replace(callback, "/github/", "/google/", 1)).Is(http.StatusForbidden)
	browser, callback = depart()
	browser.Get(strings.Replace(callback, "code=", "error=", 1)).Shows("GitHub did not sign you in")
	browser, callback = depart()
	browser.Get(strings.Replace(callback, "code=", "code=X", 1)).Is(http.StatusServiceUnavailable)
	wantAccount(t, browser, "")
}

func TestProvidersAreOffUntilConfigured(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.NewBrowser().Get("/signin").Lacks("GitHub", "Google")
	s.NewBrowser().Get("/signin/with/github").Is(http.StatusNotFound)
}
