"""How long a call may take, and giving up on one that hangs."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from bot.llm.chat import ModelError

STALL_SECONDS = 60.0
LOOKS = 4  # at the reply's progress, within the shortest limit


@dataclass(frozen=True)
class StallTimeout:
    """Seconds to wait for the whole reply, for its first word, and for each further one."""

    whole: float
    first: float
    stall: float = STALL_SECONDS


class _Watch:
    """Not a closure, which would refer to itself, and keep the prompt in memory until the next collection."""

    def __init__(self, patience: StallTimeout, written: Callable[[], int]) -> None:
        self._patience, self._written, self._loop = patience, written, asyncio.get_running_loop()
        self._pause = min(patience.first, patience.stall) / LOOKS
        self.why = f"The reply took more than {patience.whole:g} seconds"
        self.deadline = asyncio.timeout(patience.whole)
        self.timer = self._loop.call_later(self._pause, self._look, 0, self._loop.time())

    def _look(self, before: int, since: float) -> None:
        if (size := self._written()) != before:
            since = self._loop.time()
        limit = self._patience.stall if size else self._patience.first
        if self._loop.time() - since < limit:
            self.timer = self._loop.call_later(self._pause, self._look, size, since)
        elif not self.deadline.expired():
            self.why = f"The model wrote nothing{' more' if size else ''} for {limit:g} seconds"
            self.deadline.reschedule(0)


@asynccontextmanager
async def watching(patience: StallTimeout, written: Callable[[], int]) -> AsyncIterator[None]:
    """End the block with a "hung" `ModelError` when patience runs out.

    Only a rise in `written()` is progress, since a server can send keep-alives for ever. It is polled, so that a
    healthy stream pays nothing for each chunk.
    """
    watch = _Watch(patience, written)
    try:
        async with watch.deadline:
            yield
    except TimeoutError:
        raise ModelError("hung", watch.why) from None
    finally:
        watch.timer.cancel()
