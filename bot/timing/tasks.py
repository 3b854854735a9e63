"""The owner of all background work."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from bot.monitoring.subject import beyond_the_turn

log = logging.getLogger(__name__)


class Tasks:
    """Keeps each task until it ends, and reports its failure."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()
        self._stopped = False

    def spawn(self, work: Coroutine[Any, Any, None], name: str) -> asyncio.Task[None]:
        context = beyond_the_turn()
        task = asyncio.create_task(work, name=name, context=context)
        self._running.add(task)
        task.add_done_callback(self._ended, context=context)  # so that a failure is logged with the task's own ids
        if self._stopped:
            task.cancel()
        return task

    async def idle(self) -> None:
        """Return once nothing is running."""
        while self._running:
            await asyncio.wait(self._running)

    async def stop(self) -> None:
        self._stopped = True
        for task in self._running:
            task.cancel()
        await self.idle()

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("%s failed", task.get_name(), exc_info=error)
