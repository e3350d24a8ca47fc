package signin

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"golang.org/x/oauth2"
)

// Registration is Belay's registration as an app at a provider.
type Registration struct {
	ClientID     string
	ClientSecret string
	// URL, if set, takes the place of the provider's own hosts.
	URL string
}

func (r Registration) provider(key, name, serverURL, authURL, tokenURL string, scopes ...string) *Provider {
	return &Provider{Key: key, Name: name, config: oauth2.Config{
		ClientID: r.ClientID, ClientSecret: r.ClientSecret, Scopes: scopes, RedirectURL: serverURL + "/signin/with/" + key + "/callback",
		Endpoint: oauth2.Endpoint{AuthURL: authURL, TokenURL: tokenURL, AuthStyle: oauth2.AuthStyleInParams},
	}}
}

// GitHub signs in with the primary address, if it is verified.
func GitHub(r Registration, serverURL string) *Provider {
	site, apiURL := "https://github.com", "https://api.github.com"
	if r.URL != "" && r.URL != site {
		site, apiURL = r.URL, r.URL+"/api/v3" // as on GitHub Enterprise Server
	}
	provider := r.provider("github", "GitHub", serverURL, site+"/login/oauth/authorize", site+"/login/oauth/access_token", "user:email")
	provider.identify = func(ctx context.Context, client *http.Client) (Identity, error) {
		user, err := fetch[struct {
			ID          json.Number
			Login, Name string
		}](ctx, client, apiURL+"/user")
		if err != nil {
			return Identity{}, err
		}
		addresses, err := fetch[[]struct {
			Email             string
			Primary, Verified bool
		}](ctx, client, apiURL+"/user/emails?per_page=100")
		who := Identity{Name: cmp.Or(user.Name, user.Login), IsVouched: true}
		if user.ID != "" {
			// Each GitHub server numbers its users from one.
			who.Subject = site + "/" + user.ID.String()
		}
		for _, address := range addresses {
			if address.Primary && address.Verified {
				who.Email = address.Email
			}
		}
		return who, err
	}
	return provider
}

// Google knows who holds an address now only if it hosts the mailbox.
func Google(r Registration, serverURL string) *Provider {
	provider := r.provider("google", "Google", serverURL, cmp.Or(r.URL, "https://accounts.google.com")+"/o/oauth2/v2/auth",
		cmp.Or(r.URL, "https://oauth2.googleapis.com")+"/token", "openid", "email", "profile")
	provider.identify = func(ctx context.Context, client *http.Client) (Identity, error) {
		user, err := fetch[struct {
			Sub, Name, Email string
			IsVerified       bool   `json:"email_verified"`
			HostedDomain     string `json:"hd"`
		}](ctx, client, cmp.Or(r.URL, "https://openidconnect.googleapis.com")+"/v1/userinfo")
		who := Identity{Subject: user.Sub, Name: user.Name}
		if user.IsVerified {
			who.Email, who.IsVouched = user.Email, user.HostedDomain != "" || strings.HasSuffix(strings.ToLower(user.Email), "@gmail.com")
		}
		return who, err
	}
	return provider
}
