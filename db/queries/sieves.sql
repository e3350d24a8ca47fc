-- name: SievedLength :one
SELECT sieved, length FROM command_head;

-- name: SetSievedLength :exec
UPDATE command_head SET sieved = ?;

-- name: AddSieve :exec
INSERT INTO command_sieves (project_id, first_id, last_id, earliest_at, latest_at, bits) VALUES (?, ?, ?, ?, ?, ?);

-- name: HasSieve :one
SELECT CAST(EXISTS (
    SELECT 1 FROM command_sieves WHERE project_id = ? AND first_id = ? AND last_id = ? AND earliest_at = ? AND latest_at = ? AND bits = ?
) AS BOOLEAN);
