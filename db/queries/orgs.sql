-- name: CreateOrg :one
INSERT INTO orgs (slug, name, created_at) VALUES (?, ?, ?) RETURNING *;

-- name: SlugIsTaken :one
SELECT CAST(EXISTS (SELECT 1 FROM orgs WHERE slug = ?) AS BOOLEAN);

-- name: AddOrgMember :exec
INSERT INTO org_members (org_id, user_id, rank) VALUES (?, ?, ?);

-- name: FirstOwnedOrg :one
SELECT orgs.* FROM orgs JOIN org_members ON org_members.org_id = orgs.id
WHERE org_members.user_id = ? AND org_members.rank = 'owner'
ORDER BY orgs.id LIMIT 1;

-- name: RenameOrg :exec
UPDATE orgs SET name = ? WHERE id = ?;

-- name: OrgMembers :many
SELECT sqlc.embed(users), org_members.rank FROM org_members JOIN users ON users.id = org_members.user_id
WHERE org_members.org_id = ? ORDER BY users.name COLLATE NOCASE, users.id;

-- name: SetRank :exec
UPDATE org_members SET rank = ? WHERE org_id = ? AND user_id = ?;

-- name: RemoveOrgMember :exec
DELETE FROM org_members WHERE org_id = ? AND user_id = ?;

-- name: OrgActivity :many
-- Owners and admins see all of it, and others that of their own projects.
SELECT activity.id, activity.actor, activity.summary, activity.created_at, CAST(coalesce(projects.name, '') AS TEXT) AS project
FROM activity LEFT JOIN projects ON projects.id = activity.project_id
WHERE activity.org_id = sqlc.arg(org_id) AND activity.id < sqlc.arg(before) AND (CAST(sqlc.arg(is_admin) AS BOOLEAN) OR activity.project_id IN (
    SELECT project_members.project_id FROM project_members WHERE project_members.user_id = sqlc.arg(user_id)
))
ORDER BY activity.id DESC LIMIT sqlc.arg(size);
