package app

import (
	"fmt"
	"net"
	"net/url"
	"strings"
)

// CleanURL checks the public address that the operator gave. Empty stays empty.
func CleanURL(given string) (string, error) {
	given = strings.TrimRight(strings.TrimSpace(given), "/")
	if given == "" {
		return "", nil
	}
	address, err := url.Parse(given)
	if err != nil || (address.Scheme != "http" && address.Scheme != "https") || address.Hostname() == "" ||
		!strings.EqualFold(given, address.Scheme+"://"+address.Host) {
		return "", fmt.Errorf("the public address %q must be like https://belay.example.com, with no path", given)
	}
	return strings.ToLower(given), nil
}

// LocalURL is how a browser on this machine reaches a listening address.
func LocalURL(addr string) string {
	if host, port, err := net.SplitHostPort(addr); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		addr = net.JoinHostPort("127.0.0.1", port)
	}
	return "http://" + addr
}
