"""The SQLite file: its connections and transactions."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import Self

import aiosqlite

from bot.store.faults import StoreError, explained
from bot.store.schema import migrate

BUSY_SECONDS = 5
Connection = aiosqlite.Connection


async def _connect(path: Path, setup: str) -> Connection:
    # aiosqlite leaves its thread behind when it cannot open a file, and that prints a traceback at exit.
    await asyncio.to_thread(lambda: sqlite3.connect(path).close())
    connection = await aiosqlite.connect(path, isolation_level=None, timeout=BUSY_SECONDS)
    try:
        connection.row_factory = sqlite3.Row
        await connection.executescript(setup)
    except BaseException:
        await connection.close()
        raise
    return connection


class Database:
    """One connection that writes and one that reads, each behind a lock.

    aiosqlite serialises statements, not transactions, so a connection is only ever lent out for a whole one.
    """

    def __init__(self, path: Path, writer: Connection, reader: Connection) -> None:
        self._path, self._writer, self._reader = path, writer, reader
        self._writing, self._reading = asyncio.Lock(), asyncio.Lock()

    @classmethod
    async def open(cls, path: Path) -> Self:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(f"{path.parent} cannot be made ({error.strerror}): set DATA_DIR to another.") from error
        with explained(path):
            setup = "PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON"
            writer = await _connect(path, setup)
            try:
                await migrate(writer, path)
                return cls(path, writer, await _connect(path, "PRAGMA query_only=ON"))
            except BaseException:
                await writer.close()
                raise

    def write(self) -> AbstractAsyncContextManager[Connection]:
        return self._transaction(self._writer, self._writing, "BEGIN IMMEDIATE")

    def read(self) -> AbstractAsyncContextManager[Connection]:
        """A consistent view, which never waits for a write. Keep it short: page through anything long."""
        return self._transaction(self._reader, self._reading, "BEGIN")

    @asynccontextmanager
    async def _transaction(self, connection: Connection, lock: asyncio.Lock, begin: str) -> AsyncIterator[Connection]:
        async with lock:
            with explained(self._path):
                try:
                    await connection.execute(begin)
                    yield connection
                    await connection.commit()
                except BaseException:
                    await asyncio.shield(connection.rollback())
                    raise

    async def check(self) -> str | None:
        async with self.read() as db:
            [(verdict,)] = await db.execute_fetchall("PRAGMA quick_check(1)")
        return None if verdict == "ok" else f"{self._path} is damaged: restore a backup."

    async def close(self) -> None:
        await self._reader.close()
        await self._writer.close()
