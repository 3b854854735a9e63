"""Limits on commands: how often a player may give them, and how many of a server's run at once."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from bot.game.refusal import RefusalError
from bot.store.records import ServerOptions
from bot.table.config import lower
from bot.timing.clock import Clock
from bot.timing.throttle import Throttle

AT_ONCE = 8
MAX_WAITING = 200
SLOW_SECONDS = 1  # by then a command is waiting for a model or an upload, and holds up nobody else
MAX_CAPS = 256  # different caps on a minute's commands that are kept count of at once
SAFETY_CARD_SECONDS = 120


class PlayerLimits:
    """Each method counts one command, or raises `RefusalError`."""

    def __init__(self, clock: Clock, per_minute: int) -> None:
        self._clock, self._per_minute = clock, per_minute
        self._throttles: OrderedDict[int, Throttle] = OrderedDict()  # by cap, the last used last
        self._safety_cards = Throttle(1, SAFETY_CARD_SECONDS, "card_cooling")

    def action(self, user_id: str, server: ServerOptions) -> None:
        cap = lower(self._per_minute, server.actions_per_minute)
        throttle = self._throttles.setdefault(cap, Throttle(cap, 60, "too_fast"))
        self._throttles.move_to_end(cap)
        if len(self._throttles) > MAX_CAPS:
            self._throttles.popitem(last=False)
        throttle.admit(user_id, self._clock.now())

    def chatter(self, user_id: str, server: ServerOptions) -> None:
        """A command that calls no model, but could flood a channel. These are counted apart from actions."""
        self.action(f"chatter:{user_id}", server)

    def safety_card(self, user_id: str, campaign_id: str) -> None:
        self._safety_cards.admit(f"{campaign_id}:{user_id}", self._clock.now())


@dataclass
class _ServerQueue:
    places: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(AT_ONCE))
    size: int = 0


class CommandLimiter:
    """A server runs a few commands at once, in the order of arrival. Its others wait, and too many are refused."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._crowds: dict[str, _ServerQueue] = {}

    @asynccontextmanager
    async def admit(self, guild_id: str) -> AsyncIterator[None]:
        crowd = self._crowds.get(guild_id) or self._crowds.setdefault(guild_id, _ServerQueue())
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
