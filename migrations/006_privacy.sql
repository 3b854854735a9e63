BEGIN IMMEDIATE;

-- A /forget-me that is under way, for one channel's campaigns. Start-up does again whatever is left here.
CREATE TABLE erasure (
    id INTEGER PRIMARY KEY,
    user_id TEXT NOT NULL, -- emptied with `traces`, once only the file itself is left to clean
    channel_id TEXT NOT NULL,
    traces BLOB -- compressed JSON: what to look for, which half-rewritten turns no longer tell
);

-- How many of a campaign's payloads were deleted, and why.
CREATE TABLE payload_gap (
    campaign_id TEXT NOT NULL REFERENCES campaign (id),
    cause TEXT NOT NULL,
    calls INTEGER NOT NULL,
    untidy INTEGER NOT NULL, -- whether `prompt_text` may hold messages that only they referred to
    PRIMARY KEY (campaign_id, cause)
);

PRAGMA user_version = 6;
COMMIT;
