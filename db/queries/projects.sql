-- name: CreateProject :one
INSERT INTO projects (org_id, prefix, name, level, created_at) VALUES (?, ?, ?, ?, ?) RETURNING *;

-- name: OrgProjects :many
SELECT * FROM projects WHERE org_id = ? ORDER BY name;

-- name: AddProjectMember :exec
INSERT INTO project_members (project_id, user_id) VALUES (?, ?) ON CONFLICT DO NOTHING;

-- name: ProjectMembers :many
SELECT users.* FROM project_members JOIN users ON users.id = project_members.user_id
WHERE project_members.project_id = ? ORDER BY users.name;

-- name: CreateRole :one
INSERT INTO roles (project_id, name, is_manager) VALUES (?, ?, ?) RETURNING id;

-- name: ProjectRoles :many
SELECT * FROM roles WHERE project_id = ? ORDER BY is_manager DESC, name;

-- name: GiveRole :exec
INSERT INTO member_roles (project_id, user_id, role_id) VALUES (?, ?, ?) ON CONFLICT DO NOTHING;

-- name: WorkingRolesOf :many
SELECT roles.* FROM member_roles JOIN roles ON roles.id = member_roles.role_id
WHERE member_roles.project_id = ? AND member_roles.user_id = ? AND NOT roles.is_manager
ORDER BY roles.name;
