"""How long a call may take, and giving up on one that hangs."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from bot.llm.chat import ModelError

STALL_SECONDS = 60.0
LOOKS = 4  # at the reply's progress, within the shortest limit


@dataclass(frozen=True)
class Patience:
    """Seconds to wait for the whole reply, for its first word, and for each further one."""

    whole: float
    first: float
    stall: float = STALL_SECONDS


@asynccontextmanager
async def watching(patience: Patience, written: Callable[[], int]) -> AsyncIterator[None]:
    """End the block with a "hung" `ModelError` when patience runs out.

    Only a rise in `written()` is progress, since a server can send keep-alives for ever. It is polled, so that a
    healthy stream pays nothing for each chunk.
    """
    loop, why = asyncio.get_running_loop(), f"The reply took more than {patience.whole:g} seconds"
    pause = min(patience.first, patience.stall) / LOOKS
    timer: asyncio.TimerHandle

    def look(before: int, since: float) -> None:
        nonlocal timer, why
        if (size := written()) != before:
            since = loop.time()
        limit = patience.stall if size else patience.first
        if loop.time() - since < limit:
            timer = loop.call_later(pause, look, size, since)
        elif not deadline.expired():
            why = f"The model wrote nothing{' more' if size else ''} for {limit:g} seconds"
            deadline.reschedule(0)

    deadline = asyncio.timeout(patience.whole)
    timer = loop.call_later(pause, look, 0, loop.time())
    try:
        async with deadline:
            yield
    except TimeoutError:
        raise ModelError("hung", why) from None
    finally:
        timer.cancel()
