BEGIN IMMEDIATE;

-- Messages that a story turn no longer names, but that are still in the channel: `scene` is an older copy of it, and
-- `fight` shows the fight that it began. A safety card and an undo have to reach them.
CREATE TABLE former_post (
    turn_id TEXT NOT NULL,
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (turn_id, key)
) WITHOUT ROWID;

CREATE TRIGGER scene_reposted AFTER UPDATE OF post ON turn WHEN old.post NOT IN ('', new.post)
BEGIN
    INSERT INTO former_post VALUES (old.id, old.post, 'scene') ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER fight_left AFTER UPDATE OF fight_post ON campaign WHEN old.fight_post NOT IN ('', new.fight_post)
BEGIN
    INSERT INTO former_post VALUES (old.story_id, old.fight_post, 'fight') ON CONFLICT DO NOTHING;
END;

PRAGMA user_version = 7;
COMMIT;
