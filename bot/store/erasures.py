"""What /forget-me does to the file: the one exception to appended history. Each step is short, and can be repeated."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bot.store.database import Database
from bot.store.indexing import reindex_turn
from bot.store.memory import MAX_TRIES, drop_retellings
from bot.store.pacing import Pace, pages
from bot.store.packing import pack, unpack
from bot.store.records import Turn
from bot.text.card import Card

PAGE = 20  # rows
MERGED_PAGES = 100  # of the index, in one step
MAX_COMPACTED = 50 * 10**6  # bytes. Every table waits while the file is rewritten, so a larger one is left as it is
MAX_MERGES = 100_000  # steps, after which the rest is done in one


class Erasure(NamedTuple):
    """One player, in one channel. With no `user_id`, only the file is left to clean."""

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
        async with self._database.read() as db:
            return [(row[0], row[1]) for row in await db.execute_fetchall(query, (user_id,))]

    async def begin(self, user_id: str, channel_ids: Sequence[str]) -> None:
        async with self._database.write() as db:
            rows = [(user_id, channel_id) for channel_id in channel_ids]
            await db.executemany("INSERT INTO erasure (user_id, channel_id) VALUES (?, ?)", rows)

    async def unfinished(self) -> list[Erasure]:
        async with self._database.read() as db:
            rows = await db.execute_fetchall("SELECT id, user_id, channel_id, traces FROM erasure ORDER BY id")
        return [Erasure(row[0], row[1], row[2], unpack(row[3]) if row[3] else "") for row in rows]

    async def keep_traces(self, erasure: Erasure, traces: str) -> None:
        async with self._database.write() as db:
            await db.execute("UPDATE erasure SET traces = ? WHERE id = ?", (pack(traces), erasure.id))

    async def replace_turns(self, campaign_id: str, turns: Sequence[Turn]) -> None:
        """Store new records and states under the same ids, and index them afresh."""
        packed = [(pack(turn.record.model_dump_json()), pack(turn.state.model_dump_json()), turn.id) for turn in turns]
        async with self._database.write() as db:
            await db.executemany("UPDATE turn SET record = ?, state = ? WHERE id = ?", packed)
            for turn in (turn for turn in turns if turn.kind != "classic"):
                [(serial,)] = await db.execute_fetchall("SELECT serial FROM turn WHERE id = ?", (turn.id,))
                await reindex_turn(db, campaign_id, serial, turn)

    async def drop_derived(self, campaign_id: str, since: float) -> None:
        """The summaries and chapters that read a turn made at `since` or later, and the pictures.

        The bard is not asked to write an archived campaign's chapters again.
        """
        async with self._database.write() as db:
            await drop_retellings(db, campaign_id, since)
            await db.execute(
                "UPDATE chapter SET tries = ?1 WHERE campaign_id = ?2 AND text = ''"
                " AND NOT (SELECT live FROM campaign WHERE id = ?2)",
                (MAX_TRIES, campaign_id),
            )
            await db.execute("DELETE FROM picture WHERE campaign_id = ?", (campaign_id,))

    async def reword_retellings(self, campaign_id: str, reword: Callable[[str], str]) -> None:
        for table, column in (("summary", "text"), ("chapter", "title"), ("chapter", "text")):
            await self._reword(table, column, campaign_id, reword)

    async def reword_cards(self, campaign_id: str, reword: Callable[[Card], Card]) -> None:
        """Those that have yet to reach the channel."""

        def reworded(stored: str) -> str:
            return reword(Card.model_validate_json(stored)).model_dump_json(exclude_defaults=True)

        await self._reword("outbox", "card", campaign_id, reworded)

    async def conclude(self, erasure: Erasure) -> None:
        async with self._database.write() as db:
            await db.execute("UPDATE erasure SET user_id = '', traces = NULL WHERE id = ?", (erasure.id,))

    async def clean_file(self) -> bool:
        """Rid the index and the log of what concluded erasures deleted. False if another program is in the way."""
        concluded = [(erasure.id,) for erasure in await self.unfinished() if not erasure.user_id]
        if not concluded:
            return True
        await self._merge_index()
        await self._compact()
        if not await self._database.truncate_log():
            return False
        async with self._database.write() as db:
            await db.executemany("DELETE FROM erasure WHERE id = ?", concluded)
        return True

    async def _merge_index(self) -> None:
        """FTS5's `optimize`, in steps: a merge by a negative number begins it, and positive ones carry it on."""
        command, pace = "INSERT INTO recall (recall, rank) VALUES (?, ?)", Pace()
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
        async with self._database.write() as db:
            await db.execute("INSERT INTO recall (recall) VALUES ('optimize')")

    async def _compact(self) -> None:
        """`secure_delete` misses the stale copy that SQLite may leave in a page when it moves a row to another."""
        [(size,)] = await self._database.rows("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        if size <= MAX_COMPACTED:
            async with self._database.write() as db:
                await db.commit()  # VACUUM needs the connection, but no transaction
                await db.execute("VACUUM")

    async def _reword(self, table: str, column: str, campaign_id: str, reword: Callable[[str], str]) -> None:
        """Only our own table and column names are ever put into the statements."""
        # The outbox is indexed only by channel.
        channel = "AND channel_id = (SELECT channel_id FROM campaign WHERE id = ?1)" if table == "outbox" else ""
        query = f"SELECT rowid, {column} FROM {table} WHERE campaign_id = ?1 AND {column} IS NOT NULL {channel}"
        async with self._database.read() as db:
            rows = [*await db.execute_fetchall(query, (campaign_id,))]
        pace = Pace()
        for page in pages(rows, PAGE):
            if changed := [(new, rowid, old) for rowid, old in page if (new := reword(old)) != old]:
                async with self._database.write() as db:
                    await db.executemany(f"UPDATE {table} SET {column} = ? WHERE rowid = ? AND {column} = ?", changed)
            await pace.breathe()
