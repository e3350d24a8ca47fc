package handlers

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"

	"belay/internal/api"
	"belay/internal/notify"
)

const contentPolicy = "default-src 'self'; base-uri 'none'; object-src 'none'; form-action 'self'; frame-ancestors 'none'"

// protect applies the web's usual guards to every request.
func (s *Server) protect(c *fiber.Ctx) error {
	c.Set(fiber.HeaderCacheControl, "no-store")
	c.Set(fiber.HeaderContentSecurityPolicy, contentPolicy)
	c.Set(fiber.HeaderXContentTypeOptions, "nosniff")
	c.Set(fiber.HeaderXFrameOptions, "DENY")
	c.Set(fiber.HeaderReferrerPolicy, "same-origin")
	if s.isHTTPS() {
		c.Set(fiber.HeaderStrictTransportSecurity, "max-age=31536000")
	}

	// Fiber would inflate such a body with no limit.
	if c.Get(fiber.HeaderContentEncoding) != "" {
		return api.Errorf(api.Invalid, "Send the request without a Content-Encoding.")
	}
	// Unsubscribing needs its token and no cookie, and webmail posts it from its own site.
	if !fiber.IsMethodSafe(c.Method()) && s.isCrossSite(c) && !strings.HasPrefix(c.Path(), notify.UnsubscribePath) {
		return api.Errorf(api.Forbidden, "That form came from another site, so Belay ignored it.")
	}
	return c.Next()
}

// isCrossSite is the CSRF check. Browsers say where a request comes from, and
// a page cannot forge that; a program that says nothing has no victim's cookies.
func (s *Server) isCrossSite(c *fiber.Ctx) bool {
	if site := c.Get("Sec-Fetch-Site"); site != "" {
		return site != "same-origin" && site != "none"
	}
	origin := c.Get(fiber.HeaderOrigin)
	_, host, _ := strings.Cut(origin, "://")
	return origin != "" && origin != s.URL && host != string(c.Request().Host())
}

// clientAddress is where a request comes from. Each proxy appends the address
// that it saw to X-Forwarded-For, and only those that the operator named are believed.
func (s *Server) clientAddress(c *fiber.Ctx) netip.Addr {
	address, _ := netip.AddrFromSlice(c.Context().RemoteIP())
	var hops []string
	for _, header := range c.Request().Header.PeekAll(fiber.HeaderXForwardedFor) {
		hops = append(hops, strings.Split(string(header), ",")...)
	}
	for _, hop := range slices.Backward(hops) {
		isProxy := slices.ContainsFunc(s.Proxies, func(proxy netip.Prefix) bool { return proxy.Contains(address.Unmap()) })
		earlier, err := parseHop(strings.TrimSpace(hop))
		if !isProxy || err != nil {
			break
		}
		address = earlier
	}
	return address.Unmap()
}

// parseHop allows for the port that some proxies add.
func parseHop(hop string) (netip.Addr, error) {
	if withPort, err := netip.ParseAddrPort(hop); err == nil {
		return withPort.Addr(), nil
	}
	return netip.ParseAddr(hop)
}
