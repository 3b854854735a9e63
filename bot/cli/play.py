"""`tablekeeper play`: the game in a terminal."""

import argparse
import sys
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from anyio.from_thread import BlockingPortal, start_blocking_portal

from bot.cli.reporting import explained, show_progress
from bot.cli.saved_games import SavedGames
from bot.cli.wiring import at_the_keyboard, open_parts
from bot.game.refusal import RefusalError
from bot.game.world import World
from bot.modes.zmachine.files import is_story_file
from bot.settings import Settings, SetupError
from bot.store import StoreError
from bot.store.disk.claim import claimed
from bot.store.worlds import Listing
from bot.table import wiring
from bot.table.commands import hosting, lobby, worlds
from bot.table.editor import look
from bot.table.seats import Visitor
from bot.table.wiring import Parts
from bot.table.world_library import is_reserved, mode_for
from bot.terminal.screen import Screen
from bot.terminal.session import NO_BARD, Session, local_player
from bot.text.card import notice
from bot.text.catalogue import Words, words_for
from bot.worldfiles.checks import abridged
from bot.worldfiles.importing.formats import Imported
from bot.worldfiles.importing.sandbox import import_safely, read_path
from bot.worldfiles.library import DEFAULT_WORLD, id_of
from bot.worldfiles.reader import WorldError

T = TypeVar("T")
QUIT = ("/quit", "/exit")
WAKE_SECONDS = 0.2  # on Windows, Ctrl-C does not end a wait that has no timeout


@dataclass(frozen=True)
class _Game:
    portal: BlockingPortal
    parts: Parts
    screen: Screen
    player: Visitor


@dataclass(frozen=True)
class _StoryFile:
    name: str
    data: bytes
    world: World


_File = Imported | _StoryFile


def play(settings: Settings, options: argparse.Namespace) -> int:
    """Each game has a file of its own: it never touches the bot's database."""
    saved, words = SavedGames(settings.data_dir / "games"), words_for(options.language or "")
    if options.resume is None:
        _play_new(settings, saved, options, words)
    elif options.seed is not None or options.language or (options.world and options.resume):
        raise SetupError(words("terminal.resume_alone"))
    else:
        imported = _world_file(options.world or "", words)
        file = saved.find(_id_of_file(imported) if imported else options.resume or options.world or "", words)
        with _opened(settings, file) as game:
            _wait(game.portal.start_task_soon(_take_up, game, file.stem))
            _converse(game)
    return 0


def _play_new(settings: Settings, saved: SavedGames, options: argparse.Namespace, words: Words) -> None:
    """A game in which nothing is played is not kept, if `--resume` would then find it in place of a real one."""
    imported = _world_file(options.world or "", words)
    world = _id_of_file(imported) if imported else options.world or DEFAULT_WORLD
    earlier, file = saved.listed(), saved.new(id_of(world), words)
    keep = False
    try:
        with _opened(settings, file) as game:
            welcome = _wait(game.portal.start_task_soon(_start, game, world, imported, options))
            keep = not earlier
            told = [welcome, words("terminal.saved", game=file.stem)]
            game.screen.print(notice(*told, *(words("terminal.earlier", game=last.stem) for last in earlier[:1])))
            _wait(game.portal.start_task_soon(game.parts.tasks.idle))
            opening, keep = _wait(game.portal.start_task_soon(_progress, game)), True
            try:
                _converse(game)
            finally:
                keep = not earlier or _wait(game.portal.start_task_soon(_progress, game)) != opening
    finally:
        if not keep:
            saved.discard(file)


def _world_file(name: str, words: Words) -> _File | None:
    """None for what can only be a world's id or name."""
    path, is_file = Path(name), False
    with suppress(OSError, RuntimeError):
        path = path.expanduser()
        is_file = path.is_file()
    if not is_file and not (name and (path.suffix[1:].isalnum() or len(path.parts) > 1)):
        return None
    try:
        if is_story_file(path.name, data := read_path(path)):
            return _StoryFile(path.name, data, worlds.story_world(path.name))
        imported = import_safely(data, path.name)
    except WorldError as error:
        raise SetupError(f"{name}: {error}") from None
    if imported.problems:
        raise SetupError(words("terminal.unplayable", file=name, why=abridged(imported.problems)))
    return imported


def _id_of_file(imported: _File) -> str:
    """An edited copy of a bundled world keeps that world's name."""
    name = imported.world.name
    return id_of(f"my {name}" if is_reserved(name) else name)


@contextmanager
def _opened(settings: Settings, file: Path) -> Iterator[_Game]:
    """The loop has a thread of its own, so that the model can warm up while the prompt waits."""
    screen = Screen(sys.stdout)
    try:
        with (
            claimed(file, "leave the game there first"),
            start_blocking_portal() as portal,
            portal.wrap_async_context_manager(open_parts(at_the_keyboard(settings), screen, file)) as parts,
            explained(),
        ):
            file.touch()  # it is now the game that was played last
            yield _Game(portal, parts, screen, local_player())
    except StoreError as error:
        raise SetupError(str(error)) from None


async def _start(game: _Game, world: str, imported: _File | None, options: argparse.Namespace) -> str:
    """Returns the words that welcome the player."""
    p, player, language = game.parts, game.player, options.language or ""
    words = words_for(language)
    if isinstance(imported, _StoryFile):
        story = await p.library.machines.playable(player.guild_id, words, imported.name, imported.data)
        await p.store.worlds.put(player.guild_id, world, imported.world, story)
    elif imported:
        await p.models.model.prepare(show_progress)
        ready, _ = await worlds.sorted_if_needed(p.models, player, words, imported)
        await p.store.worlds.put(player.guild_id, world, ready)
    elif mode_for(await _known(game, world, words)) == "story":
        await p.models.model.prepare(show_progress)
    await lobby.start(
        p.store, p.editor, p.runner, p.limits, p.library, player, world, None, language, options.seed, NO_BARD
    )
    classic = (await look(p.store, player.channel_id)).classic
    return words("terminal.welcome_classic") if classic else words("terminal.welcome", name=player.name)


async def _known(game: _Game, world: str, words: Words) -> Listing:
    try:
        return await game.parts.library.look_up(game.player, world)
    except RefusalError as refusal:
        raise SetupError(f"{words.refusal(refusal)} {words('terminal.or_a_file')}") from None


async def _take_up(game: _Game, name: str) -> None:
    """Show the scene that the game was left at, and finish any turn that was cut off."""
    p, player = game.parts, game.player
    table = await p.store.tables.latest(player.channel_id)
    if table is None:
        raise SetupError(words_for()("terminal.never_began", game=name))
    if not table.classic:
        await p.models.model.prepare(show_progress)
    hero = table.name_of(table.campaign.host)
    game.screen.print(notice(table.words("terminal.resumed", game=name, name=hero, world=table.world.name)))
    if table.campaign.live:
        await lobby.start(p.store, p.editor, p.runner, p.limits, p.library, player)
    else:
        await hosting.resume(p.store, p.editor, p.runner, player)
    await wiring.resume(p)
    await p.tasks.idle()


async def _progress(game: _Game) -> object:
    """What differs once anything has been played."""
    table = await game.parts.store.tables.latest(game.player.channel_id)
    return table and (table.campaign.head_id, table.actions, table.notes)


def _converse(game: _Game) -> None:
    session = Session(game.parts, game.screen, game.player)
    while (line := _next_line()) is not None and line.strip().lower() not in QUIT:
        _wait(game.portal.start_task_soon(session.enter, line))


def _wait(work: Future[T]) -> T:
    """Ctrl-C cancels the work, so that it does not outlive the game's parts."""
    try:
        while not work.done():
            wait([work], WAKE_SECONDS)
        return work.result()
    finally:
        work.cancel()


def _next_line() -> str | None:
    try:
        line = input("> ")
    except EOFError:
        print()
        return None
    print("" if sys.stdin.isatty() else f"{line}\n", flush=True)
    return line.encode(errors="replace").decode()
