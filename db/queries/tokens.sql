-- name: CreateToken :exec
INSERT INTO tokens (project_id, user_id, agent_id, name, secret_hash, created_at) VALUES (?, ?, ?, ?, ?, ?);

-- name: TokenBySecret :one
SELECT tokens.id, tokens.project_id, tokens.user_id, tokens.agent_id, tokens.seen_at,
       CAST(coalesce(agents.name, users.name) AS TEXT) AS bearer
FROM tokens
JOIN users ON users.id = tokens.user_id
LEFT JOIN agents ON agents.id = tokens.agent_id
WHERE tokens.secret_hash = ?;

-- name: SetTokenSeen :exec
UPDATE tokens SET seen_at = ? WHERE id = ?;

-- name: RevokeToken :exec
UPDATE tokens SET revoked_at = ? WHERE id = ? AND revoked_at IS NULL;

-- name: PersonalTokens :many
SELECT id, project_id, name, created_at, seen_at FROM tokens
WHERE user_id = ? AND agent_id IS NULL AND revoked_at IS NULL ORDER BY id DESC;
