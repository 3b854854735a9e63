"""Keeps one server's commands from crowding out another's."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from bot.game.refusal import RefusalError
from bot.table.clock import Clock

AT_ONCE = 8
MAX_WAITING = 200
SLOW_SECONDS = 1  # by then a command is waiting for a model or an upload, and holds up nobody else


@dataclass
class _Crowd:
    places: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(AT_ONCE))
    size: int = 0


class CommandLimiter:
    """A server runs a few commands at once, in the order of arrival. Its others wait, and too many are refused."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._crowds: dict[str, _Crowd] = {}

    @asynccontextmanager
    async def admit(self, guild_id: str) -> AsyncIterator[None]:
        crowd = self._crowds.get(guild_id) or self._crowds.setdefault(guild_id, _Crowd())
        if crowd.size >= AT_ONCE + MAX_WAITING:
            raise RefusalError("server_busy")
        holding, alarm = False, None

        def make_way() -> None:
            nonlocal holding
            if holding:
                holding = False
                crowd.places.release()

        crowd.size += 1
        try:
            holding = await crowd.places.acquire()
            alarm = self._clock.call_at(self._clock.now() + SLOW_SECONDS, make_way)
            yield
        finally:
            if alarm:
                alarm.cancel()
            make_way()
            crowd.size -= 1
            if not crowd.size:
                del self._crowds[guild_id]
