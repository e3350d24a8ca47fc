-- name: ContactByID :one
SELECT * FROM contacts WHERE id = ?;

-- name: ContactsOfUser :many
SELECT * FROM contacts WHERE user_id = ? ORDER BY id;

-- name: ContactOfProject :one
SELECT * FROM contacts WHERE project_id = ?;

-- name: PersonAtAddress :one
SELECT contacts.id, contacts.user_id, users.name
FROM contacts JOIN users ON users.id = contacts.user_id
WHERE contacts.channel = ? AND contacts.address = ? AND contacts.user_id IS NOT NULL;

-- name: PutContact :exec
-- It takes the place of another at the same address, or of the same project.
INSERT OR REPLACE INTO contacts (user_id, project_id, session_id, channel, address, label, public_key, auth_key)
VALUES (?, ?, ?, ?, ?, ?, ?, ?);

-- name: SwitchContact :exec
UPDATE contacts SET is_on = ?, failure = '' WHERE id = ?;

-- name: SetContactTried :exec
UPDATE contacts SET tried_at = ?, failure = ? WHERE id = ?;

-- name: DeleteContact :exec
DELETE FROM contacts WHERE id = ?;

-- name: DeleteContactsOn :exec
DELETE FROM contacts WHERE user_id = ? AND channel = ?;

-- name: FailingContacts :many
SELECT contacts.channel, contacts.tried_at, contacts.failure, CAST(coalesce(users.name, projects.name) AS TEXT) AS holder
FROM contacts
LEFT JOIN users ON users.id = contacts.user_id
LEFT JOIN projects ON projects.id = contacts.project_id
WHERE contacts.failure != '' AND (projects.org_id = sqlc.arg(org_id) OR EXISTS (
    SELECT 1 FROM org_members WHERE org_members.org_id = sqlc.arg(org_id) AND org_members.user_id = contacts.user_id))
ORDER BY contacts.tried_at DESC LIMIT 20;

-- name: SessionIsLive :one
SELECT CAST(EXISTS (SELECT 1 FROM sessions WHERE id = ? AND expires_at > ?) AS BOOLEAN);

-- name: PushKeys :one
SELECT public_key, private_key FROM push_keys;

-- name: AddPushKeys :exec
INSERT INTO push_keys (id, public_key, private_key) VALUES (1, ?, ?) ON CONFLICT DO NOTHING;

-- name: DeleteDevicesOfSession :exec
DELETE FROM contacts WHERE session_id = ?;
