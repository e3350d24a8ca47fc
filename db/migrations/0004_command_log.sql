-- +goose Up
-- A row is a call, news of an earlier call (it has an outcome), or a count of
-- lost events. Nothing here refers to another table, so rows outlive what they name.
CREATE TABLE command_log (
    id          INTEGER PRIMARY KEY,
    project_id  INTEGER NOT NULL,
    agent_id    INTEGER NOT NULL,
    outcome     TEXT NOT NULL,
    -- News repeats these four of its call, so that one index finds either.
    call_id     INTEGER NOT NULL,
    called_at   INTEGER NOT NULL,
    verdict     TEXT NOT NULL,
    task        TEXT NOT NULL,

    -- The agent's own id for the event.
    event       TEXT NOT NULL,
    happened_at INTEGER NOT NULL,
    received_at INTEGER NOT NULL,
    agent       TEXT NOT NULL,
    owner       TEXT NOT NULL,
    approval_id INTEGER,
    exit_code   INTEGER,
    lost        INTEGER NOT NULL,
    kind        TEXT NOT NULL,
    tool        TEXT NOT NULL,
    rule        TEXT NOT NULL,
    -- A file tool's write, measured, as JSON.
    change      TEXT NOT NULL,
    -- SHA-256 of the previous row's hash and every other column.
    chain_hash  BLOB NOT NULL,
    reason      TEXT NOT NULL,
    dir         TEXT NOT NULL,
    command     TEXT NOT NULL
) STRICT;

-- Not unique, since INSERT OR REPLACE would delete a row to keep it so.
CREATE INDEX command_log_by_event ON command_log (agent_id, event);
CREATE INDEX command_log_news ON command_log (call_id) WHERE outcome != '';
CREATE INDEX command_log_by_project ON command_log (project_id, outcome, verdict, called_at, call_id);
CREATE INDEX command_log_by_agent ON command_log (project_id, agent_id, outcome, verdict, called_at, call_id);
CREATE INDEX command_log_by_task ON command_log (project_id, task, outcome, verdict, called_at, call_id) WHERE task != '';
-- A text search reads this instead of the far wider table. Long commands stay
-- out, because each insert would have to read those that it passes.
CREATE INDEX command_log_by_text ON command_log
    (project_id, called_at, call_id, agent_id, verdict, iif(length(command) <= 500, command, NULL)) WHERE outcome = '';

-- +goose StatementBegin
CREATE TRIGGER command_log_no_update BEFORE UPDATE ON command_log BEGIN
    SELECT RAISE(ABORT, 'the command log is append-only');
END;
CREATE TRIGGER command_log_no_delete BEFORE DELETE ON command_log BEGIN
    SELECT RAISE(ABORT, 'the command log is append-only');
END;
CREATE TRIGGER command_log_no_replace BEFORE INSERT ON command_log
WHEN new.id <= (SELECT max(id) FROM command_log) BEGIN
    SELECT RAISE(ABORT, 'the command log is append-only');
END;
-- +goose StatementEnd

-- Where the chain ends. New rows follow this, so a removed last row leaves a gap.
CREATE TABLE command_head (
    id         INTEGER PRIMARY KEY CHECK (id = 1),
    length     INTEGER NOT NULL,
    chain_hash BLOB NOT NULL
) STRICT;
INSERT INTO command_head (id, length, chain_hash) VALUES (1, 0, zeroblob(32));

-- An agent's running total of commands after each recent batch, for the ceilings.
CREATE TABLE command_tallies (
    agent_id    INTEGER NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    total       INTEGER NOT NULL,
    received_at INTEGER NOT NULL,
    PRIMARY KEY (agent_id, total)
) STRICT, WITHOUT ROWID;
