"""A run of games on one model, kept in a folder so that it can be taken up again."""

import asyncio
import io
import json
import shlex
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from itertools import cycle, islice
from pathlib import Path

from bot.game.world import World
from bot.llm.chat import Model
from bot.selfplay.figures import Figures, results
from bot.selfplay.game_markdown import readable
from bot.selfplay.marking import MarkedGame, mark
from bot.selfplay.players import KINDS
from bot.selfplay.seeded_game import CHANNEL, SeededGame, is_round
from bot.selfplay.stopwatch import Stopwatch
from bot.store import Store
from bot.store.table import Table
from bot.table.config import Config
from bot.table.wiring import stop, wire
from bot.terminal.screen import Screen
from bot.timing.clock import Clock
from bot.turn.brief import Narrator

RETRIES = 3  # of a failed turn, each with the caller's own retries inside it
RESULTS = "results.json"


@dataclass(frozen=True)
class EvaluationPlan:
    worlds: tuple[str, ...]
    narrators: tuple[str, ...]
    heroes: int
    rounds: int
    seed: int
    players: tuple[str, ...]
    to_ending: bool = False

    @property
    def games(self) -> list[tuple[str, str]]:
        return [(world, narrator) for world in self.worlds for narrator in self.narrators]

    @property
    def kinds(self) -> list[str]:
        """One for each hero."""
        return [*islice(cycle(self.players), self.heroes)]

    def command(self, world: str, narrator: str) -> str:
        numbers = f"--heroes {self.heroes} --rounds {self.rounds} --seed {self.seed}"
        players = f"--players {','.join(self.players)}" + " --to-ending" * self.to_ending
        return f"tablekeeper eval --world {shlex.quote(world)} --narrator {narrator} {numbers} {players} --out DIR"

    def done(self, table: Table, rounds: int) -> bool:
        return rounds >= self.rounds or (self.to_ending and table.state.ending == "told")


def write_whole(path: Path, text: str) -> None:
    """A kill leaves the old file or the new one."""
    draft = path.with_name(f"{path.name}.part")
    draft.write_text(text, encoding="utf-8", errors="backslashreplace")
    draft.replace(path)


@dataclass
class Evaluation:
    """`on_rounds` is told a game's name, and how many more of the plan's rounds are behind it."""

    plan: EvaluationPlan
    folder: Path
    model: Model
    narrators: Mapping[str, Narrator]
    clock: Clock
    on_rounds: Callable[[str, int], object] = lambda game, rounds: None
    own_worlds: Mapping[str, World] = field(default_factory=dict)  # by id: those of the plan that are not bundled
    _marked: dict[tuple[str, str], MarkedGame] = field(default_factory=dict)

    async def run(self) -> Figures:
        """Play what is left. The traces and results are written after each game, and when this is cancelled."""
        for world, narrator in self.plan.games:
            store = await Store.open(self.folder / f"{world}.{narrator}.sqlite3")
            try:
                if world in self.own_worlds:
                    await store.worlds.put(CHANNEL, world, self.own_worlds[world])
                await self._play(store, world, narrator)
            finally:
                await store.close()
        return results(self._marked)

    async def _play(self, store: Store, world: str, narrator: str) -> None:
        plan, name = self.plan, f"{world}.{narrator}"
        watch = Stopwatch(self.narrators[narrator], self.clock, self.folder / f"{name}.times")
        parts = wire(store, self.model, watch, Screen(io.StringIO()), self.clock, Config())
        seeded = SeededGame(
            parts,
            [KINDS[kind] for kind in plan.kinds],
            plan.seed,
            RETRIES,
            on_wait=watch.start,
            on_turn=lambda turn: self.on_rounds(name, int(is_round(turn))),
            on_failure=watch.failed,
        )
        end = "interrupted"
        try:
            await seeded.open(world)
            _, end = await seeded.play(plan.done)
        finally:
            await stop(parts)
            if table := await store.tables.live(CHANNEL):
                self._marked[world, narrator] = await mark(store, table, watch, end)
                await asyncio.to_thread(self._write, world, narrator)
        self.on_rounds(name, plan.rounds - sum(is_round(each.turn) for each in self._marked[world, narrator].turns))

    def _write(self, world: str, narrator: str) -> None:
        trace = readable(self._marked[world, narrator], self.plan.command(world, narrator), self.plan.kinds)
        write_whole(self.folder / f"{world}.{narrator}.md", trace)
        found = {"options": asdict(self.plan), **results(self._marked)}
        write_whole(self.folder / RESULTS, json.dumps(found, indent=1) + "\n")
