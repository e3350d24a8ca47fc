package handlers

import (
	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/work"
	"belay/views"
)

func (s *Server) documentRoutes(r routes) {
	documents := r.project.Group("/documents")
	documents.Get("/", s.inProject(s.documentsPage))
	documents.Post("/", s.inProject(s.addDocument))
	documents.Get("/new", s.inProject(s.newDocumentPage))

	documents.Post("/notes", s.inProject(s.addNote))
	documents.Get("/notes/:id", s.inProject(s.editNotePage))
	documents.Post("/notes/:id", s.inProject(s.editNote))
	documents.Post("/notes/:id/delete", s.inProject(s.deleteNote))

	documents.Get("/:id", s.inProject(s.documentPage))
	documents.Get("/:id/edit", s.inProject(s.editDocumentPage))
	documents.Post("/:id/edit", s.inProject(s.editDocument))
	documents.Post("/:id/delete", s.inProject(s.deleteDocument))
}

func documentDraft(c *fiber.Ctx) work.DocumentDraft {
	form := formOf(c)
	return work.DocumentDraft{Kind: form.Get("kind"), Title: form.Get("title"), Body: form.Get("text"), Path: form.Get("path")}
}

func versionOf(c *fiber.Ctx) int64 { return int64(parseID(formOf(c).Get(views.VersionField))) }

func (s *Server) documentsPage(c *fiber.Ctx, in access.Scope) error {
	library, err := s.Work.Library(c.UserContext(), in)
	if err != nil {
		return err
	}
	return s.render(c, views.Documents(in, library))
}

func (s *Server) newDocumentPage(c *fiber.Ctx, in access.Scope) error {
	return s.render(c, views.NewDocument(in, c.Query("kind", work.TextDocument)))
}

func (s *Server) addDocument(c *fiber.Ctx, in access.Scope) (err error) {
	draft := documentDraft(c)
	if draft.Uploads, err = uploadsOf(c); err != nil {
		return err
	}
	id, err := s.Work.AddDocument(c.UserContext(), in, draft)
	if err != nil {
		return err
	}
	return redirect(c, in.Path("documents", id.String()))
}

func (s *Server) documentPage(c *fiber.Ctx, in access.Scope) error {
	document, err := s.Work.Document(c.UserContext(), in, parseID(c.Params("id")))
	if err != nil {
		return err
	}
	return s.render(c, views.Document(in, document))
}

func (s *Server) editDocumentPage(c *fiber.Ctx, in access.Scope) error {
	document, err := s.Work.Document(c.UserContext(), in, parseID(c.Params("id")))
	if err != nil {
		return err
	}
	return s.render(c, views.EditDocument(in, document.Document))
}

func (s *Server) editDocument(c *fiber.Ctx, in access.Scope) error {
	id := parseID(c.Params("id"))
	if err := s.Work.EditDocument(c.UserContext(), in, id, versionOf(c), documentDraft(c)); err != nil {
		return err
	}
	return redirect(c, in.Path("documents", id.String()))
}

func (s *Server) deleteDocument(c *fiber.Ctx, in access.Scope) error {
	if err := s.Work.DeleteDocument(c.UserContext(), in, parseID(c.Params("id"))); err != nil {
		return err
	}
	return s.goTo(c, in.Path("documents"), "The document is deleted.")
}

func (s *Server) addNote(c *fiber.Ctx, in access.Scope) error {
	return s.backUnless(c, s.Work.Remember(c.UserContext(), in, formOf(c).Get("text")), "")
}

func (s *Server) editNotePage(c *fiber.Ctx, in access.Scope) error {
	note, err := s.Work.Note(c.UserContext(), in, parseID(c.Params("id")))
	if err != nil {
		return err
	}
	return s.render(c, views.EditNote(in, note))
}

func (s *Server) editNote(c *fiber.Ctx, in access.Scope) error {
	if err := s.Work.EditNote(c.UserContext(), in, parseID(c.Params("id")), versionOf(c), formOf(c).Get("text")); err != nil {
		return err
	}
	return s.goTo(c, in.Path("documents"), "The note is saved.")
}

func (s *Server) deleteNote(c *fiber.Ctx, in access.Scope) error {
	return s.backUnless(c, s.Work.DeleteNote(c.UserContext(), in, parseID(c.Params("id"))), "The note is deleted.")
}
