"""Bringing a database up to this release's schema."""

import asyncio
import logging
import sqlite3
from importlib.resources import files
from pathlib import Path

from aiosqlite import Connection

from bot.store.disk import copying, drafts, format_2
from bot.store.faults import StoreError

OWN_TABLES = {"campaign", "turn", "outbox"}  # every release has had them
TABLES = "SELECT name FROM sqlite_master"

log = logging.getLogger(__name__)


def migrations() -> list[str]:
    scripts = sorted((file for file in files("migrations").iterdir() if file.name.endswith(".sql")), key=str)
    return [script.read_text(encoding="utf-8") for script in scripts]


def version_of(db: sqlite3.Connection, path: Path, cure: str) -> int:
    """0 for an empty file. Raises `StoreError` for a newer one, and for another program's, which gets the `cure`."""
    [(version,)] = db.execute("PRAGMA user_version")
    return _known(version, {row[0] for row in db.execute(TABLES)}, path, cure)


def _known(version: int, tables: set[str], path: Path, cure: str) -> int:
    if version > len(migrations()):
        raise StoreError(f"{path} was written by a newer Tablekeeper: upgrade, or restore a backup from this release.")
    if (version or tables) and not (version > 0 and tables >= OWN_TABLES):
        raise StoreError(f"{path} is another program's database: {cure}.")
    return version


async def migrate(connection: Connection, path: Path) -> None:
    scripts = migrations()
    [(version,)] = await connection.execute_fetchall("PRAGMA user_version")
    tables = {row[0] for row in await connection.execute_fetchall(TABLES)}
    _known(version, tables, path, "move it away, or set DATA_DIR to another folder")
    backup = await asyncio.to_thread(_back_up, path, version) if 0 < version < len(scripts) else None
    try:
        await connection.executescript("PRAGMA journal_mode=WAL")  # it changes the file, so it waits for those checks
        for name, (arguments, function) in format_2.FUNCTIONS.items():
            await connection.create_function(name, arguments, function)
        for script in scripts[version:]:
            await connection.executescript(script)  # each carries its own transaction and version
            backup = None
    except sqlite3.Error:
        if backup:  # nothing has changed, and a service that is restarted for ever would fill the disk with copies
            await asyncio.to_thread(backup.unlink)
        raise


def migrate_at_rest(db: sqlite3.Connection, version: int) -> None:
    """For a copy that nothing else has open. It blocks."""
    for name, (arguments, function) in format_2.FUNCTIONS.items():
        db.create_function(name, arguments, function)
    for script in migrations()[version:]:
        db.executescript(script)


def _back_up(path: Path, version: int) -> Path:
    backup = copying.unused_name(copying.backups_of(path), path, f"schema-{version}")
    try:
        drafts.copy(path, backup)
    except StoreError as error:
        raise StoreError(f"The database needs an upgrade, which waits for a backup. {error}") from error
    log.info("Upgrading the database. It is kept as it was in %s", backup)
    return backup
