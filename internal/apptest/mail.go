package apptest

import (
	"testing"
	"time"

	"belay/internal/app"
	"belay/internal/mail/mailtest"
	"belay/internal/outbox"
)

const (
	settleLimit = 20 * time.Second
	settlePoll  = 2 * time.Millisecond
)

// MailingServer is a Belay with a real mail server.
type MailingServer struct {
	*Server
	SMTP *mailtest.Server
}

// StartWithMail is Start with a mail server.
func StartWithMail(t testing.TB, adjust ...func(*app.Config)) *MailingServer {
	t.Helper()
	smtp := mailtest.Start(t, mailtest.Options{})
	withMail := func(config *app.Config) {
		config.People.SMTPURL, config.People.MailFrom = "smtp://"+smtp.Addr, "belay@example.com"
	}
	return &MailingServer{Start(t, append(adjust, withMail)...), smtp}
}

// Settle waits until every posting that is due on the channel has been tried.
func (s *Server) Settle(channel outbox.Channel) {
	s.t.Helper()
	for deadline := time.Now().Add(settleLimit); ; time.Sleep(settlePoll) {
		due, err := s.Store.DueRecipients(s.t.Context(), string(channel), s.Store.Now())
		s.must(err)
		if len(due) == 0 {
			return
		} else if time.Now().After(deadline) {
			s.t.Fatalf("the outbox still holds postings for %s", due[0])
		}
	}
}

// Mails returns all mail so far, once that which is due has been sent.
func (s *MailingServer) Mails() []mailtest.Mail {
	s.t.Helper()
	s.Settle(outbox.Mail)
	return s.SMTP.Received()
}

// LastMail is the newest of Mails.
func (s *MailingServer) LastMail() mailtest.Mail {
	s.t.Helper()
	mails := s.Mails()
	if len(mails) == 0 {
		s.t.Fatal("no mail was sent")
	}
	return mails[len(mails)-1]
}
