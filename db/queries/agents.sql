-- name: CreateAgent :one
INSERT INTO agents (project_id, owner_id, name, created_at) VALUES (?, ?, ?, ?) RETURNING id;

-- name: CountAgents :one
SELECT count(*) FROM agents WHERE project_id = ?;

-- name: GiveAgentOwnersRoles :exec
INSERT INTO agent_roles (agent_id, owner_id, role_id)
SELECT agents.id, agents.owner_id, roles.id
FROM agents
JOIN member_roles ON member_roles.project_id = agents.project_id AND member_roles.user_id = agents.owner_id
JOIN roles ON roles.id = member_roles.role_id
WHERE agents.id = ? AND NOT roles.is_manager;

-- name: SetAgentProgram :exec
UPDATE agents SET program = ?, version = ? WHERE id = ?;

-- name: AgentNames :one
SELECT agents.name, users.name AS owner FROM agents JOIN users ON users.id = agents.owner_id WHERE agents.id = ?;
