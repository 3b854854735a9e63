BEGIN IMMEDIATE;

-- Z-machine story files. One is kept while a world or a campaign of its server names it.
CREATE TABLE program (
    guild_id TEXT NOT NULL,
    hash TEXT NOT NULL, -- SHA-256
    body BLOB NOT NULL,
    PRIMARY KEY (guild_id, hash)
);
ALTER TABLE server_world ADD COLUMN program TEXT NOT NULL DEFAULT '';
ALTER TABLE campaign ADD COLUMN program TEXT NOT NULL DEFAULT '';

PRAGMA user_version = 12;
COMMIT;
