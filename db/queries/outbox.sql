-- name: AddNotice :exec
INSERT INTO outbox (channel, kind, subject_id, recipient, due_at, expires_at) VALUES (?, ?, ?, ?, ?, ?);

-- name: DueRecipients :many
SELECT recipient FROM outbox WHERE channel = ? AND due_at <= ? GROUP BY recipient ORDER BY min(id);

-- name: DueNotices :many
SELECT * FROM outbox WHERE channel = ? AND recipient = ? AND due_at <= sqlc.arg(now) ORDER BY id LIMIT sqlc.arg(most);

-- name: DeleteNotice :exec
DELETE FROM outbox WHERE id = ?;

-- name: FailNotice :exec
UPDATE outbox SET attempts = attempts + 1, failure = ?, due_at = ? WHERE id = ?;

-- name: SweepNotices :exec
DELETE FROM outbox WHERE expires_at <= ?;
