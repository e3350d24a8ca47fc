package handlers

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/accounts"
	"belay/internal/api"
	"belay/views"
)

// render sends a page, giving it what every page needs through the context.
func (s *Server) render(c *fiber.Ctx, content templ.Component) error {
	page := &views.Page{Address: string(c.Request().URI().RequestURI()), Now: s.Store.Now().Time, Zone: readerZone(c), IsDemo: s.IsDemo}
	page.Refusal, _ = c.Locals(refusalKey{}).(*views.Refusal)
	// A part that refreshes itself would swallow the confirmation unseen.
	if confirmation := cookie(c, confirmationCookie); confirmation != "" && !isRefresh(c) {
		page.Confirmation = confirmation
		s.setCookie(c, confirmationCookie, "", 0)
	}
	who, err := s.visitor(c)
	if err == nil {
		err = s.addSidebar(c, page, who)
	}
	if err != nil && !api.HasCode(err, api.Unauthenticated) {
		return err
	}
	c.Type("html", "utf-8")
	return content.Render(views.WithPage(c.UserContext(), page), c.Response().BodyWriter())
}

// renderAs is render for a form that is answered with the page at path itself.
func (s *Server) renderAs(c *fiber.Ctx, path string, content templ.Component) error {
	c.Request().URI().SetPath(path)
	return s.render(c, content)
}

func (s *Server) addSidebar(c *fiber.Ctx, page *views.Page, who *visitor) error {
	last := who.projectAt(cookie(c, projectCookie))
	if who.project != nil && who.project != last && !isRefresh(c) {
		s.setCookie(c, projectCookie, who.project.Path(), accounts.SessionLife)
	}
	page.User, page.Projects, page.Project = who.User, who.projects, who.sidebarProject(last)
	orgs, err := access.Orgs(c.UserContext(), s.Store.Queries, who.Actor())
	if err != nil {
		return err
	}
	page.Orgs, page.Session = orgs, who.ID
	if page.Unread, err = s.Notify.Unread(c.UserContext(), who.Actor()); err != nil {
		return err
	}
	page.Counts, err = s.Inbox.Count(c.UserContext(), who.projects, page.Project)
	return err
}

func isHTMX(c *fiber.Ctx) bool { return c.Get("HX-Request") != "" }

// isRefresh is true when a live part of a page is fetching itself again.
func isRefresh(c *fiber.Ctx) bool { return c.Get(views.RefreshHeader) != "" }

// redirect ends a form by going to a page of this site. htmx morphs the page
// that is open if it is that one, and otherwise loads the new one whole.
func redirect(c *fiber.Ctx, path string) error {
	if open, err := url.Parse(c.Get("HX-Current-URL")); isHTMX(c) && (err != nil || open.RequestURI() != path) {
		c.Set("HX-Redirect", path)
		return c.SendStatus(fiber.StatusNoContent)
	}
	return c.Redirect(path, fiber.StatusSeeOther)
}

// goTo is redirect with a confirmation for the page to show, unless that is empty.
func (s *Server) goTo(c *fiber.Ctx, path, confirmation string) error {
	if confirmation != "" {
		s.setCookie(c, confirmationCookie, confirmation, time.Minute)
	}
	return redirect(c, path)
}

// goBack is goTo the page that the form stands on.
func (s *Server) goBack(c *fiber.Ctx, confirmation string) error {
	return s.goTo(c, cmp.Or(localPath(formOf(c).Get(views.FromField)), "/"), confirmation)
}

// backUnless ends a form whose operation returned err.
func (s *Server) backUnless(c *fiber.Ctx, err error, confirmation string) error {
	if err != nil {
		return err
	}
	return s.goBack(c, confirmation)
}

// localPath returns path if it stays on this site, and otherwise nothing.
func localPath(path string) string {
	// Browsers read a backslash as a slash. Parse refuses the tabs and line ends that they skip.
	if _, err := url.Parse(path); err != nil || !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.Contains(path, `\`) {
		return ""
	}
	return path
}
