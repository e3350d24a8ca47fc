package handlers

import (
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"
)

const (
	sessionCookie = "belay_session"
	// markCookie ties a sign-in code to the browser that asked for it.
	markCookie = "belay_mark"
	// errandCookie holds a sign-in that is away at GitHub or Google.
	errandCookie = "belay_errand"
	// confirmationCookie carries a confirmation across a redirect.
	confirmationCookie = "belay_confirmation"
	// projectCookie keeps the sidebar on the last project that was open.
	projectCookie = "belay_project"
	// zoneCookie is set by the page's script.
	zoneCookie = "belay_zone"
)

// setCookie stores any text. A life of zero removes the cookie.
func (s *Server) setCookie(c *fiber.Ctx, name, value string, life time.Duration) {
	cookie := &fiber.Cookie{
		Name: name, Value: url.QueryEscape(value), Path: "/", MaxAge: int(life.Seconds()),
		HTTPOnly: true, SameSite: fiber.CookieSameSiteLaxMode, Secure: s.isHTTPS(),
	}
	if life == 0 {
		cookie.Expires = time.Unix(1, 0)
	}
	c.Cookie(cookie)
}

// cookie reads what setCookie stored; a damaged value reads as none.
func cookie(c *fiber.Ctx, name string) string {
	value, _ := url.QueryUnescape(c.Cookies(name))
	return value
}

// setSecretCookie is setCookie for a cookie that signs someone in.
func (s *Server) setSecretCookie(c *fiber.Ctx, name, value string, life time.Duration) {
	s.setCookie(c, s.hostOnly(name), value, life)
}

func (s *Server) secretCookie(c *fiber.Ctx, name string) string { return cookie(c, s.hostOnly(name)) }

// hostOnly names a cookie so that a neighbouring subdomain cannot plant one.
// Browsers allow that only over HTTPS.
func (s *Server) hostOnly(name string) string {
	if s.isHTTPS() {
		return "__Host-" + name
	}
	return name
}

func (s *Server) isHTTPS() bool { return strings.HasPrefix(s.URL, "https:") }

// zones spares each page the parsing of a zone file.
var zones sync.Map

func readerZone(c *fiber.Ctx) *time.Location {
	name := cookie(c, zoneCookie)
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location)
	}
	zone, err := time.LoadLocation(name)
	// Only tidy names are kept: "Europe//Oslo" loads too, in endless spellings.
	if err != nil || strings.Contains(name, "//") || strings.Contains(name, ".") {
		return time.UTC
	}
	zones.Store(name, zone)
	return zone
}
