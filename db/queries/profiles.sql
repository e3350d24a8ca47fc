-- name: OrgProfiles :many
SELECT * FROM profiles WHERE org_id = ?;

-- name: OrgProfile :one
SELECT * FROM profiles WHERE org_id = ? AND id = ?;

-- name: CreateProfile :exec
INSERT INTO profiles (org_id, updated_by, updated_at, rules) VALUES (?, ?, ?, ?);

-- name: UpdateProfile :exec
UPDATE profiles SET version = version + 1, updated_by = ?, updated_at = ?, rules = ? WHERE id = ?;

-- name: DeleteProfile :exec
DELETE FROM profiles WHERE id = ?;

-- name: ProjectProfile :one
SELECT projects.level, project_profiles.profile_id
FROM projects LEFT JOIN project_profiles ON project_profiles.project_id = projects.id
WHERE projects.id = ?;

-- name: ProfileUses :many
SELECT projects.id, projects.name, projects.level, project_profiles.profile_id
FROM projects LEFT JOIN project_profiles ON project_profiles.project_id = projects.id
WHERE projects.org_id = ? ORDER BY projects.name;

-- name: AssignProfile :exec
INSERT OR REPLACE INTO project_profiles (project_id, profile_id) VALUES (?, ?);

-- name: UnassignProfile :exec
DELETE FROM project_profiles WHERE project_id = ?;

-- name: SetProjectLevel :exec
UPDATE projects SET level = ? WHERE id = ?;

-- name: SetApprovalExpiry :exec
UPDATE projects SET approval_minutes = ?, is_expiry_allowing = ? WHERE id = ?;
