package app

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"belay/handlers"
	"belay/internal/accounts"
	"belay/internal/mail"
	"belay/internal/outbox"
	"belay/internal/signin"
)

// People is the settings for mail and sign-in, tagged as the flags that set them.
type People struct {
	SMTPURL        string   `name:"smtp-url" help:"The mail server: smtp://user:password@host:587, or smtps:// for port 465. Without one, mail goes to the console." placeholder:"URL"`
	MailFrom       string   `help:"The sender of Belay's mail. Needed with a mail server." placeholder:"ADDRESS"`
	OpenSignUp     bool     `name:"open-signup" help:"Let anyone make an account and an organisation, without an invitation."`
	TrustedProxies []string `help:"Addresses or ranges of the proxies whose X-Forwarded-For header counts." placeholder:"CIDR"`

	GitHub Registration `embed:"" prefix:"github-" set:"provider=GitHub"`
	Google Registration `embed:"" prefix:"google-" set:"provider=Google"`
}

// Registration is a signin.Registration as the operator gave it.
type Registration struct {
	ClientID     string `help:"Turns on sign-in with ${provider}." placeholder:"ID"`
	ClientSecret string `help:"The secret that goes with that id." placeholder:"SECRET"`
	URL          string `help:"An address in place of ${provider}'s own." placeholder:"URL"`
}

// mailServer is nil when the operator named none.
func (p People) mailServer() (mail.Sender, error) {
	if strings.TrimSpace(p.SMTPURL) == "" {
		return nil, nil
	}
	return mail.NewSMTP(p.SMTPURL, p.MailFrom)
}

// wirePeople gives the server its accounts and sign-in. With no mail server their mail goes to the console.
func wirePeople(server *handlers.Server, config Config, box *outbox.Box, mailServer mail.Sender) (err error) {
	people := config.People
	server.Accounts = &accounts.Service{
		Store: server.Store, Hub: server.Hub, Work: server.Work, Approvals: server.Approvals,
		URL: config.URL, OpenSignUp: people.OpenSignUp, HasMailServer: mailServer != nil,
	}
	server.SignIn = &signin.Service{Store: server.Store, Hub: server.Hub, Accounts: server.Accounts, Log: config.Log, URL: config.URL}
	sender := cmp.Or[mail.Sender](mailServer, mail.Console{Out: config.Console})
	box.HandleMail(signin.Mail, sender, server.SignIn.Compose)
	box.HandleMail(accounts.InvitationMail, sender, server.Accounts.ComposeInvitation)

	if server.Proxies, err = parseProxies(people.TrustedProxies); err != nil {
		return err
	}
	if server.SignIn.CodeKey, err = signin.LoadCodeKey(config.DataDir); err != nil {
		return err
	}
	return errors.Join(people.GitHub.offer(server.SignIn, "BELAY_GITHUB", signin.GitHub), people.Google.offer(server.SignIn, "BELAY_GOOGLE", signin.Google))
}

// offer adds the provider to the ways of signing in, if the operator set it up.
// Its variables start with prefix.
func (r Registration) offer(to *signin.Service, prefix string, provide func(signin.Registration, string) *signin.Provider) error {
	id, secret := strings.TrimSpace(r.ClientID), strings.TrimSpace(r.ClientSecret)
	address, err := cleanServiceURL(prefix+"_URL", r.URL)
	switch {
	case err != nil || id+secret == "":
		return err
	case id == "" || secret == "":
		return fmt.Errorf("%s_CLIENT_ID and %[1]s_CLIENT_SECRET go together; set both, or neither", prefix)
	}
	to.Providers = append(to.Providers, provide(signin.Registration{ClientID: id, ClientSecret: secret, URL: address}, to.URL))
	return nil
}

func parseProxies(given []string) ([]netip.Prefix, error) {
	var proxies []netip.Prefix
	for _, text := range strings.Fields(strings.Join(given, " ")) {
		proxy, err := netip.ParsePrefix(text)
		if address, notSingle := netip.ParseAddr(text); notSingle == nil {
			proxy, err = address.Unmap().Prefix(address.Unmap().BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("BELAY_TRUSTED_PROXIES must list addresses or ranges, like 10.0.0.5,10.1.0.0/16, not %q", text)
		}
		proxies = append(proxies, proxy)
	}
	return proxies, nil
}
