"""A command with its player's own words taken out."""

from functools import cache

import adventure  # type: ignore[import-untyped]
from adventure.game import YESNO_ANSWERS, Game  # type: ignore[import-untyped]

from bot.modes.adventure.cave import words_in

UNKNOWN = "_"  # a word, but not one of the game's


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
