"""The connection that reads, and its thread."""

import asyncio
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any, Self, TypeVar

T = TypeVar("T")
Job = tuple[Callable[[sqlite3.Connection], Any], asyncio.Future[Any]]


class Reader:
    """The thread takes each piece of work whole, in order, so any number can be under way with no lock.

    A lock passes to one waiter in each turn of the event loop, so on a busy bot its queue would grow by seconds.
    An executor's two futures for each piece would cost more than most queries do.
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._jobs, self._closed = SimpleQueue[Job | None](), False
        Thread(target=_serve, args=(self._jobs, connection), name="reader", daemon=True).start()

    @classmethod
    async def open(cls, connect: Callable[[], sqlite3.Connection]) -> Self:
        return cls(await asyncio.to_thread(connect))

    def run(self, work: Callable[[sqlite3.Connection], T]) -> asyncio.Future[T]:
        if self._closed:
            raise RuntimeError("the database is closed")
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._jobs.put((work, outcome))
        return outcome

    async def close(self) -> None:
        if not self._closed:
            closing, self._closed = self.run(sqlite3.Connection.close), True
            self._jobs.put(None)
            await asyncio.shield(closing)


def _serve(jobs: SimpleQueue[Job | None], connection: sqlite3.Connection) -> None:
    while job := jobs.get():
        if not job[1].cancelled():
            _do(*job, connection)
        del job  # or the last result would stay in memory


def _do(work: Callable[[sqlite3.Connection], T], outcome: asyncio.Future[T], connection: sqlite3.Connection) -> None:
    result = error = None
    try:
        result = work(connection)
    except BaseException as raised:  # noqa: BLE001  (it is raised again where the work is awaited)
        error = raised
    with suppress(RuntimeError):  # the loop has closed, so nobody is waiting
        outcome.get_loop().call_soon_threadsafe(_settle, outcome, result, error)


def _settle(outcome: asyncio.Future[Any], result: object, error: BaseException | None) -> None:
    if outcome.cancelled():
        return
    if error:
        outcome.set_exception(error)
    else:
        outcome.set_result(result)
