"""Reading a stream in batches. Waking up for a token costs several times what parsing it does."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable

SHORTEST_LULL = 0.08  # seconds; a shorter one saves nothing
LULL_SHARE = 0.5  # of the time that the reply has taken so far, so that a quick one is never kept waiting
WAITED = 0.002  # a chunk that took longer than this had not arrived yet


async def paced(chunks: AsyncIterator[bytes], lull: Callable[[], float]) -> AsyncGenerator[bytes, None]:
    """The same chunks. Whenever the reader has caught up, they are left to gather for at most `lull()` seconds."""
    now = asyncio.get_running_loop().time
    began = asked = now()
    async for chunk in chunks:
        arrived = now()
        yield chunk
        earned = (arrived - began) * LULL_SHARE
        if arrived - asked > WAITED and earned >= SHORTEST_LULL and (allowed := lull()):
            await asyncio.sleep(min(earned, allowed))
        asked = now()
