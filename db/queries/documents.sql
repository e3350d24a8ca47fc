-- name: CreateDocument :one
INSERT INTO documents (project_id, kind, updated_at, updated_by, title, path, body) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id;

-- name: DocumentByID :one
SELECT * FROM documents WHERE project_id = ? AND id = ?;

-- name: ProjectDocuments :many
SELECT id, kind, title, path, updated_at FROM documents WHERE project_id = ? ORDER BY title COLLATE NOCASE;

-- name: UpdateDocument :exec
UPDATE documents SET title = ?, path = ?, body = ?, version = version + 1, updated_at = ?, updated_by = ? WHERE id = ?;

-- name: DeleteDocument :exec
DELETE FROM documents WHERE project_id = ? AND id = ?;

-- name: CreateNote :one
INSERT INTO notes (project_id, updated_at, updated_by, body) VALUES (?, ?, ?, ?) RETURNING id;

-- name: NoteByID :one
SELECT * FROM notes WHERE project_id = ? AND id = ?;

-- name: ProjectNotes :many
SELECT * FROM notes WHERE project_id = ? ORDER BY id;

-- name: UpdateNote :exec
UPDATE notes SET body = ?, version = version + 1, updated_at = ?, updated_by = ? WHERE id = ?;

-- name: DeleteNote :exec
DELETE FROM notes WHERE project_id = ? AND id = ?;
