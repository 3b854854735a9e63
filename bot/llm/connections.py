"""An HTTP client for each call in flight. One client's pool checks all its sockets at each call's start and end."""

import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import httpx

IDLE_SECONDS = 4.0  # llama.cpp and uvicorn hang up after five, and a call that is sent just then is lost


class Connections:
    """There are as many clients as there have lately been calls at once, which the gate limits."""

    def __init__(self, make: Callable[[], httpx.AsyncClient]) -> None:
        self._make = make
        self._open = {make()}  # so that bad settings show at once
        self._idle = deque((client, time.monotonic()) for client in self._open)  # with when each was handed back

    @asynccontextmanager
    async def borrowed(self) -> AsyncIterator[httpx.AsyncClient]:
        """The client that was used last, since its connection is the likeliest to be open. A borrower may close it."""
        while len(self._idle) > 1 and self._idle[0][1] < time.monotonic() - IDLE_SECONDS:
            stale, _ = self._idle.popleft()
            await stale.aclose()
            self._open.discard(stale)
        client = self._idle.pop()[0] if self._idle else self._make()
        self._open.add(client)
        try:
            yield client
        finally:
            if client.is_closed:
                self._open.discard(client)
            else:
                self._idle.append((client, time.monotonic()))

    async def close(self) -> None:
        """Also those that are lent out."""
        while self._open:
            await self._open.pop().aclose()
