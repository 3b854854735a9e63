"""Each server's own worlds. A world can be megabytes, so it is packed and unpacked in a thread.

One call into pydantic would hold Python's lock throughout, even there, so the lore goes an entry at a time.
"""

import asyncio
import json
from typing import Any, NamedTuple

from bot.game.names import one_line
from bot.game.refusal import RefusalError
from bot.game.world import Lore, World
from bot.store import programs
from bot.store.database import Database
from bot.store.pacing import WorkPacer, paced
from bot.store.packing import digest, pack, unpack

MAX_WORLDS = 20  # autocomplete can show them all, and the first few bundled ones
MAX_BLURB = 120


class Listing(NamedTuple):
    id: str
    name: str
    blurb: str
    hash: str = ""  # of a server's own world
    program: str = ""  # the hash of its story file, if it is a Z-machine story


def blurb_of(world: World) -> str:
    """The premise's start, cut between words where there are any."""
    line = one_line(world.premise[: 2 * MAX_BLURB], MAX_BLURB)
    whole = line.rpartition(" ")[0]
    return f"{whole}…" if line.endswith("…") and len(whole) > MAX_BLURB // 2 else line


def pack_world(world: World, exclude_defaults: bool = False) -> tuple[str, bytes]:
    """Its hash and its body."""
    lore = ",".join(entry.model_dump_json(exclude_defaults=exclude_defaults) for entry in paced(world.lore))
    rest = world.model_dump_json(exclude={"lore"}, exclude_defaults=exclude_defaults)
    body = f'{rest.removesuffix("}")},"lore":[{lore}]}}'
    return digest(body), pack(body)


def unpack_world(body: bytes) -> World:
    pace = WorkPacer()

    def resting(fields: dict[str, Any]) -> dict[str, Any]:
        pace.rest()
        return fields

    fields = json.loads(unpack(body), object_hook=resting)
    return World.model_validate(fields | {"lore": [*map(Lore.model_validate, paced(fields.get("lore", ())))]})


class Worlds:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def listed(self, guild_id: str) -> list[Listing]:
        query = "SELECT id, name, blurb, hash, program FROM server_world WHERE guild_id = ? ORDER BY id"
        return [Listing(*row) for row in await self._database.rows(query, (guild_id,))]

    async def get(self, guild_id: str, world_id: str) -> World | None:
        query = "SELECT body FROM server_world WHERE guild_id = ? AND id = ?"
        rows = await self._database.rows(query, (guild_id, world_id))
        return await asyncio.to_thread(unpack_world, rows[0][0]) if rows else None

    async def put(self, guild_id: str, world_id: str, world: World, story: bytes = b"") -> None:
        """Store a world, with its story file if it has one, in place of any with its id, up to `MAX_WORLDS`."""
        mark, body = await asyncio.to_thread(pack_world, world, exclude_defaults=True)
        program = programs.hash_of(story) if story else ""
        mark = digest(mark + program) if story else mark
        async with self._database.write() as db:
            query = "SELECT count(*) FROM server_world WHERE guild_id = ? AND id != ?"
            [(others,)] = await db.execute_fetchall(query, (guild_id, world_id))
            if others >= MAX_WORLDS:
                raise RefusalError("too_many_worlds", limit=MAX_WORLDS)
            row = (guild_id, world_id, world.name, blurb_of(world), mark, body, program)
            await db.execute("INSERT OR REPLACE INTO server_world VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            if story:
                await db.execute(programs.KEEP, (guild_id, program, story))
            await programs.drop_unused(db, guild_id)

    async def remove(self, guild_id: str, world_id: str, mark: str) -> bool:
        """Whether it was there, with that hash."""
        query = "DELETE FROM server_world WHERE guild_id = ? AND id = ? AND hash = ?"
        async with self._database.write() as db:
            removed = (await db.execute(query, (guild_id, world_id, mark))).rowcount > 0
            await programs.drop_unused(db, guild_id)
        return removed

    async def drafts(self, guild_id: str | None = None) -> dict[str, str]:
        """The unfinished adventure of one server, or of each, by server."""
        query = "SELECT guild_id, body FROM world_draft WHERE ?1 IS NULL OR guild_id = ?1"
        return {row[0]: row[1] for row in await self._database.rows(query, (guild_id,))}

    async def keep_draft(self, guild_id: str, body: str) -> None:
        await self._database.execute("INSERT OR REPLACE INTO world_draft VALUES (?, ?)", (guild_id, body))

    async def drop_draft(self, guild_id: str) -> None:
        await self._database.execute("DELETE FROM world_draft WHERE guild_id = ?", (guild_id,))
