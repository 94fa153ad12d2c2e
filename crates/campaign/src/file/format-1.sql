-- "Spel", so that a campaign can be told from any other SQLite file.
PRAGMA application_id = 1399874924;

-- The table as it stands. Two processes may set up a new file at once, hence IF NOT EXISTS.
CREATE TABLE IF NOT EXISTS record (
    key TEXT PRIMARY KEY,     -- character/ID, cast/ID, shared/SYSTEM, settings or rules
    value TEXT NOT NULL,      -- JSON; null once removed
    version INTEGER NOT NULL, -- the last entry that changed it
    head INTEGER NOT NULL     -- the last such entry that still stands, or 0
) STRICT;

CREATE TABLE IF NOT EXISTS entry (
    id INTEGER PRIMARY KEY,
    key TEXT,                 -- a retry with the same key gets this entry back
    seat INTEGER NOT NULL,    -- 0 for the GM
    character INTEGER,
    "cast" INTEGER,           -- the entry that began the cast that this is a step of
    public INTEGER NOT NULL,  -- whether players see any of it
    stands INTEGER NOT NULL,  -- 0 once undone, and for an undo itself
    story TEXT NOT NULL,      -- JSON: what happened
    changes TEXT NOT NULL     -- JSON: each value changed, before and after
) STRICT;
CREATE UNIQUE INDEX IF NOT EXISTS entry_by_key ON entry (seat, key) WHERE key IS NOT NULL;
CREATE INDEX IF NOT EXISTS entry_by_character ON entry (character) WHERE character IS NOT NULL;
CREATE INDEX IF NOT EXISTS entry_by_seat ON entry (seat) WHERE stands;

-- Every set of house rules that has been played under.
CREATE TABLE IF NOT EXISTS edition (id INTEGER PRIMARY KEY, layers TEXT NOT NULL) STRICT;

-- Access. None of it is logged or exported.
CREATE TABLE IF NOT EXISTS link (kind TEXT PRIMARY KEY, token TEXT NOT NULL) STRICT;
CREATE TABLE IF NOT EXISTS seat (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, token TEXT NOT NULL UNIQUE) STRICT;
CREATE TABLE IF NOT EXISTS owner (character INTEGER PRIMARY KEY, seat INTEGER NOT NULL) STRICT;
