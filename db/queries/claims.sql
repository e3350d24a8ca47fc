-- name: NextReadyTasks :many
-- The most urgent tasks, fresh ones or rework, that a conversation may take.
SELECT tasks.* FROM tasks
WHERE tasks.project_id = sqlc.arg(project_id) AND tasks.status = 'queued' AND tasks.is_rework = sqlc.arg(is_rework)
  AND (tasks.assignee_id = sqlc.arg(owner_id) OR (tasks.assignee_id IS NULL AND NOT CAST(sqlc.arg(is_assigned_only) AS BOOLEAN)))
  AND (tasks.role_id IS NULL OR EXISTS (
      SELECT 1 FROM agent_roles WHERE agent_roles.agent_id = sqlc.arg(agent_id) AND agent_roles.role_id = tasks.role_id))
  AND NOT EXISTS (
      SELECT 1 FROM blockers JOIN tasks AS blocker ON blocker.id = blockers.blocker_id
      WHERE blockers.task_id = tasks.id AND blocker.status NOT IN ('done', 'cancelled'))
  -- A conversation is not handed what it has just given back.
  AND NOT EXISTS (
      SELECT 1 FROM claims
      WHERE claims.task_id = tasks.id AND claims.agent_id = sqlc.arg(agent_id) AND claims.conversation = sqlc.arg(conversation)
        AND claims.conversation != '' AND claims.ending = 'released' AND claims.is_failed)
ORDER BY tasks.priority, tasks.number
LIMIT sqlc.arg(most);

-- name: CreateClaim :exec
INSERT INTO claims (task_id, agent_id, conversation, started_at, ends_at) VALUES (?, ?, ?, ?, ?);

-- name: LiveClaimOfConversation :one
SELECT * FROM claims WHERE agent_id = ? AND conversation = ? AND conversation != '' AND ending = '';

-- name: LiveClaimOfTask :one
SELECT * FROM claims WHERE task_id = ? AND ending = '';

-- name: LiveClaimsOfAgent :many
SELECT * FROM claims WHERE agent_id = ? AND ending = '';

-- name: LastClaimOfConversation :one
SELECT * FROM claims WHERE task_id = ? AND agent_id = ? AND conversation = ? ORDER BY id DESC LIMIT 1;

-- name: LastClaimOfTask :one
SELECT * FROM claims WHERE task_id = ? ORDER BY id DESC LIMIT 1;

-- name: OverdueClaims :many
SELECT * FROM claims WHERE ending = '' AND ends_at <= ?;

-- name: RenewClaim :exec
UPDATE claims SET ends_at = ? WHERE id = ?;

-- name: RenewAllClaims :exec
UPDATE claims SET ends_at = ? WHERE ending = '';

-- name: EndClaim :exec
UPDATE claims SET ending = ?, is_failed = ?, ends_at = ? WHERE task_id = ? AND ending = '';

-- name: ExcuseClaim :exec
UPDATE claims SET is_failed = 0 WHERE id = ?;

-- name: ResetAttempts :exec
-- After this no sleeper can take the task back.
UPDATE claims SET is_failed = 0, ending = CASE ending WHEN 'lapsed' THEN 'taken' ELSE ending END WHERE task_id = ?;

-- name: FailedAttempts :one
SELECT count(*) FROM claims WHERE task_id = ? AND is_failed;

-- name: ParkClaim :exec
UPDATE claims SET approval_id = ? WHERE task_id = ? AND ending = '';

-- name: FailClaim :exec
UPDATE claims SET is_failed = 1 WHERE id = ?;
