BEGIN IMMEDIATE;

-- What the process must remember about itself, such as the shards that this file holds.
CREATE TABLE installation (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

PRAGMA user_version = 5;
COMMIT;
