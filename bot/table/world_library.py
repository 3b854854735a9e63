"""The worlds that a server can play."""

import asyncio
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from bot.game.kit import completed
from bot.game.names import MAX_NAME, key, one_line
from bot.game.refusal import RefusalError
from bot.game.world import World
from bot.modes.caves import CAVE_ID, CAVE_NAME, Caves, cave_world
from bot.store import Store
from bot.store.pacing import paced
from bot.store.records import NarratorName
from bot.store.worlds import MAX_WORLDS, Listing, Worlds, blurb_of
from bot.table.seats import Visitor
from bot.text.card import Block, Card, Line, block
from bot.text.catalogue import Words, words_for
from bot.worldfiles import triggers
from bot.worldfiles.fitting import fitted
from bot.worldfiles.generating.furnishing import furnished, has_a_cast
from bot.worldfiles.library import bundled_worlds, id_of
from bot.worldfiles.subjects import introduced
from bot.worldfiles.unnamed import unnamed, unnamed_text


def bundled() -> list[Listing]:
    return [Listing(world_id, world.name, blurb_of(world)) for world_id, world in bundled_worlds().items()]


@cache
def _bundled_world(world_id: str, hero: str) -> World:
    return unnamed(bundled_worlds()[world_id], hero)


def is_reserved(name: str) -> bool:
    """Whether a name could be taken for one of the game's own worlds."""
    own = [CAVE_ID, *(known for listing in bundled() for known in (listing.id, listing.name))]
    return not {key(name), key(id_of(name))}.isdisjoint(map(key, own))


@dataclass(frozen=True)
class WorldLibrary:
    own: Worlds  # those that servers have added
    narrator: NarratorName
    caves: Caves

    async def playable(
        self, visitor: Visitor, name: str, language: str = "", seed: int | None = None
    ) -> tuple[str, World]:
        """A world's id, and the world ready for the narrator to play. `seed` picks the adventure of one with none."""
        if key(name) == CAVE_ID:
            await self.caves.check()
            return CAVE_ID, cave_world()
        listing = await self.look_up(visitor, name)
        words, seed = words_for(language), secrets.randbits(31) if seed is None else seed
        if not listing.hash:
            world = _bundled_world(listing.id, words("imported.hero"))
            return listing.id, furnished(world, seed) if self.narrator == "guided" else world
        world = await self.stored(visitor, listing)
        return listing.id, await asyncio.to_thread(_playable, world, self.narrator, words, seed)

    async def look_up(self, visitor: Visitor, name: str) -> Listing:
        """The bundled world or the server's own that goes by an id or a name. An exact id wins."""
        known = await self.listings(visitor)
        exact = [listing for listing in known if listing.id == id_of(name)]
        if found := exact or [listing for listing in known if key(name) in (key(listing.id), key(listing.name))]:
            return found[0]
        options = ", ".join([*(listing.id for listing in known), CAVE_ID])
        raise RefusalError("no_such_world", name=one_line(name, MAX_NAME), options=options)

    async def stored(self, visitor: Visitor, listing: Listing) -> World:
        """One of the server's own worlds, as it was imported."""
        world = await self.own.get(visitor.guild_id, listing.id)
        if world is None:
            raise RefusalError("world_changed")
        return world

    async def listings(self, visitor: Visitor) -> list[Listing]:
        # The server's own come first, so that a world bundled in a later release cannot hide one.
        own = await self.own.listed(visitor.guild_id)
        return [*own, *(listing for listing in bundled() if all(listing.id != other.id for other in own))]


async def list_worlds(store: Store, visitor: Visitor, words: Words, news: Sequence[str] = ()) -> Card:
    def about(listing: Listing) -> str:
        return unnamed_text(listing.blurb, words("imported.hero"))

    def section(heading: str, listings: list[Listing]) -> list[Block]:
        lines = [Line(label=each.name, text=words("worlds.entry", id=each.id, blurb=about(each))) for each in listings]
        first, *rest = lines or [Line(text=words("worlds.none"))]
        return [block(first, heading=heading), *map(block, rest)]

    own = await store.worlds.listed(visitor.guild_id)
    classic = Listing(CAVE_ID, CAVE_NAME, words("worlds.classic_blurb"))
    blocks = (
        *section(words("worlds.bundled"), [*bundled(), classic]),
        *section(words("worlds.own", count=len(own), limit=MAX_WORLDS), own),
        *map(block, news),
    )
    return Card(title=words("worlds.title"), blocks=blocks, footer=words("worlds.how"))


def _playable(world: World, narrator: str, words: Words, seed: int) -> World:
    world = introduced(unnamed(world, words("imported.hero")), words)
    ready = fitted(world)  # first, or a long greeting would crowd out the adventure's opening
    ready = completed(furnished(ready, seed) if narrator == "guided" or has_a_cast(world) else ready)
    triggers.constant(ready, paced)  # builds the index of keys, which the first prompt would build on the event loop
    return ready
