package handlers_test

import (
	"bytes"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"belay/internal/accounts"
	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/guard"
)

func TestFirstRunLinkWorksOnce(t *testing.T) {
	t.Parallel()
	s := apptest.StartEmpty(t)
	link := regexp.MustCompile(`/welcome/\w+`).FindString(s.Output.String())
	browser := s.NewBrowser()
	browser.Get(link).OK().Shows("Set up Belay")
	browser.Get("/welcome/guessed").Is(http.StatusNotFound)

	typed := []string{"from", link, "name", " First  Owner ", "organisation", "Café Müller", "project", "Shop front"}
	refused := browser.Post(link, append(typed, "email", "not an address")...).Is(http.StatusUnprocessableEntity)
	if refused.Shows("is not a mail address"); !strings.Contains(refused.Body, `value="Café Müller"`) {
		t.Error("the refused form lost what was typed")
	}

	landed := browser.Post(link, append(typed, "email", " Owner@Example.COM ")...)
	if want := "/p/cafe-muller/shop/agents"; landed.Address != want {
		t.Errorf("landed on %s, want %s", landed.Address, want)
	}
	if user, err := s.Store.UserByEmail(t.Context(), "owner@example.com"); err != nil || user.Name != "First Owner" {
		t.Errorf("the owner is %+v, %v", user, err)
	}
	s.NewBrowser().Post(link, append(typed, "email", "second@example.com")...).Is(http.StatusNotFound)
}

func TestSetupAddsOnlyAnAgentTheSecondTime(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	again := s.Setup("OWNER@example.com", "Other name", " shop ")
	if again.ProjectURL != s.ProjectURL {
		t.Errorf("the project is %s, want %s again", again.ProjectURL, s.ProjectURL)
	}
	got := apptest.Decode[api.Identity](s.Client(again.AgentToken).Post("/agent", api.Hello{Program: "claude-code"}))
	if got.Agent != "Agent 2" || got.Owner != "Owner" || got.ProjectKey != "SHOP" || got.Profile.Level != guard.Standard {
		t.Errorf("the new agent is %+v", got)
	}
	if other := s.Setup(apptest.OwnerEmail, "Acme", "Shop app"); other.ProjectURL != s.URL+"/p/acme/shop2" {
		t.Errorf("a project with a like name is at %s", other.ProjectURL)
	}
}

func TestSetupLinkWorksOnceAndExpires(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.NewBrowser().Get(s.SignInURL).Is(http.StatusNotFound).Shows("used already")
	late := s.Setup(apptest.OwnerEmail, "Acme", "Shop")
	s.MoveClock(24 * time.Hour)
	s.NewBrowser().Get(late.SignInURL).Is(http.StatusNotFound)
}

func TestSecretsAreStoredOnlyAsHashes(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	unused := s.Setup(apptest.OwnerEmail, "Acme", "Shop")
	secrets := []string{s.AgentToken, s.APIToken, path.Base(unused.SignInURL)}
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL, http.NoBody)
	for _, cookie := range s.Owner.HTTP.Jar.Cookies(request.URL) {
		if cookie.Name == "belay_session" {
			secrets = append(secrets, cookie.Value)
		}
	}
	files, _ := filepath.Glob(filepath.Join(s.Config.DataDir, "belay.db*"))
	if len(secrets) != 4 || len(files) == 0 {
		t.Fatalf("found %d secrets and %d files", len(secrets), len(files))
	}
	s.Stop()
	for _, file := range files {
		content, _ := os.ReadFile(file)
		for _, secret := range secrets {
			if bytes.Contains(content, []byte(secret)) {
				t.Errorf("%s holds the secret %s", file, secret)
			}
		}
	}
}

func TestSetupNamesWhatWasGiven(t *testing.T) {
	s := apptest.StartEmpty(t)
	if _, err := s.Accounts.Setup(t.Context(), accounts.Founding{Email: apptest.OwnerEmail, Project: " "}); err == nil || err.Error() != "The project is missing." {
		t.Errorf("a blank project gives %v", err)
	}
	if _, err := s.Accounts.Setup(t.Context(), accounts.Founding{Email: strings.Repeat("a", 90) + "@example.com", Project: "Shop"}); err != nil {
		t.Errorf("a long address and no name give %v", err)
	}
}
