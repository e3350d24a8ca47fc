-- name: AnyUser :one
SELECT CAST(EXISTS (SELECT 1 FROM users) AS BOOLEAN);

-- name: UserByEmail :one
SELECT * FROM users WHERE email = ?;

-- name: CreateUser :one
INSERT INTO users (email, name, created_at) VALUES (?, ?, ?) RETURNING *;

-- name: RenameUser :exec
UPDATE users SET name = ? WHERE id = ?;

-- name: SetUserUnproven :exec
UPDATE users SET is_unproven = ? WHERE id = ?;

-- name: UserByID :one
SELECT * FROM users WHERE id = ?;
