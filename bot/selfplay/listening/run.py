"""A script's games on one model, kept in a folder so that the run can be taken up again."""

import json
import tempfile
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

from bot.game.world import World
from bot.llm.chat import Model
from bot.selfplay.evaluation import RESULTS, write_whole
from bot.selfplay.figures import Figures
from bot.selfplay.listening.counting import CountingModel
from bot.selfplay.listening.report import PlayedGame, entry, figures, game_heading
from bot.selfplay.listening.script import ScriptError, ScriptGame
from bot.selfplay.listening.typist import Recorder, Typist
from bot.selfplay.seeded_game import CHANNEL
from bot.store import Store
from bot.table.config import Config
from bot.table.wiring import stop, wire
from bot.timing.clock import Clock
from bot.turn.brief import Narrator

TRANSCRIPT = "transcript.md"


@dataclass
class Listening:
    """`on_lines` is told a world's id, and how many more lines are behind the run."""

    games: Mapping[int, ScriptGame]  # by their numbers in the script, each with a world's id as its `world`
    own_worlds: Mapping[int, World]  # of those games whose world is not bundled
    folder: Path
    model: Model
    narrator: Narrator
    clock: Clock
    config: Config
    on_lines: Callable[[str, int], object] = lambda world, lines: None

    async def run(self) -> Figures:
        """Play what is left. A game that was cut short begins again, and its part of the transcript is dropped."""
        played = self._finished()
        write_whole(self.folder / TRANSCRIPT, "".join(map(_transcript, played)))
        for game in played:
            self.on_lines(game.world, len(game.lines))
        for number in sorted(self.games.keys() - {game.number for game in played}):
            played.append(await self._play(number))
            found = figures(played) | {"games": [game.model_dump(exclude_defaults=True) for game in played]}
            write_whole(self.folder / RESULTS, json.dumps(found, indent=1, ensure_ascii=False) + "\n")
        return figures(played)

    def _finished(self) -> list[PlayedGame]:
        file = self.folder / RESULTS
        try:
            return [PlayedGame.model_validate(game) for game in json.loads(file.read_bytes())["games"]]
        except FileNotFoundError:
            return []
        except (ValueError, KeyError, TypeError):
            raise ScriptError(f"{file} cannot be read: give --out a new folder.") from None

    async def _play(self, number: int) -> PlayedGame:
        game, model, screen = self.games[number], CountingModel(self.model, self.clock), Recorder()
        async with AsyncExitStack() as stack:
            store = await Store.open(Path(stack.enter_context(tempfile.TemporaryDirectory())) / "game.sqlite3")
            stack.push_async_callback(store.close)
            if number in self.own_worlds:
                await store.worlds.put(CHANNEL, game.world, self.own_worlds[number])
            parts = wire(store, model, self.narrator, screen, self.clock, self.config)
            stack.push_async_callback(stop, parts)
            typist, lines = Typist(parts, screen, model), []
            self.on_lines(game.world, 0)
            await typist.start(game.world, game.seed)
            self._append(game_heading(number, game.world))
            for n, line in enumerate(game.lines, 1):
                lines.append(await typist.score(line))
                self._append(entry(n, lines[-1]))
                self.on_lines(game.world, 1)
            buttons = await typist.press_buttons()
        return PlayedGame(number=number, world=game.world, lines=lines, buttons=buttons, warm_ups=model.warm_ups)

    def _append(self, text: str) -> None:
        with (self.folder / TRANSCRIPT).open("a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(text)


def _transcript(game: PlayedGame) -> str:
    return game_heading(game.number, game.world) + "".join(entry(n, each) for n, each in enumerate(game.lines, 1))
