package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/mail"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// ErrRefused marks a mail that the server will not take, however often it is sent.
var ErrRefused = errors.New("the mail server refused it")

// SMTP sends through a mail server, over one connection for each message.
type SMTP struct {
	// Timeout bounds the whole exchange.
	Timeout time.Duration
	// Roots are the authorities to trust; nil is the system's.
	Roots *x509.CertPool

	host, port string
	account    *url.Userinfo
	from       *mail.Address
	isImplicit bool // TLS from the first byte
	isTLSOff   bool
}

// NewSMTP reads a server's address, smtp://user:password@host:port, and the sender.
func NewSMTP(address, from string) (*SMTP, error) {
	server, err := url.Parse(strings.TrimSpace(address))
	// The address may hold a password, so the message does not repeat it.
	if err != nil || (server.Scheme != "smtp" && server.Scheme != "smtps") || server.Hostname() == "" || !isPort(server.Port()) ||
		strings.Trim(server.Path, "/") != "" || server.Fragment != "" || (server.RawQuery != "" && server.RawQuery != "tls=off") {
		return nil, errors.New("BELAY_SMTP_URL must be like smtp://host:587 or smtps://user:password@host:465, " +
			"with special characters in the user and password percent-encoded")
	}
	if from == "" {
		return nil, errors.New("a mail server needs a sender: set BELAY_MAIL_FROM, like belay@example.com")
	}
	sender, err := mail.ParseAddress(from)
	if err != nil {
		return nil, fmt.Errorf("BELAY_MAIL_FROM must be like belay@example.com or \"Belay <belay@example.com>\", not %q", from)
	}
	sender.Name = cmp.Or(sender.Name, "Belay")
	s := &SMTP{
		Timeout: 30 * time.Second, host: server.Hostname(), port: cmp.Or(server.Port(), "587"),
		account: server.User, from: sender, isTLSOff: server.RawQuery != "",
	}
	if server.Scheme == "smtps" {
		s.isImplicit, s.port = true, cmp.Or(server.Port(), "465")
	}
	return s, nil
}

// isPort is true for none too, which is the default.
func isPort(text string) bool {
	_, err := strconv.ParseUint(text, 10, 16)
	return text == "" || err == nil
}

// Send implements Sender.
func (s *SMTP) Send(ctx context.Context, message Message) error {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	err := s.send(ctx, message)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("the mail server did not answer within %s", s.Timeout)
	}
	return err
}

func (s *SMTP) send(ctx context.Context, message Message) error {
	content, err := message.encode(s.from, time.Now())
	if err != nil {
		return err
	}
	client, err := s.connect(ctx)
	if err != nil {
		return fmt.Errorf("connect to the mail server: %w", err)
	}
	// A refusal here means bad settings, which can be mended, so it is not ErrRefused.
	if err := s.logIn(client); err != nil {
		return fmt.Errorf("log in to the mail server: %w", err)
	}
	err = client.SendMail(s.from.Address, []string{message.To}, content)
	if refusal, ok := errors.AsType[*smtp.SMTPError](err); ok && !refusal.Temporary() {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	} else if err == nil {
		// The mail is accepted, whatever becomes of the goodbye.
		_ = client.Quit()
	}
	return err
}

// connect uses TLS wherever the server offers it. Where it does not, mail goes
// in the clear only inside a private network, and a password only to loopback.
func (s *SMTP) connect(ctx context.Context) (*smtp.Client, error) {
	conn, err := s.dial(ctx)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{ServerName: s.host, RootCAs: s.Roots}
	if s.isImplicit {
		return s.greet(smtp.NewClient(tls.Client(conn, config)))
	}
	if mayGoUnencrypted(conn.RemoteAddr().(*net.TCPAddr).IP, s.account != nil, s.isTLSOff) {
		client, err := s.greet(smtp.NewClient(conn))
		if isOffered, _ := client.Extension("STARTTLS"); err != nil || !isOffered || s.isTLSOff {
			return client, err
		}
		// go-smtp starts TLS only on a new connection.
		_ = client.Quit()
		if conn, err = s.dial(ctx); err != nil {
			return nil, err
		}
	}
	client, err := smtp.NewClientStartTLS(conn, config)
	if err != nil {
		return nil, err
	}
	return s.greet(client)
}

func mayGoUnencrypted(server net.IP, hasPassword, isTLSOff bool) bool {
	return server.IsLoopback() || (!hasPassword && (server.IsPrivate() || isTLSOff))
}

// dial returns a connection that closes when ctx ends, since go-smtp takes no context.
func (s *SMTP) dial(ctx context.Context) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(s.host, s.port))
	if err == nil {
		context.AfterFunc(ctx, func() { conn.Close() })
	}
	return conn, err
}

func (s *SMTP) greet(client *smtp.Client) (*smtp.Client, error) {
	return client, client.Hello(domainOf(s.from.Address))
}

func (s *SMTP) logIn(client *smtp.Client) error {
	if s.account == nil {
		return nil
	}
	password, _ := s.account.Password()
	if client.SupportsAuth(sasl.Plain) {
		return client.Auth(sasl.NewPlainClient("", s.account.Username(), password))
	}
	return client.Auth(sasl.NewLoginClient(s.account.Username(), password))
}
