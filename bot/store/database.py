"""The SQLite file: its connections and transactions."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

import aiosqlite

from bot.store.disk.copying import PRIVATE_FOLDER
from bot.store.disk.permissions import make_private
from bot.store.disk.schema import migrate
from bot.store.faults import StoreError, explained
from bot.store.reader import Reader
from bot.store.session import Change, Plan, Session, is_lockout

T = TypeVar("T")
BUSY_SECONDS = 5
CACHED_STATEMENTS = 256
OPTIONS: dict[str, Any] = {"isolation_level": None, "timeout": BUSY_SECONDS, "cached_statements": CACHED_STATEMENTS}
Connection = aiosqlite.Connection
View = sqlite3.Connection  # what `fetch` lends: only functions of this package run statements on it
Work = Callable[[sqlite3.Connection], T]


async def _connect_writer(path: Path, plan: Plan) -> Connection:
    # aiosqlite leaves its thread behind when it cannot open a file, and that prints a traceback at exit.
    await asyncio.to_thread(lambda: sqlite3.connect(path).close())
    connection = await aiosqlite.connect(path, factory=partial(Session, plan), **OPTIONS)
    try:
        connection.row_factory = sqlite3.Row
        await connection.executescript("PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON")
    except BaseException:
        await connection.close()
        raise
    return connection


def _connect_reader(path: Path) -> View:
    connection: View = sqlite3.connect(path, **OPTIONS)
    connection.row_factory = sqlite3.Row
    connection.execute("PRAGMA query_only=ON")
    return connection


def _in_one_view(work: Work[T], db: View) -> T:
    db.execute("BEGIN")
    try:
        return work(db)
    finally:
        db.rollback()


def _truncate_log(db: View) -> bool:
    try:
        db.execute("PRAGMA busy_timeout=0")  # waiting would hold up every table
        [(busy, _, _)] = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    finally:
        db.execute(f"PRAGMA busy_timeout={BUSY_SECONDS * 1000}")
    return not busy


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
    """One connection that writes, behind a lock, and one that reads, which never waits for a write.

    aiosqlite serialises statements, not transactions, so the writer is only ever lent out for a whole one.
    In `write` each statement is a trip to the connection's thread. The other ways in make one trip in all,
    and are for whatever happens in every turn.
    """

    def __init__(self, path: Path, writer: Connection, plan: Plan, reader: Reader) -> None:
        self.path, self._writer, self._plan, self._reader = path, writer, plan, reader
        self._lock = asyncio.Lock()
        self._lockout: sqlite3.Error | None = None  # the last time that another program kept the writer waiting in vain

    @classmethod
    async def open(cls, path: Path) -> Self:
        try:
            path.parent.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(f"{path.parent} cannot be made ({error.strerror}): set DATA_DIR to another.") from error
        await asyncio.to_thread(make_private, path)
        with explained(path):
            plan = Plan()
            writer = await _connect_writer(path, plan)
            try:
                await migrate(writer, path)
                return cls(path, writer, plan, await Reader.open(partial(_connect_reader, path)))
            except BaseException:
                await writer.close()
                raise

    async def rows(self, query: str, values: Any = ()) -> list[sqlite3.Row]:
        """What one query finds."""
        with explained(self.path):
            return await self._reader.run(lambda db: db.execute(query, values).fetchall())

    async def fetch(self, work: Work[T]) -> T:
        """What `work` makes of a consistent view, in the reader's thread. Keep it short: page through anything long."""
        with explained(self.path):
            return await self._reader.run(partial(_in_one_view, work))

    async def execute(self, statement: str, values: Any = (), durable: bool = True) -> int:
        """One statement as a `change`. Returns how many rows it changed."""
        return await self.change(lambda db: db.execute(statement, values).rowcount, durable)

    async def change(self, work: Work[T], durable: bool = True) -> T:
        """Run `work` in the connection's thread, as one transaction.

        One that is not `durable` survives the process being killed, but a power cut may undo it, whole, until a later
        one is durable. That is only for bookkeeping: never for anything that a player is then told has happened.
        """
        plan, change = self._plan, Change(work, durable)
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
    async def write(self) -> AsyncIterator[Connection]:
        lockout, plan, writer = self._lockout, self._plan, self._writer
        async with self._lock:
            with explained(self.path):
                if self._lockout and self._lockout is not lockout:  # or each in the queue would wait as long in turn
                    raise copy(self._lockout)
                try:
                    plan.begin = "BEGIN IMMEDIATE"
                    yield writer
                    if plan.begin or plan.work or writer.in_transaction:
                        await writer.commit()
                except BaseException as error:
                    if isinstance(error, sqlite3.Error) and is_lockout(error):
                        self._lockout = copy(error)  # without its traceback
                    await _outlast(asyncio.ensure_future(writer.rollback()))  # till then it may follow the plan
                    raise
                finally:
                    plan.begin, plan.work = "", None

    async def truncate_log(self) -> bool:
        """Move the write-ahead log into the file, and empty it. Returns False if another program is reading it."""
        async with self._lock:
            with explained(self.path):
                return await self._reader.run(_truncate_log)  # there, no reading of our own can be in its way

    async def close(self) -> None:
        await self._reader.close()
        await self._writer.close()
