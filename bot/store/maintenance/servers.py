"""Erasing all that one server has stored, while the bot is stopped. All of this blocks."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from bot.store.disk import copying, schema
from bot.store.disk.claim import claimed
from bot.store.faults import StoreError, explained
from bot.store.maintenance.splitting import keep_servers

HOLDINGS = """
    SELECT (SELECT count(*) FROM campaign WHERE guild_id = ?1), (SELECT count(*) FROM server_world WHERE guild_id = ?1)
"""


class Holdings(NamedTuple):
    campaigns: int
    worlds: int


def holdings(database: Path, guild_id: str) -> Holdings:
    """Raises `StoreError` unless the file is a database of this release."""
    if not database.is_file():
        raise StoreError(f"There is no database at {database}: set DATA_DIR as it is set for the bot.")
    with copying.reading(database) as db:
        if schema.version_of(db, database, "set DATA_DIR as it is set for the bot") < len(schema.migrations()):
            raise StoreError(f"{database} is of an older release: start the bot once, which upgrades it.")
        return Holdings(*db.execute(HOLDINGS, (guild_id,)).fetchone())


def erase(database: Path, guild_id: str) -> Holdings:
    """Returns what there was. If it is cut short, doing it again finishes it. Raises `StoreError`."""
    held = holdings(database, guild_id)
    with claimed(database, "stop it before erasing a server"), explained(database):
        with closing(sqlite3.connect(database, timeout=0)) as db:
            db.execute("PRAGMA journal_mode=DELETE")  # it needs the file alone, as the last step will
        keep_servers(database, lambda other: other != guild_id)
    return held
