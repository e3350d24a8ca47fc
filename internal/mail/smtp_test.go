package mail

import (
	"errors"
	"net"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"belay/internal/mail/mailtest"
)

var (
	note    = Message{To: "owner@example.com", Subject: "Hello", Text: "One line.\n"}
	account = url.UserPassword(mailtest.User, mailtest.Password).String() + "@"
)

// senderFor fills in the server where the address says HOST.
func senderFor(t *testing.T, server *mailtest.Server, address string) *SMTP {
	t.Helper()
	sender, err := NewSMTP(strings.Replace(address, "HOST", server.Addr, 1), "belay@example.com")
	if err != nil {
		t.Fatal(err)
	}
	sender.Roots = server.Roots
	return sender
}

func TestSendEncryptsAndLogsIn(t *testing.T) {
	for name, c := range map[string]struct {
		options     mailtest.Options
		address     string
		isEncrypted bool
	}{
		"plain":          {mailtest.Options{}, "smtp://HOST", false},
		"STARTTLS":       {mailtest.Options{StartTLS: true}, "smtp://HOST", true},
		"TLS turned off": {mailtest.Options{StartTLS: true}, "smtp://HOST?tls=off", false},
		"AUTH PLAIN":     {mailtest.Options{StartTLS: true, Auth: sasl.Plain}, "smtp://" + account + "HOST", true},
		"AUTH LOGIN":     {mailtest.Options{StartTLS: true, Auth: sasl.Login}, "smtp://" + account + "HOST", true},
		"implicit TLS":   {mailtest.Options{ImplicitTLS: true, Auth: sasl.Plain}, "smtps://" + account + "HOST", true},
	} {
		t.Run(name, func(t *testing.T) {
			server := mailtest.Start(t, c.options)
			if err := senderFor(t, server, c.address).Send(t.Context(), note); err != nil {
				t.Fatal(err)
			}
			got := server.Received()
			if len(got) != 1 || got[0].From != "belay@example.com" || got[0].To != note.To || got[0].Text != note.Text || got[0].IsEncrypted != c.isEncrypted {
				t.Errorf("received %+v", got)
			}
		})
	}
}

func TestTextStaysTextInAMail(t *testing.T) {
	server := mailtest.Start(t, mailtest.Options{})
	sent := Message{To: note.To, Subject: "Café\r\nBcc: other@example.com", Text: ".\n" + strings.Repeat("ü=", 900) + "\n.\nQUIT\n"}
	if err := senderFor(t, server, "smtp://HOST").Send(t.Context(), sent); err != nil {
		t.Fatal(err)
	}
	got := server.Received()[0]
	if got.Subject != sent.Subject || got.Text != sent.Text || got.Header.Has("Bcc") || !got.Header.Has("Message-Id") || !got.Header.Has("Date") {
		t.Errorf("received %+v", got)
	}
}

func TestAnUnknownCertificateStopsTheMail(t *testing.T) {
	server := mailtest.Start(t, mailtest.Options{StartTLS: true})
	sender := senderFor(t, server, "smtp://HOST")
	sender.Roots = nil
	if err := sender.Send(t.Context(), note); err == nil || !strings.Contains(err.Error(), "certificate") || len(server.Received()) > 0 {
		t.Errorf("got %v, and the server received %+v", err, server.Received())
	}
}

func TestOnlyARefusedMailIsFinal(t *testing.T) {
	server := mailtest.Start(t, mailtest.Options{Auth: sasl.Plain})
	if err := senderFor(t, server, "smtp://belay:wrong@HOST").Send(t.Context(), note); err == nil || errors.Is(err, ErrRefused) {
		t.Errorf("a wrong password gives %v", err)
	}
	for code, isFinal := range map[int]bool{451: false, 550: true} {
		server.OnRecipient(func(string) error { return &smtp.SMTPError{Code: code, Message: "not now"} })
		if err := senderFor(t, server, "smtp://"+account+"HOST").Send(t.Context(), note); err == nil || errors.Is(err, ErrRefused) != isFinal {
			t.Errorf("the reply %d gives %v", code, err)
		}
	}
}

func TestASilentServerTimesOut(t *testing.T) {
	server := mailtest.Start(t, mailtest.Options{})
	server.OnRecipient(func(string) error {
		<-t.Context().Done()
		return nil
	})
	sender := senderFor(t, server, "smtp://HOST")
	sender.Timeout = 50 * time.Millisecond
	if err := sender.Send(t.Context(), note); err == nil || !strings.Contains(err.Error(), "did not answer") {
		t.Errorf("got %v", err)
	}
}

func TestWhatMayGoUnencrypted(t *testing.T) {
	for _, c := range []struct {
		server                     string
		hasPassword, isTLSOff, may bool
	}{
		{"127.0.0.1", true, false, true},
		{"10.0.0.5", false, false, true},
		{"10.0.0.5", true, false, false},
		{"10.0.0.5", true, true, false},
		{"192.0.2.1", false, false, false},
		{"192.0.2.1", false, true, true},
		{"192.0.2.1", true, true, false},
	} {
		if mayGoUnencrypted(net.ParseIP(c.server), c.hasPassword, c.isTLSOff) != c.may {
			t.Errorf("wrong for %+v", c)
		}
	}
}

func TestBadSettingsAreNamedWithoutThePassword(t *testing.T) {
	for _, address := range []string{"mail.example.com:587", "https://mail.example.com", "smtp://u:hunter2#x@host", "smtp://u:hunter2@host?tls=maybe"} {
		if _, err := NewSMTP(address, "belay@example.com"); err == nil || !strings.Contains(err.Error(), "BELAY_SMTP_URL") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gives %v", address, err)
		}
	}
	if _, err := NewSMTP("smtp://mail.example.com", ""); err == nil || !strings.Contains(err.Error(), "BELAY_MAIL_FROM") {
		t.Errorf("no sender gives %v", err)
	}
}
