-- name: CreateSignIn :one
INSERT INTO sign_ins (email, mark_hash, next_path, provider, subject, expires_at) VALUES (?, ?, ?, ?, ?, ?) RETURNING id;

-- name: SignInByID :one
SELECT * FROM sign_ins WHERE id = ? AND expires_at > ?;

-- name: SignInByLink :one
SELECT * FROM sign_ins WHERE link_hash = ? AND expires_at > ?;

-- name: LatestSignIn :one
SELECT * FROM sign_ins WHERE mark_hash = ? AND expires_at > ? ORDER BY id DESC LIMIT 1;

-- name: SetSignInSecrets :exec
UPDATE sign_ins SET link_hash = ?, code_hash = ? WHERE id = ?;

-- name: CountSignInTry :exec
UPDATE sign_ins SET tries = tries + 1 WHERE id = ?;

-- name: SpendSignIns :exec
DELETE FROM sign_ins WHERE mark_hash = ? AND email = ?;

-- name: SweepSignIns :exec
DELETE FROM sign_ins WHERE expires_at <= ?;

-- name: AddressIsKnown :one
SELECT CAST(
    EXISTS (SELECT 1 FROM users WHERE users.email = sqlc.arg(email))
    OR EXISTS (SELECT 1 FROM invitations WHERE invitations.email = sqlc.arg(email) AND invitations.expires_at > sqlc.arg(now))
AS BOOLEAN);

-- name: UserByIdentity :one
SELECT users.* FROM identities JOIN users ON users.id = identities.user_id WHERE identities.provider = ? AND identities.subject = ?;

-- name: LinkIdentity :exec
INSERT INTO identities (user_id, provider, subject, created_at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING;

-- name: UserIdentities :many
SELECT * FROM identities WHERE user_id = ? ORDER BY id;

-- name: UnlinkIdentity :exec
DELETE FROM identities WHERE id = ? AND user_id = ?;
