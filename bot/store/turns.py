"""The tree of turns, and the path through it that is selected."""

from collections.abc import AsyncIterator, Mapping, Sequence
from sqlite3 import Connection, Row
from weakref import WeakValueDictionary

from bot.game.state import State
from bot.store.database import Database, View
from bot.store.memory.indexing import index_turn
from bot.store.outlines import pack_outline
from bot.store.packing import pack, unpack
from bot.store.records import Record, Turn

PAGE = 25
ROUNDS_SHOWN = 6
_in_use: WeakValueDictionary[tuple[object, ...], Turn] = WeakValueDictionary()  # by all that their rows hold


def state_from(body: bytes) -> State:
    return State.model_validate_json(unpack(body))


def turn_from(row: Row, state: State | None = None) -> Turn:
    """`state` stands in for the row's own."""
    return Turn(
        id=row["id"],
        parent_id=row["parent_id"],
        depth=row["depth"],
        kind=row["kind"],
        source=row["source"],
        original_id=row["original_id"],
        record=Record.model_validate_json(unpack(row["record"])),
        state=state or state_from(row["state"]),
        created_at=row["created_at"],
    )


def shared_turn_from(row: Row) -> Turn:
    """A table is loaded again while its turn is being told. What is still in use, unchanged, is not parsed twice."""
    return _in_use.get(tuple(row)) or _in_use.setdefault(tuple(row), turn_from(row))


def _state_before(db: Connection, turn: Turn, loaded: Mapping[str, Turn]) -> State:
    if turn.parent_id is None:
        return State()
    if turn.parent_id in loaded:
        return loaded[turn.parent_id].state
    [(body,)] = db.execute("SELECT state FROM turn WHERE id = ?", (turn.parent_id,)).fetchall()
    return state_from(body)


def insert_turns(db: Connection, campaign_id: str, turns: Sequence[Turn], loaded: Mapping[str, Turn]) -> None:
    for turn in turns:
        cursor = db.execute(
            "INSERT INTO turn (id, campaign_id, parent_id, depth, number, kind, source, original_id, record, state,"
            " created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(turn.id, campaign_id, turn.parent_id, turn.depth, turn.state.turn),
                *(turn.kind, turn.source, turn.original_id),
                *(pack(turn.record.model_dump_json()), pack(turn.state.model_dump_json()), turn.created_at),
            ),
        )
        assert cursor.lastrowid is not None
        outline = pack_outline(_state_before(db, turn, loaded), turn.state)
        db.execute("INSERT INTO outline VALUES (?, ?, ?)", (turn.id, turn.parent_id, outline))
        if turn.kind != "classic":
            index_turn(db, campaign_id, cursor.lastrowid, turn)


def amend_turns(db: Connection, turns: Sequence[Turn]) -> None:
    db.executemany("UPDATE turn SET record = ? WHERE id = ?", [(pack(t.record.model_dump_json()), t.id) for t in turns])


def read_rounds(db: Connection, campaign_id: str, head: Turn | None) -> list[Turn]:
    """The latest rounds of the head's fight, if it has one, oldest first."""
    if head is None or head.state.fight is None:
        return []
    query = "SELECT * FROM turn WHERE campaign_id = ? AND selected AND kind = 'combat' ORDER BY depth DESC LIMIT ?"
    rows = db.execute(query, (campaign_id, min(ROUNDS_SHOWN, head.state.fight.round))).fetchall()
    return [turn_from(row, head.state) for row in reversed(rows)]


def select_path_to(db: Connection, campaign_id: str, head_id: str) -> None:
    """Move the `selected` marks. It costs as much as the two paths differ, however long they are."""
    climb = """
        WITH RECURSIVE climb (id, parent_id, depth, selected) AS (
            SELECT id, parent_id, depth, selected FROM turn WHERE id = ?
            UNION ALL
            SELECT turn.id, turn.parent_id, turn.depth, turn.selected
            FROM turn JOIN climb ON turn.id = climb.parent_id WHERE NOT climb.selected
        )
        SELECT id, depth, selected FROM climb
    """
    path = db.execute(climb, (head_id,)).fetchall()
    fork = max((row["depth"] for row in path if row["selected"]), default=-1)
    db.execute("UPDATE turn SET selected = 0 WHERE campaign_id = ? AND selected AND depth > ?", (campaign_id, fork))
    db.executemany("UPDATE turn SET selected = 1 WHERE id = ?", [(r["id"],) for r in path if not r["selected"]])


def read_records(
    db: View, campaign_id: str, after: int, depth: int, last: int | None = None
) -> list[tuple[str, int, Record]]:
    """The id, story number and record of each selected turn from story turn `after` + 1 to a depth, or `last`."""
    query = """
        SELECT id, number, record FROM turn INDEXED BY turn_by_number
        WHERE campaign_id = ? AND number > ? AND number <= ? AND selected AND depth <= ? ORDER BY depth
    """
    rows = db.execute(query, (campaign_id, after, depth if last is None else last, depth)).fetchall()
    return [(row[0], row[1], Record.model_validate_json(unpack(row[2]))) for row in rows]


class Turns:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, turn_id: str) -> Turn:
        [row] = await self._database.rows("SELECT * FROM turn WHERE id = ?", (turn_id,))
        return turn_from(row)

    async def variants_of(self, turn: Turn) -> list[str]:
        """The ids of every telling of a turn, oldest first."""
        query = "SELECT id FROM turn WHERE original_id = ? ORDER BY serial"
        return [row[0] for row in await self._database.rows(query, (turn.original_id,))]

    async def back_from(self, campaign_id: str, depth: int) -> AsyncIterator[Turn]:
        """The selected path, from a depth towards the root."""
        query = "SELECT * FROM turn WHERE campaign_id = ? AND selected AND depth <= ? ORDER BY depth DESC LIMIT ?"
        while rows := await self._page(query, campaign_id, depth):
            for row in rows:
                yield turn_from(row)
            depth = rows[-1]["depth"] - 1

    async def path(self, campaign_id: str, depth: int = 0) -> AsyncIterator[Turn]:
        """The selected path, from a depth towards the head."""
        query = "SELECT * FROM turn WHERE campaign_id = ? AND selected AND depth >= ? ORDER BY depth LIMIT ?"
        while rows := await self._page(query, campaign_id, depth):
            for row in rows:
                yield turn_from(row)
            depth = rows[-1]["depth"] + 1

    async def story_id(self, campaign_id: str, number: int) -> str:
        """The id of the selected telling of a story turn, or "" if the path is shorter."""
        query = """
            SELECT id FROM turn INDEXED BY turn_by_number
            WHERE campaign_id = ? AND number = ? AND selected AND kind = 'story'
        """
        return next((row[0] for row in await self._database.rows(query, (campaign_id, number))), "")

    async def records(
        self, campaign_id: str, after: int, depth: int, last: int | None = None
    ) -> list[tuple[str, int, Record]]:
        return await self._database.fetch(lambda db: read_records(db, campaign_id, after, depth, last))

    async def _page(self, query: str, campaign_id: str, depth: int) -> list[Row]:
        return await self._database.rows(query, (campaign_id, depth, PAGE))
