-- +goose Up
-- The tokens of a model's reply. One that is sent again with higher counts gets
-- a second row for the difference, so rows never change and a trigger keeps the sums.
CREATE TABLE usage_entries (
    id          INTEGER PRIMARY KEY,
    project_id  INTEGER NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    agent_id    INTEGER NOT NULL,
    task_id     INTEGER,
    reply       TEXT NOT NULL,
    model       TEXT NOT NULL,
    happened_at INTEGER NOT NULL,
    input       INTEGER NOT NULL,
    output      INTEGER NOT NULL,
    cache_read  INTEGER NOT NULL,
    cache_write INTEGER NOT NULL
) STRICT;
CREATE INDEX usage_by_reply ON usage_entries (agent_id, reply);
CREATE INDEX usage_by_time ON usage_entries (project_id, happened_at);
CREATE INDEX usage_by_task ON usage_entries
    (task_id, agent_id, model, happened_at, input, output, cache_read, cache_write) WHERE task_id IS NOT NULL;

-- Usage is summed over spans of these lengths, each a multiple of the one before.
-- A day or a month in any time zone is then a few dozen spans, however busy it was.
CREATE TABLE usage_spans (millis INTEGER PRIMARY KEY) STRICT;
INSERT INTO usage_spans (millis) VALUES (900000), (7200000), (57600000), (460800000);

CREATE TABLE usage_sums (
    project_id  INTEGER NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    millis      INTEGER NOT NULL,
    starts_at   INTEGER NOT NULL,
    agent_id    INTEGER NOT NULL,
    model       TEXT NOT NULL,
    -- The task's type; empty outside any task.
    type        TEXT NOT NULL,
    input       INTEGER NOT NULL,
    output      INTEGER NOT NULL,
    cache_read  INTEGER NOT NULL,
    cache_write INTEGER NOT NULL,
    PRIMARY KEY (project_id, millis, starts_at, agent_id, model, type)
) STRICT, WITHOUT ROWID;

-- A project's live tokens in each quarter of an hour, for the chart.
CREATE TABLE usage_quarters (
    project_id INTEGER NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    starts_at  INTEGER NOT NULL,
    live       INTEGER NOT NULL,
    PRIMARY KEY (project_id, starts_at)
) STRICT, WITHOUT ROWID;

CREATE TABLE usage_of_tasks (
    task_id    INTEGER PRIMARY KEY REFERENCES tasks (id) ON DELETE CASCADE,
    project_id INTEGER NOT NULL,
    first_at   INTEGER NOT NULL,
    last_at    INTEGER NOT NULL,
    live       INTEGER NOT NULL
) STRICT;
CREATE INDEX usage_of_tasks_by_time ON usage_of_tasks (project_id, last_at, first_at, live);

-- +goose StatementBegin
CREATE TRIGGER usage_add_up AFTER INSERT ON usage_entries BEGIN
    INSERT INTO usage_sums
    SELECT new.project_id, millis, new.happened_at / millis * millis, new.agent_id, new.model,
           coalesce((SELECT type FROM tasks WHERE id = new.task_id), ''), new.input, new.output, new.cache_read, new.cache_write
    FROM usage_spans WHERE true
    ON CONFLICT (project_id, millis, starts_at, agent_id, model, type) DO UPDATE SET
        input = input + excluded.input, output = output + excluded.output,
        cache_read = cache_read + excluded.cache_read, cache_write = cache_write + excluded.cache_write;

    INSERT INTO usage_quarters VALUES (new.project_id, new.happened_at / 900000 * 900000, new.input + new.output)
    ON CONFLICT (project_id, starts_at) DO UPDATE SET live = live + excluded.live;

    INSERT INTO usage_of_tasks
    SELECT new.task_id, new.project_id, new.happened_at, new.happened_at, new.input + new.output WHERE new.task_id IS NOT NULL
    ON CONFLICT (task_id) DO UPDATE SET
        first_at = min(first_at, excluded.first_at), last_at = max(last_at, excluded.last_at), live = live + excluded.live;
END;

CREATE TRIGGER usage_follow_type AFTER UPDATE OF type ON tasks WHEN old.type != new.type BEGIN
    INSERT INTO usage_sums
    SELECT project_id, millis, happened_at / millis * millis, agent_id, model,
           side.type, factor * input, factor * output, factor * cache_read, factor * cache_write
    FROM usage_entries, usage_spans, (SELECT old.type AS type, -1 AS factor UNION ALL SELECT new.type, 1) AS side
    WHERE task_id = new.id
    ON CONFLICT (project_id, millis, starts_at, agent_id, model, type) DO UPDATE SET
        input = input + excluded.input, output = output + excluded.output,
        cache_read = cache_read + excluded.cache_read, cache_write = cache_write + excluded.cache_write;
END;
-- +goose StatementEnd

-- A time in which an agent held a task and waited at its own prompt.
CREATE TABLE pauses (
    task_id    INTEGER NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    started_at INTEGER NOT NULL,
    ended_at   INTEGER,
    PRIMARY KEY (task_id, started_at)
) STRICT, WITHOUT ROWID;

CREATE INDEX claims_by_agent ON claims (agent_id, ends_at, started_at);

-- How an agent is paid for: as its client says, and as a person corrected that.
CREATE TABLE billings (
    agent_id INTEGER PRIMARY KEY REFERENCES agents (id) ON DELETE CASCADE,
    reported TEXT NOT NULL DEFAULT '',
    chosen   TEXT NOT NULL DEFAULT ''
) STRICT;

-- Amounts are decimal text, so that they stay exact.
CREATE TABLE tariffs (
    org_id     INTEGER PRIMARY KEY REFERENCES orgs (id) ON DELETE CASCADE,
    currency   TEXT NOT NULL,
    multiplier TEXT NOT NULL
) STRICT;

-- For a million tokens. Empty is no price, which is not a price of zero.
CREATE TABLE prices (
    org_id      INTEGER NOT NULL REFERENCES orgs (id) ON DELETE CASCADE,
    model       TEXT NOT NULL,
    input       TEXT NOT NULL,
    output      TEXT NOT NULL,
    cache_read  TEXT NOT NULL,
    cache_write TEXT NOT NULL,
    PRIMARY KEY (org_id, model)
) STRICT;

-- The live tokens that one task should stay within. Zero is no budget.
CREATE TABLE budgets (
    project_id INTEGER PRIMARY KEY REFERENCES projects (id) ON DELETE CASCADE,
    tokens     INTEGER NOT NULL
) STRICT;

-- A task that passed the budget, of which the managers were told.
CREATE TABLE overruns (
    task_id      INTEGER PRIMARY KEY REFERENCES tasks (id) ON DELETE CASCADE,
    explained_by TEXT NOT NULL DEFAULT '',
    explanation  TEXT NOT NULL DEFAULT ''
) STRICT;
