-- name: CreateAgent :one
INSERT INTO agents (project_id, owner_id, name, program, created_at) VALUES (?, ?, ?, ?, ?) RETURNING id;

-- name: ProjectAgents :many
SELECT agents.id, agents.owner_id, agents.name, agents.program, agents.version, agents.is_hook_silent, users.name AS owner,
       agents.is_paused, agents.is_assigned_only, agents.resumes_at, tokens.id AS token_id, tokens.seen_at
FROM agents
JOIN users ON users.id = agents.owner_id
LEFT JOIN tokens ON tokens.agent_id = agents.id AND tokens.revoked_at IS NULL
WHERE agents.project_id = ?
ORDER BY agents.id;

-- name: ProjectAgentRoles :many
SELECT agent_roles.agent_id, sqlc.embed(roles)
FROM roles JOIN agent_roles ON agent_roles.role_id = roles.id
WHERE roles.project_id = ? ORDER BY roles.name;

-- name: ProjectAgentTasks :many
SELECT claims.agent_id, tasks.number, tasks.title
FROM agents
JOIN claims ON claims.agent_id = agents.id AND claims.ending = ''
JOIN tasks ON tasks.id = claims.task_id
WHERE agents.project_id = ? ORDER BY claims.id;

-- name: GiveAgentRole :exec
INSERT INTO agent_roles (agent_id, owner_id, role_id) VALUES (?, ?, ?) ON CONFLICT DO NOTHING;

-- name: ClearAgentRoles :exec
DELETE FROM agent_roles WHERE agent_id = ?;

-- name: RenameAgent :exec
UPDATE agents SET name = ? WHERE id = ?;

-- name: SetAgentProgram :exec
UPDATE agents SET program = ?, version = ? WHERE id = ?;

-- name: SetHookSilent :execrows
UPDATE agents SET is_hook_silent = sqlc.arg(is_hook_silent) WHERE id = sqlc.arg(id) AND is_hook_silent != sqlc.arg(is_hook_silent);

-- name: AgentNames :one
SELECT agents.name, users.name AS owner FROM agents JOIN users ON users.id = agents.owner_id WHERE agents.id = ?;

-- name: AgentPace :one
SELECT is_paused, is_assigned_only, resumes_at FROM agents WHERE id = ?;

-- name: PauseAgent :exec
UPDATE agents SET is_paused = 1, resumes_at = NULL WHERE id = ?;

-- name: ResumeAgent :exec
UPDATE agents SET is_paused = 0, resumes_at = NULL WHERE id = ?;

-- name: SetAgentAssignedOnly :exec
UPDATE agents SET is_assigned_only = ? WHERE id = ?;

-- name: SetAgentResumption :exec
UPDATE agents SET resumes_at = ? WHERE id = ?;
