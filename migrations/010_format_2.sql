BEGIN IMMEDIATE;

-- States and records get ids, places and audiences. The functions are in bot/store/format_2.py.
CREATE TEMP TABLE atlas AS SELECT hash, format_2_atlas(body) AS names FROM world;

UPDATE turn SET (record, state) = (
    SELECT format_2_record(turn.record, names), format_2_state(turn.state, names)
    FROM campaign JOIN atlas ON hash = world_hash WHERE campaign.id = turn.campaign_id
);

DROP TABLE atlas;
DELETE FROM outline; -- each is made again when it is next read

PRAGMA user_version = 10;
COMMIT;
