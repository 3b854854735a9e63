"""Cutting a copy of a database down to some of its servers."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from bot.store.faults import StoreError
from bot.store.memory.indexing import unindex_strays
from bot.store.shards import NOTE, Shards

# A row belongs to what the first of these columns that it has names, so a table that is added later is not missed.
OWNERS = {
    "guild_id": "served(guild_id)",
    "campaign_id": "campaign_id IN (SELECT id FROM campaign)",
    "turn_id": "turn_id IN (SELECT id FROM turn)",
    "channel_id": "channel_id IN (SELECT channel_id FROM campaign)",
}
TABLES_WITH = """
    SELECT owner.name FROM sqlite_master AS owner, pragma_table_info(owner.name) AS field
    WHERE owner.type = 'table' AND field.name = ?
"""


def keep_only(draft: Path, shards: Shards) -> None:
    """For a file of this release's schema that nothing else has open. Raises `StoreError` if it lacks those shards."""
    with closing(sqlite3.connect(draft)) as db, db:
        notes = db.execute("SELECT value FROM installation WHERE name = ?", (NOTE,)).fetchall()
        held = Shards.from_note(notes[0][0] if notes else "")
        if not held.covers(shards):
            raise StoreError(f"That backup holds only {held}, so {shards} cannot be split from it.")
        db.execute("INSERT OR REPLACE INTO installation VALUES (?, ?)", (NOTE, shards.note))
    keep_servers(draft, shards.serves)


def keep_servers(draft: Path, served: Callable[[str], bool]) -> None:
    """Delete every row of the other servers, and leave none of their words in the file."""
    with closing(sqlite3.connect(draft)) as db, db:
        db.create_function("served", 1, served, deterministic=True)
        judged: set[str] = set()
        for column, kept in OWNERS.items():
            for table in {name for (name,) in db.execute(TABLES_WITH, (column,))} - judged:
                db.execute(f"DELETE FROM {table} WHERE {column} != '' AND NOT ({kept})")
                judged.add(table)
        db.execute("DELETE FROM world WHERE hash NOT IN (SELECT world_hash FROM campaign)")
        unindex_strays(db)
    with closing(sqlite3.connect(draft, isolation_level=None)) as db:
        # Until both have run, the other servers' words are still in the file.
        db.executescript("PRAGMA journal_mode=DELETE; INSERT INTO recall (recall) VALUES ('optimize'); VACUUM")
