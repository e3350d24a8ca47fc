package handlers

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/live"
)

func (s *Server) agentAPIRoutes(r routes) {
	r.api.Get("/agent", s.withToken(s.apiIdentity))
	r.api.Post("/agent", s.withToken(withBody(s.apiHello)))
	r.api.Get("/agent/stream", s.withToken(s.apiAgentStream))
}

func (s *Server) apiIdentity(c *fiber.Ctx, in access.Scope) error {
	return replyJSON(c)(s.Accounts.Identity(c.UserContext(), in))
}

func (s *Server) apiHello(c *fiber.Ctx, in access.Scope, hello api.Hello) error {
	if err := s.Accounts.Greet(c.UserContext(), in, hello); err != nil {
		return err
	}
	return s.apiIdentity(c, in)
}

func (s *Server) apiAgentStream(c *fiber.Ctx, in access.Scope) error {
	if err := in.RequireAgent("open an agent's stream"); err != nil {
		return err
	}
	ctx, token, sent := c.UserContext(), bearerToken(c), ""
	return s.stream(c, []live.Key{{Of: in.Project.ID, Topic: live.Rules}}, func(events eventStream, _ []live.Topic) error {
		identity, err := s.identityJSON(ctx, token)
		if api.HasCode(err, api.Revoked) {
			reason, _ := json.Marshal(err)
			return errors.Join(err, events.send(api.RevokedEvent, string(reason)))
		}
		if err != nil || identity == sent {
			return err
		}
		sent = identity
		return events.send(api.IdentityEvent, identity)
	})
}

func (s *Server) identityJSON(ctx context.Context, token string) (string, error) {
	in, err := s.Accounts.Bearer(ctx, token)
	if err != nil {
		return "", err
	}
	identity, err := s.Accounts.Identity(ctx, in)
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(identity)
	return string(text), err
}
