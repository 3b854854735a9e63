"""Classic mode at a table: the queue's commands go to Colossal Cave one at a time, and no model is called."""

import asyncio
import logging
import tempfile
from collections import Counter, OrderedDict
from functools import cache
from pathlib import Path

from bot.game.changes import Act, Typed
from bot.game.kit import completed
from bot.game.names import words_of
from bot.game.refusal import RefusalError
from bot.game.rules import apply
from bot.game.scene import Choice, Scene
from bot.game.state import State
from bot.game.world import World
from bot.modes.adventure.cave import ENGINE_VERSION, Cave
from bot.modes.adventure.smoke import run_smoke
from bot.store import Store
from bot.store.records import Record, record_of
from bot.store.table import Table

CAVE_ID = "colossal-cave"
CAVE_NAME = "Colossal Cave"
WARM_CAVES = 64
ANSWERS = ("yes", "no")
COMMANDS = ("nw", "north", "ne", "up", "in", "west", "look", "east", "down", "out", "sw", "south", "se", "inventory")

log = logging.getLogger(__name__)


@cache
def cave_world() -> World:
    """The table needs a world to seat its players in. The game itself never reads it."""
    return completed(World(name=CAVE_NAME, premise="The 350-point Adventure."))


def chosen(acts: tuple[Act, ...]) -> Act:
    """The command with the most heroes behind it. A tie goes to the first in this round's order."""
    votes = Counter(tuple(words_of(act.text)) for act in acts for _ in act.heroes)
    winner = max(acts, key=lambda act: votes[tuple(words_of(act.text))])
    backers = (hero for act in acts if words_of(act.text) == words_of(winner.text) for hero in act.heroes)
    return Act(heroes=tuple(backers), text=winner.text)


def _smoke() -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        return [f"{issue.case}: {issue.message}" for issue in run_smoke(Path(folder)).issues]


class Caves:
    """A game's state is its seed and the commands on the selected path. Recent games are kept, to save a replay."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._warm: OrderedDict[str, Cave] = OrderedDict()  # by the id of the turn that each stands at
        self._checking = asyncio.Lock()
        self._sound = False

    async def check(self) -> None:
        """Run the diagnostics before this process's first classic game."""
        async with self._checking:
            if not self._sound and (issues := await asyncio.to_thread(_smoke)):
                log.error("Classic mode is blocked: %s", "; ".join(issues))
                raise RefusalError("classic_blocked")
            self._sound = True

    async def play(self, table: Table, acts: tuple[Act, ...], turn_id: str) -> tuple[Record, State]:
        """The closed round's command, or the greeting, as the turn `turn_id`."""
        cave = self._warm.pop(table.campaign.scene_id, None) or await self._replay(table)
        acts = (chosen(acts),) if table.round.job == "round" else ()
        text = cave.step(acts[0].text) if acts else cave.text
        self._warm[turn_id] = cave
        if len(self._warm) > WARM_CAVES:
            self._warm.popitem(last=False)
        change = Typed(text=acts[0].text if acts else "", finished=cave.finished, engine=ENGINE_VERSION)
        offered = () if cave.finished else ANSWERS if cave.asking else COMMANDS
        scene = Scene(acts=acts, narration=text, choices=tuple(Choice(text=command) for command in offered))
        outcome = apply(table.world, table.state, change, table.campaign.seed)
        return record_of(change, outcome, scene), outcome.state

    async def _replay(self, table: Table) -> Cave:
        records = await self._store.turns.records(table.campaign.id, 0, table.head.depth)
        commands = [record.change.text for _, _, record in records if isinstance(record.change, Typed)]
        return await asyncio.to_thread(Cave, table.campaign.seed, filter(None, commands))
