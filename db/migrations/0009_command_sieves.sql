-- +goose Up
DROP INDEX command_log_by_text;

-- A summary of one project's commands within a block of the log's rows. A text
-- search reads only the blocks whose sieve lets its text through.
CREATE TABLE command_sieves (
    id          INTEGER PRIMARY KEY,
    project_id  INTEGER NOT NULL,
    first_id    INTEGER NOT NULL,
    last_id     INTEGER NOT NULL,
    earliest_at INTEGER NOT NULL,
    latest_at   INTEGER NOT NULL,
    bits        BLOB NOT NULL
) STRICT;
CREATE INDEX command_sieves_by_time ON command_sieves (project_id, latest_at, last_id, earliest_at, first_id);

-- How many of the log's rows the sieves cover.
ALTER TABLE command_head ADD COLUMN sieved INTEGER NOT NULL DEFAULT 0;
