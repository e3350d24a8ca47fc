package handlers

import (
	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/api"
)

// withBody gives an API handler its decoded body.
func withBody[Body any](next func(*fiber.Ctx, access.Scope, Body) error) func(*fiber.Ctx, access.Scope) error {
	return func(c *fiber.Ctx, in access.Scope) error {
		body, err := readJSON[Body](c)
		if err != nil {
			return err
		}
		return next(c, in, body)
	}
}

// withProse is withBody for a request in which an agent's secrets are masked. A person's words stay as they are.
func withProse[Body api.Prose[Body]](next func(*fiber.Ctx, access.Scope, Body) error) func(*fiber.Ctx, access.Scope) error {
	return withBody(func(c *fiber.Ctx, in access.Scope, body Body) error {
		if in.IsAgent() {
			body = body.Masked()
		}
		return next(c, in, body)
	})
}

// replyJSON returns a function that takes an operation's results as they come.
func replyJSON(c *fiber.Ctx) func(body any, err error) error {
	return func(body any, err error) error {
		if err != nil {
			return err
		}
		return c.JSON(body)
	}
}

func replyEmpty(c *fiber.Ctx, err error) error {
	if err != nil {
		return err
	}
	return c.SendStatus(fiber.StatusNoContent)
}
