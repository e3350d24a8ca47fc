package handlers

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/url"
	"strconv"
	"time"

	"github.com/gofiber/fiber/v2"

	"belay/db"
	"belay/internal/api"
)

// formOf returns the fields of a posted form, and never those of the address.
func formOf(c *fiber.Ctx) url.Values {
	if multipart, err := c.MultipartForm(); err == nil {
		return multipart.Value
	}
	form := url.Values{}
	c.Request().PostArgs().VisitAll(func(name, value []byte) { form.Add(string(name), string(value)) })
	return form
}

// parseID reads an id. Anything else is zero, which matches no row.
func parseID(text string) db.ID {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0
	}
	return db.ID(id)
}

// readJSON decodes the request's body. An empty body is an empty object.
func readJSON[T any](c *fiber.Ctx) (body T, err error) {
	raw := bytes.TrimSpace(bytes.TrimPrefix(c.Request().Body(), []byte("\uFEFF")))
	if len(raw) == 0 {
		return body, nil
	}
	err = json.Unmarshal(raw, &body)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return body, api.Invalidf(mismatch.Field, "The field %q cannot be a JSON %s.", mismatch.Field, mismatch.Value)
	} else if ok {
		return body, api.Errorf(api.Invalid, "The body must be a JSON object, not a JSON %s.", mismatch.Value)
	} else if err != nil {
		return body, api.Errorf(api.Invalid, "The body is not valid JSON: %v.", err)
	}
	return body, nil
}

// waitOf reads how long a long poll may wait.
func waitOf(c *fiber.Ctx) time.Duration {
	return time.Duration(min(max(c.QueryInt("wait"), 0), int(api.MaxWait.Seconds()))) * time.Second
}
