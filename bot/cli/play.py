"""`tablekeeper play`: the game in a terminal."""

import asyncio
import sys
import tempfile
from pathlib import Path

from bot.cli.reporting import explained, show_progress
from bot.cli.wiring import at_the_keyboard, open_parts
from bot.game.names import key
from bot.modes.caves import CAVE_ID
from bot.settings import Settings
from bot.table.commands import lobby
from bot.terminal.screen import Screen
from bot.terminal.session import NO_BARD, Session, local_player
from bot.text.card import notice
from bot.text.catalogue import words_for

QUIT = ("/quit", "/exit")


def play(settings: Settings, world: str | None, seed: int | None) -> int:
    """Each game is new, and is not kept: it never touches the bot's database."""
    screen, player = Screen(sys.stdout), local_player()
    # The loop runs only between lines, so that Ctrl-C at the prompt is an ordinary KeyboardInterrupt.
    with tempfile.TemporaryDirectory() as folder, asyncio.Runner() as runner:
        opened = open_parts(at_the_keyboard(settings), screen, Path(folder) / "game.sqlite3")
        parts = runner.run(opened.__aenter__())
        try:
            session = Session(parts, screen, player)
            with explained():
                if key(world or "") != CAVE_ID:
                    runner.run(parts.models.model.prepare(show_progress))
                runner.run(
                    lobby.start(
                        parts.store,
                        parts.editor,
                        parts.runner,
                        parts.limits,
                        parts.library,
                        player,
                        world or "",
                        seed=seed,
                        options=NO_BARD,
                    )
                )
            screen.print(notice(words_for()("terminal.welcome", name=player.name)))
            runner.run(session.settle())
            while (line := _next_line()) is not None and line.strip().lower() not in QUIT:
                runner.run(session.enter(line))
        finally:
            runner.run(opened.__aexit__(None, None, None))
    return 0


def _next_line() -> str | None:
    try:
        line = input("> ")
    except EOFError:
        print()
        return None
    print("" if sys.stdin.isatty() else f"{line}\n")
    return line.encode(errors="replace").decode()
