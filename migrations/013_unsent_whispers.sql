BEGIN IMMEDIATE;

-- The story turn whose private results are being sent as follow-ups. A restart posts its button instead.
ALTER TABLE campaign ADD COLUMN unsent TEXT NOT NULL DEFAULT '';

PRAGMA user_version = 13;
COMMIT;
