-- name: CreateTask :one
INSERT INTO tasks (project_id, number, status, priority, type, role_id, assignee_id, is_external, created_at, updated_at, title, description)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING *;

-- name: NextTaskNumber :one
SELECT CAST(coalesce(max(number), 0) + 1 AS INTEGER) FROM tasks WHERE project_id = ?;

-- name: TaskByNumber :one
SELECT * FROM tasks WHERE project_id = ? AND number = ?;

-- name: TaskByID :one
SELECT * FROM tasks WHERE id = ?;

-- name: TaskRowByID :one
SELECT * FROM task_rows WHERE id = ?;

-- name: SetTaskText :exec
UPDATE tasks SET title = ?, description = ?, is_external = ? WHERE id = ?;

-- name: SetTaskFields :exec
UPDATE tasks SET type = ?, priority = ?, role_id = ?, assignee_id = ?, version = version + 1, updated_at = ? WHERE id = ?;

-- name: SetTaskProgress :exec
UPDATE tasks SET status = ?, agent_id = ?, is_rework = ?, blocked_reason = ?, branch = ?, pull_request = ?, updated_at = ?
WHERE id = ?;

-- name: AddBlocker :exec
INSERT INTO blockers (task_id, blocker_id) VALUES (?, ?);

-- name: ClearBlockers :exec
DELETE FROM blockers WHERE task_id = ?;

-- name: BlockersOf :many
SELECT task_rows.* FROM blockers JOIN task_rows ON task_rows.id = blockers.blocker_id
WHERE blockers.task_id = ? ORDER BY task_rows.number;

-- name: BlockerIDs :many
SELECT blocker_id FROM blockers WHERE task_id = ?;

-- name: TasksBlockedBy :many
SELECT task_rows.* FROM blockers JOIN task_rows ON task_rows.id = blockers.task_id
WHERE blockers.blocker_id = ? ORDER BY task_rows.number;

-- name: Takers :many
-- The agents that can take tasks, once for each of their roles.
SELECT DISTINCT agents.owner_id, agents.is_paused, agents.is_assigned_only, agents.resumes_at, agent_roles.role_id
FROM agents
JOIN tokens ON tokens.agent_id = agents.id AND tokens.revoked_at IS NULL AND tokens.seen_at IS NOT NULL
LEFT JOIN agent_roles ON agent_roles.agent_id = agents.id
WHERE agents.project_id = ?;

-- name: TaskFeed :many
SELECT * FROM feed WHERE task_id = ? AND id < ? ORDER BY id DESC LIMIT ?;

-- name: TaskFeedSince :many
SELECT * FROM feed WHERE task_id = ? AND id > CAST(sqlc.arg(cursor) AS INTEGER) ORDER BY id LIMIT sqlc.arg(most);

-- name: TaskMessages :many
SELECT * FROM feed
WHERE task_id = ? AND id <= ? AND kind IN ('commented', 'reported', 'moved') AND body != ''
ORDER BY id DESC LIMIT ?;

-- name: LastFeedID :one
SELECT id FROM feed WHERE task_id = ? ORDER BY id DESC LIMIT 1;

-- name: LastReport :one
SELECT * FROM feed WHERE task_id = ? AND kind = 'reported' ORDER BY id DESC LIMIT 1;

-- name: FindReceipt :one
SELECT request_hash, result_id FROM receipts WHERE token_id = ? AND request_key = ?;

-- name: AddReceipt :exec
INSERT INTO receipts (token_id, request_key, request_hash, result_id, created_at) VALUES (?, ?, ?, ?, ?);

-- name: ForgetReceipts :exec
DELETE FROM receipts WHERE created_at < ?;

-- name: SetTaskLimits :exec
UPDATE tasks SET is_read_only = ?, folders = ? WHERE id = ?;

-- name: AcceptedBranches :many
SELECT tasks.branch FROM blockers JOIN tasks ON tasks.id = blockers.blocker_id
WHERE blockers.task_id = ? AND tasks.status = 'done' AND tasks.branch != '' ORDER BY tasks.number;
