-- name: CreateQuestion :one
INSERT INTO questions (project_id, task_id, agent_id, to_user_id, to_role_id, is_blocking, is_file_wanted, created_at, option_list, body)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id;

-- name: QuestionByID :one
SELECT * FROM question_rows WHERE project_id = ? AND id = ?;

-- name: TaskQuestions :many
SELECT * FROM question_rows WHERE task_id = ? ORDER BY id;

-- name: OpenQuestions :many
SELECT * FROM question_rows WHERE project_id = ? AND state = 'open' ORDER BY is_blocking DESC, id;

-- name: SettledQuestions :many
SELECT * FROM question_rows WHERE project_id = ? AND state != 'open' AND id < ? ORDER BY id DESC LIMIT ?;

-- name: SettledQuestionsTo :many
SELECT * FROM question_rows
WHERE project_id = sqlc.arg(project_id) AND state != 'open' AND id < sqlc.arg(before)
  AND EXISTS (SELECT 1 FROM question_addressees WHERE question_id = question_rows.id AND user_id = sqlc.arg(user_id))
ORDER BY id DESC LIMIT sqlc.arg(most);

-- name: OpenQuestionsOfTask :many
SELECT id, is_blocking FROM questions WHERE task_id = ? AND state = 'open';

-- name: SettleQuestion :exec
UPDATE questions SET state = ?, answer = ?, is_external = ?, settled_by = ?, settled_at = ? WHERE id = ?;

-- name: MarkSwitchQuestion :exec
UPDATE questions SET is_switch = 1 WHERE id = ?;

-- name: IsSwitchQuestion :one
SELECT is_switch FROM questions WHERE id = ?;
