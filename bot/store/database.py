"""The SQLite file: its connections and transactions."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

import aiosqlite

from bot.store.disk.copying import PRIVATE_FOLDER
from bot.store.disk.permissions import make_private
from bot.store.disk.schema import migrate
from bot.store.faults import StoreError, explained
from bot.store.session import Change, Plan, Session, is_lockout

T = TypeVar("T")
BUSY_SECONDS = 5
CACHED_STATEMENTS = 256
Connection = aiosqlite.Connection
View = sqlite3.Connection  # what `fetch` lends: only functions of this package run statements on it
Work = Callable[[sqlite3.Connection], T]


@dataclass
class _Link:
    """A connection, with the lock that it is lent out under."""

    connection: Connection
    plan: Plan
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    lockout: sqlite3.Error | None = None  # the last time that another program kept it waiting in vain


async def _connect(path: Path, setup: str) -> _Link:
    # aiosqlite leaves its thread behind when it cannot open a file, and that prints a traceback at exit.
    await asyncio.to_thread(lambda: sqlite3.connect(path).close())
    plan = Plan()
    connection = await aiosqlite.connect(
        path,
        isolation_level=None,
        timeout=BUSY_SECONDS,
        cached_statements=CACHED_STATEMENTS,
        factory=partial(Session, plan),
    )
    try:
        connection.row_factory = sqlite3.Row
        await connection.executescript(setup)
    except BaseException:
        await connection.close()
        raise
    return _Link(connection, plan)


async def _outlast(future: asyncio.Future[Any]) -> None:
    """Wait for the thread to finish something, whatever comes of it. A cancellation takes effect only afterwards."""
    cancelled = False
    while not future.done():
        try:
            await asyncio.wait([future])
        except asyncio.CancelledError:
            cancelled = True
    future.exception()
    if cancelled:
        raise asyncio.CancelledError


class Database:
    """One connection that writes and one that reads, each behind a lock.

    aiosqlite serialises statements, not transactions, so a connection is only ever lent out for a whole one.
    In `read` and `write` each statement is a trip to the connection's thread. The other ways in make one
    trip in all, and are for whatever happens in every turn.
    """

    def __init__(self, path: Path, writer: _Link, reader: _Link) -> None:
        self.path, self._writer, self._reader = path, writer, reader

    @classmethod
    async def open(cls, path: Path) -> Self:
        try:
            path.parent.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(f"{path.parent} cannot be made ({error.strerror}): set DATA_DIR to another.") from error
        await asyncio.to_thread(make_private, path)
        with explained(path):
            setup = "PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON"
            writer = await _connect(path, setup)
            try:
                await migrate(writer.connection, path)
                return cls(path, writer, await _connect(path, "PRAGMA query_only=ON"))
            except BaseException:
                await writer.connection.close()
                raise

    def write(self) -> AbstractAsyncContextManager[Connection]:
        return self._transaction(self._writer, "BEGIN IMMEDIATE")

    def read(self) -> AbstractAsyncContextManager[Connection]:
        """A consistent view, which never waits for a write. Keep it short: page through anything long."""
        return self._transaction(self._reader, "BEGIN")

    async def rows(self, query: str, values: Any = ()) -> list[sqlite3.Row]:
        """What one query finds. Many can be under way at once, since the thread takes each whole, in order."""
        async with self._reader.lock:  # an open transaction would show it an older view
            pass
        with explained(self.path):
            return [*await self._reader.connection.execute_fetchall(query, values)]

    async def execute(self, statement: str, values: Any = (), durable: bool = True) -> int:
        """One statement as a `change`. Returns how many rows it changed."""
        return await self.change(lambda db: db.execute(statement, values).rowcount, durable)

    async def fetch(self, work: Work[T]) -> T:
        """What `work` makes of a consistent view. It runs in the connection's thread."""
        results: list[T] = []
        async with self.read():
            self._reader.plan.work = lambda db: results.append(work(db))
        return results[0]

    async def change(self, work: Work[T], durable: bool = True) -> T:
        """Run `work` in the connection's thread, as one transaction.

        One that is not `durable` survives the process being killed, but a power cut may undo it, whole, until a later
        one is durable. That is only for bookkeeping: never for anything that a player is then told has happened.
        """
        plan, change = self._writer.plan, Change(work, durable)
        plan.changes.append(change)
        try:
            async with self.write():  # whoever gets here first takes the others along, so a backlog clears quickly
                plan.begin, plan.work = "", None if change.outcome.done() else Session.make_changes
        except BaseException as error:
            if change.outcome.cancel():
                raise
            await _outlast(asyncio.wrap_future(change.outcome))  # so that whoever reads next sees it, if it is stored
            if not isinstance(error, Exception):  # any other may have been about someone else's change
                raise
        with explained(self.path):
            return change.outcome.result(timeout=0)

    @asynccontextmanager
    async def _transaction(self, link: _Link, begin: str) -> AsyncIterator[Connection]:
        lockout = link.lockout
        async with link.lock:
            with explained(self.path):
                if link.lockout and link.lockout is not lockout:  # or each in the queue would wait as long in its turn
                    raise copy(link.lockout)
                try:
                    link.plan.begin = begin
                    yield link.connection
                    if link.plan.begin or link.plan.work or link.connection.in_transaction:
                        await link.connection.commit()
                except BaseException as error:
                    if isinstance(error, sqlite3.Error) and is_lockout(error):
                        link.lockout = copy(error)  # without its traceback
                    await _outlast(
                        asyncio.ensure_future(link.connection.rollback())
                    )  # till then it may follow the plan
                    raise
                finally:
                    link.plan.begin, link.plan.work = "", None

    async def truncate_log(self) -> bool:
        """Move the write-ahead log into the file, and empty it. Returns False if another program is reading it."""
        writer = self._writer.connection
        async with self._writer.lock, self._reader.lock:
            with explained(self.path):
                await self._reader.connection.commit()  # behind any `rows` that are still under way
                try:
                    await writer.execute("PRAGMA busy_timeout=0")  # waiting would hold up every table
                    [(busy, _, _)] = await writer.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
                finally:
                    await writer.execute(f"PRAGMA busy_timeout={BUSY_SECONDS * 1000}")
        return not busy

    async def check(self) -> str | None:
        [(verdict,)] = await self.rows("PRAGMA quick_check(1)")
        return None if verdict == "ok" else f"{self.path} is damaged: restore a backup."

    async def close(self) -> None:
        await self._reader.connection.close()
        await self._writer.connection.close()
