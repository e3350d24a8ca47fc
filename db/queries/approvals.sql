-- name: CreateApproval :one
INSERT INTO approvals (
    project_id, agent_id, task_id, state, reach, decider, is_ahead, leaves_at, created_at, expires_at, decided_at, fingerprint,
    rule, kind, tool, change_digest, change_files, change_added, change_removed, change_bytes,
    scope_key, is_single, reason, effect_list, purpose, dir, scope_label, command
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING *;

-- name: UnspentApprovals :many
SELECT * FROM approvals WHERE agent_id = ? AND fingerprint = ? AND spent_by = '' AND state != 'expired' ORDER BY id;

-- name: ApprovalOfAgent :one
SELECT * FROM approvals WHERE agent_id = ? AND id = ?;

-- name: PendingApprovalsOfAgent :many
SELECT * FROM approvals WHERE project_id = ? AND state = 'pending' AND agent_id = ?;

-- name: DueApprovals :many
SELECT sqlc.embed(approvals), projects.is_expiry_allowing
FROM approvals JOIN projects ON projects.id = approvals.project_id
WHERE approvals.state = 'pending' AND (approvals.expires_at <= sqlc.arg(now) OR approvals.leaves_at <= sqlc.arg(now));

-- name: DecideApproval :exec
UPDATE approvals SET state = ?, reach = ?, decider_id = ?, decider = ?, decline_reason = ?, decided_at = ? WHERE id = ?;

-- name: SetApprovalLeaves :exec
UPDATE approvals SET leaves_at = ? WHERE id = ?;

-- name: SpendApproval :exec
UPDATE approvals SET spent_by = ? WHERE id = ?;

-- name: SpendAgentsApprovals :exec
UPDATE approvals SET spent_by = 'revocation' WHERE agent_id = ? AND spent_by = '';

-- name: ShownApproval :one
SELECT sqlc.embed(approvals), agents.name AS agent, agents.owner_id, tasks.number AS task_number, tasks.title AS task_title
FROM approvals JOIN agents ON agents.id = approvals.agent_id LEFT JOIN tasks ON tasks.id = approvals.task_id
WHERE approvals.project_id = ? AND approvals.id = ?;

-- name: PendingApprovals :many
SELECT sqlc.embed(approvals), agents.name AS agent, agents.owner_id, tasks.number AS task_number, tasks.title AS task_title
FROM approvals JOIN agents ON agents.id = approvals.agent_id LEFT JOIN tasks ON tasks.id = approvals.task_id
WHERE approvals.project_id = ? AND approvals.state = 'pending' ORDER BY approvals.id;

-- name: DecidedApprovals :many
SELECT sqlc.embed(approvals), agents.name AS agent, agents.owner_id, tasks.number AS task_number, tasks.title AS task_title
FROM approvals JOIN agents ON agents.id = approvals.agent_id LEFT JOIN tasks ON tasks.id = approvals.task_id
WHERE approvals.project_id = ? AND approvals.reach != 'granted' AND approvals.state != 'pending' AND approvals.id < ?
ORDER BY approvals.id DESC LIMIT ?;

-- name: TaskApprovals :many
SELECT sqlc.embed(approvals), agents.name AS agent, agents.owner_id, tasks.number AS task_number, tasks.title AS task_title
FROM approvals JOIN agents ON agents.id = approvals.agent_id LEFT JOIN tasks ON tasks.id = approvals.task_id
WHERE approvals.task_id = ? AND approvals.reach != 'granted' AND approvals.state != 'pending' AND approvals.id < ?
ORDER BY approvals.id DESC LIMIT ?;

-- name: TaskApprovalTally :one
SELECT CAST(coalesce(sum(state = 'allowed'), 0) AS INTEGER) AS allowed,
       CAST(coalesce(sum(state = 'declined'), 0) AS INTEGER) AS declined,
       count(*) AS asked
FROM approvals WHERE task_id = ? AND reach != 'granted';

-- name: CreateGrant :exec
INSERT INTO grants (project_id, task_id, owner_id, scope_key, label, granted_by, created_at) VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: CoveringGrant :one
-- A grant for a task counts only while the agent holds that task.
SELECT * FROM grants
WHERE grants.project_id = sqlc.arg(project_id) AND grants.scope_key = sqlc.arg(scope_key) AND (grants.task_id IS NULL OR (
    grants.task_id = sqlc.arg(task_id) AND EXISTS (
        SELECT 1 FROM claims WHERE claims.task_id = grants.task_id AND claims.agent_id = sqlc.arg(agent_id) AND claims.ending = '')))
LIMIT 1;

-- name: StandingGrants :many
SELECT sqlc.embed(grants), tasks.number AS task_number
FROM grants LEFT JOIN tasks ON tasks.id = grants.task_id
WHERE grants.project_id = ? AND (tasks.id IS NULL OR tasks.status NOT IN ('done', 'cancelled'))
ORDER BY grants.id DESC;

-- name: DeleteGrant :one
DELETE FROM grants WHERE project_id = ? AND id = ? RETURNING *;

-- name: VoidGrantedApprovals :exec
UPDATE approvals SET state = 'expired'
WHERE project_id = ? AND scope_key = ? AND reach = 'granted' AND spent_by = '';

-- name: ApprovalStateOf :one
SELECT state FROM approvals WHERE id = ?;
