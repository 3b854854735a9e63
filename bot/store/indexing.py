"""What memory keeps of a turn, written in the turn's own transaction."""

import sqlite3
from collections.abc import Iterator, Sequence
from itertools import islice

from bot.rules.changes import Story
from bot.rules.world import World
from bot.store.database import Connection
from bot.store.packing import digest, unpack
from bot.store.passages import Passage, passages_of, split, words_in
from bot.store.records import Turn

SLOTS = 256  # passages in a turn. A passage's id is its turn's serial times this, plus its place in the turn
MAX_LORE = 20_000  # passages of one world, whose ids are negative
Values = tuple[int | str, ...]


def index_turn(db: sqlite3.Connection, campaign_id: str, serial: int, turn: Turn) -> None:
    for statement, rows in _insertions(campaign_id, serial * SLOTS, passages_of(turn)[:SLOTS]):
        db.executemany(statement, rows)
    if turn.parent_id is None:
        _index_lore(db, campaign_id)
    if _ends_chapter(turn):
        _close_chapter(db, campaign_id, turn)


async def index_passages(db: Connection, campaign_id: str, serial: int, turn: Turn) -> None:
    for statement, rows in _insertions(campaign_id, serial * SLOTS, passages_of(turn)[:SLOTS]):
        await db.executemany(statement, rows)


async def reindex_turn(db: Connection, campaign_id: str, serial: int, turn: Turn) -> None:
    """Index a rewritten turn afresh. Its old words stay in the file until the index has been merged."""
    own = (serial * SLOTS, (serial + 1) * SLOTS - 1)
    rows = await db.execute_fetchall("SELECT id, text FROM passage WHERE id BETWEEN ? AND ?", own)
    words = [(id_, _indexed(campaign_id, text)) for id_, text in rows]
    await db.executemany("INSERT INTO recall (recall, rowid, words) VALUES ('delete', ?, ?)", words)
    await db.execute("DELETE FROM passage WHERE id BETWEEN ? AND ?", own)
    await index_passages(db, campaign_id, serial, turn)


def mark_of(scope: str) -> str:
    """What each indexed word begins with, so that a search reads only its own campaign's lists.

    A column for the campaign would be scanned for every word. Digits, unlike vowels, leave Porter's stems alone.
    """
    return f"{int(digest(scope)[:10], 16):013}"


def _indexed(scope: str, text: str) -> str:
    """Removing a passage takes the very words that added it, so a change here needs a migration."""
    mark = mark_of(scope)
    return " ".join(mark + word for word in dict.fromkeys(words_in(text)))


def _insertions(scope: str, first_id: int, passages: Sequence[Passage]) -> Iterator[tuple[str, Iterator[Values]]]:
    """The statements that add some passages, each with its rows, which are worked out in the connection's thread."""
    if not passages:
        return
    texts = {id_: each.text.encode(errors="replace").decode() for id_, each in enumerate(passages, first_id)}
    rows = ((id_, scope, each.kind, texts[id_], each.topic) for id_, each in enumerate(passages, first_id))
    yield "INSERT INTO passage VALUES (?, ?, ?, ?, ?)", rows
    yield (
        "INSERT INTO recall (rowid, words) VALUES (?, ?)",
        ((id_, _indexed(scope, text)) for id_, text in texts.items()),
    )


async def unindex(db: Connection, campaign_id: str) -> None:
    rows = await db.execute_fetchall("SELECT id, text FROM passage WHERE scope = ?", (campaign_id,))
    words = ((id_, _indexed(campaign_id, text)) for id_, text in rows)
    await db.executemany("INSERT INTO recall (recall, rowid, words) VALUES ('delete', ?, ?)", words)
    await db.execute("DELETE FROM passage WHERE scope = ?", (campaign_id,))


def unindex_strays(db: sqlite3.Connection) -> None:
    """For the transaction that deletes campaigns or worlds: later turns take the same serials, and so the same ids."""
    strays = "FROM passage WHERE scope NOT IN (SELECT id FROM campaign UNION ALL SELECT hash FROM world)"
    words = ((id_, _indexed(scope, text)) for id_, scope, text in db.execute(f"SELECT id, scope, text {strays}"))
    db.executemany("INSERT INTO recall (recall, rowid, words) VALUES ('delete', ?, ?)", words)
    db.execute(f"DELETE {strays}")


def _index_lore(db: sqlite3.Connection, campaign_id: str) -> None:
    """Once for each copy of a world. Its lore is all that is read: never its secrets."""
    query = """
        SELECT hash, body, (SELECT min(0, coalesce(min(id), 0)) FROM passage)
        FROM world JOIN campaign ON world_hash = hash
        WHERE id = ? AND mode = 'story' AND NOT EXISTS (SELECT 1 FROM passage WHERE id < 0 AND scope = hash)
    """
    for world_hash, body, lowest in db.execute(query, (campaign_id,)).fetchall():
        lore = _lore_in(body)
        for statement, rows in _insertions(world_hash, lowest - len(lore), lore):
            db.executemany(statement, rows)


def _lore_in(body: bytes) -> list[Passage]:
    """Not the entries that their author has put conditions on."""
    lore = World.model_validate_json(unpack(body)).lore
    entries = (each for each in lore if not each.keys or not each.exacting)
    return [*islice((Passage("lore", text) for entry in entries for text in split(entry.text)), MAX_LORE)]


def _ends_chapter(turn: Turn) -> bool:
    change, state = turn.record.change, turn.state
    return isinstance(change, Story) and (state.chapter_began == state.turn or change.phase == "epilogue")


def _close_chapter(db: sqlite3.Connection, campaign_id: str, turn: Turn) -> None:
    """The row waits for the bard, so no restart can lose a chapter."""
    query = """
        SELECT chapter.number, last FROM chapter JOIN turn ON turn.id = turn_id
        WHERE chapter.campaign_id = ? AND last < ? AND selected ORDER BY last DESC LIMIT 1
    """
    number, last = next(iter(db.execute(query, (campaign_id, turn.state.turn)).fetchall()), (0, 0))
    db.execute(
        "INSERT INTO chapter (turn_id, campaign_id, number, first, last) VALUES (?, ?, ?, ?, ?)",
        (turn.id, campaign_id, number + 1, last + 1, turn.state.turn),
    )
