-- name: ServerURL :one
SELECT url FROM server;

-- name: SetServerURL :exec
UPDATE server SET url = ?;

-- name: LinkKey :one
SELECT link_key FROM server;
