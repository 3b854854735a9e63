"""The worlds that a server can play."""

import asyncio
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from bot.game.names import MAX_NAME, key, one_line
from bot.game.party.kit import completed
from bot.game.refusal import RefusalError
from bot.game.world import World
from bot.modes.caves import CAVE_ID, CAVE_NAME, Caves
from bot.modes.classic import classic_world
from bot.modes.zmachine.mode import Machines
from bot.modes.zmachine.zorks import ZORKS, ZorkFiles
from bot.store import Store
from bot.store.pacing import paced
from bot.store.programs import Programs
from bot.store.records import ModeName, NarratorName
from bot.store.worlds import MAX_WORLDS, Listing, Worlds, blurb_of
from bot.table.seats import Visitor
from bot.text.card import Block, Card, Line, block
from bot.text.catalogue import Words, words_for
from bot.worldfiles.generating.stock_adventure import has_a_cast, with_adventure
from bot.worldfiles.hero_mark import text_without_hero_mark, without_hero_mark
from bot.worldfiles.importing.fitting import fitted
from bot.worldfiles.library import bundled_worlds, id_of
from bot.worldfiles.lore import triggers
from bot.worldfiles.lore.subjects import introduced


class Playable(NamedTuple):
    """What a campaign starts from."""

    id: str
    world: World
    mode: ModeName = "story"
    program: str = ""


def bundled() -> list[Listing]:
    stories = [Listing(world_id, world.name, blurb_of(world)) for world_id, world in bundled_worlds().items()]
    zorks = [Listing(world_id, zork.name, "", program=zork.hash) for world_id, zork in ZORKS.items()]
    return [*stories, Listing(CAVE_ID, CAVE_NAME, ""), *zorks]


def mode_for(listing: Listing) -> ModeName:
    return "zmachine" if listing.program else "classic" if listing.id == CAVE_ID else "story"


@cache
def _bundled_world(world_id: str, hero: str) -> World:
    return without_hero_mark(bundled_worlds()[world_id], hero)


def is_reserved(name: str) -> bool:
    """Whether a name could be taken for one of the game's own worlds."""
    own = [known for listing in bundled() for known in (listing.id, listing.name)]
    return not {key(name), key(id_of(name))}.isdisjoint(map(key, own))


@dataclass(frozen=True)
class WorldLibrary:
    own: Worlds  # those that servers have added
    programs: Programs
    narrator: NarratorName
    caves: Caves
    machines: Machines
    zorks: ZorkFiles

    async def playable(self, visitor: Visitor, name: str, language: str = "", seed: int | None = None) -> Playable:
        """A world, ready for the narrator to play. `seed` picks the adventure of one with none."""
        listing = await self.look_up(visitor, name)
        if (mode := mode_for(listing)) != "story":
            await (self._fetch(visitor, listing) if listing.program else self.caves.check())
            return Playable(listing.id, classic_world(listing.name), mode, listing.program)
        words, seed = words_for(language), secrets.randbits(31) if seed is None else seed
        if not listing.hash:
            world = _bundled_world(listing.id, words("imported.hero"))
            return Playable(listing.id, with_adventure(world, seed) if self.narrator == "guided" else world)
        world = await self.stored(visitor, listing)
        return Playable(listing.id, await asyncio.to_thread(_playable, world, self.narrator, words, seed))

    async def _fetch(self, visitor: Visitor, listing: Listing) -> None:
        """A Zork joins the server's story files when it is first played there, so a backup holds all of a game."""
        if not listing.hash and not await self.programs.get(visitor.guild_id, listing.program):
            await self.programs.keep(visitor.guild_id, await self.zorks.get(ZORKS[listing.id]))

    async def look_up(self, visitor: Visitor, name: str) -> Listing:
        """The bundled world or the server's own that goes by an id or a name. An exact id wins."""
        known = await self.listings(visitor)
        exact = [listing for listing in known if listing.id == id_of(name)]
        if found := exact or [listing for listing in known if key(name) in (key(listing.id), key(listing.name))]:
            return found[0]
        options = ", ".join(listing.id for listing in known)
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
        if listing.program:
            return words(f"zmachine.{'blurb' if listing.hash else listing.id}")
        if listing.id == CAVE_ID:
            return words("worlds.classic_blurb")
        return text_without_hero_mark(listing.blurb, words("imported.hero"))

    def section(heading: str, listings: list[Listing]) -> list[Block]:
        lines = [Line(label=each.name, text=words("worlds.entry", id=each.id, blurb=about(each))) for each in listings]
        first, *rest = lines or [Line(text=words("worlds.none"))]
        return [block(first, heading=heading), *map(block, rest)]

    own = await store.worlds.listed(visitor.guild_id)
    blocks = (
        *section(words("worlds.bundled"), bundled()),
        *section(words("worlds.own", count=len(own), limit=MAX_WORLDS), own),
        *map(block, news),
    )
    return Card(title=words("worlds.title"), blocks=blocks, footer=words("worlds.how"))


def _playable(world: World, narrator: str, words: Words, seed: int) -> World:
    world = introduced(without_hero_mark(world, words("imported.hero")), words)
    ready = fitted(world)  # first, or a long greeting would crowd out the adventure's opening
    ready = completed(with_adventure(ready, seed) if narrator == "guided" or has_a_cast(world) else ready)
    triggers.constant(ready, paced)  # builds the index of keys, which the first prompt would build on the event loop
    return ready
