"""The connection that reads, and its thread."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

T = TypeVar("T")


class Reader:
    """The thread takes each piece of work whole, in order, so any number can be under way with no lock.

    A lock passes to one waiter in each turn of the event loop, so on a busy bot its queue would grow by seconds.
    """

    def __init__(self, thread: ThreadPoolExecutor, connection: sqlite3.Connection) -> None:
        self._thread, self._connection, self._closed = thread, connection, False

    @classmethod
    async def open(cls, connect: Callable[[], sqlite3.Connection]) -> Self:
        thread = ThreadPoolExecutor(1, "reader")
        try:
            return cls(thread, await asyncio.get_running_loop().run_in_executor(thread, connect))
        except BaseException:
            thread.shutdown(wait=False)
            raise

    def run(self, work: Callable[[sqlite3.Connection], T]) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, work, self._connection)

    async def close(self) -> None:
        if not self._closed:
            self._closed, closing = True, self.run(sqlite3.Connection.close)
            self._thread.shutdown(wait=False)
            await asyncio.shield(closing)
