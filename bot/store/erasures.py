"""What /forget-me does to the file: the one exception to appended history. Each step is short, and can be repeated."""

import asyncio
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from bot.store.database import Database
from bot.store.disk import drafts, forgotten
from bot.store.disk.forgotten import fingerprint
from bot.store.memory.indexing import reindex_turn
from bot.store.memory.summaries import MAX_TRIES
from bot.store.pacing import WorkPacer, pages
from bot.store.packing import pack, unpack
from bot.store.records import Turn
from bot.text.card import Card

PAGE = 20  # rows
MERGED_PAGES = 100  # of the index, in one step
MAX_COMPACTED = 50 * 10**6  # bytes. Every table waits while the file is rewritten, so a larger one is left as it is
MAX_MERGES = 100_000  # steps, after which the rest is done in one
OWE = "INSERT INTO erasure (user_id, channel_id) VALUES (?, ?)"
SEATS = """
    SELECT user_id, channel_id, campaign_id, hero, max(seen_at) OVER (PARTITION BY user_id, channel_id)
    FROM seat JOIN campaign ON campaign.id = campaign_id WHERE user_id != ''
"""
# Which of a campaign's summaries or chapters may have read the turn `told`. One on the selected path read no other.
READ_IT = """
    campaign_id = :campaign AND EXISTS (
        SELECT 1 FROM turn AS told, turn AS ending WHERE told.id = :turn AND ending.id = turn_id
            AND told.number BETWEEN {first} AND last
            AND told.serial <= ending.serial AND told.selected >= ending.selected
    )
"""


class Erasure(NamedTuple):
    """One player, in one channel.

    With no channel it is for their questions, and `user_id` is their fingerprint. With no `user_id`, only the file is
    left to clean.
    """

    id: int
    user_id: str
    channel_id: str
    traces: str


class Erasures:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def seated(self, user_id: str) -> list[tuple[str, str]]:
        """The id and channel of each campaign where a user has a seat, in any server, oldest first."""
        query = """
            SELECT id, channel_id FROM campaign WHERE id IN (SELECT campaign_id FROM seat WHERE user_id = ?)
            ORDER BY live, created_at, rowid
        """
        return [(row[0], row[1]) for row in await self._database.rows(query, (user_id,))]

    async def campaigns_of(self, user_id: str) -> int:
        """In how many campaigns a user has a seat or a stored question."""
        query = """
            SELECT campaign_id FROM seat WHERE user_id = ?
            UNION SELECT campaign_id FROM payload WHERE asker = ? AND asker != ''
        """
        return len(await self._database.rows(query, (user_id, fingerprint(user_id))))

    async def begin(self, user_id: str, now: float, owed: bool = True) -> None:
        """The list comes first: after a crash, `catch_up` finds the request there.

        A request is listed even when nothing is `owed` in this database, since a backup may hold more.
        """
        request = (fingerprint(user_id), math.ceil(now))
        channel_ids = {channel_id: None for _, channel_id in await self.seated(user_id)}
        await asyncio.to_thread(forgotten.add, self._database.path, [request])
        async with self._database.write() as db:
            await db.execute("INSERT OR IGNORE INTO forgotten VALUES (?, ?)", request)
            if owed:
                await db.executemany(OWE, [(request[0], ""), *((user_id, channel_id) for channel_id in channel_ids)])

    async def catch_up(self) -> bool:
        """At start-up, begin each listed request that this database is too old to know. Returns whether any is owed.

        A seat or a question that is newer than the request is of someone who came back, and stays.
        """
        path = self._database.path
        await asyncio.to_thread(drafts.clear, path)
        known = {(who, at) for who, at in await self._database.rows("SELECT who, at FROM forgotten")}
        await asyncio.to_thread(forgotten.add, path, known)
        missed = await asyncio.to_thread(forgotten.read, path) - known
        if not missed:
            return False
        latest = dict(sorted(missed))
        async with self._database.write() as db:
            asked = "SELECT asker, max(created_at) FROM payload WHERE asker != '' GROUP BY asker"
            owed = {(who, "") for who, at in await db.execute_fetchall(asked) if at <= latest.get(who, -1)}
            for user_id, channel_id, campaign_id, hero, seen_at in await db.execute_fetchall(SEATS):
                if any(seen_at <= latest.get(who, -1) for who in (fingerprint(user_id), f"{campaign_id}/{hero}")):
                    owed.add((user_id, channel_id))
            await db.executemany("INSERT OR IGNORE INTO forgotten VALUES (?, ?)", missed)
            await db.executemany(OWE, sorted(owed))
        return bool(owed)

    async def painted(self, campaign_id: str) -> set[str]:
        """The turns whose stored payloads show that a picture was painted for them."""
        query = "SELECT variant_id FROM payload WHERE campaign_id = ? AND source = 'art'"
        return {row[0] for row in await self._database.rows(query, (campaign_id,))}

    async def unfinished(self) -> list[Erasure]:
        rows = await self._database.rows("SELECT id, user_id, channel_id, traces FROM erasure ORDER BY id")
        return [Erasure(row[0], row[1], row[2], unpack(row[3]) if row[3] else "") for row in rows]

    async def keep_traces(self, erasure: Erasure, traces: str) -> None:
        await self._database.execute("UPDATE erasure SET traces = ? WHERE id = ?", (pack(traces), erasure.id))

    async def replace_turns(self, campaign_id: str, turns: Sequence[Turn]) -> None:
        """Store new records and states under the same ids, and index them afresh."""
        packed = [(pack(turn.record.model_dump_json()), pack(turn.state.model_dump_json()), turn.id) for turn in turns]
        async with self._database.write() as db:
            await db.executemany("UPDATE turn SET record = ?, state = ? WHERE id = ?", packed)
            for turn in (turn for turn in turns if turn.kind != "classic"):
                [(serial,)] = await db.execute_fetchall("SELECT serial FROM turn WHERE id = ?", (turn.id,))
                await reindex_turn(db, campaign_id, serial, turn)

    async def drop_derived(self, campaign_id: str, turn_ids: Sequence[str], places: Sequence[str]) -> None:
        """The summaries and chapters that read these turns, and the pictures of these places.

        The chapters are then owed again, but the bard is not asked to write an archived campaign's until it resumes.
        """
        told = [{"campaign": campaign_id, "turn": turn_id} for turn_id in turn_ids]
        tries = f"CASE WHEN (SELECT live FROM campaign WHERE id = :campaign) THEN 0 ELSE {MAX_TRIES} END"
        unwrite = f"UPDATE chapter SET title = '', text = '', tries = {tries} WHERE {READ_IT.format(first='first')}"
        async with self._database.write() as db:
            await db.executemany(f"DELETE FROM summary WHERE {READ_IT.format(first=0)}", told)
            await db.executemany(unwrite, told)
            pictures = [(campaign_id, place) for place in places]
            await db.executemany("DELETE FROM picture WHERE campaign_id = ? AND place = ?", pictures)

    async def owe_dropped_chapters(self, campaign_id: str) -> None:
        """For a campaign that comes out of the archive."""
        await self._database.execute("UPDATE chapter SET tries = 0 WHERE campaign_id = ? AND text = ''", (campaign_id,))

    async def reword_cards(self, campaign_id: str, reword: Callable[[Card], Card]) -> None:
        """Those that have yet to reach the channel."""

        def reworded(stored: str) -> str:
            return reword(Card.model_validate_json(stored)).model_dump_json(exclude_defaults=True)

        query = """
            SELECT serial, card FROM outbox WHERE campaign_id = ?1 AND card IS NOT NULL
                AND channel_id = (SELECT channel_id FROM campaign WHERE id = ?1)
        """  # the outbox is indexed only by channel
        pace = WorkPacer()
        for page in pages(await self._database.rows(query, (campaign_id,)), PAGE):
            if changed := [(new, serial, old) for serial, old in page if (new := reworded(old)) != old]:
                async with self._database.write() as db:
                    await db.executemany("UPDATE outbox SET card = ? WHERE serial = ? AND card = ?", changed)
            await pace.breathe()

    async def conclude(self, erasure: Erasure) -> None:
        await self._database.execute("UPDATE erasure SET user_id = '', traces = NULL WHERE id = ?", (erasure.id,))

    async def clean_file(self) -> bool:
        """Rid the index, the log and half-made backups of what was erased. False if another program is in the way."""
        concluded = [(erasure.id,) for erasure in await self.unfinished() if not erasure.user_id]
        if not concluded:
            return True
        await self._merge_index()
        await self._compact()
        if not await self._database.truncate_log() or not await asyncio.to_thread(drafts.clear, self._database.path):
            return False
        async with self._database.write() as db:
            await db.executemany("DELETE FROM erasure WHERE id = ?", concluded)
        return True

    async def _merge_index(self) -> None:
        """FTS5's `optimize`, in steps: a merge by a negative number begins it, and positive ones carry it on."""
        command, pace = "INSERT INTO recall (recall, rank) VALUES (?, ?)", WorkPacer()
        async with self._database.write() as db:
            await db.execute(command, ("usermerge", 2))  # or a few new segments could make a step do nothing
            await db.execute(command, ("merge", -MERGED_PAGES))
        for _ in range(MAX_MERGES):
            async with self._database.write() as db:
                [(before,)] = await db.execute_fetchall("SELECT total_changes()")
                await db.execute(command, ("merge", MERGED_PAGES))
                [(after,)] = await db.execute_fetchall("SELECT total_changes()")
            if after - before < 2:
                return
            await pace.breathe()
        await self._database.execute("INSERT INTO recall (recall) VALUES ('optimize')")

    async def _compact(self) -> None:
        """`secure_delete` misses the stale copy that SQLite may leave in a page when it moves a row to another."""
        [(size,)] = await self._database.rows("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        if size <= MAX_COMPACTED:
            async with self._database.write() as db:
                await db.commit()  # VACUUM needs the connection, but no transaction
                await db.execute("VACUUM")
