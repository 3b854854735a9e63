BEGIN IMMEDIATE;

-- The /forget-me requests that this database has taken up. bot/store/forgotten.py keeps them in a file too, and one
-- that is only there is newer than the database. `who` is a user's fingerprint or, from an older release, their seat.
CREATE TABLE forgotten (
    who TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (who, at)
) WITHOUT ROWID;

INSERT INTO forgotten
SELECT campaign.id || '/' || hero, CAST(max(active_at, turn.created_at) AS INTEGER) + 1
FROM seat JOIN campaign ON campaign.id = seat.campaign_id JOIN turn ON turn.id = head_id WHERE user_id = '';

-- The fingerprint of whoever asked an /ooc question.
ALTER TABLE payload ADD COLUMN asker TEXT NOT NULL DEFAULT '';
CREATE INDEX payload_by_asker ON payload (asker) WHERE asker != '';

-- /forget-me has to tell whether a pin is older than a hero's name.
CREATE TRIGGER pin_dated AFTER INSERT ON note WHEN new.kind = 'pin' AND new.turn_id = ''
BEGIN
    UPDATE note SET turn_id = (SELECT head_id FROM campaign WHERE id = new.campaign_id) WHERE rowid = new.rowid;
END;

-- An erasure that is under way searches again, by today's rules.
UPDATE erasure SET traces = NULL;

PRAGMA user_version = 9;
COMMIT;
