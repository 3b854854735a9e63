"""Bringing a database up to this release's schema."""

from importlib.resources import files
from pathlib import Path

from aiosqlite import Connection

from bot.store.faults import StoreError


def _migrations() -> list[str]:
    scripts = sorted((file for file in files("migrations").iterdir() if file.name.endswith(".sql")), key=str)
    return [script.read_text(encoding="utf-8") for script in scripts]


async def migrate(connection: Connection, path: Path) -> None:
    scripts = _migrations()
    [(version,)] = await connection.execute_fetchall("PRAGMA user_version")
    if version > len(scripts):
        raise StoreError(f"{path} was written by a newer Tablekeeper: upgrade, or restore a backup.")
    if not version and await connection.execute_fetchall("SELECT 1 FROM sqlite_master"):
        raise StoreError(f"{path} is another program's database: move it away, or set DATA_DIR to another folder.")
    await connection.executescript("PRAGMA journal_mode=WAL")  # it changes the file, so it waits for those checks
    for script in scripts[version:]:
        await connection.executescript(script)  # each carries its own transaction and version
