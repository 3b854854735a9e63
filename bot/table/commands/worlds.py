"""Adding to a server's worlds, and taking from them. All of it is for admins."""

import asyncio
import io
import zipfile
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import PurePath

from bot.game.names import MAX_NAME, one_line
from bot.game.refusal import RefusalError
from bot.game.world import World
from bot.modes.classic import classic_world
from bot.modes.zmachine.files import is_story_file
from bot.store import Store
from bot.store.records import ServerOptions
from bot.store.worlds import MAX_WORLDS, Listing
from bot.table import seats, world_library
from bot.table.limits import PlayerLimits
from bot.table.model_clients import ModelClients
from bot.table.seats import Visitor
from bot.table.world_library import WorldLibrary
from bot.table.world_maker import Watcher, WorldMaker
from bot.text.card import Card, block, notice
from bot.text.catalogue import Words
from bot.worldfiles.checks import abridged
from bot.worldfiles.generating.skeleton import Kind
from bot.worldfiles.generating.writing import checked_premise
from bot.worldfiles.importing.formats import Imported
from bot.worldfiles.importing.sandbox import import_safely
from bot.worldfiles.importing.sorting import sort_lore
from bot.worldfiles.library import bundled_file, id_of
from bot.worldfiles.macros import Macros
from bot.worldfiles.reader import WorldError, check_size
from bot.worldfiles.summary import contents
from bot.worldfiles.writer import write_world


@dataclass(frozen=True)
class Upload:
    """A file that has not been fetched yet."""

    name: str
    size: int
    read: Callable[[], Awaitable[bytes]]


@dataclass(frozen=True)
class Download:
    name: str
    data: bytes


@dataclass(frozen=True)
class FileReply:
    """The way to send the visitor a file, of at most `room` bytes."""

    room: int
    send: Callable[[Card, Download], Awaitable[None]]


async def import_file(
    store: Store,
    models: ModelClients,
    library: WorldLibrary,
    visitor: Visitor,
    words: Words,
    upload: Upload,
    back: FileReply,
    name: str = "",
) -> Card:
    """A different world with the same id is replaced, but only once the visitor has been sent it as a file."""
    await _require_admin(store, visitor)
    data = await _fetched(upload)
    if is_story_file(upload.name, data):
        world = _named(story_world(upload.name), name)
        story = await library.machines.playable(visitor.guild_id, words, one_line(upload.name, MAX_NAME), data)
        closing = await _put(store, library, visitor, words, back, world, story)
        told = (block(words("zmachine.read_as", version=story[0])), block(*closing))
        return Card(title=words("worlds.imported", name=world.name), blocks=told)
    imported = await _read(upload.name, data)
    world, found = await sorted_if_needed(models, visitor, words, imported.but(world=_named(imported.world, name)))
    closing = await _put(store, library, visitor, words, back, world)
    blocks = (
        block(words("worlds.read_as", format=imported.format), *contents(words, world), *found),
        block(*imported.notes, heading=words("worlds.left_out")),
        block(*abridged(imported.solved.warnings).splitlines(), heading=words("worlds.warnings")),
        block(*closing),
    )
    return Card(title=words("worlds.imported", name=world.name), blocks=blocks)


def story_world(filename: str) -> World:
    """A story file does not say what it is called."""
    return classic_world(_cleaned(PurePath(filename).stem.replace("_", " "), MAX_NAME) or "Z-machine")


def _named(world: World, name: str) -> World:
    world = world.but(name=_cleaned(name, MAX_NAME) or world.name)
    if world_library.is_reserved(world.name):
        raise RefusalError("world_reserved", name=world.name)
    return world


async def _put(
    store: Store,
    library: WorldLibrary,
    visitor: Visitor,
    words: Words,
    back: FileReply,
    world: World,
    story: bytes = b"",
) -> list[str]:
    """Returns what to tell the visitor."""
    world_id, closing = id_of(world.name), []
    listing = next((each for each in await store.worlds.listed(visitor.guild_id) if each.id == world_id), None)
    if listing and (before := await _source(library, visitor, listing)) != (story or world):
        backup = await asyncio.to_thread(_download, listing, before, back.room)
        if backup is None:
            raise RefusalError("world_in_the_way", name=listing.name)
        await back.send(_attached(words, listing), backup)
        closing.append(words("worlds.replaced"))
    await store.worlds.put(visitor.guild_id, world_id, world, story)
    return [*closing, words("worlds.play", id=world_id)]


async def _source(library: WorldLibrary, visitor: Visitor, listing: Listing) -> World | bytes:
    if listing.program:
        return await library.programs.get(visitor.guild_id, listing.program)
    return await library.stored(visitor, listing) if listing.hash else bundled_file(listing.id)


def _attached(words: Words, listing: Listing) -> Card:
    return notice(words("zmachine.exported" if listing.program else "worlds.exported", name=listing.name))


async def export(
    store: Store, library: WorldLibrary, visitor: Visitor, words: Words, name: str, back: FileReply
) -> None:
    """Send the world as TOML or as its story file, zipped if there is no room for that."""
    await _require_admin(store, visitor)
    listing = await library.look_up(visitor, name)
    if not listing.hash and world_library.mode_for(listing) != "story":
        raise RefusalError("world_has_no_file", name=listing.name)
    download = await asyncio.to_thread(_download, listing, await _source(library, visitor, listing), back.room)
    if download is None:
        raise RefusalError("world_too_large", name=listing.name)
    await back.send(_attached(words, listing), download)


async def removable(store: Store, library: WorldLibrary, visitor: Visitor, name: str) -> Listing:
    """The world that the visitor would remove."""
    await _require_admin(store, visitor)
    listing = await library.look_up(visitor, name)
    if not listing.hash:
        raise RefusalError("world_bundled", name=listing.name)
    return listing


async def remove(store: Store, visitor: Visitor, words: Words, world_id: str, mark: str) -> Card:
    """`mark` is the hash that `removable` gave, so that a world imported since is spared."""
    await _require_admin(store, visitor)
    if not await store.worlds.remove(visitor.guild_id, world_id, mark):
        raise RefusalError("world_changed")
    return notice(words("worlds.removed", name=world_id))


async def create(
    store: Store,
    limits: PlayerLimits,
    world_maker: WorldMaker,
    visitor: Visitor,
    language: str,
    premise: str,
    watcher: Watcher,
    kind: Kind | None = None,
) -> None:
    """Begin writing an adventure. The watcher is shown its progress, and then the world."""
    server = await _require_admin(store, visitor)
    premise = checked_premise(premise)
    if len(await store.worlds.listed(visitor.guild_id)) >= MAX_WORLDS:
        raise RefusalError("too_many_worlds", limit=MAX_WORLDS)
    limits.action(visitor.user_id, server)
    await world_maker.begin(visitor, language, premise, kind, watcher)


async def _require_admin(store: Store, visitor: Visitor) -> ServerOptions:
    server = await store.tables.server(visitor.guild_id)
    seats.require_admin(server, visitor)
    return server


def _cleaned(text: str, limit: int) -> str:
    return one_line(Macros().expand(text), limit)


async def _fetched(upload: Upload) -> bytes:
    try:
        check_size(upload.size)
    except WorldError as error:
        raise RefusalError("bad_world_file", why=str(error)) from error
    return await upload.read()


async def _read(filename: str, data: bytes) -> Imported:
    try:
        imported = await asyncio.to_thread(import_safely, data, filename)
    except WorldError as error:
        raise RefusalError("bad_world_file", why=str(error)) from error
    if imported.problems:
        raise RefusalError("bad_world_file", why=abridged(imported.problems))
    return imported


async def sorted_if_needed(
    models: ModelClients, visitor: Visitor, words: Words, imported: Imported
) -> tuple[World, list[str]]:
    """The world with its entries marked as places and people, and what to tell the visitor of that."""
    if models.mode != "guided" or not imported.foreign:  # `guided` rules only on places and people that are listed
        return imported.world, []
    result = await sort_lore(models.for_server(visitor.guild_id, "world"), imported.world)
    found = {kind: result.names[kind] for kind in ("place", "person")}
    lines = [words(f"worlds.sorted_{kind}", names=words.listed(names)) for kind, names in found.items() if names]
    return result.world, lines if result.finished else [*lines, words("worlds.unsorted")]


def _download(listing: Listing, source: World | bytes, room: int) -> Download | None:
    data = write_world(source) if isinstance(source, World) else source
    plain = Download(f"{listing.id}.z{data[0]}" if listing.program else f"{listing.id}.toml", data)
    if len(plain.data) <= room:
        return plain
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(plain.name, plain.data)
    return Download(f"{listing.id}.zip", zipped.getvalue()) if zipped.tell() <= room else None
