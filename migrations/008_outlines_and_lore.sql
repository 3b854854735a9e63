BEGIN IMMEDIATE;

-- A turn's state and its parent's, less what they share. One that is missing is made again when it is next read.
CREATE TABLE outline (
    turn_id TEXT PRIMARY KEY,
    parent_id TEXT,
    body BLOB NOT NULL -- compressed JSON
);
CREATE INDEX outline_by_parent ON outline (parent_id);

-- Whatever rewrites a state, such as /forget-me or a migration, leaves none of its old words in an outline.
CREATE TRIGGER state_rewritten AFTER UPDATE OF state ON turn
BEGIN
    DELETE FROM outline WHERE turn_id = old.id OR parent_id = old.id;
END;

-- The worlds whose lore is not all indexed yet.
CREATE TABLE lore_backlog (
    hash TEXT PRIMARY KEY,
    indexed INTEGER NOT NULL -- how many of its passages are
);

PRAGMA user_version = 8;
COMMIT;
