package guard

import (
	"encoding/binary"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/host"
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

func (j *judge) fetchTool(address string) {
	address = strings.ReplaceAll(strings.TrimSpace(address), `\`, "/") // as browsers read it
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	parsed, err := url.Parse(address)
	switch {
	case err == nil && parsed.Scheme == "file":
		j.fileTool(Call{Kind: Read, Paths: []string{host.Abs("", parsed.Path)}}, "/")
	case err != nil || parsed.Hostname() == "":
		j.reach(shell.Unknown.Of(""))
		j.withinProject("Fetches an address that cannot be read")
	case !j.reach(parsed.Hostname()):
		j.withinProject("Fetches a page from " + parsed.Hostname())
	}
}

// reach applies the network rules, and reports whether they had a say.
func (j *judge) reach(name string) bool {
	p := j.profile
	name = canonicalHost(name)
	j.keepPublic(name)
	switch {
	case !shell.Known(name):
		if len(p.AllowedDomains)+len(p.BlockedDomains) == 0 && p.PrivateAddresses != Ask && p.PrivateAddresses != Deny {
			return false
		}
		j.ask(ProfileList, "Connects to a host that cannot be known: "+name)
	case covers(p.BlockedDomains, name):
		j.deny(ProfileList, "Connects to "+name+", which the profile blocks")
	case covers(p.AllowedDomains, name):
	case isPrivate(name) && p.PrivateAddresses == Deny:
		j.deny(ProfileList, "Connects to "+name+", a private address, which the profile blocks")
	case isPrivate(name):
		if p.PrivateAddresses != "" && p.PrivateAddresses != Allow {
			j.ask(ProfileList, "Connects to "+name+", a private address")
		}
		return p.PrivateAddresses != ""
	case len(p.AllowedDomains) > 0:
		j.ask(ProfileList, "Connects to "+name+", which is not among the profile's allowed domains")
	default:
		return false
	}
	return true
}

func (j *judge) upload(e effect.Effect) {
	if name := canonicalHost(e.Host); !isLoopback(name) {
		j.beyondProject(sited("Sends "+e.Text+" to "+name, e.Site))
	}
}

func covers(domains []string, name string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool {
		domain = bareDomain(domain)
		return name == domain || strings.HasSuffix(name, "."+domain)
	})
}

// canonicalHost reduces the spellings of a host to one. An IPv4 address may be
// written with fewer parts, and in octal or hex: 0x7f.1 is 127.0.0.1.
func canonicalHost(name string) string {
	if !shell.Known(name) {
		return name
	}
	if decoded, err := url.PathUnescape(name); err == nil {
		name = decoded
	}
	name = strings.TrimSuffix(strings.ToLower(strings.Map(plainSign, name)), ".")
	if address, err := netip.ParseAddr(name); err == nil {
		return address.Unmap().String()
	}
	parts := strings.Split(name, ".")
	var number uint32
	for i, part := range parts {
		bits, shift := 8, 24-8*i
		if i == len(parts)-1 {
			bits, shift = 32-8*i, 0
		}
		value, err := strconv.ParseUint(part, 0, max(bits, 1))
		if err != nil || len(parts) > 4 {
			return name
		}
		number |= uint32(value) << shift
	}
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, number))).String()
}

func isLoopback(name string) bool {
	address, err := netip.ParseAddr(name)
	return err == nil && (address.IsLoopback() || address.IsUnspecified()) || wordlist.Matches("localhost *.localhost", name)
}

// isPrivate goes by the name alone: the guard asks no name server.
func isPrivate(name string) bool {
	address, err := netip.ParseAddr(name)
	if err != nil {
		return !strings.Contains(name, ".") || wordlist.Matches("*.localhost *.local *.internal *.lan *.home.arpa", name)
	}
	carrier := netip.PrefixFrom(netip.AddrFrom4([4]byte{100, 64, 0, 0}), 10)
	return isLoopback(name) || address.IsPrivate() || address.IsLinkLocalUnicast() || carrier.Contains(address)
}
