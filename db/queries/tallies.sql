-- name: TallyAt :one
-- The use that must expire before another fits, if the allowance is spent.
SELECT expires_at FROM tallies WHERE counter = ? AND expires_at > ? ORDER BY expires_at DESC LIMIT 1 OFFSET ?;

-- name: AddTally :exec
INSERT INTO tallies (counter, expires_at) VALUES (?, ?);

-- name: SweepTallies :exec
DELETE FROM tallies WHERE expires_at <= ?;
