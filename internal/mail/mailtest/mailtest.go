// Package mailtest runs a real SMTP server on loopback, and keeps what it receives.
package mailtest

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-message/mail"
	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// The account that a server with Options.Auth wants.
const (
	User     = "belay"
	Password = "p@ss word"
)

// Options say what the server offers. The zero value takes any mail, unencrypted.
type Options struct {
	StartTLS, ImplicitTLS bool
	// Auth is sasl.Plain or sasl.Login.
	Auth string
}

// Mail is a message as it arrived.
type Mail struct {
	From, To string // of the envelope
	Header   mail.Header
	Subject  string
	// Parts holds the decoded body by content type, and Text is its text/plain.
	Parts       map[string]string
	Text        string
	IsEncrypted bool
}

// Server is a running mail server.
type Server struct {
	// Addr is its host and port, and Roots trusts its certificate.
	Addr  string
	Roots *x509.CertPool

	options  Options
	mu       sync.Mutex
	received []Mail
	onRcpt   func(to string) error
}

// Start runs a server until the test ends.
func Start(t testing.TB, options Options) *Server {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Addr: listener.Addr().String(), Roots: x509.NewCertPool(), options: options}
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) { return &session{server: s, conn: conn}, nil }))
	server.AllowInsecureAuth, server.ErrorLog = true, log.New(io.Discard, "", 0)
	if options.StartTLS || options.ImplicitTLS {
		// httptest has a certificate for 127.0.0.1.
		lender := httptest.NewTLSServer(nil)
		lender.Close()
		s.Roots.AddCert(lender.Certificate())
		server.TLSConfig = &tls.Config{Certificates: lender.TLS.Certificates}
	}
	if options.ImplicitTLS {
		listener = tls.NewListener(listener, server.TLSConfig)
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() {
		server.Close()
		listener.Close()
	})
	return s
}

// Received returns every mail so far, oldest first.
func (s *Server) Received() []Mail {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

// OnRecipient lets a test refuse a recipient, or hang. Nil accepts them all again.
func (s *Server) OnRecipient(answer func(to string) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onRcpt = answer
}

type session struct {
	server     *Server
	conn       *smtp.Conn
	isLoggedIn bool
	from, to   string
}

func (s *session) AuthMechanisms() []string { return strings.Fields(s.server.options.Auth) }

func (s *session) Auth(mechanism string) (sasl.Server, error) {
	if mechanism != s.server.options.Auth {
		return nil, smtp.ErrAuthUnknownMechanism
	} else if mechanism == sasl.Login {
		return &loginExchange{session: s}, nil
	}
	return sasl.NewPlainServer(func(_, user, password string) error { return s.logIn(user, password) }), nil
}

func (s *session) logIn(user, password string) error {
	if s.isLoggedIn = user == User && password == Password; !s.isLoggedIn {
		return smtp.ErrAuthFailed
	}
	return nil
}

// loginExchange is the server's half of AUTH LOGIN, which go-sasl lacks.
type loginExchange struct {
	session *session
	user    string
}

func (l *loginExchange) Next(response []byte) (challenge []byte, done bool, err error) {
	if l.user == "" {
		l.user = string(response)
		return []byte("Password:"), false, nil
	}
	return nil, true, l.session.logIn(l.user, string(response))
}

func (s *session) Mail(from string, _ *smtp.MailOptions) error {
	if s.from = from; s.server.options.Auth != "" && !s.isLoggedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.server.mu.Lock()
	answer := s.server.onRcpt
	s.server.mu.Unlock()
	if s.to = to; answer != nil {
		return answer(to)
	}
	return nil
}

func (s *session) Data(content io.Reader) error {
	message, err := mail.CreateReader(content)
	if err != nil {
		return err
	}
	got := Mail{From: s.from, To: s.to, Header: message.Header, Parts: map[string]string{}}
	_, got.IsEncrypted = s.conn.TLSConnectionState()
	if got.Subject, err = message.Header.Subject(); err != nil {
		return err
	}
	for part, err := message.NextPart(); !errors.Is(err, io.EOF); part, err = message.NextPart() {
		if err != nil {
			return err
		}
		body, err := io.ReadAll(part.Body)
		if err != nil {
			return err
		}
		kind, _, _ := strings.Cut(part.Header.Get("Content-Type"), ";")
		got.Parts[kind] = strings.ReplaceAll(string(body), "\r\n", "\n")
	}
	got.Text = got.Parts["text/plain"]
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.received = append(s.server.received, got)
	return nil
}

func (*session) Reset()        {}
func (*session) Logout() error { return nil }
