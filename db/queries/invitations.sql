-- name: CreateInvitation :one
-- It replaces an earlier one to that address, under a new id.
INSERT OR REPLACE INTO invitations (org_id, inviter_id, email, rank, role_id, is_mailed, secret_hash, expires_at)
VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id;

-- name: FindInvitations :many
SELECT sqlc.embed(invitations), orgs.name AS org_name, orgs.slug AS org_slug, users.name AS inviter
FROM invitations
JOIN orgs ON orgs.id = invitations.org_id
JOIN users ON users.id = invitations.inviter_id
WHERE (invitations.id = sqlc.arg(id) OR invitations.secret_hash = sqlc.arg(secret_hash) OR invitations.email = sqlc.arg(email))
  AND invitations.expires_at > sqlc.arg(now)
ORDER BY invitations.id;

-- name: OrgInvitations :many
SELECT sqlc.embed(invitations), CAST(coalesce(outbox.failure, '') AS TEXT) AS failure
FROM invitations LEFT JOIN outbox ON outbox.kind = 'invitation' AND outbox.subject_id = invitations.id
WHERE invitations.org_id = ? ORDER BY invitations.id DESC;

-- name: SetInvitationSecret :exec
UPDATE invitations SET secret_hash = ? WHERE id = ?;

-- name: DeleteInvitation :exec
DELETE FROM invitations WHERE id = ?;

-- name: DeleteInvitationsBy :exec
-- Those that the inviter, at this rank, could not make.
DELETE FROM invitations
WHERE org_id = sqlc.arg(org_id) AND inviter_id = sqlc.arg(inviter_id) AND (rank = 'owner' OR NOT CAST(sqlc.arg(is_admin) AS BOOLEAN));
