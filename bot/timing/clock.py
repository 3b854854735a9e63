"""Time, which a test can fake."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import Protocol


class Alarm(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def now(self) -> float:
        """Seconds since the epoch."""

    def call_at(self, when: float, callback: Callable[[], None]) -> Alarm: ...

    async def sleep(self, seconds: float) -> None: ...


class WallClock:
    def now(self) -> float:
        return time.time()

    def call_at(self, when: float, callback: Callable[[], None]) -> Alarm:
        return asyncio.get_running_loop().call_later(max(0, when - self.now()), callback)

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


class Alarms:
    """At most one alarm for each key. When it is due, `ring` is called with the key."""

    def __init__(self, clock: Clock, ring: Callable[[str], None]) -> None:
        self._clock, self._ring = clock, ring
        self._set: dict[str, Alarm] = {}

    def set(self, key: str, when: float | None) -> None:
        if alarm := self._set.pop(key, None):
            alarm.cancel()
        if when is not None:
            self._set[key] = self._clock.call_at(when, partial(self._due, key))

    def stop(self) -> None:
        while self._set:
            self._set.popitem()[1].cancel()

    def _due(self, key: str) -> None:
        del self._set[key]
        self._ring(key)
