package handlers

import (
	"encoding/json"
	"fmt"

	"github.com/gofiber/fiber/v2"

	"belay/static"
	"belay/views"
)

const offlinePath = "/offline"

func (s *Server) installedAppRoutes(r routes) {
	r.site.Get("/worker.js", serviceWorker)
	r.site.Get(offlinePath, offlinePage)
}

// serviceWorker is at the root so that it covers every page. It starts with the
// list of what it keeps, so browsers replace it when one of those changes.
func serviceWorker(c *fiber.Ctx) error {
	kept, err := json.Marshal([]string{offlinePath, static.URL("belay.css"), static.URL("offline.js"), static.URL("logo.svg")})
	if err != nil {
		return err
	}
	worker, _ := static.Lookup("worker.js")
	return c.Type("js", "utf-8").Send(fmt.Appendf(nil, "const KEPT = %s;\n%s", kept, worker.Content))
}

// offlinePage is the same for everyone, since browsers keep it.
func offlinePage(c *fiber.Ctx) error {
	return views.Offline().Render(c.UserContext(), c.Type("html", "utf-8"))
}
