package notifytest

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

var base64URL = base64.RawURLEncoding

// Push is a message as the subscriber decrypted it.
type Push struct {
	Content string
	TTL     time.Duration
	// Authorization holds the token and ServerKey, which signed it.
	Authorization, ServerKey string
}

// Subscriber is a push service and the one browser behind it.
type Subscriber struct {
	fake
	// URL is the service's origin. The rest is the browser's subscription.
	URL, Endpoint, PublicKey, AuthKey string

	key      *ecdh.PrivateKey
	auth     []byte
	received []Push
}

// StartSubscriber runs until the test ends.
func StartSubscriber(t testing.TB) *Subscriber {
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	f := &Subscriber{fake: fake{t: t}, key: key, auth: []byte(rand.Text()[:16])}
	server := httptest.NewServer(http.HandlerFunc(f.take))
	t.Cleanup(server.Close)
	f.URL, f.Endpoint = server.URL, server.URL+"/send/"+rand.Text()
	f.PublicKey, f.AuthKey = base64URL.EncodeToString(key.PublicKey().Bytes()), base64URL.EncodeToString(f.auth)
	return f
}

// Received returns every push so far, oldest first.
func (f *Subscriber) Received() []Push {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.received)
}

var (
	vapid       = regexp.MustCompile(`^vapid t=(\S+), k=(\S+)$`)
	topic       = regexp.MustCompile(`^[\w-]{0,32}$`)
	realContact = regexp.MustCompile(`^(https://|mailto:)[^\s<>:]+\.[^\s<>]+$`)
)

func (f *Subscriber) take(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	f.require(err == nil && len(body) <= 4096, "a body has at most 4,096 bytes")
	f.require(f.URL+r.URL.Path == f.Endpoint && r.Header.Get("Content-Encoding") == "aes128gcm", "an aes128gcm body goes to the endpoint")
	f.require(topic.MatchString(r.Header.Get("Topic")), "a topic has at most 32 URL-safe characters")
	f.require(r.Header.Get("Urgency") == "high", "iOS needs high urgency")
	seconds, err := strconv.ParseUint(r.Header.Get("TTL"), 10, 31)
	f.require(err == nil, "a TTL is given")
	push := Push{TTL: time.Duration(seconds) * time.Second, Authorization: r.Header.Get("Authorization")}
	if push.ServerKey, err = f.verify(push.Authorization); err != nil {
		f.t.Errorf("the VAPID token: %v", err)
	}
	content, err := Decrypt(f.key, f.auth, body)
	if push.Content = string(content); err != nil {
		f.t.Errorf("decrypt a push: %v", err)
	}
	if f.refuses(w, r) {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.received = append(f.received, push)
	w.WriteHeader(http.StatusCreated)
}

// verify checks a token by RFC 8292, and returns the key that signed it.
func (f *Subscriber) verify(header string) (string, error) {
	parts := vapid.FindStringSubmatch(header)
	if parts == nil {
		return "", errors.New("the header is not of the vapid scheme")
	}
	var claims jwt.RegisteredClaims
	_, err := jwt.ParseWithClaims(parts[1], &claims, func(*jwt.Token) (any, error) {
		point, _ := base64URL.DecodeString(parts[2])
		return ecdsa.ParseUncompressedPublicKey(elliptic.P256(), point)
	}, jwt.WithValidMethods([]string{"ES256"}), jwt.WithAudience(f.URL), jwt.WithExpirationRequired())
	if err == nil {
		f.require(time.Until(claims.ExpiresAt.Time) <= 24*time.Hour, "a token lasts at most a day")
		f.require(realContact.MatchString(claims.Subject), "a token names a real contact")
	}
	return parts[2], err
}

// Decrypt reads one record as a browser does, by RFC 8291 and RFC 8188.
func Decrypt(key *ecdh.PrivateKey, auth, body []byte) ([]byte, error) {
	const saltEnd, keyStart, keyEnd = 16, 21, 86
	if len(body) < keyEnd {
		return nil, errors.New("the body has no header")
	}
	salt, senderPoint := body[:saltEnd], body[keyStart:keyEnd]
	sender, err := ecdh.P256().NewPublicKey(senderPoint)
	if err != nil {
		return nil, err
	}
	shared, err := key.ECDH(sender)
	if err != nil {
		return nil, err
	}
	// With these lengths neither HKDF nor AES can fail.
	material, _ := hkdf.Key(sha256.New, shared, auth, "WebPush: info\x00"+string(key.PublicKey().Bytes())+string(senderPoint), 32)
	contentKey, _ := hkdf.Key(sha256.New, material, salt, "Content-Encoding: aes128gcm\x00", 16)
	nonce, _ := hkdf.Key(sha256.New, material, salt, "Content-Encoding: nonce\x00", 12)
	block, _ := aes.NewCipher(contentKey)
	sealed, _ := cipher.NewGCM(block)
	padded, err := sealed.Open(nil, nonce, body[keyEnd:], nil)
	content, isLast := bytes.CutSuffix(bytes.TrimRight(padded, "\x00"), []byte{2})
	if err == nil && !isLast {
		err = errors.New("the record does not end the message")
	}
	return content, err
}
