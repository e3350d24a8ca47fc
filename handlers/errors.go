package handlers

import (
	"errors"
	"math"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"belay/db"
	"belay/internal/api"
	"belay/views"
)

var statuses = map[api.Code]int{
	api.Invalid:         fiber.StatusUnprocessableEntity,
	api.Unauthenticated: fiber.StatusUnauthorized,
	api.Revoked:         fiber.StatusUnauthorized,
	api.Forbidden:       fiber.StatusForbidden,
	api.NotFound:        fiber.StatusNotFound,
	api.Conflict:        fiber.StatusConflict,
	api.ClaimLost:       fiber.StatusConflict,
	api.TooLarge:        fiber.StatusRequestEntityTooLarge,
	api.RateLimited:     fiber.StatusTooManyRequests,
	api.Unavailable:     fiber.StatusServiceUnavailable,
	api.Internal:        fiber.StatusInternalServerError,
}

type refusalKey struct{}

// showError is the one place where an error becomes a reply.
func (s *Server) showError(c *fiber.Ctx, err error) error {
	failure := s.explain(c, err)
	c.Response().ResetBody()
	c.Status(statuses[failure.Code])
	if failure.RetryAfter > 0 {
		c.Set(fiber.HeaderRetryAfter, strconv.Itoa(int(math.Ceil(failure.RetryAfter.Seconds()))))
	}
	switch {
	case strings.HasPrefix(strings.ToLower(c.Path()), "/api/"):
		return c.JSON(api.Failure{Error: *failure})
	case failure.Code == api.Unauthenticated:
		return askToSignIn(c)
	case isRefresh(c):
		c.Set("HX-Refresh", strconv.FormatBool(failure.Code == api.NotFound || failure.Code == api.Forbidden))
		c.Set("HX-Reswap", "none")
		return nil
	case isHTMX(c):
		// The form stays as it is, with all that was typed or picked.
		c.Set("HX-Retarget", "#toast")
		c.Set("HX-Reselect", "#toast")
		c.Set("Belay-Field", failure.Field)
		return views.ErrorToast(failure.Message).Render(c.UserContext(), c.Type("html", "utf-8"))
	case c.Method() == fiber.MethodPost && s.showFormAgain(c, failure) == nil:
		return nil
	}
	return s.render(c, views.Problem(failure))
}

// explain turns any error into one that may be shown, and logs the unexpected ones.
func (s *Server) explain(c *fiber.Ctx, err error) *api.Error {
	if failure, ok := errors.AsType[*api.Error](err); ok {
		return failure
	}
	if refusal, ok := errors.AsType[*fiber.Error](err); ok && refusal.Code < fiber.StatusInternalServerError {
		switch refusal.Code {
		case fiber.StatusNotFound, fiber.StatusMethodNotAllowed:
			return api.Errorf(api.NotFound, "There is nothing at this address.")
		case fiber.StatusRequestEntityTooLarge:
			discardBody(c.Context().Conn())
			return api.Errorf(api.TooLarge, "The request is too large: the limit is %d MiB, or 25 MB for each uploaded file.", api.MaxBodyBytes>>20)
		}
		return api.Errorf(api.Invalid, "The request could not be read: %s.", refusal.Message)
	}
	// The route, not the path, which may hold a secret link.
	s.Log.Error("request failed", "method", c.Method(), "route", c.Route().Path, "error", err)
	if db.IsDiskFull(err) {
		return api.Errorf(api.Unavailable, "The server's disk is full, so this was not saved. Try again once its operator has made room.")
	}
	return api.Errorf(api.Internal, "Something went wrong in Belay. The server's log has the details.")
}

// discardBody lets a refused upload finish. Many clients read no reply until
// they have sent everything, and would see only a broken connection.
func discardBody(conn net.Conn) {
	const longestPause, longestTime = 200 * time.Millisecond, 5 * time.Second
	buffer := make([]byte, 64<<10)
	for giveUp := time.Now().Add(longestTime); time.Now().Before(giveUp) && conn.SetReadDeadline(time.Now().Add(longestPause)) == nil; {
		if _, err := conn.Read(buffer); err != nil {
			return
		}
	}
}

func askToSignIn(c *fiber.Ctx) error {
	// This is how an EventSource is told to stop. It would take the sign-in page for a broken stream.
	if c.Get(fiber.HeaderAccept) == "text/event-stream" {
		return c.SendStatus(fiber.StatusNoContent)
	}
	next := localPath(formOf(c).Get(views.FromField))
	if c.Method() == fiber.MethodGet {
		next = c.OriginalURL()
	}
	// A live part may come from an address that is no page.
	if open, err := url.Parse(c.Get("HX-Current-URL")); err == nil && isRefresh(c) {
		next = localPath(open.RequestURI())
	}
	if next == "" || next == "/" {
		return redirect(c, "/signin")
	}
	return redirect(c, "/signin?next="+url.QueryEscape(next))
}

var errNoForm = errors.New("the request does not say which page its form is on")

// showFormAgain answers a refused form with the page that it stands on, which
// then shows the reason and what was typed.
func (s *Server) showFormAgain(c *fiber.Ctx, failure *api.Error) error {
	typed := formOf(c)
	from := localPath(typed.Get(views.FromField))
	// A forged form must not get its text shown inside a real one.
	if from == "" || s.isCrossSite(c) {
		return errNoForm
	}
	c.Locals(refusalKey{}, &views.Refusal{Error: failure, Action: c.Path(), Typed: typed})
	path, query, _ := strings.Cut(from, "?")
	c.Method(fiber.MethodGet)
	c.Path(path)
	c.Request().URI().SetQueryString(query)
	return c.RestartRouting()
}
