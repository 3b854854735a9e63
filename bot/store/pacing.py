"""Long work on the database, done so that no table waits for it."""

import asyncio
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
STINT = 0.01  # seconds of work between rests, and the length of a rest


class WorkPacer:
    """Rests long work about half the time.

    Merely yielding is not enough: a turn waits on SQLite's thread many times, and each wait would queue behind us.
    """

    def __init__(self) -> None:
        self._rested = time.monotonic()

    async def breathe(self) -> None:
        if time.monotonic() - self._rested >= STINT:
            await asyncio.sleep(STINT)
            self._rested = time.monotonic()

    def rest(self) -> None:
        """`breathe`, for work in a thread, which would otherwise keep taking Python's lock from the event loop."""
        if time.monotonic() - self._rested >= STINT:
            time.sleep(STINT)
            self._rested = time.monotonic()


def paced(things: Iterable[T]) -> Iterator[T]:
    """For a long loop in a thread."""
    pace = WorkPacer()
    for thing in things:
        yield thing
        pace.rest()


def pages(keys: Sequence[T], size: int) -> list[Sequence[T]]:
    return [keys[at : at + size] for at in range(0, len(keys), size)]
