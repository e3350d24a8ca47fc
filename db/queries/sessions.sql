-- name: CreateSession :exec
INSERT INTO sessions (user_id, secret_hash, user_agent, created_at, expires_at) VALUES (?, ?, ?, ?, ?);

-- name: SessionBySecret :one
SELECT sessions.id, sqlc.embed(users)
FROM sessions JOIN users ON users.id = sessions.user_id
WHERE sessions.secret_hash = ? AND sessions.expires_at > ?;

-- name: DeleteSession :exec
DELETE FROM sessions WHERE id = ? AND user_id = ?;

-- name: CreateSetupLink :exec
INSERT INTO setup_links (secret_hash, user_id, expires_at) VALUES (?, ?, ?);

-- name: SpendSetupLink :one
DELETE FROM setup_links WHERE secret_hash = ? AND expires_at > ? RETURNING user_id;
