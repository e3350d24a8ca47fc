-- name: CommandHead :one
SELECT length, chain_hash FROM command_head;

-- name: MoveCommandHead :exec
UPDATE command_head SET length = ?, chain_hash = ?;

-- name: CommandRowsAfter :many
SELECT * FROM command_log WHERE id > CAST(sqlc.arg(after) AS INTEGER) ORDER BY id LIMIT 256;

-- name: CommandTotal :one
SELECT CAST(coalesce(max(total), 0) AS INTEGER) FROM command_tallies WHERE agent_id = ?;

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
