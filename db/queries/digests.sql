-- name: DigestTime :one
SELECT * FROM digest_times WHERE user_id = ?;

-- name: ChooseDigestTime :exec
UPDATE digest_times SET hour = ?, zone = ?, is_chosen = 1 WHERE user_id = ?;

-- name: LearnDigestZone :exec
UPDATE digest_times SET zone = ? WHERE user_id = ? AND zone = '';

-- name: DigestReaders :many
SELECT sqlc.embed(digest_times), contacts.id AS contact_id, users.created_at,
       CAST(coalesce((SELECT max(day) FROM digests WHERE digests.user_id = users.id), '') AS TEXT) AS last_day
FROM digest_times
JOIN users ON users.id = digest_times.user_id
JOIN contacts ON contacts.user_id = users.id AND contacts.channel = 'digest' AND contacts.is_on;

-- name: LastDigestBefore :one
SELECT until_at FROM digests WHERE user_id = ? AND until_at < ? ORDER BY until_at DESC LIMIT 1;

-- name: AddDigest :one
INSERT INTO digests (user_id, day, since_at, until_at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id;

-- name: DigestByID :one
SELECT * FROM digests WHERE id = ?;

-- name: DigestTasks :many
-- What is unfinished, and what was delivered in the period whatever became of it.
SELECT tasks.number, tasks.title, tasks.status, tasks.assignee_id, tasks.blocked_reason, tasks.pull_request,
       CAST(coalesce(roles.name, '') AS TEXT) AS role,
       CAST(EXISTS (
           SELECT 1 FROM feed WHERE feed.task_id = tasks.id AND feed.kind = 'moved' AND feed.new_value = 'in_review'
             AND feed.created_at > sqlc.arg(since) AND feed.created_at <= sqlc.arg(until)
       ) AS BOOLEAN) AS is_delivered
FROM tasks LEFT JOIN roles ON roles.id = tasks.role_id
WHERE tasks.project_id = sqlc.arg(project_id) AND (tasks.status NOT IN ('done', 'cancelled') OR tasks.updated_at > sqlc.arg(since))
ORDER BY tasks.priority, tasks.number;
