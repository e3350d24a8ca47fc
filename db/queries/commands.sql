-- name: CommandHead :one
SELECT length, chain_hash FROM command_head;

-- name: MoveCommandHead :exec
UPDATE command_head SET length = ?, chain_hash = ?;

-- name: CommandRowsAfter :many
SELECT * FROM command_log WHERE id > CAST(sqlc.arg(after) AS INTEGER) ORDER BY id LIMIT 256;

-- name: CommandLogFor :one
-- All that an agent's next rows follow on from.
SELECT command_head.length, command_head.chain_hash, agents.name AS agent, users.name AS owner,
       CAST((SELECT coalesce(max(total), 0) FROM command_tallies WHERE agent_id = agents.id) AS INTEGER) AS total
FROM command_head, agents JOIN users ON users.id = agents.owner_id WHERE agents.id = ?;

-- name: CommandTotalReachedAt :one
SELECT received_at FROM command_tallies WHERE agent_id = ? AND total >= ? ORDER BY total LIMIT 1;

-- name: AddCommandTally :exec
INSERT INTO command_tallies (agent_id, total, received_at) VALUES (?, ?, ?);

-- name: ForgetCommandTallies :exec
DELETE FROM command_tallies WHERE agent_id = ? AND total <= ?;

-- name: CommandAgents :many
SELECT id, name FROM agents WHERE project_id = ? ORDER BY name, id;

-- name: OrgLogDays :one
SELECT log_days FROM orgs WHERE id = ?;

-- name: OrgPlans :many
SELECT * FROM orgs ORDER BY slug;

-- name: SetOrgPlan :exec
UPDATE orgs SET log_days = ?, is_custom_allowed = ? WHERE id = ?;

-- Ran and failed count shell commands; one ran if it was allowed or approved.
-- name: TaskCommandCounts :one
SELECT count(CASE WHEN call.kind LIKE '%shell' AND (found.outcome = '' AND found.verdict = 'allow' OR found.outcome = 'approved') THEN 1 END) AS ran,
       count(CASE WHEN call.kind LIKE '%shell' AND found.outcome = 'failed' THEN 1 END) AS failed,
       count(CASE WHEN found.outcome = '' AND found.verdict = 'deny' THEN 1 END) AS refused,
       count(CASE WHEN found.outcome = '' AND found.verdict = '' THEN 1 END) AS gaps
FROM command_log AS found CROSS JOIN command_log AS call ON call.id = found.call_id
WHERE found.project_id = @project_id AND found.task != '' AND found.task = @task AND found.called_at >= CAST(sqlc.arg(since) AS INTEGER);

-- The writes that were let through, unless they are known to have failed.
-- name: TaskWrites :many
SELECT DISTINCT found.dir, found.command
FROM command_log AS found
WHERE found.project_id = @project_id AND found.task != '' AND found.task = @task AND found.outcome = '' AND found.verdict IN ('allow', 'ask')
  AND found.called_at >= CAST(sqlc.arg(since) AS INTEGER) AND found.kind = 'write'
  AND coalesce(
      (SELECT news.outcome FROM command_log AS news WHERE news.outcome != '' AND news.call_id = found.id ORDER BY news.id DESC LIMIT 1),
      found.verdict
  ) IN ('allow', 'approved', 'succeeded')
LIMIT @most;
