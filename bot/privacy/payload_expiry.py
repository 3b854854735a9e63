"""Deleting the payloads that are older than PAYLOAD_DAYS."""

import logging

from bot.store import Store, StoreError
from bot.timing.clock import Alarm, Clock
from bot.timing.tasks import Tasks

DAY = 24 * 3600
SWEEP_SECONDS = 6 * 3600

log = logging.getLogger(__name__)


class Sweep:
    def __init__(self, store: Store, clock: Clock, tasks: Tasks, days: int) -> None:
        self._store, self._clock, self._tasks, self._days = store, clock, tasks, days
        self._alarm: Alarm | None = None

    def start(self) -> None:
        """Sweep now, and every few hours from then on. With 0 days, payloads are kept for ever."""
        if self._days:
            self._tasks.spawn(self._sweep(), "deleting old payloads")

    def stop(self) -> None:
        if self._alarm:
            self._alarm.cancel()

    async def _sweep(self) -> None:
        now = self._clock.now()
        try:
            if count := await self._store.retention.expire(now - self._days * DAY, now):
                log.info("Deleted %d payloads that were over %d days old", count, self._days)
                await self._store.truncate_log()
        except StoreError as error:
            log.error("%s", error)
        finally:
            self._alarm = self._clock.call_at(self._clock.now() + SWEEP_SECONDS, self.start)
