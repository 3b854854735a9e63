"""One game of Adventure. A seed and the commands typed so far are its whole state."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Literal

import adventure  # type: ignore[import-untyped]
from adventure.game import YESNO_ANSWERS, Game  # type: ignore[import-untyped]

from bot.modes.adventure.errors import ClassicError

__all__ = [
    "ENGINE_VERSION",
    "MAX_INPUT_CHARS",
    "Cave",
    "ClassicError",
    "SceneKey",
    "engine_directory",
    "has_words",
    "wordless",
    "words_in",
]

# The pinned release. A transcript means the same game only on the release that it was played on.
ENGINE_VERSION = "1.7"
# The longest message that Discord lets anyone send.
MAX_INPUT_CHARS = 4000

SceneKey = Literal["surface", "cave", "darkness", "danger", "endgame"]
UNKNOWN = "_"  # a word, but not one of the game's


def words_in(line: str) -> list[str]:
    """Split a line as the engine's own prompt does."""
    return re.findall(r"\w+", line.lower())


def has_words(line: str) -> bool:
    """Whether the engine would find anything to read in this line."""
    return bool(words_in(line))


def engine_directory() -> Path:
    """Where the engine is installed."""
    return Path(adventure.__file__).parent


class _ConfinedGame(Game):  # type: ignore[misc]
    """The engine without its only writer, which pickles the game to a path of the player's choosing."""

    saves = 0

    def t_suspend(self, verb: object, obj: object) -> None:
        self.saves += 1
        self.write("Game saved")


class Cave:
    """A game, rebuilt by replaying `commands`. That blocks, so keep long ones off the event loop.

    `commands` must be every line that `step` accepted, in order: a word that the game does not know still
    advances its dice. A line that `step` would refuse raises the same error here.
    """

    def __init__(self, seed: int, commands: Iterable[str] = ()) -> None:
        self._game = _ConfinedGame(seed)
        adventure.load_advent_dat(self._game)
        self._game.start()
        self.text: str = self._game.output
        # Remembered, because the engine plays on after its own ending.
        self.finished = False
        self.sequence = 0
        # The game's own save: replaying this many commands returns to it.
        self.saved_at: int | None = None
        for line in commands:
            self.step(line)

    def step(self, line: str) -> str:
        """Play one line and return the engine's text, unchanged. A `ClassicError` leaves the game as it was."""
        if self.finished:
            raise ClassicError("game_finished", "This game is over. Reset it to play again.")
        if len(line) > MAX_INPUT_CHARS:
            raise ClassicError("input_too_large", f"A command has at most {MAX_INPUT_CHARS} characters. Shorten it.")
        words = words_in(line)
        if not words:
            raise ClassicError("empty_input", "That has no words in it. Try one or two, such as: look")
        saves = self._game.saves
        self.text = str(self._game.do_command(words))
        self.finished = bool(self._game.is_finished)
        self.sequence += 1
        if self._game.saves != saves:
            self.saved_at = self.sequence
        return self.text

    @property
    def asking(self) -> bool:
        """Whether a yes-or-no question is waiting."""
        return bool(self._game.yesno_callback)

    @property
    def scene_key(self) -> SceneKey:
        """The mood of the moment, for a picture or a colour. It gives away nothing that the text has not."""
        game = self._game
        # The player is nowhere until the first question is answered.
        if not hasattr(game, "loc"):
            return "surface"
        if game.is_closing or game.is_closed:
            return "endgame"
        if game.is_dead or any(dwarf.room is game.loc and dwarf.has_seen_adventurer for dwarf in game.dwarves):
            return "danger"
        if game.is_dark:
            return "darkness"
        if game.is_here(game.snake) or game.is_here(game.troll) or (game.is_here(game.dragon) and not game.dragon.prop):
            return "danger"
        return "surface" if game.loc.is_aboveground else "cave"


@cache
def _vocabulary() -> frozenset[str]:
    game = Game(0)
    adventure.load_advent_dat(game)
    game.start()  # which adds each long word's first five letters
    return frozenset({*(word for word in game.vocabulary if isinstance(word, str)), *YESNO_ANSWERS, "save"})


def wordless(command: str) -> str:
    """A command that the game answers in the same way, and that holds only words which the game knows."""
    words = words_in(command)
    if len(words) > 2:  # the game reads no more of it than a leading yes or no
        words = [words[0] if words[0] in YESNO_ANSWERS else UNKNOWN, UNKNOWN, UNKNOWN]
    return " ".join(word if word in _vocabulary() else UNKNOWN for word in words)
