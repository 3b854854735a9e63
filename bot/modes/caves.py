"""Colossal Cave at a table."""

import asyncio
import logging
import tempfile
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path

from bot.game.changes import Act, Typed
from bot.game.refusal import RefusalError
from bot.game.scene import Scene
from bot.modes.adventure.cave import ENGINE_VERSION, Cave, has_words, wordless
from bot.modes.adventure.smoke import run_smoke
from bot.modes.classic import ANSWERS, COMMANDS, ClassicMode, answered, chosen
from bot.modes.mode import Told
from bot.store import Store
from bot.store.table import Table

CAVE_ID = "colossal-cave"
CAVE_NAME = "Colossal Cave"
WARM_CAVES = 64

log = logging.getLogger(__name__)


class CaveMode(ClassicMode):
    help = "cave.help"

    def check(self, table: Table, command: str, by_host: bool) -> None:
        if not has_words(command):
            raise RefusalError("blank")

    def wordless(self, command: str) -> str:
        return wordless(command)

    def forgotten(self, change: Typed, answer: str, theirs: bool, redact: Callable[[str], str]) -> tuple[Typed, str]:
        """The commands are the game's state, so each keeps its effect. The answers hold only the game's own words."""
        return change.but(text=wordless(change.text)) if theirs else change, answer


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

    async def tell(self, table: Table, acts: tuple[Act, ...], turn_id: str) -> Told:
        """The closed round's command, or the greeting, as the turn `turn_id`."""
        cave = self._warm.pop(table.campaign.scene_id, None) or await self._replay(table)
        acts = (chosen(acts),) if table.round.job == "round" else ()
        text = cave.step(acts[0].text) if acts else cave.text
        self._warm[turn_id] = cave
        if len(self._warm) > WARM_CAVES:
            self._warm.popitem(last=False)
        change = Typed(text=acts[0].text if acts else "", finished=cave.finished, engine=ENGINE_VERSION)
        return answered(table, change, Scene(acts=acts, narration=text), ANSWERS if cave.asking else COMMANDS)

    async def _replay(self, table: Table) -> Cave:
        records = await self._store.turns.records(table.campaign.id, 0, table.head.depth)
        commands = [record.change.text for _, _, record in records if isinstance(record.change, Typed)]
        return await asyncio.to_thread(Cave, table.campaign.seed, filter(None, commands))
