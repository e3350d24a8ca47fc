-- name: WaitingCounts :many
-- What waits in each of a person's projects, and how much of it is theirs whatever their rights.
SELECT rights.project_id,
    (SELECT count(*) FROM approvals WHERE approvals.project_id = rights.project_id AND approvals.state = 'pending') AS approvals,
    (SELECT count(*) FROM approvals JOIN agents ON agents.id = approvals.agent_id
     WHERE approvals.project_id = rights.project_id AND approvals.state = 'pending' AND agents.owner_id = rights.user_id) AS own_approvals,
    (SELECT count(*) FROM questions WHERE questions.project_id = rights.project_id AND questions.state = 'open') AS questions,
    (SELECT count(*) FROM questions WHERE questions.project_id = rights.project_id AND questions.state = 'open' AND EXISTS (
         SELECT 1 FROM question_addressees WHERE question_id = questions.id AND user_id = rights.user_id)) AS own_questions,
    (SELECT count(*) FROM questions WHERE questions.project_id = rights.project_id AND questions.state = 'open' AND NOT EXISTS (
         SELECT 1 FROM question_addressees WHERE question_id = questions.id)) AS stray_questions,
    (SELECT count(*) FROM tasks WHERE tasks.project_id = rights.project_id AND tasks.status = 'in_review') AS in_review,
    (SELECT count(*) FROM tasks WHERE tasks.project_id = rights.project_id AND tasks.status = 'blocked') AS blocked,
    (SELECT count(*) FROM tasks WHERE tasks.project_id = rights.project_id AND tasks.status = 'blocked'
         AND tasks.assignee_id = rights.user_id) AS own_blocked,
    (SELECT count(*) FROM tasks WHERE tasks.project_id = rights.project_id AND tasks.status = 'queued'
         AND tasks.assignee_id = rights.user_id) AS own_queued
FROM project_rights AS rights
WHERE rights.user_id = ?;
