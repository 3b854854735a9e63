"""Reading a stream in batches. Waking up for a token costs several times what parsing it does."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable

WAITED = 0.002  # a chunk that took longer than this had not arrived yet


async def paced(chunks: AsyncIterator[bytes], lull: Callable[[float], float]) -> AsyncGenerator[bytes, None]:
    """The same chunks. Whenever the reader has caught up, they are left to gather for `lull(now)` seconds."""
    loop = asyncio.get_running_loop()
    asked = loop.time()
    waited = asyncio.Event()
    loop.call_soon(waited.set)
    rested = False
    lull(asked)  # the reply's pace is timed from here
    async for chunk in chunks:
        arrived = loop.time()
        yield chunk
        if rested:
            # Fetching what has gathered takes a turn of the loop, and parsing it takes time, so neither alone shows
            # that the reader has caught up. A further turn of the loop, after this first chunk, does.
            loop.call_soon(waited.set)
            rested = False
        elif waited.is_set() and arrived - asked > WAITED and (seconds := lull(arrived)):
            await asyncio.sleep(seconds)
            waited.clear()
            rested = True
        asked = loop.time()
