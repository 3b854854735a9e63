"""Reading back what was shown and sent. A long read goes a page at a time, and stops where it stood when it began."""

import json
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache, partial
from sqlite3 import Row
from typing import Any

from bot.game.state import State
from bot.store.database import Database, View
from bot.store.outlines import Outline, pack_outline, unpack_outline
from bot.store.pacing import WorkPacer, pages
from bot.store.packing import unpack
from bot.store.payloads import Heading, Span
from bot.store.records import Turn
from bot.store.turns import state_from, turn_from

PAGE = 20
CALLS = """
    SELECT payload.*, turn.number, turn.selected, outbox.message_ids
    FROM payload
    LEFT JOIN turn ON turn.id = payload.variant_id
    LEFT JOIN outbox ON outbox.key = turn.post
    WHERE payload.id IN (SELECT value FROM json_each(?)) ORDER BY payload.id
"""
TURNS = "SELECT turn.* FROM json_each(?) AS wanted JOIN turn ON serial = wanted.value ORDER BY wanted.key"
OUTLINES = """
    SELECT turn.id, turn.parent_id, depth, kind, source, original_id, record, created_at, selected, body
    FROM json_each(?) AS wanted JOIN turn ON serial = wanted.value LEFT JOIN outline ON turn_id = turn.id
    ORDER BY wanted.key
"""
STATES = """
    SELECT turn.id, turn.parent_id, parent.state AS old, turn.state AS new
    FROM turn LEFT JOIN turn AS parent ON parent.id = turn.parent_id WHERE turn.id = ?
"""
PATH = "SELECT serial FROM turn WHERE campaign_id = ? AND selected ORDER BY depth"
TREE = "SELECT serial FROM turn WHERE campaign_id = ? ORDER BY serial"
TEXTS = "SELECT hash, body FROM prompt_text WHERE campaign_id = ? AND hash IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Call:
    """One stored payload."""

    id: int
    heading: Heading
    messages: tuple[tuple[str, str], ...]  # roles with their contents
    spans: tuple[Span, ...]
    response: str | None  # None if the process stopped, or the model is still writing
    error: str
    usage: dict[str, Any]
    ops: list[dict[str, Any]]
    selected: bool  # its reply was used, in a turn on the selected path
    number: int | None  # of its story turn, if that was stored
    message_id: str | None

    def text_of(self, span: Span) -> str:
        return self.messages[span.message][1][span.start : span.end]


def _read_calls(campaign_id: str, ids: Sequence[object], db: View) -> tuple[dict[int, Row], dict[int, Any], list[Row]]:
    """Some payloads and their layouts, by id, and the packed messages that those refer to."""
    rows = {row["id"]: row for row in db.execute(CALLS, (json.dumps(ids),)).fetchall()}
    layouts = {key: json.loads(unpack(row["layout"])) for key, row in rows.items()}
    hashes = list({key for layout in layouts.values() for _, key in layout["messages"]})
    return rows, layouts, db.execute(TEXTS, (campaign_id, json.dumps(hashes))).fetchall()


def _call_from(row: Row, layout: Mapping[str, Any], texts: Mapping[str, str]) -> Call:
    return Call(
        id=row["id"],
        heading=Heading(**{field.name: row[field.name] for field in fields(Heading)}),
        messages=tuple((role, texts[key]) for role, key in layout["messages"]),
        spans=tuple(Span(*span) for span in layout["spans"]),
        response=None if row["response"] is None else unpack(row["response"]),
        error=row["error"],
        usage=json.loads(row["usage"]),
        ops=json.loads(row["ops"]),
        selected=bool(row["used"] and row["selected"]),
        number=row["number"],
        message_id=next(map(str, reversed(json.loads(row["message_ids"] or "[]"))), None),
    )


class Logs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def calls(self, campaign_id: str) -> AsyncIterator[Call]:
        """Every model call of a campaign, in order."""
        query = "SELECT id FROM payload WHERE campaign_id = ? ORDER BY id"
        return self._calls(campaign_id, query, campaign_id)

    async def calls_for(self, campaign_id: str, turn_id: str) -> list[Call]:
        query = "SELECT id FROM payload WHERE variant_id = ? ORDER BY id"
        return [call async for call in self._calls(campaign_id, query, turn_id)]

    async def tree(self, campaign_id: str) -> AsyncIterator[tuple[Turn, bool]]:
        """Every turn whole, oldest first, and whether it is on the selected path."""
        async for row in self._rows(TURNS, TREE, campaign_id):
            yield turn_from(row), bool(row["selected"])

    def outlined_tree(self, campaign_id: str) -> AsyncIterator[Outline]:
        return self._outlines(TREE, campaign_id)

    def outlined_path(self, campaign_id: str, backwards: bool = False) -> AsyncIterator[Outline]:
        """The selected path, from the root or back to it. An undo meanwhile cannot mix two branches."""
        return self._outlines(f"{PATH} DESC" if backwards else PATH, campaign_id)

    async def story_turn(self, campaign_id: str, number: int) -> Turn | None:
        """The selected telling of a story turn."""
        query = """
            SELECT * FROM turn INDEXED BY turn_by_number
            WHERE campaign_id = ? AND number = ? AND selected AND kind = 'story'
        """
        return next(map(turn_from, await self._database.rows(query, (campaign_id, number))), None)

    async def _pages(self, query: str, value: str) -> list[Sequence[int]]:
        keys = [row[0] for row in await self._database.rows(query, (value,))]
        return pages(keys, PAGE)

    async def _rows(self, rows: str, serials: str, campaign_id: str) -> AsyncIterator[Row]:
        pace = WorkPacer()
        for page in await self._pages(serials, campaign_id):
            for row in await self._database.rows(rows, (json.dumps(page),)):
                yield row
                await pace.breathe()

    async def _outlines(self, serials: str, campaign_id: str) -> AsyncIterator[Outline]:
        parse = lru_cache(maxsize=3)(state_from)  # each state is the next turn's parent's too
        async for row in self._rows(OUTLINES, serials, campaign_id):
            before, after = unpack_outline(row["body"] or await self._outline_again(row["id"], parse))
            yield Outline(turn_from(row, after), before, bool(row["selected"]))

    async def _outline_again(self, turn_id: str, parse: Callable[[bytes], State]) -> bytes:
        """For a turn from an older release, or a rewritten one. It is not kept if /forget-me has come in between."""
        [states] = await self._database.rows(STATES, (turn_id,))
        body = pack_outline(parse(states["old"]) if states["old"] else State(), parse(states["new"]))
        keep = f"INSERT OR IGNORE INTO outline SELECT id, parent_id, ? FROM ({STATES}) WHERE old IS ? AND new = ?"
        values = (body, turn_id, states["old"], states["new"])
        await self._database.execute(keep, values, durable=False)
        return body

    async def _calls(self, campaign_id: str, query: str, value: str) -> AsyncIterator[Call]:
        pace = WorkPacer()
        for ids in await self._pages(query, value):
            rows, layouts, bodies = await self._database.fetch(partial(_read_calls, campaign_id, ids))
            texts = {key: unpack(body) for key, body in bodies}
            for key, row in rows.items():
                yield _call_from(row, layouts[key], texts)
                await pace.breathe()
