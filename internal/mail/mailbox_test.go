package mail_test

import (
	"testing"

	"pgregory.net/rapid"

	"belay/internal/mail"
)

func TestMailboxFoldsOnlyWhatTheProviderIgnores(t *testing.T) {
	for _, c := range []struct {
		a, b   string
		isSame bool
	}{
		{"dev.team@gmail.com", "DevTeam+belay@GoogleMail.com", true},
		{"dev@outlook.com", "dev+a+b@outlook.com", true},
		{"dev.team@outlook.com", "devteam@outlook.com", false},
		{"dev@outlook.com", "dev@hotmail.com", false},
		{"dev+x@icloud.com", "dev@me.com", true},
		{"dev_te-a.m+x@pm.me", "devteam@protonmail.com", true},
		{"dev-shopping@yahoo.com", "dev@yahoo.com", true},
		{"dev+x@example.com", "dev@example.com", false},
		{"dev.team@example.com", "devteam@example.com", false},
		{"dev+x@notgmail.com", "dev@notgmail.com", false},
		{"dev+x@gmail.com.example", "dev@gmail.com.example", false},
		{"Dev@Example.com", "dev@example.com", true},
	} {
		if a, b := mail.Mailbox(c.a), mail.Mailbox(c.b); (a == b) != c.isSame {
			t.Errorf("%s folds to %s, and %s to %s", c.a, a, c.b, b)
		}
	}
}

func TestNoGmailSpellingEscapesItsMailbox(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		alias := rapid.StringMatching(`[dD]\.?[eE]\.?[vV](\+[a-z.+-]{0,8})?@(gmail|GMail|googlemail)\.com`).Draw(t, "alias")
		if got := mail.Mailbox(alias); got != "dev@gmail.com" {
			t.Fatalf("%s folds to %s", alias, got)
		}
	})
}

func FuzzMailboxFoldsOnce(f *testing.F) {
	for _, seed := range []string{"a.b+c@gmail.com", "@", "+@pm.me", "a@b@gmail.com", "no at"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		if once := mail.Mailbox(address); mail.Mailbox(once) != once {
			t.Errorf("%q folds to %q, and then to %q", address, once, mail.Mailbox(once))
		}
	})
}
