-- name: ProjectAccess :one
-- There is no row for a token that is not live.
SELECT sqlc.embed(projects), orgs.slug AS org_slug, orgs.name AS org_name, project_rights.is_admin, project_rights.is_manager
FROM project_rights
JOIN projects ON projects.id = project_rights.project_id
JOIN orgs ON orgs.id = projects.org_id
WHERE project_rights.project_id = @project_id AND project_rights.user_id = @user_id
  AND (EXISTS (SELECT 1 FROM tokens WHERE tokens.id = @token_id AND tokens.revoked_at IS NULL) OR @token_id IS NULL);

-- name: VisibleProjects :many
SELECT sqlc.embed(projects), orgs.slug AS org_slug, orgs.name AS org_name, project_rights.is_admin, project_rights.is_manager
FROM project_rights
JOIN projects ON projects.id = project_rights.project_id
JOIN orgs ON orgs.id = projects.org_id
WHERE project_rights.user_id = ?
ORDER BY orgs.name, orgs.id, projects.name;

-- name: ProjectRights :many
SELECT user_id, is_admin, is_manager FROM project_rights WHERE project_id = ?;

-- name: TokenIsLive :one
SELECT CAST(EXISTS (SELECT 1 FROM tokens WHERE id = ? AND revoked_at IS NULL) AS BOOLEAN);

-- name: OrgAccess :one
SELECT sqlc.embed(orgs), org_members.rank
FROM orgs JOIN org_members ON org_members.org_id = orgs.id
WHERE orgs.slug = ? AND org_members.user_id = ?;

-- name: VisibleOrgs :many
SELECT sqlc.embed(orgs), org_members.rank
FROM orgs JOIN org_members ON org_members.org_id = orgs.id
WHERE org_members.user_id = ? ORDER BY orgs.name, orgs.id;
