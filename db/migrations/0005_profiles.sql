-- +goose Up
-- An organisation's custom trust profiles.
CREATE TABLE profiles (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    org_id     INTEGER NOT NULL REFERENCES orgs (id) ON DELETE CASCADE,
    version    INTEGER NOT NULL DEFAULT 1,
    updated_by TEXT NOT NULL,
    updated_at INTEGER NOT NULL,
    -- The profile as agents are sent it, name included, in JSON.
    rules      TEXT NOT NULL
) STRICT;
CREATE INDEX profiles_by_org ON profiles (org_id);

-- The projects that work under a custom profile. Deleting a profile does not
-- cascade, since that would change a project's rules unasked.
CREATE TABLE project_profiles (
    project_id INTEGER PRIMARY KEY REFERENCES projects (id) ON DELETE CASCADE,
    profile_id INTEGER NOT NULL REFERENCES profiles (id)
) STRICT;
CREATE INDEX project_profiles_by_profile ON project_profiles (profile_id);
