"""The process dies before and after each write, model call and message of a turn. A restart must finish the job."""

import copy
import shutil
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import count

import pytest

from bot.store import Store
from bot.store.database import Database
from bot.table.commands import history
from tests.harness import Game
from tests.table.shorthand import RAT, deeds, gold, path, showing

MARK = "A hatch opens."


class Crash(BaseException):
    """Nothing in the bot may catch it."""


@dataclass
class Fuse:
    """Blows at its nth step. From then on nothing reaches the disk, the model or the channel."""

    steps: int
    stored: bool = False

    @property
    def blown(self):
        return self.steps < 0

    def step(self):
        self.steps -= 1
        if self.blown:
            raise Crash


class Fused:
    """Stands before the display or the model, with a step on each side of the named calls."""

    def __init__(self, inner, fuse, *calls):
        self._inner, self._fuse, self._calls = inner, fuse, calls

    def __getattr__(self, name):
        found = getattr(self._inner, name)

        async def call(*args, **options):
            self._fuse.step()
            result = await found(*args, **options)
            self._fuse.step()
            return result

        return call if name in self._calls else found


class FusedDatabase(Database):
    @asynccontextmanager
    async def write(self):
        statements = []
        async with super().write() as db:
            await db.set_trace_callback(statements.append)
            yield db
            self.fuse.step()  # every statement has run, and none is committed
        self.fuse.stored |= any(
            "INTO campaign" in each or "INTO round" in each or "INTO action" in each for each in statements
        )
        self.fuse.step()


@asynccontextmanager
async def doomed(game, fuse):
    database = await FusedDatabase.open(game.path)
    database.fuse, game.store = fuse, Store(database)
    model, display = Fused(game.model, fuse, "complete"), Fused(game.display, fuse, "send", "edit", "delete")
    game.wire(game.store, model, display)
    try:
        with suppress(Crash):
            yield
    finally:
        await game.__aexit__()


async def nothing(game):
    pass


async def one_has_acted(game):
    await game.open("Rhen", "Mira")
    await game.act("Rhen", "knock")


async def a_fight_is_on(game):
    await game.open("Rhen")
    await game.act("Rhen", "whistle", state_ops=[RAT])


async def a_turn_is_told(game):
    await game.open("Rhen")
    await game.act("Rhen", "knock")


STEPS = {
    "opening": (nothing, lambda game: game.open("Rhen")),
    "round": (one_has_acted, lambda game: game.act("Mira", "shout")),
    "aftermath": (a_fight_is_on, lambda game: game.press("Rhen", "Flee")),
    "retelling": (a_turn_is_told, lambda game: game.do("Rhen", history.regenerate)),
}


async def result(game):
    table = await game.table()
    return {
        "state": table.state,
        "turns": [turn.kind for turn in await path(game)],
        "deeds": await deeds(game),
        "tellings": len(table.variants),
        "waiting": (table.round.status, table.actions),
        "messages": [(card.title, card.tone, card.draft, len(card.rows)) for card in game.cards],
        "scenes": len(showing(game, MARK)),
    }


@pytest.mark.parametrize("what", STEPS)
async def test_whenever_the_process_dies_each_action_counts_once_and_each_scene_is_posted_once(tmp_path, what):
    prepare, trigger = STEPS[what]
    async with Game(tmp_path / "before.sqlite3") as before:
        await prepare(before)

    results = []
    for steps in count():
        game, fuse = Game(shutil.copy(before.path, tmp_path / f"{steps}.sqlite3")), Fuse(steps)
        game.display, game.model.heroes = copy.deepcopy(before.display), before.model.heroes
        for _ in range(2):
            game.model.will_reply(MARK, state_ops=[gold(7, "Rhen")])
        async with doomed(game, fuse):
            await trigger(game)
        game.display.nonces.clear()  # Discord remembers one only for a few minutes
        async with game:
            await game.settle()
            if not fuse.stored:  # the player got no receipt, and tries again
                await trigger(game)
            results.append(await result(game))
        if not fuse.blown:
            break

    *crashed, unharmed = results
    assert (unharmed["scenes"], unharmed["waiting"]) == (1, ("open", []))
    assert len(crashed) >= 14
    assert crashed == [unharmed] * len(crashed)
