-- One row for each transaction. A file that lacks a save which was seen in it has been swapped for another.
CREATE TABLE save (
    id INTEGER PRIMARY KEY,
    mark INTEGER NOT NULL, -- random
    era INTEGER NOT NULL   -- how often the whole story has been replaced, by an import or a restore
) STRICT;
INSERT INTO save VALUES (1, random(), 0);

CREATE INDEX entry_undone ON entry (id) WHERE NOT stands;

ALTER TABLE edition RENAME TO whole_edition;
CREATE TABLE edition (
    id INTEGER PRIMARY KEY,
    digest BLOB NOT NULL, -- of its layers
    layers TEXT,          -- JSON, for the newest alone
    edits TEXT            -- JSON, for the others: what the next one changed
) STRICT;
