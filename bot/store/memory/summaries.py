"""Summaries and chapters. Each counts only while the turn that it names is on the selected path."""

from dataclasses import dataclass
from sqlite3 import Row
from typing import TypeVar

from bot.store.database import Database, View, Work

T = TypeVar("T")
MAX_TRIES = 5  # replies of no use, after which a chapter stays as it was played

CHAPTERS = """
    SELECT turn_id, chapter.number, first, last, title, text, cards, announced
    FROM chapter JOIN turn ON turn.id = turn_id WHERE chapter.campaign_id = ? AND selected
"""


@dataclass(frozen=True)
class Summary:
    """The story up to turn `last`. `cards` is how many safety cards had been played when it was read."""

    turn_id: str
    last: int
    text: str
    cards: int


@dataclass(frozen=True)
class Chapter:
    """Story turns `first` to `last`. It has no text until the bard has written it."""

    turn_id: str
    number: int
    first: int
    last: int
    title: str = ""
    text: str = ""
    cards: int = 0
    announced: bool = False


def read_summaries(db: View, campaign_id: str, limit: int, turn: int | None = None) -> list[Summary]:
    """Newest first. With `turn`, only those that were there before that story turn was."""
    query = """
        SELECT turn_id, last, text, cards FROM summary JOIN turn ON turn.id = turn_id
        WHERE summary.campaign_id = ?1 AND selected AND (?3 IS NULL OR written_in < ?3)
        ORDER BY last DESC, summary.rowid DESC LIMIT ?2
    """
    return [Summary(*row) for row in db.execute(query, (campaign_id, limit, turn)).fetchall()]


class Memory:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def fetch(self, work: Work[T]) -> T:
        """What `work` makes of one consistent view, in one trip to the database's thread however much it reads."""
        return await self._database.fetch(work)

    async def add_summary(self, campaign_id: str, summary: Summary, payload: int) -> None:
        statement = """
            INSERT INTO summary
            SELECT campaign.id, ?, ?, ?, ?, number FROM campaign JOIN turn ON turn.id = head_id
            WHERE campaign.id = ? AND EXISTS (SELECT 1 FROM payload WHERE id = ?)
        """
        async with self._database.write() as db:
            values = (summary.turn_id, summary.last, summary.text, summary.cards, campaign_id, payload)
            await db.execute(statement, values)
            await db.execute("UPDATE payload SET used = 1 WHERE id = ?", (payload,))

    async def chapters(self, campaign_id: str, limit: int = -1) -> list[Chapter]:
        """The last `limit` chapters, written or not, in order."""
        rows = await self._rows(f"{CHAPTERS} ORDER BY last DESC LIMIT ?", campaign_id, limit)
        return [Chapter(*row) for row in reversed(rows)]

    async def unwritten(self, campaign_id: str, limit: int) -> list[Chapter]:
        """In order, except that a chapter that has failed goes behind the others."""
        query = f"{CHAPTERS} AND text = '' AND tries < {MAX_TRIES} ORDER BY tries, last LIMIT ?"
        return [Chapter(*row) for row in await self._rows(query, campaign_id, limit)]

    async def behind(self) -> list[str]:
        """The campaigns with a chapter still to write or to announce, the most lately active first."""
        query = f"""
            SELECT DISTINCT campaign.id FROM chapter
            JOIN turn ON turn.id = turn_id JOIN campaign ON campaign.id = chapter.campaign_id
            WHERE selected AND json_extract(options, '$.bard') != 'off' AND tries < {MAX_TRIES}
                AND (text = '' OR (live AND NOT announced AND turn_id = story_id))
            ORDER BY active_at DESC
        """
        return [row[0] for row in await self._rows(query)]

    async def set_chapter(self, chapter: Chapter, payload: int | None = None) -> None:
        """A reply whose payload was deleted meanwhile, by /forget-me, is not kept."""
        statement = """
            UPDATE chapter SET title = ?1, text = ?2, cards = ?3, announced = 0
            WHERE turn_id = ?4 AND (?5 IS NULL OR EXISTS (SELECT 1 FROM payload WHERE id = ?5))
        """
        async with self._database.write() as db:
            await db.execute(statement, (chapter.title, chapter.text, chapter.cards, chapter.turn_id, payload))
            earlier = "UPDATE payload SET used = id IS ? WHERE variant_id = ? AND source = 'bard'"
            await db.execute(earlier, (payload, chapter.turn_id))

    async def note_announced(self, chapter: Chapter) -> None:
        await self._database.execute("UPDATE chapter SET announced = 1 WHERE turn_id = ?", (chapter.turn_id,))

    async def note_failure(self, chapter: Chapter) -> None:
        await self._database.execute("UPDATE chapter SET tries = tries + 1 WHERE turn_id = ?", (chapter.turn_id,))

    async def _rows(self, query: str, *values: object) -> list[Row]:
        return await self._database.rows(query, values)
