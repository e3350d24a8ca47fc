package handlers

import (
	"strings"

	"github.com/gofiber/fiber/v2"

	"belay/db"
	"belay/internal/access"
	"belay/internal/accounts"
	"belay/internal/api"
	"belay/internal/input"
)

const maxRequestName = 128

// visitor is the signed-in person behind a request.
type visitor struct {
	accounts.Session
	projects []access.Scope
	// project is the one that the address names, if it names one.
	project *access.Scope
	// org is likewise the organisation, on its own pages.
	org db.ID
}

type visitorKey struct{}

// visitor returns who is signed in, or an Unauthenticated error.
func (s *Server) visitor(c *fiber.Ctx) (*visitor, error) {
	if known, ok := c.Locals(visitorKey{}).(*visitor); ok {
		return known, nil
	}
	session, err := s.Accounts.Session(c.UserContext(), s.secretCookie(c, sessionCookie))
	if err != nil {
		return nil, err
	}
	projects, err := access.Projects(c.UserContext(), s.Store.Queries, session.Actor())
	if err != nil {
		return nil, err
	}
	found := &visitor{Session: session, projects: projects}
	c.Locals(visitorKey{}, found)
	return found, nil
}

// projectAt finds the visitor's project with this address.
func (v *visitor) projectAt(path string) *access.Scope {
	for i := range v.projects {
		if strings.EqualFold(v.projects[i].Path(), path) {
			return &v.projects[i]
		}
	}
	return nil
}

// sidebarProject is the page's project, or else the one that was open last, or
// else the first. On an organisation's pages it is one of that organisation's.
func (v *visitor) sidebarProject(last *access.Scope) *access.Scope {
	candidates := []*access.Scope{v.project, last}
	for i := range v.projects {
		candidates = append(candidates, &v.projects[i])
	}
	for _, in := range candidates {
		if in != nil && (v.org == 0 || in.Project.OrgID == v.org) {
			return in
		}
	}
	return nil
}

func (s *Server) signedIn(next func(*fiber.Ctx, *visitor) error) fiber.Handler {
	return func(c *fiber.Ctx) error {
		who, err := s.visitor(c)
		if err != nil {
			return err
		}
		return next(c, who)
	}
}

func (s *Server) inProject(next func(*fiber.Ctx, access.Scope) error) fiber.Handler {
	return s.signedIn(func(c *fiber.Ctx, who *visitor) error {
		if who.project = who.projectAt("/p/" + c.Params("org") + "/" + c.Params("project")); who.project == nil {
			return access.ErrNoProject
		}
		return next(c, *who.project)
	})
}

func (s *Server) inOrg(next func(*fiber.Ctx, access.OrgScope) error) fiber.Handler {
	return s.signedIn(func(c *fiber.Ctx, who *visitor) error {
		in, err := access.OpenOrg(c.UserContext(), s.Store.Queries, who.Actor(), c.Params("org"))
		if err != nil {
			return err
		}
		who.org = in.Org.ID
		return next(c, in)
	})
}

func (s *Server) withToken(next func(*fiber.Ctx, access.Scope) error) fiber.Handler {
	return func(c *fiber.Ctx) error {
		token := bearerToken(c)
		if token == "" {
			return api.Errorf(api.Unauthenticated, `Send a token in the header "Authorization: Bearer TOKEN".`)
		}
		in, err := s.Accounts.Bearer(c.UserContext(), token)
		if err != nil {
			return err
		}
		var form input.Form
		in.Conversation = form.OptionalLine(api.ConversationHeader, c.Get(api.ConversationHeader), maxRequestName)
		in.RequestKey = form.OptionalLine(api.IdempotencyHeader, c.Get(api.IdempotencyHeader), maxRequestName)
		if form.Err != nil {
			return form.Err
		}
		return next(c, in)
	}
}

func bearerToken(c *fiber.Ctx) string {
	scheme, token, _ := strings.Cut(c.Get(fiber.HeaderAuthorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}
