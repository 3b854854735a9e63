"""The requests that the display takes in a second, shared out among servers."""

import asyncio
from collections import deque

from bot.timing.clock import Clock
from bot.timing.tasks import Tasks

PREVIEW_SHARE = 0.625  # of the limit. Past it, the rest is kept for messages that matter


class RequestScheduler:
    """At most `limit` calls in any second, or any number if it is 0. When calls must wait, servers take turns.

    A channel makes one call at a time, so the queues are no longer than there are channels.
    """

    def __init__(self, clock: Clock, tasks: Tasks, limit: int) -> None:
        self._clock, self._tasks, self._limit = clock, tasks, limit
        self._busy = round(limit * PREVIEW_SHARE)
        self._calls: deque[float] = deque(maxlen=limit)
        self._queues: dict[str, deque[asyncio.Future[None]]] = {}
        self._hushed_until = 0.0

    @property
    def is_limited(self) -> bool:
        return self._limit > 0

    def has_room(self) -> bool:
        """Whether there is plenty of room, even for a call that could be done without."""
        return not self._queues and self._wait(self._busy) <= 0

    def count(self) -> None:
        """Note a call that did not wait for a turn."""
        self._calls.append(self._clock.now())

    async def wait_turn(self, guild_id: str) -> None:
        """Return when a server may make one call."""
        if not self._queues:
            if self._wait(self._limit) <= 0:
                self.count()
                return
            self._tasks.spawn(self._serve(), "the queue of requests")
        granted = asyncio.get_running_loop().create_future()
        self._queues.setdefault(guild_id, deque()).append(granted)
        await granted

    def hush(self, seconds: float) -> None:
        """Let no call through for a while."""
        self._hushed_until = max(self._hushed_until, self._clock.now() + seconds)

    def _wait(self, most: int) -> float:
        now = self._clock.now()
        crowded = min(1, self._calls[-most] + 1 - now) if 0 < most <= len(self._calls) else 0  # a clock can be set back
        return max(crowded, self._hushed_until - now)

    async def _serve(self) -> None:
        while self._queues:
            if (wait := self._wait(self._limit)) > 0:
                await self._clock.sleep(wait)
            guild_id = next(iter(self._queues))
            queue = self._queues.pop(guild_id)
            if not (granted := queue.popleft()).cancelled():
                self.count()
                granted.set_result(None)
            if queue:
                self._queues[guild_id] = queue
