"""`tablekeeper trace`: seeded players play a real game, and its record is written out."""

import asyncio
import io
import random
import re
import secrets
import shlex
import sys
import tempfile
from pathlib import Path

from bot.cli.reporting import explained, show_progress
from bot.cli.wiring import at_the_keyboard, open_parts
from bot.exports.markdown import escape
from bot.exports.trace import write_trace
from bot.game.people import nearby
from bot.game.state import Hero
from bot.selfplay.players import Deed, offered
from bot.selfplay.seeded_game import SeededGame
from bot.settings import Settings, SetupError
from bot.store.records import Turn
from bot.store.table import Table
from bot.table.wiring import Parts
from bot.terminal.screen import Screen
from bot.text.catalogue import words_for
from bot.timing.clock import Clock

TYPED_SHARE = 0.35  # of actions
CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def casual_player(table: Table, hero: Hero, dice: random.Random) -> Deed:
    """Mostly presses buttons, and sometimes types."""
    if (numbers := [*offered(table, hero)]) and dice.random() >= TYPED_SHARE:
        return numbers[dice.randrange(len(numbers))]
    seen = table.state.seen_by(hero.id)
    people = [npc.name for npc in nearby(seen)]
    ideas = table.words("trace.actions", place=seen.place or table.world.name).splitlines()
    if people:
        ideas += table.words("trace.actions_with", person=dice.choice(people)).splitlines()
    return dice.choice(ideas)


class TurnTimer:
    """Seconds by turn: from its last action, or the turn before, until it was stored."""

    def __init__(self, clock: Clock) -> None:
        self._clock, self._since = clock, 0.0
        self.seconds: dict[str, float] = {}

    def start(self) -> None:
        self._since = self._clock.now()

    def stop(self, turn: Turn) -> None:
        self.seconds[turn.id], self._since = max(0, turn.created_at - self._since), turn.created_at
        if turn.kind == "story":
            show_progress(words_for()("trace.progress", turn=turn.state.turn, seconds=self.seconds[turn.id]))


async def traced(parts: Parts, world: str, seed: int, turns: int, heroes: int) -> tuple[str, bool]:
    """The trace of a new game, and whether all its turns were played."""
    timer, text = TurnTimer(parts.clock), io.StringIO()
    game = SeededGame(parts, [casual_player] * heroes, seed, on_wait=timer.start, on_turn=timer.stop)
    await game.open(world)
    table, _ = await game.play(lambda table, rounds: table.state.turn > turns)
    options = f"--world {shlex.quote(table.campaign.world_id)} --seed {seed} --turns {turns} --heroes {heroes}"
    await write_trace(parts.store, table, timer.seconds, f"tablekeeper trace {options}", text)
    finished = table.state.turn > turns and table.round.status != "failed"
    if not finished:
        text.write(escape(table.words("trace.stopped")) + "\n")
    return text.getvalue(), finished


def trace(settings: Settings, world: str | None, seed: int | None, turns: int, heroes: int, out: Path | None) -> int:
    """The game is not kept. One that stops early is still written, and the exit status is then 1."""
    if out and (out.is_dir() or not out.parent.is_dir()):  # found out before the game, which may take an hour
        raise SetupError(words_for()("trace.bad_out", path=out))
    seed = secrets.randbelow(10**6) if seed is None else seed
    with tempfile.TemporaryDirectory() as folder:
        text, finished = asyncio.run(_run(settings, Path(folder) / "game.sqlite3", world or "", seed, turns, heroes))
    if not finished:
        show_progress(words_for()("trace.stopped"))
    if out:
        try:
            out.write_text(text, encoding="utf-8", errors="backslashreplace")
        except OSError as error:
            _print(text)
            raise SetupError(words_for()("trace.unwritten", path=out, why=error.strerror)) from None
    else:
        _print(text)
    return 0 if finished else 1


async def _run(settings: Settings, database: Path, world: str, seed: int, turns: int, heroes: int) -> tuple[str, bool]:
    async with open_parts(at_the_keyboard(settings), Screen(io.StringIO()), database) as parts:
        with explained():
            await parts.models.model.prepare(show_progress)
            return await traced(parts, world, seed, turns, heroes)


def _print(text: str) -> None:
    """With control characters, a model could drive a terminal."""
    sys.stdout.write(CONTROLS.sub("\ufffd", text) if sys.stdout.isatty() else text)
