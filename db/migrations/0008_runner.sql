-- +goose Up
ALTER TABLE tasks ADD COLUMN is_read_only INTEGER NOT NULL DEFAULT 0;
-- The only folders that its agent may write in, with commas between.
ALTER TABLE tasks ADD COLUMN folders TEXT NOT NULL DEFAULT '';

-- The question asks to make a read-only task a writing one.
ALTER TABLE questions ADD COLUMN is_switch INTEGER NOT NULL DEFAULT 0;
-- Agents may make that switch by themselves.
ALTER TABLE projects ADD COLUMN is_switch_free INTEGER NOT NULL DEFAULT 0;

-- The request for approval on which the claim's end parked the task.
ALTER TABLE claims ADD COLUMN approval_id INTEGER;

ALTER TABLE agents ADD COLUMN is_paused INTEGER NOT NULL DEFAULT 0;
-- It takes only the tasks that are assigned to its owner.
ALTER TABLE agents ADD COLUMN is_assigned_only INTEGER NOT NULL DEFAULT 0;
-- It met its provider's usage limit, and takes no task before this time.
ALTER TABLE agents ADD COLUMN resumes_at INTEGER;
