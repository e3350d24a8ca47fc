-- +goose Up
-- A standing permission: for one task, or with no task always in the project.
CREATE TABLE grants (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    task_id    INTEGER REFERENCES tasks (id) ON DELETE CASCADE,
    -- The owner of the agent that asked, who may withdraw it too.
    owner_id   INTEGER NOT NULL REFERENCES users (id),
    scope_key  TEXT NOT NULL,
    label      TEXT NOT NULL,
    granted_by TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX grants_by_key ON grants (project_id, scope_key);

CREATE TABLE approvals (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id     INTEGER NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    agent_id       INTEGER NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    task_id        INTEGER REFERENCES tasks (id) ON DELETE SET NULL,
    state          TEXT NOT NULL CHECK (state IN ('pending', 'allowed', 'declined', 'expired')),
    -- How far an allowing decision reached, or that a grant or the expiry made it.
    reach          TEXT NOT NULL DEFAULT '' CHECK (reach IN ('', 'once', 'task', 'always', 'granted', 'expiry')),
    decider_id     INTEGER REFERENCES users (id) ON DELETE SET NULL,
    decider        TEXT NOT NULL DEFAULT '',
    -- Names the use that spent the decision.
    spent_by       TEXT NOT NULL DEFAULT '',
    is_ahead       INTEGER NOT NULL,
    -- Until when the agent counts as waiting; empty once it has stopped.
    leaves_at      INTEGER,
    created_at     INTEGER NOT NULL,
    expires_at     INTEGER NOT NULL,
    decided_at     INTEGER,
    fingerprint    TEXT NOT NULL,
    rule           TEXT NOT NULL,
    kind           TEXT NOT NULL,
    tool           TEXT NOT NULL,
    -- A file tool's write, measured.
    change_digest  TEXT NOT NULL,
    change_files   INTEGER NOT NULL,
    change_added   INTEGER NOT NULL,
    change_removed INTEGER NOT NULL,
    change_bytes   INTEGER NOT NULL,
    -- What a wider approval would cover; empty when none may be given.
    scope_key      TEXT NOT NULL,
    is_single      INTEGER NOT NULL,
    decline_reason TEXT NOT NULL DEFAULT '',
    reason         TEXT NOT NULL,
    effect_list    TEXT NOT NULL,
    purpose        TEXT NOT NULL,
    dir            TEXT NOT NULL,
    scope_label    TEXT NOT NULL,
    command        TEXT NOT NULL
) STRICT;
CREATE INDEX approvals_pending ON approvals (project_id) WHERE state = 'pending';
CREATE INDEX approvals_unspent ON approvals (agent_id, fingerprint) WHERE spent_by = '';
CREATE INDEX approvals_asked ON approvals (project_id) WHERE reach != 'granted';
CREATE INDEX approvals_by_task ON approvals (task_id) WHERE task_id IS NOT NULL;
