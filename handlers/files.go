package handlers

import (
	"bytes"
	"context"
	"io"
	"mime"
	"mime/multipart"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/work"
)

// maxUploadBytes bounds all the files of one form together.
const maxUploadBytes = 100 << 20

func (s *Server) fileRoutes(r routes) {
	r.project.Get("/files/:id", s.inProject(s.download))
	r.site.Get("/files/:ticket/:name", s.downloadByLink)
}

// bodyLimit runs before a body is read. Only a signed-in person may send a large one.
func (s *Server) bodyLimit(header *fasthttp.RequestHeader) fasthttp.RequestConfig {
	if header.ContentLength() > api.MaxBodyBytes && bytes.HasPrefix(header.ContentType(), []byte(fiber.MIMEMultipartForm)) {
		if _, err := s.Accounts.Session(context.Background(), string(header.Cookie(s.hostOnly(sessionCookie)))); err == nil {
			return fasthttp.RequestConfig{MaxRequestBodySize: maxUploadBytes}
		}
	}
	return fasthttp.RequestConfig{MaxRequestBodySize: api.MaxBodyBytes}
}

// uploadsOf reads the files of a form's field "files".
func uploadsOf(c *fiber.Ctx) ([]work.Upload, error) {
	if len(c.Request().Header.MultipartFormBoundary()) == 0 {
		return nil, nil
	}
	form, err := c.MultipartForm()
	if err != nil {
		return nil, api.Invalidf("files", "The upload could not be read: %v.", err)
	}
	uploads := make([]work.Upload, len(form.File["files"]))
	for i, header := range form.File["files"] {
		if uploads[i], err = readUpload(header); err != nil {
			return nil, err
		}
	}
	return uploads, nil
}

func readUpload(header *multipart.FileHeader) (work.Upload, error) {
	file, err := header.Open()
	if err != nil {
		return work.Upload{}, err
	}
	defer file.Close()
	content := make([]byte, header.Size)
	_, err = io.ReadFull(file, content)
	// Browsers escape a quotation mark in a name this way, and nothing else that a name can hold.
	return work.Upload{Name: strings.ReplaceAll(header.Filename, "%22", `"`), Content: content}, err
}

func (s *Server) download(c *fiber.Ctx, in access.Scope) error {
	file, err := s.Work.Download(c.UserContext(), in, parseID(c.Params("id")))
	if err != nil {
		return err
	}
	return sendFile(c, file)
}

func (s *Server) downloadByLink(c *fiber.Ctx) error {
	file, err := s.Work.DownloadByLink(c.UserContext(), c.Params("ticket"))
	if api.HasCode(err, api.NotFound) {
		// An agent reads this, through curl.
		return c.Status(fiber.StatusNotFound).SendString(err.Error() + "\n")
	} else if err != nil {
		return err
	}
	return sendFile(c, file)
}

// sendFile never lets a browser render an upload, whatever it holds.
func sendFile(c *fiber.Ctx, file work.Upload) error {
	c.Set(fiber.HeaderContentType, fiber.MIMEOctetStream)
	c.Set(fiber.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
	c.Set(fiber.HeaderContentSecurityPolicy, "default-src 'none'; frame-ancestors 'none'; sandbox")
	return c.Send(file.Content)
}
