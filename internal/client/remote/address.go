package remote

import (
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"belay/internal/api"
)

// pages start the paths that people copy from their browser along with the address.
var pages = []string{"/p/", "/o/", "/account/", "/signin/", "/welcome/", "/invitations/", api.Prefix + "/"}

// Address returns the one spelling of a server's address, which may be typed
// without its scheme or with one of its pages. It refuses any to which a token
// could not travel safely.
func Address(typed string) (string, error) {
	typed = strings.Trim(typed, " \t\r\n<>\"'")
	address, err := url.Parse(withScheme(typed))
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return "", fmt.Errorf("%q is not a server's address; write it like https://belay.example.com", typed)
	}
	if address.User != nil {
		return "", fmt.Errorf("the address of %s must not hold a user name; leave out what comes before the @", address.Host)
	}
	if address.Scheme == "http" && !isLoopback(address.Hostname()) {
		return "", fmt.Errorf("plain HTTP would show the token to the network between here and %s; use https://, with --ca for a private certificate authority", address.Host)
	}
	usualPort := ":443"
	if address.Scheme == "http" {
		usualPort = ":80"
	}
	host := strings.TrimSuffix(strings.ToLower(address.Host), usualPort)
	base := address.Path
	for _, page := range pages {
		base, _, _ = strings.Cut(base+"/", page)
	}
	clean := url.URL{Scheme: address.Scheme, Host: host, Path: strings.TrimRight(base, "/")}
	return clean.String(), nil
}

// withScheme leaves a bare word as it is: that may be a token in the wrong place,
// which no name server should be asked for.
func withScheme(typed string) string {
	switch bare, err := url.Parse("//" + typed); {
	case err != nil || strings.Contains(typed, ":/"):
		return typed
	case isLoopback(bare.Hostname()):
		return "http://" + typed
	case strings.ContainsAny(bare.Host, ".:"):
		return "https://" + typed
	}
	return typed
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
