-- name: AddFeedEntry :exec
INSERT INTO feed (task_id, kind, actor, agent_id, is_external, subject_id, field, old_value, new_value, created_at, body)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: AddActivity :exec
INSERT INTO activity (org_id, project_id, actor, summary, created_at) VALUES (?, ?, ?, ?, ?);
