"""The walkthroughs in the installed `adventure` package, which are doctests, as lines that a player would type."""

import doctest
import re
from typing import NamedTuple

from bot.modes.adventure.cave import Cave, engine_directory
from bot.modes.adventure.runner import answer
from tests.modes.callers import request, step

NUMBERS = (1, 2, 3, 4)
# Not a command: the first walkthrough goes back to its save here.
RESUME = "(resume)"
# It also makes one move after its game has ended, which the bare engine answers so and we refuse.
AFTER_THE_END = ["YOU HAVE GOTTEN YOURSELF KILLED."]


class Walkthrough(NamedTuple):
    seed: int
    greeting: list[str]
    moves: list[tuple[str, list[str]]]


def lines_of(text):
    """The doctests show every answer with one blank line after it, however many the engine wrote."""
    return text.replace("<BLANKLINE>", "").rstrip("\n").split("\n")


def read(number):
    source = (engine_directory() / "tests" / f"walkthrough{number}.txt").read_text(encoding="utf-8")
    _, opening, *examples = doctest.DocTestParser().get_examples(source)
    moves = []
    for example in examples:
        typed = example.source.strip()
        if typed.startswith("adventure.resume"):
            moves.append((RESUME, []))
        elif re.fullmatch(r"\w+(\(\w*\))?", typed):
            moves.append((" ".join(re.findall(r"\w+", typed)), lines_of(example.want)))
        else:
            assert re.match(r"import io|savefile\b|adventure\._game\.", typed), f"not understood: {typed}"
    return Walkthrough(int(re.search(r"seed=(\d+)", opening.source)[1]), lines_of(opening.want), moves)


def play_through_the_runner(root, number, call):
    """Check every answer that `call(root, request)` gives, and return how many there were."""
    walkthrough = read(number)
    start = request("start", "start", seed=walkthrough.seed)
    assert lines_of(call(root, start)["text"]) == walkthrough.greeting
    played, checked = [], 0
    for line, expected in walkthrough.moves:
        if line == RESUME:
            played = played[: Cave(walkthrough.seed, played).saved_at]
            for raw in (request("reset", "reset"), start, *(step(n, again) for n, again in enumerate(played))):
                assert answer(root, raw)["ok"]
            continue
        reply = call(root, step(len(played), line))
        if expected == AFTER_THE_END:
            assert reply["error"]["code"] == "game_finished"
            continue
        assert lines_of(reply["text"]) == expected, line
        played.append(line)
        checked += 1
    return checked
