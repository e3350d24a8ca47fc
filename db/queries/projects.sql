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

-- name: RenameProject :exec
UPDATE projects SET name = ? WHERE id = ?;

-- name: RemoveProjectMember :exec
DELETE FROM project_members WHERE project_id = ? AND user_id = ?;

-- name: ProjectMemberRoles :many
SELECT member_roles.user_id, sqlc.embed(roles) FROM member_roles JOIN roles ON roles.id = member_roles.role_id
WHERE member_roles.project_id = ? ORDER BY roles.is_manager DESC, roles.name;

-- name: TakeRole :exec
DELETE FROM member_roles WHERE role_id = ? AND user_id = ?;

-- name: RenameRole :exec
UPDATE roles SET name = ? WHERE id = ?;

-- name: DeleteRole :exec
DELETE FROM roles WHERE id = ?;

-- name: RoleIsAwaited :one
SELECT CAST(
    EXISTS (SELECT 1 FROM tasks WHERE tasks.role_id = sqlc.arg(role_id) AND tasks.status NOT IN ('done', 'cancelled'))
    OR EXISTS (SELECT 1 FROM questions WHERE questions.to_role_id = sqlc.arg(role_id) AND questions.state = 'open')
AS BOOLEAN);

-- name: OrgRoles :many
SELECT sqlc.embed(roles), projects.name AS project FROM roles JOIN projects ON projects.id = roles.project_id
WHERE projects.org_id = ? ORDER BY projects.name, roles.is_manager, roles.name;

-- name: UnassignOpenTasks :many
UPDATE tasks SET assignee_id = NULL, version = version + 1, updated_at = ?
WHERE project_id = ? AND assignee_id = ? AND status NOT IN ('done', 'cancelled') RETURNING *;

-- name: PassQuestionsToManagers :exec
UPDATE questions
SET to_user_id = NULL, to_role_id = (SELECT roles.id FROM roles WHERE roles.project_id = questions.project_id AND roles.is_manager)
WHERE questions.project_id = ? AND questions.to_user_id = ? AND questions.state = 'open';

-- name: SetSwitchFree :exec
UPDATE projects SET is_switch_free = ? WHERE id = ?;
