"""What each public message should show, and how far that has got."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection, Row
from typing import Literal, NamedTuple

from bot.store.database import Database
from bot.text.card import Card

OLDEST = """
    SELECT outbox.*, guild_id, language FROM outbox JOIN campaign ON campaign.id = campaign_id
    WHERE outbox.channel_id = ? AND card IS NOT NULL ORDER BY serial LIMIT 1
"""


@dataclass
class Post:
    """A card on its way to a channel, as one message or, when it is long, several."""

    key: str
    channel_id: str
    card: Card
    digest: str
    begun: int  # sends begun; one more than `sent` means that the last may or may not have arrived
    sent: int
    message_ids: list[str]
    pings: tuple[str, ...] = ()  # users' ids
    campaign_id: str = ""
    guild_id: str = ""
    language: str = ""
    noted: bool = False  # its first send is stored as begun, and has surely not been made


class Taken(NamedTuple):
    """A channel's oldest waiting post, as it was before its first send was `noted`."""

    row: Row
    noted: bool


def take_next(db: Connection, channel_id: str) -> Taken | None:
    """The sender's first steps, for a transaction that is being made anyway. The sender must be idle, and stay so."""
    for row in db.execute(OLDEST, (channel_id,)).fetchall():
        if unsent := row["message_ids"] == "[]" and row["begun"] == row["sent"]:
            db.execute("UPDATE outbox SET begun = begun + 1 WHERE key = ?", (row["key"],))
        return Taken(row, unsent)
    return None


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def next(self, channel_id: str, taken: Taken | None = None) -> Post | None:
        """The oldest post that its message does not show yet."""
        for row in [taken.row] if taken else await self._database.rows(OLDEST, (channel_id,)):
            card, ids = Card.model_validate_json(row["card"]), json.loads(row["message_ids"])
            post = Post(row["key"], channel_id, card, row["digest"], row["begun"], row["sent"], ids)
            post.campaign_id, post.guild_id, post.language = row["campaign_id"], row["guild_id"], row["language"]
            if taken and taken.noted:
                post.begun, post.noted = post.begun + 1, True
            if card.ping:
                seats = "SELECT hero, user_id FROM seat WHERE campaign_id = ? AND user_id != ''"
                users = await self._database.rows(seats, (row["campaign_id"],))
                post.pings = tuple(user for hero, user in users if hero in card.ping)
            return post
        return None

    async def note(self, post: Post, delivered: bool = False) -> bool:
        """Store a post's progress. It counts as delivered only if its card has not changed meanwhile.

        Returns whether the channel has any post yet to show.
        """
        # A power cut may take back the last note. The message still bears its tag then, and is found as after a crash.
        # But a new message whose card has changed is about to lose its tag to an edit, so that note waits for the disk.
        if delivered and (more := await self._note(post, delivered, durable=False)) is not None:
            return more
        return bool(await self._note(post, delivered, durable=True))

    async def _note(self, post: Post, delivered: bool, durable: bool) -> bool | None:
        """None if nothing was stored."""
        statement = """
            UPDATE outbox SET begun = ?1, sent = ?2, message_ids = ?3,
                card = CASE WHEN ?4 AND digest = ?5 THEN NULL ELSE card END
            WHERE key = ?6 AND (?7 OR digest = ?5 OR sent = ?2)
        """
        values = (post.begun, post.sent, json.dumps(post.message_ids), delivered, post.digest, post.key, durable)

        def update(db: Connection) -> bool | None:
            if not db.execute(statement, values).rowcount:
                return None
            waiting = "SELECT 1 FROM outbox WHERE channel_id = ? AND card IS NOT NULL LIMIT 1"
            return bool(db.execute(waiting, (post.channel_id,)).fetchall())

        return await self._database.change(update, durable)

    async def drop(self, channel_id: str) -> None:
        """Give up on whatever a channel has yet to show."""
        await self._database.execute(
            "UPDATE outbox SET card = NULL WHERE channel_id = ? AND card IS NOT NULL", (channel_id,)
        )

    async def channels(self, guild_id: str | None = None) -> dict[str, str]:
        """The channels of one server, or of all, with a live campaign or something to post, and each one's server."""
        query = f"""
            SELECT channel_id, guild_id FROM campaign WHERE {"1" if guild_id is None else "guild_id = :guild"}
            AND (live OR id IN (SELECT campaign_id FROM outbox WHERE card IS NOT NULL))
        """
        return {row[0]: row[1] for row in await self._database.rows(query, {"guild": guild_id})}

    async def posts_of(self, turn_ids: Sequence[str], kind: Literal["scene", "fight"]) -> list[str]:
        """The keys of every message that shows one of these story turns, or else a fight that it began and has left."""
        query = """
            SELECT key FROM outbox WHERE (card IS NOT NULL OR message_ids != '[]') AND key IN (
                SELECT post FROM turn WHERE :kind = 'scene' AND id IN (SELECT value FROM json_each(:turns))
                UNION
                SELECT key FROM former_post WHERE kind = :kind AND turn_id IN (SELECT value FROM json_each(:turns))
            ) ORDER BY serial
        """
        return [row[0] for row in await self._database.rows(query, {"kind": kind, "turns": json.dumps(turn_ids)})]

    async def message_ids(self, key: str) -> list[str]:
        rows = await self._database.rows("SELECT message_ids FROM outbox WHERE key = ?", (key,))
        return next((json.loads(row[0]) for row in rows), [])
