"""Sharing a model's few slots fairly."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TypeVar

from bot.llm.chat import ModelError

T = TypeVar("T")
WAITING_A_QUEUE = 16  # calls, plus so many for each slot:
WAITING_A_SLOT = 4


@dataclass(eq=False)
class _Ticket:
    queue: str
    background: bool
    admitted: asyncio.Event = field(default_factory=asyncio.Event)
    eviction: asyncio.Timeout | None = None  # set while work that may be evicted is running
    evicted: bool = False


class Gate:
    """Runs `slots` calls at once, taking each queue in turn, and foreground calls before background ones.

    With `evict`, a running background call is cancelled for a waiting foreground one, and run again later.
    Background calls also wait `lull` seconds after a foreground one, since a turn may be several calls in a row.
    A call that finds its own queue full, or waits `longest_wait` seconds, raises a "crowded" `ModelError`.
    """

    def __init__(self, slots: int, evict: bool = False, lull: float = 0.0, longest_wait: float | None = None) -> None:
        self._slots, self._evict, self._lull = max(1, slots), evict, lull
        self._longest_wait, self._longest_line = longest_wait, WAITING_A_QUEUE + WAITING_A_SLOT * self._slots
        self._running: list[_Ticket] = []
        self._foreground: dict[str, deque[_Ticket]] = {}
        self._background: dict[str, deque[_Ticket]] = {}
        self._lull_timer: asyncio.TimerHandle | None = None

    @property
    def waiting(self) -> int:
        return sum(len(line) for queues in (self._foreground, self._background) for line in queues.values())

    async def run(self, work: Callable[[], Awaitable[T]], queue: str = "", background: bool = False) -> T:
        while True:
            ticket = _Ticket(queue, background)
            self._line_up(ticket)
            eviction = asyncio.timeout(None)  # asyncio's own way to cancel a block and tell that from a real cancel
            try:
                self._admit()
                if not ticket.admitted.is_set():
                    await self._wait(ticket)
                async with eviction:
                    if background and self._evict:
                        ticket.eviction = eviction
                        self._make_room()
                    return await work()
            except TimeoutError:
                if not eviction.expired():
                    raise
            finally:
                self._leave(ticket)

    def _line_up(self, ticket: _Ticket) -> None:
        line = self._waiting(ticket).setdefault(ticket.queue, deque())
        if len(line) >= self._longest_line:
            raise ModelError("crowded", f"This server already has {len(line)} calls waiting for the model")
        line.append(ticket)

    async def _wait(self, ticket: _Ticket) -> None:
        try:
            async with asyncio.timeout(self._longest_wait):
                await ticket.admitted.wait()
        except TimeoutError:
            raise ModelError("crowded", f"No slot came free in {self._longest_wait:g} seconds") from None

    def _waiting(self, ticket: _Ticket) -> dict[str, deque[_Ticket]]:
        return self._background if ticket.background else self._foreground

    def _admit(self) -> None:
        while len(self._running) < self._slots:
            queues = self._foreground or ({} if self._lull_timer else self._background)
            if not queues:
                return
            name = next(iter(queues))
            line = queues.pop(name)
            ticket = line.popleft()
            if line:
                queues[name] = line  # to the back
            self._running.append(ticket)
            ticket.admitted.set()
        if self._evict:
            self._make_room()

    def _make_room(self) -> None:
        wanted = sum(map(len, self._foreground.values())) - sum(ticket.evicted for ticket in self._running)
        for ticket in reversed(self._running):  # the newest has the least to lose
            if wanted > 0 and ticket.eviction and not ticket.evicted:
                ticket.evicted = True
                ticket.eviction.reschedule(0)
                wanted -= 1

    def _leave(self, ticket: _Ticket) -> None:
        if ticket.admitted.is_set():
            self._running.remove(ticket)
            if self._lull and not ticket.background:
                if self._lull_timer:
                    self._lull_timer.cancel()
                self._lull_timer = asyncio.get_running_loop().call_later(self._lull, self._end_lull)
        else:
            queues = self._waiting(ticket)
            queues[ticket.queue].remove(ticket)
            if not queues[ticket.queue]:
                del queues[ticket.queue]
        self._admit()

    def _end_lull(self) -> None:
        self._lull_timer = None
        self._admit()
