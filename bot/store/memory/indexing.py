"""What memory keeps of a turn, written in the turn's own transaction, and of a world's lore."""

import sqlite3
from collections.abc import Iterator, Sequence
from itertools import islice

from bot.game.changes import Story
from bot.game.world import World
from bot.store.database import Connection
from bot.store.memory.passages import Passage, passages_of, split, words_in
from bot.store.pacing import paced
from bot.store.packing import digest
from bot.store.records import Turn

SLOTS = 256  # passages in a turn. A passage's id is its turn's serial times this, plus its place in the turn
MAX_LORE = 20_000  # passages of one world, whose ids are negative
LORE_A_STEP = 50  # passages in one transaction
Values = tuple[int | str, ...]


def index_turn(db: sqlite3.Connection, campaign_id: str, serial: int, turn: Turn) -> None:
    for statement, rows in _insertions(campaign_id, serial * SLOTS, passages_of(turn)[:SLOTS]):
        db.executemany(statement, rows)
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


def unindex_strays(db: sqlite3.Connection) -> None:
    """For the transaction that deletes campaigns or worlds: later turns take the same serials, and so the same ids."""
    strays = "FROM passage WHERE scope NOT IN (SELECT id FROM campaign UNION ALL SELECT hash FROM world)"
    words = ((id_, _indexed(scope, text)) for id_, scope, text in db.execute(f"SELECT id, scope, text {strays}"))
    db.executemany("INSERT INTO recall (recall, rowid, words) VALUES ('delete', ?, ?)", words)
    db.execute(f"DELETE {strays}")
    db.execute("DELETE FROM lore_backlog WHERE hash NOT IN (SELECT hash FROM world)")


def lore_in(world: World) -> list[Passage]:
    """Never its secrets, nor the entries that their author has put conditions on. Blocks, so run it in a thread."""
    entries = (each for each in paced(world.lore) if not each.keys or not each.exacting)
    return [*islice((Passage("lore", text) for entry in entries for text in split(entry.text)), MAX_LORE)]


def index_lore(world_hash: str, lore: Sequence[Passage], db: sqlite3.Connection) -> bool:
    """Index a few more passages of a world in the backlog, and say whether any are left.

    The last go first, since each step's ids lie below all before it, and ids break a search's ties.
    """
    [(indexed,)] = db.execute("SELECT indexed FROM lore_backlog WHERE hash = ?", (world_hash,)).fetchall()
    [(lowest,)] = db.execute("SELECT min(0, coalesce(min(id), 0)) FROM passage").fetchall()
    left = max(0, len(lore) - indexed)
    step = lore[max(0, left - LORE_A_STEP) : left]
    for statement, rows in _insertions(world_hash, lowest - len(step), step):
        db.executemany(statement, rows)
    if left > len(step):
        db.execute("UPDATE lore_backlog SET indexed = indexed + ? WHERE hash = ?", (len(step), world_hash))
    else:
        db.execute("DELETE FROM lore_backlog WHERE hash = ?", (world_hash,))
    return left > len(step)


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
