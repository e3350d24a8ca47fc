-- +goose Up
CREATE TABLE tasks (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id      INTEGER NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    number          INTEGER NOT NULL,
    status          TEXT NOT NULL CHECK (status IN
                        ('backlog', 'queued', 'in_progress', 'waiting', 'blocked', 'in_review', 'done', 'cancelled')),
    -- 0 is the most urgent.
    priority        INTEGER NOT NULL CHECK (priority BETWEEN 0 AND 3),
    type            TEXT NOT NULL,
    role_id         INTEGER REFERENCES roles (id) ON DELETE SET NULL,
    assignee_id     INTEGER REFERENCES users (id) ON DELETE SET NULL,
    -- The agent that holds the task, or the last that did.
    agent_id        INTEGER REFERENCES agents (id) ON DELETE SET NULL,
    -- Sent back from review, so agent_id is preferred for it.
    is_rework       INTEGER NOT NULL DEFAULT 0,
    -- Some of the title or description came through an API token.
    is_external     INTEGER NOT NULL,
    -- Counts edits, not moves through the queue.
    version         INTEGER NOT NULL DEFAULT 1,
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL,
    title           TEXT NOT NULL,
    blocked_reason  TEXT NOT NULL DEFAULT '',
    branch          TEXT NOT NULL DEFAULT '',
    pull_request    TEXT NOT NULL DEFAULT '',
    -- Last, so that lists need not read past it.
    description     TEXT NOT NULL,
    UNIQUE (project_id, number)
) STRICT;
CREATE INDEX tasks_queue ON tasks (project_id, is_rework, priority, number) WHERE status = 'queued';
CREATE INDEX tasks_open ON tasks (project_id, number) WHERE status NOT IN ('done', 'cancelled');
-- These two hold every column that lists filter by, so a filter that matches little reads no task.
CREATE INDEX tasks_by_number ON tasks (project_id, number, status, type, priority, role_id, assignee_id);
CREATE INDEX tasks_by_status ON tasks (project_id, status, number, type, priority, role_id, assignee_id);
CREATE INDEX tasks_by_assignee ON tasks (assignee_id, project_id, status, number) WHERE assignee_id IS NOT NULL;

CREATE VIRTUAL TABLE task_words USING fts4(content="tasks", title, description, tokenize=unicode61);
-- +goose StatementBegin
CREATE TRIGGER task_words_insert AFTER INSERT ON tasks BEGIN
    INSERT INTO task_words (docid, title, description) VALUES (new.id, new.title, new.description);
END;
CREATE TRIGGER task_words_before_update BEFORE UPDATE OF title, description ON tasks BEGIN
    DELETE FROM task_words WHERE docid = old.id;
END;
CREATE TRIGGER task_words_after_update AFTER UPDATE OF title, description ON tasks BEGIN
    INSERT INTO task_words (docid, title, description) VALUES (new.id, new.title, new.description);
END;
CREATE TRIGGER task_words_delete BEFORE DELETE ON tasks BEGIN
    DELETE FROM task_words WHERE docid = old.id;
END;
-- +goose StatementEnd

CREATE TABLE blockers (
    task_id    INTEGER NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    blocker_id INTEGER NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    PRIMARY KEY (task_id, blocker_id)
) STRICT;
CREATE INDEX blockers_by_blocker ON blockers (blocker_id);

-- A task as lists show it.
CREATE VIEW task_rows AS
SELECT tasks.id, tasks.project_id, tasks.number, tasks.status, tasks.priority, tasks.type, tasks.title,
       tasks.role_id, tasks.assignee_id, tasks.updated_at, tasks.blocked_reason,
       CAST(coalesce(roles.name, '') AS TEXT) AS role,
       CAST(coalesce(users.name, '') AS TEXT) AS assignee,
       CAST(coalesce(users.email, '') AS TEXT) AS assignee_email,
       CAST(coalesce(agents.name, '') AS TEXT) AS agent,
       -- The numbers of the unfinished tasks that block it, with commas between.
       CAST(coalesce((
           SELECT group_concat(blocker.number) FROM blockers JOIN tasks AS blocker ON blocker.id = blockers.blocker_id
           WHERE blockers.task_id = tasks.id AND blocker.status NOT IN ('done', 'cancelled')
       ), '') AS TEXT) AS open_blockers
FROM tasks
LEFT JOIN roles ON roles.id = tasks.role_id
LEFT JOIN users ON users.id = tasks.assignee_id
LEFT JOIN agents ON agents.id = tasks.agent_id;

-- One conversation's hold on a task. It is live until ending is set.
CREATE TABLE claims (
    id           INTEGER PRIMARY KEY,
    task_id      INTEGER NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    agent_id     INTEGER NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    conversation TEXT NOT NULL,
    ending       TEXT NOT NULL DEFAULT '' CHECK (ending IN ('', 'reported', 'released', 'lapsed', 'taken')),
    -- Counts towards the attempts after which the task goes to a person.
    is_failed    INTEGER NOT NULL DEFAULT 0,
    started_at   INTEGER NOT NULL,
    -- When the lease runs out; once the claim has ended, when it did.
    ends_at      INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX claims_live_by_task ON claims (task_id) WHERE ending = '';
-- With ending as a column too, the planner prefers it to an index of all the agent's claims.
CREATE INDEX claims_live_by_agent ON claims (agent_id, ending, conversation) WHERE ending = '';
CREATE INDEX claims_by_task ON claims (task_id);

CREATE TABLE feed (
    id          INTEGER PRIMARY KEY,
    task_id     INTEGER NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    kind        TEXT NOT NULL,
    actor       TEXT NOT NULL,
    -- Set when the actor was an agent.
    agent_id    INTEGER,
    is_external INTEGER NOT NULL,
    -- The question or approval that the entry is about.
    subject_id  INTEGER,
    field       TEXT NOT NULL,
    old_value   TEXT NOT NULL,
    new_value   TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    body        TEXT NOT NULL
) STRICT;
CREATE INDEX feed_by_task ON feed (task_id);

CREATE TABLE questions (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id     INTEGER NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    task_id        INTEGER NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    agent_id       INTEGER NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    to_user_id     INTEGER REFERENCES users (id) ON DELETE SET NULL,
    to_role_id     INTEGER REFERENCES roles (id) ON DELETE SET NULL,
    state          TEXT NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'answered', 'closed')),
    is_blocking    INTEGER NOT NULL,
    is_file_wanted INTEGER NOT NULL,
    -- The answer came through a chat app.
    is_external    INTEGER NOT NULL DEFAULT 0,
    created_at     INTEGER NOT NULL,
    settled_at     INTEGER,
    settled_by     TEXT NOT NULL DEFAULT '',
    option_list    TEXT NOT NULL,
    body           TEXT NOT NULL,
    answer         TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX questions_open ON questions (project_id) WHERE state = 'open';
CREATE INDEX questions_by_project ON questions (project_id);
CREATE INDEX questions_by_task ON questions (task_id);

-- The people whom a question is addressed to, among the project's present members.
CREATE VIEW question_addressees AS
SELECT questions.id AS question_id, project_members.user_id AS user_id
FROM questions
JOIN project_members ON project_members.project_id = questions.project_id
WHERE project_members.user_id = questions.to_user_id OR EXISTS (
    SELECT 1 FROM member_roles
    WHERE member_roles.role_id = questions.to_role_id AND member_roles.user_id = project_members.user_id
);

CREATE VIEW question_rows AS
SELECT questions.id, questions.project_id, questions.task_id, questions.state, questions.is_blocking,
       questions.is_file_wanted, questions.is_external, questions.created_at, questions.settled_at,
       questions.settled_by, questions.option_list, questions.body, questions.answer,
       tasks.number AS task_number, tasks.title AS task_title, agents.name AS agent,
       CAST(coalesce(users.name, roles.name, '') AS TEXT) AS addressed_to,
       CAST((
           SELECT json_group_array(CAST(user_id AS TEXT)) FROM question_addressees WHERE question_id = questions.id
       ) AS TEXT) AS addressee_list
FROM questions
JOIN tasks ON tasks.id = questions.task_id
JOIN agents ON agents.id = questions.agent_id
LEFT JOIN users ON users.id = questions.to_user_id
LEFT JOIN roles ON roles.id = questions.to_role_id;

CREATE TABLE documents (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    kind       TEXT NOT NULL CHECK (kind IN ('text', 'file', 'path')),
    version    INTEGER NOT NULL DEFAULT 1,
    updated_at INTEGER NOT NULL,
    updated_by TEXT NOT NULL,
    title      TEXT NOT NULL,
    path       TEXT NOT NULL,
    body       TEXT NOT NULL
) STRICT;
CREATE INDEX documents_by_project ON documents (project_id);

-- An upload belongs to one task, answer or document.
CREATE TABLE files (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id  INTEGER NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    task_id     INTEGER REFERENCES tasks (id) ON DELETE CASCADE,
    question_id INTEGER REFERENCES questions (id) ON DELETE CASCADE,
    document_id INTEGER REFERENCES documents (id) ON DELETE CASCADE,
    name        TEXT NOT NULL,
    size        INTEGER NOT NULL,
    created_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX files_by_task ON files (task_id) WHERE task_id IS NOT NULL;
CREATE INDEX files_by_question ON files (question_id) WHERE question_id IS NOT NULL;
CREATE INDEX files_by_document ON files (document_id) WHERE document_id IS NOT NULL;

CREATE TABLE file_contents (
    file_id INTEGER PRIMARY KEY REFERENCES files (id) ON DELETE CASCADE,
    content BLOB NOT NULL
) STRICT;

CREATE TABLE notes (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    version    INTEGER NOT NULL DEFAULT 1,
    updated_at INTEGER NOT NULL,
    updated_by TEXT NOT NULL,
    body       TEXT NOT NULL
) STRICT;
CREATE INDEX notes_by_project ON notes (project_id);

-- Writes that carried an idempotency key, so that a retry changes nothing.
CREATE TABLE receipts (
    token_id     INTEGER NOT NULL REFERENCES tokens (id) ON DELETE CASCADE,
    request_key  TEXT NOT NULL,
    request_hash BLOB NOT NULL,
    -- The task or question that the write made or concerned.
    result_id    INTEGER,
    created_at   INTEGER NOT NULL,
    PRIMARY KEY (token_id, request_key)
) STRICT;
CREATE INDEX receipts_by_age ON receipts (created_at);
