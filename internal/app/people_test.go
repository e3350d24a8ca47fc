package app_test

import (
	"io"
	"log/slog"
	"strings"
	"testing"
	"time"

	"belay/internal/app"
)

func TestBadSettingsForPeopleStopTheStart(t *testing.T) {
	t.Parallel()
	for want, people := range map[string]app.People{
		"BELAY_SMTP_URL must be":     {SMTPURL: "mail.example.com", MailFrom: "belay@example.com"},
		"set BELAY_MAIL_FROM":        {SMTPURL: "smtp://127.0.0.1:25"},
		"BELAY_MAIL_FROM must be":    {SMTPURL: "smtp://127.0.0.1:25", MailFrom: "Belay"},
		`not "proxy.example"`:        {TrustedProxies: []string{"10.0.0.0/8", "::1", "proxy.example"}},
		"BELAY_GITHUB_CLIENT_SECRET": {GitHub: app.Registration{ClientID: "id"}},
		"BELAY_GITHUB_URL must":      {GitHub: app.Registration{ClientID: "id", ClientSecret: "secret", URL: "git.example.com"}},
		"smtp://host:587":            {SMTPURL: "smtp://127.0.0.1:99999", MailFrom: "belay@example.com"},
		"BELAY_GOOGLE_CLIENT_ID":     {Google: app.Registration{ClientSecret: "secret"}},
	} {
		_, err := app.Open(t.Context(), app.Config{
			DataDir: t.TempDir(), URL: "http://127.0.0.1", Clock: time.Now, Log: slog.New(slog.DiscardHandler), Console: io.Discard, People: people,
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %q", people, err, want)
		}
	}
}
