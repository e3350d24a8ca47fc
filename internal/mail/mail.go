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

// Message is a mail to one person.
type Message struct {
	To      string
	Subject string
	// Text and HTML say the same.
	Text, HTML string
	// Unsubscribe is the address that a POST turns such mail off at, if there is one.
	Unsubscribe string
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
	if m.Unsubscribe != "" {
		header.Set("List-Unsubscribe", "<"+m.Unsubscribe+">")
		header.Set("List-Unsubscribe-Post", "List-Unsubscribe=One-Click")
	}
	if err := header.GenerateMessageIDWithHostname(domainOf(from.Address)); err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	return &encoded, m.writeAlternatives(&encoded, header)
}

var utf8 = map[string]string{"charset": "utf-8"}

func (m Message) writeAlternatives(out io.Writer, header mail.Header) error {
	parts, err := mail.CreateInlineWriter(out, header)
	if err != nil {
		return err
	}
	for _, form := range []struct{ kind, content string }{{"text/plain", m.Text}, {"text/html", m.HTML}} {
		var header mail.InlineHeader
		header.SetContentType(form.kind, utf8)
		body, err := parts.CreatePart(header)
		if err != nil {
			return err
		}
		if err := writeAll(body, form.content); err != nil {
			return err
		}
	}
	return parts.Close()
}

func writeAll(body io.WriteCloser, content string) error {
	if _, err := io.WriteString(body, content); err != nil {
		return err
	}
	return body.Close()
}

func domainOf(address string) string { return address[strings.LastIndexByte(address, '@')+1:] }
