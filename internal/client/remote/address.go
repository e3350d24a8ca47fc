package remote

import (
	"fmt"
	"net/netip"
	"net/url"
	"strings"
)

// Address returns the one spelling of a server's address. It refuses any to
// which a token could not travel safely.
func Address(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	address, err := url.Parse(typed)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return "", fmt.Errorf("%q is not a server's address; write it like https://belay.example.com", typed)
	}
	if address.User != nil || address.RawQuery != "" || address.Fragment != "" {
		return "", fmt.Errorf("the address of %s must not hold a user name, a ? or a #", address.Host)
	}
	if address.Scheme == "http" && !isLoopback(address.Hostname()) {
		return "", fmt.Errorf("plain HTTP would show the token to the network between here and %s; use https://, with --ca for a private certificate authority", address.Host)
	}
	usualPort := ":443"
	if address.Scheme == "http" {
		usualPort = ":80"
	}
	host := strings.TrimSuffix(strings.ToLower(address.Host), usualPort)
	base, _, _ := strings.Cut(address.Path, "/p/") // people copy a project's page from the browser
	clean := url.URL{Scheme: address.Scheme, Host: host, Path: strings.TrimRight(base, "/")}
	return clean.String(), nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
