-- name: CreateNotice :one
INSERT INTO notices (project_id, task_id, kind, subject_id, created_at, expires_at, widens_at, headline, detail)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id;

-- name: NoticeByID :one
SELECT * FROM notice_rows WHERE id = ?;

-- name: SettleNotices :many
UPDATE notices SET outcome = ?, widens_at = NULL WHERE subject_id = ? AND kind = ? AND outcome = '' RETURNING id;

-- name: NoticesToWiden :many
UPDATE notices SET widens_at = NULL WHERE widens_at <= ? RETURNING id, project_id, kind, expires_at;

-- name: ForgetNotices :exec
DELETE FROM notices WHERE created_at < ?;

-- name: QuestionAddressees :many
SELECT user_id FROM question_addressees WHERE question_id = ?;

-- name: AddReader :execrows
INSERT INTO readers (user_id, notice_id) VALUES (?, ?) ON CONFLICT DO NOTHING;

-- name: MarkReadForAll :many
UPDATE readers SET is_unread = 0 WHERE notice_id = ? RETURNING user_id;

-- name: MarkRead :execrows
UPDATE readers SET is_unread = 0 WHERE user_id = ? AND notice_id = ?;

-- name: MarkReadUpTo :exec
UPDATE readers SET is_unread = 0 WHERE user_id = ? AND is_unread = 1 AND notice_id <= ?;

-- name: UnreadCount :one
SELECT count(*) FROM (
    SELECT 1 FROM readers JOIN notices ON notices.id = readers.notice_id
    WHERE readers.user_id = sqlc.arg(user_id) AND readers.is_unread = 1
      AND notices.project_id IN (SELECT project_id FROM project_rights WHERE project_rights.user_id = sqlc.arg(user_id))
    LIMIT 100
) AS unread;

-- name: NoticesOfReader :many
SELECT sqlc.embed(notice_rows), readers.is_unread
FROM readers JOIN notice_rows ON notice_rows.id = readers.notice_id
WHERE readers.user_id = ? AND readers.notice_id < ? AND EXISTS (
    SELECT 1 FROM project_rights WHERE project_rights.project_id = notice_rows.project_id AND project_rights.user_id = readers.user_id)
ORDER BY readers.notice_id DESC LIMIT ?;

-- name: AddChatMessage :exec
INSERT OR REPLACE INTO chat_messages (notice_id, contact_id, reference) VALUES (?, ?, ?);

-- name: ChatsShowing :many
SELECT contacts.id, contacts.channel
FROM chat_messages JOIN contacts ON contacts.id = chat_messages.contact_id WHERE chat_messages.notice_id = ?;

-- name: ChatMessageReference :one
SELECT reference FROM chat_messages WHERE notice_id = ? AND contact_id = ?;

-- name: NoticeInChatMessage :one
SELECT notice_id FROM chat_messages WHERE contact_id = ? AND reference = ?;
