"""A table whose model is the real client, talking to a server on loopback."""

import asyncio
import json
from contextlib import asynccontextmanager

from bot.turn.single import SingleNarrator
from tests.harness import CHOICES, Game
from tests.llm.server import says


class WiredGame(Game):
    async def settle(self):
        await self.parts.tasks.idle()

    async def open_with(self, server):
        server.answers.append(says(turn("Rhen stands in the square.")))
        await self.open("Rhen")
        server.bodies.clear()

    async def until(self, condition):
        """Let a turn that is still being written run on, with its previews, until something holds."""
        async with asyncio.timeout(10):
            while not condition():
                self.clock.ring_next(self.clock.time + self.display.preview_seconds)
                await asyncio.sleep(0)

    async def calls(self):
        """Every stored call, oldest first."""
        return [call async for call in self.store.logs.calls((await self.table()).campaign.id)]

    async def scene(self):
        return (await self.table()).story.record.scene


@asynccontextmanager
async def playing(model, folder, **options):
    """The check is off unless a narrator is given, so that each of the server's answers goes to a turn."""
    options = {"narrator": SingleNarrator(check_prose=False)} | options
    async with WiredGame(folder / "game.sqlite3", model=model, **options) as game:
        yield game


def turn(narrative, *ops):
    return json.dumps({"narrative": narrative, "choices": CHOICES, "state_ops": ops}, ensure_ascii=False)
