package work

import (
	"context"
	"path"
	"strings"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/input"
	"belay/internal/live"
)

// The kinds of document.
const (
	TextDocument = "text"
	FileDocument = "file"
	PathDocument = "path"
)

const (
	maxDocumentText = 262144
	maxPath         = 1000
)

var errNoDocument = api.Errorf(api.NotFound, "There is no such document.")

// DocumentDraft is a document's form. Only the part that suits its kind is read.
type DocumentDraft struct {
	Kind, Title string
	Body        string
	Path        string
	Uploads     []Upload
}

func (d DocumentDraft) clean() (DocumentDraft, error) {
	var form input.Form
	clean := DocumentDraft{Kind: input.Choice(&form, "kind", d.Kind, TextDocument, []string{TextDocument, FileDocument, PathDocument})}
	switch clean.Kind {
	case TextDocument:
		clean.Body = form.Text("text", d.Body, maxDocumentText)
	case PathDocument:
		var isInside bool
		if clean.Path, isInside = repositoryPath(form.Line("path", d.Path, maxPath)); !isInside {
			form.Refuse("path", "%q leaves the repository. Give a path from its root, such as docs/architecture.md.", d.Path)
		}
	}
	// A path or a file has a name already.
	if strings.TrimSpace(d.Title) == "" {
		if d.Title = clean.Path; clean.Kind == FileDocument && len(d.Uploads) > 0 {
			d.Title = d.Uploads[0].Name
		}
	}
	clean.Title = form.Line("title", d.Title, maxLine)
	return clean, form.Err
}

// repositoryPath cleans a path that is counted from the repository's root, as
// typed on any system, and reports whether it stays inside.
func repositoryPath(typed string) (clean string, isInside bool) {
	clean = path.Clean(strings.ReplaceAll(typed, `\`, "/"))
	first, _, _ := strings.Cut(clean, "/")
	return clean, first != "" && first != ".." && !strings.ContainsRune(first, ':') && !strings.ContainsAny(first[:1], "~$%")
}

// AddDocument makes a document.
func (s *Service) AddDocument(ctx context.Context, in access.Scope, draft DocumentDraft) (id db.ID, err error) {
	clean, err := draft.clean()
	if clean.Kind == FileDocument && len(draft.Uploads) != 1 {
		return 0, api.Invalidf("files", "Choose one file to upload.")
	} else if err != nil {
		return 0, err
	}
	err = s.writeDocuments(ctx, in, func(op operation) error {
		if id, err = op.tx.CreateDocument(ctx, db.CreateDocumentParams{
			ProjectID: op.Project.ID, Kind: clean.Kind, UpdatedAt: op.tx.Now, UpdatedBy: op.Name, Title: clean.Title, Path: clean.Path, Body: clean.Body,
		}); err != nil || clean.Kind != FileDocument {
			return err
		}
		return op.saveUploads(db.CreateFileParams{DocumentID: id}, draft.Uploads)
	})
	return id, err
}

// EditDocument saves a form that was opened at that version. The kind stays.
func (s *Service) EditDocument(ctx context.Context, in access.Scope, id db.ID, version int64, draft DocumentDraft) error {
	return s.writeDocuments(ctx, in, func(op operation) error {
		saved, err := op.tx.DocumentByID(ctx, op.Project.ID, id)
		if db.IsMissing(err) {
			return errNoDocument
		} else if err != nil {
			return err
		}
		if saved.Version != version {
			return errEditedMeanwhile(saved.UpdatedBy)
		}
		draft.Kind = saved.Kind
		clean, err := draft.clean()
		if err != nil {
			return err
		}
		return op.tx.UpdateDocument(ctx, db.UpdateDocumentParams{
			ID: id, Title: clean.Title, Path: clean.Path, Body: clean.Body, UpdatedAt: op.tx.Now, UpdatedBy: op.Name,
		})
	})
}

func errEditedMeanwhile(by string) error {
	return api.Errorf(api.Conflict, "%s changed this while you were editing. Their version is shown below yours; save again to replace it.", by)
}

// DeleteDocument removes a document, with its file if it has one.
func (s *Service) DeleteDocument(ctx context.Context, in access.Scope, id db.ID) error {
	return s.writeDocuments(ctx, in, func(op operation) error { return op.tx.DeleteDocument(ctx, op.Project.ID, id) })
}

func (s *Service) writeDocuments(ctx context.Context, in access.Scope, steps func(op operation) error) error {
	return s.write(ctx, in, func(op operation) error {
		s.Hub.Announce(op.tx, op.Project.ID, live.Documents)
		return steps(op)
	})
}

// Document is a document with its file, if it is an upload.
type Document struct {
	db.Document
	File db.File
}

// Document returns one of the project's documents.
func (s *Service) Document(ctx context.Context, in access.Scope, id db.ID) (document Document, err error) {
	document.Document, err = s.Store.DocumentByID(ctx, in.Project.ID, id)
	if db.IsMissing(err) {
		return document, errNoDocument
	}
	if err == nil && document.Kind == FileDocument {
		document.File, err = s.Store.DocumentFile(ctx, id)
	}
	return document, err
}

// Library is what agents are given with every task.
type Library struct {
	Documents []db.ProjectDocumentsRow
	Notes     []Note
}

// Library returns the project's documents, without their text, and its notes.
func (s *Service) Library(ctx context.Context, in access.Scope) (library Library, err error) {
	if library.Documents, err = s.Store.ProjectDocuments(ctx, in.Project.ID); err != nil {
		return library, err
	}
	notes, err := s.Store.ProjectNotes(ctx, in.Project.ID)
	for _, note := range notes {
		library.Notes = append(library.Notes, scanned(note))
	}
	return library, err
}
