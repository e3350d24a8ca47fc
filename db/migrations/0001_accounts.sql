-- Times are Unix milliseconds. Ids that the command log names are never reused.

-- +goose Up
CREATE TABLE server (
    id       INTEGER PRIMARY KEY CHECK (id = 1),
    -- The address that the server last ran at, for links that `belay setup` prints.
    url      TEXT NOT NULL,
    -- Signs the short-lived links to uploads.
    link_key BLOB NOT NULL
) STRICT;
INSERT INTO server (id, url, link_key) VALUES (1, '', randomblob(32));

CREATE TABLE users (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    email       TEXT NOT NULL UNIQUE,
    name        TEXT NOT NULL,
    -- Set while only an admin, who copied an invitation link, vouches for the address.
    is_unproven INTEGER NOT NULL DEFAULT 0,
    created_at  INTEGER NOT NULL
) STRICT;

CREATE TABLE sessions (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id     INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    secret_hash BLOB NOT NULL UNIQUE,
    user_agent  TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX sessions_by_user ON sessions (user_id);

-- The sign-in links that `belay setup` prints.
CREATE TABLE setup_links (
    secret_hash BLOB PRIMARY KEY NOT NULL,
    user_id     INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    expires_at  INTEGER NOT NULL
) STRICT;

-- A request to sign in by mail. Its link and code are made when the mail is sent.
CREATE TABLE sign_ins (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    email      TEXT NOT NULL,
    mark_hash  BLOB NOT NULL,
    link_hash  BLOB UNIQUE,
    code_hash  BLOB,
    tries      INTEGER NOT NULL DEFAULT 0,
    next_path  TEXT NOT NULL,
    -- The identity to link once the address is proven, if any.
    provider   TEXT NOT NULL,
    subject    TEXT NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX sign_ins_by_mark ON sign_ins (mark_hash);

-- A person's account at GitHub or Google.
CREATE TABLE identities (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id    INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    provider   TEXT NOT NULL,
    subject    TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    UNIQUE (provider, subject)
) STRICT;
CREATE INDEX identities_by_user ON identities (user_id);

-- One use of a limited allowance, which counts until it expires.
CREATE TABLE tallies (
    counter    TEXT NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX tallies_by_counter ON tallies (counter, expires_at);

-- What is to be sent. A row names its subject and holds no text, so no secret.
CREATE TABLE outbox (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    channel    TEXT NOT NULL,
    kind       TEXT NOT NULL,
    subject_id INTEGER,
    recipient  TEXT NOT NULL,
    attempts   INTEGER NOT NULL DEFAULT 0,
    failure    TEXT NOT NULL DEFAULT '',
    -- NULL once delivery was given up.
    due_at     INTEGER,
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX outbox_due ON outbox (channel, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX outbox_by_subject ON outbox (kind, subject_id);

CREATE TABLE orgs (
    id                INTEGER PRIMARY KEY AUTOINCREMENT,
    slug              TEXT NOT NULL UNIQUE,
    name              TEXT NOT NULL,
    -- The plan, which the operator sets: how many days of the log can be viewed
    -- (0 is all), and whether custom profiles can be made.
    log_days          INTEGER NOT NULL DEFAULT 0,
    is_custom_allowed INTEGER NOT NULL DEFAULT 1,
    created_at        INTEGER NOT NULL
) STRICT;

CREATE TABLE org_members (
    org_id  INTEGER NOT NULL REFERENCES orgs (id) ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    rank    TEXT NOT NULL CHECK (rank IN ('owner', 'admin', 'member')),
    PRIMARY KEY (org_id, user_id)
) STRICT;
CREATE INDEX org_members_by_user ON org_members (user_id);

CREATE TABLE projects (
    id                 INTEGER PRIMARY KEY AUTOINCREMENT,
    org_id             INTEGER NOT NULL REFERENCES orgs (id) ON DELETE CASCADE,
    prefix             TEXT NOT NULL,
    name               TEXT NOT NULL,
    -- The built-in trust profile that applies unless a custom one is assigned.
    level              TEXT NOT NULL CHECK (level IN ('strict', 'standard', 'full')),
    approval_minutes   INTEGER NOT NULL DEFAULT 15 CHECK (approval_minutes BETWEEN 1 AND 1440),
    is_expiry_allowing INTEGER NOT NULL DEFAULT 0,
    created_at         INTEGER NOT NULL,
    UNIQUE (org_id, prefix)
) STRICT;

CREATE TABLE project_members (
    project_id INTEGER NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    user_id    INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    PRIMARY KEY (project_id, user_id)
) STRICT;

-- Each project has one manager role, and the working roles that it names.
CREATE TABLE roles (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    name       TEXT NOT NULL COLLATE NOCASE,
    is_manager INTEGER NOT NULL DEFAULT 0,
    UNIQUE (project_id, name)
) STRICT;

CREATE TABLE member_roles (
    project_id INTEGER NOT NULL,
    user_id    INTEGER NOT NULL,
    role_id    INTEGER NOT NULL REFERENCES roles (id) ON DELETE CASCADE,
    PRIMARY KEY (role_id, user_id),
    FOREIGN KEY (project_id, user_id) REFERENCES project_members (project_id, user_id) ON DELETE CASCADE
) STRICT;
CREATE INDEX member_roles_by_member ON member_roles (project_id, user_id);

CREATE TABLE invitations (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    org_id      INTEGER NOT NULL REFERENCES orgs (id) ON DELETE CASCADE,
    inviter_id  INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    email       TEXT NOT NULL,
    rank        TEXT NOT NULL CHECK (rank IN ('owner', 'admin', 'member')),
    -- The role, and so the project, that the person starts in, if any.
    role_id     INTEGER REFERENCES roles (id) ON DELETE SET NULL,
    -- A link that went by mail alone proves the address. A copied one does not.
    is_mailed   INTEGER NOT NULL,
    secret_hash BLOB UNIQUE,
    expires_at  INTEGER NOT NULL,
    UNIQUE (email, org_id)
) STRICT;

-- Who sees which project: its members, and its organisation's owners and admins.
CREATE VIEW project_rights AS
SELECT projects.id AS project_id,
       org_members.user_id AS user_id,
       CAST(org_members.rank != 'member' AS BOOLEAN) AS is_admin,
       CAST(EXISTS (
           SELECT 1 FROM member_roles JOIN roles ON roles.id = member_roles.role_id
           WHERE member_roles.project_id = projects.id AND member_roles.user_id = org_members.user_id AND roles.is_manager
       ) AS BOOLEAN) AS is_manager
FROM projects
JOIN org_members ON org_members.org_id = projects.org_id
WHERE org_members.rank != 'member' OR EXISTS (
    SELECT 1 FROM project_members
    WHERE project_members.project_id = projects.id AND project_members.user_id = org_members.user_id
);

CREATE TABLE agents (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    owner_id   INTEGER NOT NULL REFERENCES users (id),
    name       TEXT NOT NULL,
    program    TEXT NOT NULL DEFAULT '',
    version    TEXT NOT NULL DEFAULT '',
    -- It took its last task while its hook was not running.
    is_hook_silent INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX agents_by_project ON agents (project_id);

-- An agent holds a role only while its owner does.
CREATE TABLE agent_roles (
    agent_id INTEGER NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    owner_id INTEGER NOT NULL,
    role_id  INTEGER NOT NULL,
    PRIMARY KEY (agent_id, role_id),
    FOREIGN KEY (role_id, owner_id) REFERENCES member_roles (role_id, user_id) ON DELETE CASCADE
) STRICT;
CREATE INDEX agent_roles_by_role ON agent_roles (role_id, owner_id);

-- An agent's token, or with no agent a person's. A revoked one is kept, so
-- that its bearer can be told why it stopped working.
CREATE TABLE tokens (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id  INTEGER NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    user_id     INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    agent_id    INTEGER REFERENCES agents (id) ON DELETE CASCADE,
    name        TEXT NOT NULL,
    secret_hash BLOB NOT NULL UNIQUE,
    created_at  INTEGER NOT NULL,
    seen_at     INTEGER,
    revoked_at  INTEGER
) STRICT;
CREATE UNIQUE INDEX tokens_live_by_agent ON tokens (agent_id) WHERE revoked_at IS NULL;

-- Changes to members, roles, tokens and profiles.
CREATE TABLE activity (
    id         INTEGER PRIMARY KEY,
    org_id     INTEGER NOT NULL REFERENCES orgs (id) ON DELETE CASCADE,
    project_id INTEGER,
    actor      TEXT NOT NULL,
    summary    TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX activity_by_org ON activity (org_id);
