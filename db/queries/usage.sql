-- name: AddUsage :exec
INSERT INTO usage_entries (project_id, agent_id, task_id, reply, model, happened_at, input, output, cache_read, cache_write)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: UsageOfReply :many
SELECT * FROM usage_entries WHERE agent_id = ? AND reply = ?;

-- name: HasHeldTask :one
SELECT CAST(EXISTS (SELECT 1 FROM claims WHERE task_id = ? AND +agent_id = CAST(@agent AS INTEGER)) AS BOOLEAN);

-- name: UsageOfTask :many
SELECT agent_id, model, CAST(sum(input) AS INTEGER) AS input, CAST(sum(output) AS INTEGER) AS output,
       CAST(sum(cache_read) AS INTEGER) AS cache_read, CAST(sum(cache_write) AS INTEGER) AS cache_write
FROM usage_entries WHERE task_id = @task_id AND happened_at >= @since AND happened_at < @until
GROUP BY agent_id, model;

-- name: UsageByTask :many
SELECT spent.*, CAST(coalesce(tasks.number, 0) AS INTEGER) AS number,
       CAST(coalesce(tasks.title, '') AS TEXT) AS title, CAST(coalesce(tasks.type, '') AS TEXT) AS type
FROM (
    SELECT task_id, agent_id, model, CAST(sum(input) AS INTEGER) AS input, CAST(sum(output) AS INTEGER) AS output,
           CAST(sum(cache_read) AS INTEGER) AS cache_read, CAST(sum(cache_write) AS INTEGER) AS cache_write
    FROM usage_entries WHERE usage_entries.project_id = @project_id AND happened_at >= @since AND happened_at < @until
    GROUP BY task_id, agent_id, model
) AS spent LEFT JOIN tasks ON tasks.id = spent.task_id;

-- name: UsageQuarters :many
SELECT starts_at, live FROM usage_quarters WHERE project_id = @project_id AND starts_at >= @since AND starts_at < @until ORDER BY starts_at;

-- name: LiveTokensOfTask :one
SELECT CAST(coalesce(sum(live), 0) AS INTEGER) FROM usage_of_tasks WHERE task_id = ?;

-- name: LiveTokensOfDeliveredTasks :many
SELECT live FROM usage_of_tasks CROSS JOIN tasks
WHERE tasks.id = usage_of_tasks.task_id AND usage_of_tasks.project_id = ? AND usage_of_tasks.task_id != ? AND tasks.status IN ('in_review', 'done')
ORDER BY last_at DESC LIMIT ?;

-- name: AgentsAtWork :many
SELECT agents.id FROM agents WHERE agents.project_id = @project_id AND (
    EXISTS (SELECT 1 FROM claims WHERE claims.agent_id = agents.id AND claims.ends_at >= @since AND claims.started_at < @until)
    OR EXISTS (
        SELECT 1 FROM command_log WHERE command_log.project_id = agents.project_id AND command_log.agent_id = agents.id
        AND outcome = '' AND verdict = 'allow' AND called_at >= @since AND called_at < @until
    )
);

-- name: SavePause :exec
INSERT INTO pauses (task_id, started_at, ended_at) VALUES (?, ?, ?)
ON CONFLICT (task_id, started_at) DO UPDATE SET ended_at = coalesce(excluded.ended_at, ended_at);

-- name: PausesOfTask :many
SELECT * FROM pauses WHERE task_id = ?;

-- name: ClaimsOfTask :many
SELECT * FROM claims WHERE task_id = ? ORDER BY id;

-- name: MovesOfTask :many
SELECT old_value, new_value, created_at FROM feed WHERE task_id = ? AND kind = 'moved' ORDER BY id;

-- name: HoldsOfTask :many
SELECT created_at, expires_at, decided_at, leaves_at FROM approvals WHERE task_id = ? AND NOT is_ahead;
