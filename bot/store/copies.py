"""The copies of worlds that campaigns play, each stored and indexed once."""

import asyncio
from collections import OrderedDict
from functools import partial
from sqlite3 import Connection
from weakref import WeakValueDictionary

from bot.game.memo import once_each
from bot.game.world import World
from bot.store.database import Database
from bot.store.memory.indexing import index_lore, lore_in
from bot.store.pacing import WorkPacer
from bot.store.worlds import pack_world, unpack_world

CACHED_WORLDS = 32
_packed = once_each(pack_world)  # many campaigns start in one bundled world


class Copies:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._worlds: OrderedDict[str, World] = OrderedDict()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def get(self, world_hash: str) -> World:
        if world_hash not in self._worlds:
            async with self._locks.setdefault(world_hash, asyncio.Lock()):  # its tables may all wake at once
                if world_hash not in self._worlds:
                    [(body,)] = await self._database.rows("SELECT body FROM world WHERE hash = ?", (world_hash,))
                    return self._remember(world_hash, await asyncio.to_thread(unpack_world, body))
        return self._remember(world_hash, self._worlds[world_hash])

    async def keep(self, world: World) -> str:
        """Store a world and index all its lore, in many short transactions. Returns its hash."""
        world_hash, body = await asyncio.to_thread(_packed, world)

        def insert(db: Connection) -> None:
            if db.execute("INSERT OR IGNORE INTO world VALUES (?, ?)", (world_hash, body)).rowcount:
                db.execute("INSERT OR REPLACE INTO lore_backlog VALUES (?, 0)", (world_hash,))

        await self._database.change(insert, durable=False)  # storing the campaign takes it all to the disk
        await self._index(world_hash, self._remember(world_hash, world))
        return world_hash

    async def finish_indexing(self) -> None:
        """Carry on with each world that `keep` was cut off from."""
        for (world_hash,) in await self._database.rows("SELECT hash FROM lore_backlog JOIN world USING (hash)"):
            await self._index(world_hash, await self.get(world_hash))

    async def _index(self, world_hash: str, world: World) -> None:
        async with self._locks.setdefault(f"indexing {world_hash}", asyncio.Lock()):
            if await self._database.rows("SELECT 1 FROM lore_backlog WHERE hash = ?", (world_hash,)):
                step, pace = partial(index_lore, world_hash, await asyncio.to_thread(lore_in, world)), WorkPacer()
                while await self._database.change(step, durable=False):
                    await pace.breathe()

    def _remember(self, world_hash: str, world: World) -> World:
        """The copy that is there already stays, with all that has been worked out from it."""
        world = self._worlds.setdefault(world_hash, world)
        self._worlds.move_to_end(world_hash)
        if len(self._worlds) > CACHED_WORLDS:
            self._worlds.popitem(last=False)
        return world
