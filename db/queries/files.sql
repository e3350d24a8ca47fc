-- name: CreateFile :one
INSERT INTO files (project_id, task_id, question_id, document_id, name, size, created_at) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id;

-- name: SetFileContent :exec
INSERT INTO file_contents (file_id, content) VALUES (?, ?);

-- name: FileByID :one
SELECT * FROM files WHERE id = ?;

-- name: FileContent :one
SELECT content FROM file_contents WHERE file_id = ?;

-- name: TaskFiles :many
SELECT * FROM files WHERE task_id = ? ORDER BY id;

-- name: QuestionFiles :many
SELECT * FROM files WHERE question_id = ? ORDER BY id;

-- name: DocumentFile :one
SELECT * FROM files WHERE document_id = ?;

-- name: DeleteTaskFile :one
DELETE FROM files WHERE task_id = ? AND id = ? RETURNING name;
