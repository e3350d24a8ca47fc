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
