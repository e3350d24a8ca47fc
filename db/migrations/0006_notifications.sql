-- +goose Up
-- Something that people are told. The outbox carries it to their contacts.
CREATE TABLE notices (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    -- A test has no project.
    project_id INTEGER REFERENCES projects (id) ON DELETE CASCADE,
    task_id    INTEGER,
    kind       TEXT NOT NULL,
    -- The approval, question or task whose fate settles the notice, if one does.
    subject_id INTEGER,
    created_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    -- When the project's managers are told too.
    widens_at  INTEGER,
    -- Empty until it is settled.
    outcome    TEXT NOT NULL DEFAULT '',
    headline   TEXT NOT NULL,
    detail     TEXT NOT NULL
) STRICT;
CREATE INDEX notices_open ON notices (subject_id, kind) WHERE subject_id IS NOT NULL AND outcome = '';
CREATE INDEX notices_widening ON notices (widens_at) WHERE widens_at IS NOT NULL;
CREATE INDEX notices_by_age ON notices (created_at);

CREATE VIEW notice_rows AS
SELECT notices.id, notices.project_id, notices.kind, notices.subject_id, notices.created_at, notices.expires_at,
       notices.outcome, notices.headline, notices.detail,
       CAST(coalesce(orgs.slug, '') AS TEXT) AS org_slug,
       CAST(coalesce(projects.prefix, '') AS TEXT) AS prefix,
       CAST(coalesce(projects.name, '') AS TEXT) AS project,
       CAST(coalesce(tasks.number, 0) AS INTEGER) AS task_number,
       CAST(coalesce(tasks.title, '') AS TEXT) AS task_title
FROM notices
LEFT JOIN projects ON projects.id = notices.project_id
LEFT JOIN orgs ON orgs.id = projects.org_id
LEFT JOIN tasks ON tasks.id = notices.task_id;

-- Whose notification centre a notice is in.
CREATE TABLE readers (
    user_id   INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    notice_id INTEGER NOT NULL REFERENCES notices (id) ON DELETE CASCADE,
    is_unread INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (user_id, notice_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX readers_by_notice ON readers (notice_id);
CREATE INDEX readers_unread ON readers (user_id, is_unread) WHERE is_unread = 1;

-- A way to reach a person, or a project's Slack channel.
CREATE TABLE contacts (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id    INTEGER REFERENCES users (id) ON DELETE CASCADE,
    project_id INTEGER UNIQUE REFERENCES projects (id) ON DELETE CASCADE,
    -- A device is told nothing once it has signed out.
    session_id INTEGER REFERENCES sessions (id) ON DELETE CASCADE,
    channel    TEXT NOT NULL,
    address    TEXT NOT NULL,
    -- What the person knows it by: a chat's name, or a device's user agent.
    label      TEXT NOT NULL DEFAULT '',
    -- What a device's messages are encrypted with.
    public_key TEXT NOT NULL DEFAULT '',
    auth_key   TEXT NOT NULL DEFAULT '',
    is_on      INTEGER NOT NULL DEFAULT 1,
    -- The last attempt, and why it failed if it did.
    tried_at   INTEGER,
    failure    TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE UNIQUE INDEX contacts_by_address ON contacts (channel, address) WHERE user_id IS NOT NULL;
CREATE INDEX contacts_by_user ON contacts (user_id);
CREATE INDEX contacts_by_session ON contacts (session_id) WHERE session_id IS NOT NULL;

-- A message in a chat that is to show a notice's outcome.
CREATE TABLE chat_messages (
    notice_id  INTEGER NOT NULL REFERENCES notices (id) ON DELETE CASCADE,
    contact_id INTEGER NOT NULL REFERENCES contacts (id) ON DELETE CASCADE,
    -- The chat app's name for the message; empty if it holds other notices too.
    reference  TEXT NOT NULL,
    PRIMARY KEY (notice_id, contact_id)
) STRICT;
CREATE INDEX chat_messages_by_contact ON chat_messages (contact_id, reference);

CREATE TABLE digest_times (
    user_id   INTEGER PRIMARY KEY REFERENCES users (id) ON DELETE CASCADE,
    hour      INTEGER NOT NULL DEFAULT 8 CHECK (hour BETWEEN 0 AND 23),
    -- Empty until the person's browser has told it.
    zone      TEXT NOT NULL DEFAULT '',
    is_chosen INTEGER NOT NULL DEFAULT 0
) STRICT;

-- One row for each person and day of their calendar, so no day has two digests.
CREATE TABLE digests (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id  INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    day      TEXT NOT NULL,
    since_at INTEGER NOT NULL,
    until_at INTEGER NOT NULL,
    UNIQUE (user_id, day)
) STRICT;

-- The key pair that push services know this server by. A new one would strand every device.
CREATE TABLE push_keys (
    id          INTEGER PRIMARY KEY CHECK (id = 1),
    public_key  TEXT NOT NULL,
    private_key TEXT NOT NULL
) STRICT;

INSERT INTO contacts (user_id, channel, address) SELECT id, 'email', email FROM users UNION ALL SELECT id, 'digest', email FROM users;
INSERT INTO digest_times (user_id) SELECT id FROM users;

-- +goose StatementBegin
CREATE TRIGGER mail_starts_on AFTER INSERT ON users BEGIN
    INSERT INTO contacts (user_id, channel, address) VALUES (new.id, 'email', new.email), (new.id, 'digest', new.email);
    INSERT INTO digest_times (user_id) VALUES (new.id);
END;
-- Until the address was proven, someone else may have held the account.
CREATE TRIGGER proof_unlinks_chats AFTER UPDATE OF is_unproven ON users WHEN old.is_unproven AND NOT new.is_unproven BEGIN
    DELETE FROM contacts WHERE user_id = new.id AND channel IN ('telegram', 'slack');
END;
-- +goose StatementEnd
