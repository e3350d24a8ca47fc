package app

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"strconv"
	"strings"
	"syscall"
)

// CleanAddr checks the address to listen on.
func CleanAddr(given string) (string, error) {
	addr := strings.TrimSpace(given)
	_, port, _ := net.SplitHostPort(addr)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", fmt.Errorf("--addr (BELAY_ADDR) must be like 127.0.0.1:8080, or :8080 for every interface, not %q", given)
	}
	return addr, nil
}

// Listen opens the address, or says what to do if it cannot.
func Listen(addr string) (net.Listener, error) {
	listener, err := net.Listen("tcp", addr)
	switch {
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, fmt.Errorf("another program, perhaps Belay, is listening on %s; stop it, or choose another port with --addr", addr)
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("this user may not listen on %s; choose a port above 1023 with --addr", addr)
	case err != nil:
		return nil, fmt.Errorf("%w; choose an address of this machine with --addr", err)
	}
	return listener, nil
}

// CleanURL checks the public address that the operator gave. Empty stays empty.
func CleanURL(given string) (string, error) {
	given = strings.TrimRight(strings.TrimSpace(given), "/")
	if given == "" {
		return "", nil
	}
	address, err := url.Parse(given)
	if err != nil || (address.Scheme != "http" && address.Scheme != "https") || address.Hostname() == "" ||
		!strings.EqualFold(given, address.Scheme+"://"+address.Host) {
		return "", errors.New("--url (BELAY_URL) must be like https://belay.example.com, with no path")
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

// cleanServiceURL checks the address of an outside service. Empty stays empty.
// It may hold a password, so the message names only its variable.
func cleanServiceURL(variable, given string) (string, error) {
	given = strings.TrimRight(strings.TrimSpace(given), "/")
	address, err := url.Parse(given)
	if given != "" && (err != nil || address.Host == "" || (address.Scheme != "https" && address.Scheme != "http")) {
		return "", fmt.Errorf("%s must start with https:// or http://", variable)
	}
	return given, nil
}
