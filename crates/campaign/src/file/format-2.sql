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

ALTER TABLE seat ADD COLUMN ticket TEXT;     -- joining again with it gives this seat back
ALTER TABLE seat ADD COLUMN next_token TEXT; -- waits for the player's new phone

-- One row, which every screen of the GM's follows. It is neither logged nor exported.
CREATE TABLE gm_screen (in_secret INTEGER NOT NULL) STRICT;
INSERT INTO gm_screen VALUES (0);
