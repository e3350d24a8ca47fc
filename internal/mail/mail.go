// Package mail writes and sends mail, and knows which addresses share a mailbox.
package mail

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/emersion/go-message/mail"
)

// Message is a plain-text mail to one person.
type Message struct {
	To      string
	Subject string
	Text    string
}

// Sender delivers messages.
type Sender interface {
	Send(ctx context.Context, message Message) error
}

// Console stands in for a mail server: the operator reads the mail.
type Console struct {
	Out io.Writer
}

// Send implements Sender.
func (c Console) Send(_ context.Context, m Message) error {
	_, err := fmt.Fprintf(c.Out, "\nMail to %s (shown here, since BELAY_SMTP_URL is not set)\nSubject: %s\n\n%s\n", m.To, m.Subject, m.Text)
	return err
}

func (m Message) encode(from *mail.Address, now time.Time) (io.Reader, error) {
	var header mail.Header
	header.SetDate(now)
	header.SetAddressList("From", []*mail.Address{from})
	header.SetAddressList("To", []*mail.Address{{Address: m.To}})
	header.SetSubject(m.Subject)
	header.Set("Auto-Submitted", "auto-generated")
	header.SetContentType("text/plain", map[string]string{"charset": "utf-8"})
	if err := header.GenerateMessageIDWithHostname(domainOf(from.Address)); err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	body, err := mail.CreateSingleInlineWriter(&encoded, header)
	if err != nil {
		return nil, err
	}
	if _, err := io.WriteString(body, m.Text); err != nil {
		return nil, err
	}
	return &encoded, body.Close()
}

func domainOf(address string) string { return address[strings.LastIndexByte(address, '@')+1:] }
