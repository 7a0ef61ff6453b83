-- Times are milliseconds since 1970. A person is known by their id, and a team by a student's id or a group's name.

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

-- An edition is an assignment's checks as they were at one time. They lie in the folder editions/KEY.
CREATE TABLE editions (
    key TEXT PRIMARY KEY,
    materials TEXT NOT NULL
) STRICT;

CREATE TABLE assignments (
    name TEXT PRIMARY KEY,
    edition TEXT NOT NULL REFERENCES editions,
    proposed TEXT REFERENCES editions,
    published INTEGER
) STRICT;

-- Whom each person has handed in with. A later change of the roster does not move them.
CREATE TABLE members (
    assignment TEXT NOT NULL,
    person TEXT NOT NULL,
    team TEXT NOT NULL,
    PRIMARY KEY (assignment, person)
) STRICT;
CREATE INDEX members_by_team ON members (assignment, team);

CREATE TABLE attempts (
    receipt INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment TEXT NOT NULL REFERENCES assignments,
    team TEXT NOT NULL,
    sender TEXT NOT NULL,
    at INTEGER NOT NULL,
    received TEXT NOT NULL,
    upload TEXT NOT NULL,
    files TEXT NOT NULL,
    names TEXT NOT NULL,
    is_chosen INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX attempts_by_team ON attempts (assignment, team, at);

CREATE TABLE results (
    attempt INTEGER NOT NULL REFERENCES attempts,
    edition TEXT NOT NULL REFERENCES editions,
    stage TEXT NOT NULL,
    outcome TEXT NOT NULL,
    -- Whether the grader failed in a check, and whether another try may give another verdict.
    is_faulty INTEGER NOT NULL,
    may_differ INTEGER NOT NULL,
    -- As in results.json, compressed with gzip.
    submission BLOB NOT NULL,
    UNIQUE (attempt, edition, stage)
) STRICT;

CREATE TABLE tokens (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    attempt INTEGER NOT NULL REFERENCES attempts,
    person TEXT NOT NULL,
    at INTEGER NOT NULL,
    answer TEXT,
    -- The hash of the files, if it cost a token.
    spent_on TEXT,
    -- The edition and the hash of the files, if it ran the release tests and revealed them.
    revealed_by TEXT,
    revealed_of TEXT
) STRICT;
CREATE INDEX tokens_by_attempt ON tokens (attempt);

CREATE TABLE questions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment TEXT NOT NULL,
    team TEXT NOT NULL,
    person TEXT NOT NULL,
    at INTEGER NOT NULL,
    text TEXT NOT NULL,
    answer TEXT,
    answered_by TEXT,
    answered_at INTEGER
) STRICT;

CREATE TABLE credentials (
    hash TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    person TEXT NOT NULL,
    expires INTEGER NOT NULL
) STRICT;
CREATE INDEX credentials_by_person ON credentials (person);

CREATE TABLE history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    who TEXT NOT NULL,
    assignment TEXT NOT NULL,
    team TEXT NOT NULL,
    what TEXT NOT NULL
) STRICT;
