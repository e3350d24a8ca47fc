package work

import (
	"context"
	"slices"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/input"
	"belay/internal/live"
	"belay/internal/planted"
)

// Every note goes into every brief, so they are few and short.
const (
	maxNote  = 2000
	maxNotes = 200
)

var errNoNote = api.Errorf(api.NotFound, "There is no such note.")

// Note is a project note.
type Note struct {
	db.Note
	// Suspicion says why agents are not given the note, if they are not.
	Suspicion string
}

func scanned(note db.Note) Note { return Note{note, planted.Scan(note.Body)} }

func cleanNote(text string) (string, error) {
	var form input.Form
	if text = form.Text("text", text, maxNote); form.Err == nil {
		if suspicion := planted.Scan(text); suspicion != "" {
			form.Refuse("text", "The note was not saved, because it %s. A note states a fact about the project; it does not change an agent's rules.", suspicion)
		}
	}
	return text, form.Err
}

// Remember saves a note for later agents. One that is there already is not doubled.
func (s *Service) Remember(ctx context.Context, in access.Scope, text string) error {
	if in.Via == access.PersonalToken {
		return api.Errorf(api.Forbidden, "Notes are written by agents, or by people in the browser.")
	}
	text, err := cleanNote(text)
	if err != nil {
		return err
	}
	_, err = writeOnce(ctx, s, in, call[string]{"remember", "", text}, func(op operation) (db.ID, error) {
		notes, err := op.tx.ProjectNotes(ctx, op.Project.ID)
		if err != nil || slices.ContainsFunc(notes, func(note db.Note) bool { return note.Body == text }) {
			return 0, err
		}
		if len(notes) >= maxNotes {
			return 0, api.Errorf(api.Conflict, "%s has %d notes, which is the limit. A person can delete some under Documents.", op.Project.Name, maxNotes)
		}
		s.Hub.Announce(op.tx, op.Project.ID, live.Documents)
		return op.tx.CreateNote(ctx, db.CreateNoteParams{ProjectID: op.Project.ID, UpdatedAt: op.tx.Now, UpdatedBy: op.Name, Body: text})
	})
	return err
}

// Note returns one of the project's notes.
func (s *Service) Note(ctx context.Context, in access.Scope, id db.ID) (db.Note, error) {
	return findNote(ctx, s.Store.Queries, in, id)
}

func findNote(ctx context.Context, q *db.Queries, in access.Scope, id db.ID) (db.Note, error) {
	note, err := q.NoteByID(ctx, in.Project.ID, id)
	if db.IsMissing(err) {
		return note, errNoNote
	}
	return note, err
}

// EditNote saves a form that was opened at that version.
func (s *Service) EditNote(ctx context.Context, in access.Scope, id db.ID, version int64, text string) error {
	text, err := cleanNote(text)
	if err != nil {
		return err
	}
	return s.writeDocuments(ctx, in, func(op operation) error {
		saved, err := findNote(ctx, op.tx.Queries, op.Scope, id)
		if err != nil {
			return err
		}
		if saved.Version != version {
			return errEditedMeanwhile(saved.UpdatedBy)
		}
		return op.tx.UpdateNote(ctx, db.UpdateNoteParams{ID: id, Body: text, UpdatedAt: op.tx.Now, UpdatedBy: op.Name})
	})
}

// DeleteNote removes a note.
func (s *Service) DeleteNote(ctx context.Context, in access.Scope, id db.ID) error {
	return s.writeDocuments(ctx, in, func(op operation) error { return op.tx.DeleteNote(ctx, op.Project.ID, id) })
}
