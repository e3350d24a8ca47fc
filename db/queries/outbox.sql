-- name: AddPosting :exec
INSERT INTO outbox (channel, kind, subject_id, recipient, due_at, expires_at) VALUES (?, ?, ?, ?, ?, ?);

-- name: DueRecipients :many
SELECT recipient FROM outbox WHERE channel = ? AND due_at <= ? GROUP BY recipient ORDER BY min(id);

-- name: DuePostings :many
SELECT * FROM outbox WHERE channel = ? AND recipient = ? AND due_at <= sqlc.arg(now) ORDER BY id LIMIT sqlc.arg(most);

-- name: DeletePosting :exec
DELETE FROM outbox WHERE id = ?;

-- name: FailPosting :exec
UPDATE outbox SET attempts = attempts + 1, failure = ?, due_at = ? WHERE id = ?;

-- name: SweepPostings :exec
DELETE FROM outbox WHERE expires_at <= ?;
