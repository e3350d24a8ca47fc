-- name: AgentPace :one
SELECT is_paused, is_assigned_only, resumes_at FROM agents WHERE id = ?;

-- name: SetAgentPause :exec
UPDATE agents SET is_paused = ?, resumes_at = NULL WHERE id = ?;

-- name: SetAgentAssignedOnly :exec
UPDATE agents SET is_assigned_only = ? WHERE id = ?;

-- name: SetAgentResumption :exec
UPDATE agents SET resumes_at = ? WHERE id = ?;

-- name: SetTaskLimits :exec
UPDATE tasks SET is_read_only = ?, folders = ? WHERE id = ?;

-- name: MarkSwitchQuestion :exec
UPDATE questions SET is_switch = 1 WHERE id = ?;

-- name: IsSwitchQuestion :one
SELECT is_switch FROM questions WHERE id = ?;

-- name: SetSwitchFree :exec
UPDATE projects SET is_switch_free = ? WHERE id = ?;

-- name: ParkClaim :exec
UPDATE claims SET approval_id = ? WHERE task_id = ? AND ending = '';

-- name: FailClaim :exec
UPDATE claims SET is_failed = 1 WHERE id = ?;

-- name: ApprovalStateOf :one
SELECT state FROM approvals WHERE id = ?;

-- name: AcceptedBranches :many
SELECT tasks.branch FROM blockers JOIN tasks ON tasks.id = blockers.blocker_id
WHERE blockers.task_id = ? AND tasks.status = 'done' AND tasks.branch != '' ORDER BY tasks.number;
