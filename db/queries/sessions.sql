-- name: CreateSession :exec
INSERT INTO sessions (user_id, secret_hash, user_agent, created_at, expires_at) VALUES (?, ?, ?, ?, ?);

-- name: SessionBySecret :one
SELECT sessions.id, sqlc.embed(users)
FROM sessions JOIN users ON users.id = sessions.user_id
WHERE sessions.secret_hash = ? AND sessions.expires_at > ?;

-- name: UserSessions :many
SELECT id, user_agent, created_at FROM sessions WHERE user_id = ? AND expires_at > ? ORDER BY id DESC;

-- name: DeleteSession :exec
DELETE FROM sessions WHERE id = ? AND user_id = ?;

-- name: DeleteOtherSessions :exec
DELETE FROM sessions WHERE user_id = ? AND id IS NOT ?;

-- name: SweepSessions :exec
DELETE FROM sessions WHERE expires_at <= ?;

-- name: CreateSetupLink :exec
INSERT INTO setup_links (secret_hash, user_id, expires_at) VALUES (?, ?, ?);

-- name: UserBySetupLink :one
SELECT users.* FROM setup_links JOIN users ON users.id = setup_links.user_id
WHERE setup_links.secret_hash = ? AND setup_links.expires_at > ?;

-- name: DeleteSetupLink :exec
DELETE FROM setup_links WHERE secret_hash = ?;

-- name: SweepSetupLinks :exec
DELETE FROM setup_links WHERE expires_at <= ?;
