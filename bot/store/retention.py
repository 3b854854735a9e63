"""Deleting payloads, and then the messages that only they referred to. Each step is a short transaction."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from sqlite3 import Row
from typing import Literal

from bot.store.database import Database
from bot.store.pacing import WorkPacer, pages
from bot.store.packing import unpack

Cause = Literal["expired", "forgotten"]
BATCH = 50  # rows

# Ids rise with time, so the search ends at the first call that is young. One dated in the future does not end it.
EXPIRED = """
    SELECT id FROM payload WHERE created_at < :before AND id <= coalesce(
        (SELECT id FROM payload WHERE created_at BETWEEN :before AND :now ORDER BY id LIMIT 1),
        (SELECT max(id) FROM payload)
    ) ORDER BY id LIMIT :most
"""
MOST_EXPIRED = 100 * BATCH  # found by one search
# An older release stored an /ooc question with no asker, so it may be theirs from before they joined.
CONCERNED = """
    SELECT id FROM payload WHERE campaign_id = :campaign AND ((source = 'ooc' AND asker = '') OR created_at >= min(
        :since, coalesce((SELECT min(created_at) FROM payload WHERE variant_id = :turn AND :turn != ''), :since)
    ))
"""
LAYOUTS = f"SELECT id, layout FROM payload WHERE campaign_id = ? AND id > ? ORDER BY id LIMIT {BATCH}"
LISTED = "(SELECT value FROM json_each(?))"


def _mark(rows: Iterable[Row], after: int, used: set[str]) -> int:
    """Add the messages of some payloads to `used`. Returns the last one's id, or `after` if there are none."""
    last = after
    for payload, layout in rows:
        used.update(key for _, key in json.loads(unpack(layout))["messages"])
        last = payload
    return last


class Retention:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def gaps(self, campaign_id: str) -> dict[Cause, int]:
        """How many of a campaign's payloads are gone, by cause."""
        query = "SELECT cause, calls FROM payload_gap WHERE campaign_id = ? ORDER BY cause"
        return {row[0]: row[1] for row in await self._database.rows(query, (campaign_id,))}

    async def expire(self, before: float, now: float) -> int:
        """Delete every payload made before a time, and return how many there were."""
        count = 0
        while ids := await self._ids(EXPIRED, {"before": before, "now": now, "most": MOST_EXPIRED}):
            await self._delete(ids, "expired")
            count += len(ids)
        await self._tidy_all()
        return count

    async def forget_questions(self, asker: str) -> None:
        """Delete the questions of the user with this fingerprint, in every campaign."""
        async with self._database.write():  # behind any payloads that are queued to be stored
            pass
        ids = await self._ids("SELECT id FROM payload WHERE asker = :asker AND asker != ''", {"asker": asker})
        await self._delete(ids, "forgotten")
        await self._tidy_all()

    async def forget(self, campaign_id: str, since: float, turn_id: str = "") -> None:
        """Delete a campaign's payloads from a time on or, if that is earlier, from a turn's on."""
        async with self._database.write():  # behind any payloads that are queued to be stored
            pass
        ids = await self._ids(CONCERNED, {"campaign": campaign_id, "since": since, "turn": turn_id})
        await self._delete(ids, "forgotten")
        await self._tidy(campaign_id, WorkPacer())

    async def _ids(self, query: str, values: dict[str, object]) -> list[int]:
        return [row[0] for row in await self._database.rows(query, values)]

    async def _delete(self, ids: Sequence[int], cause: Cause) -> None:
        note = (
            "INSERT INTO payload_gap VALUES (?, ?, ?, 1)"
            " ON CONFLICT DO UPDATE SET calls = calls + excluded.calls, untidy = 1"
        )
        pace = WorkPacer()
        for page in pages(ids, BATCH):
            listed = (json.dumps(page),)
            async with self._database.write() as db:
                owners = await db.execute_fetchall(f"SELECT campaign_id FROM payload WHERE id IN {LISTED}", listed)
                counts = Counter(row[0] for row in owners)
                await db.executemany(note, [(campaign_id, cause, calls) for campaign_id, calls in counts.items()])
                await db.execute(f"DELETE FROM payload WHERE id IN {LISTED}", listed)
            await pace.breathe()

    async def _tidy_all(self) -> None:
        pace = WorkPacer()
        for (campaign_id,) in await self._database.rows("SELECT DISTINCT campaign_id FROM payload_gap WHERE untidy"):
            await self._tidy(campaign_id, pace)

    async def _tidy(self, campaign_id: str, pace: WorkPacer) -> None:
        """Delete the messages that no payload refers to, while new payloads may be taking them up again."""
        gaps, used, seen = await self.gaps(campaign_id), set[str](), 0
        stored = await self._database.rows("SELECT hash FROM prompt_text WHERE campaign_id = ?", (campaign_id,))
        while True:
            before, seen = seen, _mark(await self._database.rows(LAYOUTS, (campaign_id, seen)), seen, used)
            if seen == before:
                break
            await pace.breathe()
        for page in pages([key for (key,) in stored if key not in used], BATCH):
            async with self._database.write() as db:
                while (last := _mark(await db.execute_fetchall(LAYOUTS, (campaign_id, seen)), seen, used)) != seen:
                    seen = last
                unused = json.dumps([key for key in page if key not in used])
                await db.execute(
                    f"DELETE FROM prompt_text WHERE campaign_id = ? AND hash IN {LISTED}", (campaign_id, unused)
                )
            await pace.breathe()
        async with self._database.write() as db:  # a deletion meanwhile leaves it untidy
            statement = "UPDATE payload_gap SET untidy = 0 WHERE campaign_id = ? AND cause = ? AND calls = ?"
            await db.executemany(statement, [(campaign_id, cause, calls) for cause, calls in gaps.items()])
