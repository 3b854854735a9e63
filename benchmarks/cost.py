"""What a turn costs as a campaign grows: python -m benchmarks.cost [--turns N]."""

import argparse
import asyncio
import sqlite3
import time
from contextlib import closing
from os.path import commonprefix
from statistics import mean

from benchmarks.long_game import NAMES, long_game, play_round, text_of
from bot.text.tokens import estimate_tokens
from tests.harness import Game

PROMPT_TURNS, SETTLED = 200, 20
EARLY, WINDOW = 50, 48  # CPU is taken over whole blocks, so that summaries and chapters count
CAST = 40


def _with_news(game: Game, turn: int) -> None:
    """Every third turn someone is met, or remembers something, so that the state grows too."""
    name, place = f"Villager {turn // 3 % CAST}", f"Hamlet {turn // 3 % CAST}"
    noted = {"op": "update_npc", "npcName": name, "patch": {"fact": game.model.scenery.sentence()}}
    news = {"new_entities": {"npcs": [{"name": name, "location": place}]}, "state_ops": [noted]}
    game.model.fields = {} if turn % 3 else news


async def prompts(heroes: int, turns: int = PROMPT_TURNS) -> dict[str, float]:
    """Averages for a turn. What is uncached is all that follows the prefix shared with the last turn's prompt."""
    rows, before = [], ""
    async with long_game() as game:
        await game.open(*NAMES[:heroes])
        for turn in range(2, turns + 1):
            _with_news(game, turn)
            await play_round(game)
            prompt = text_of(game.model.turns[0])
            shared, before = len(commonprefix([before, prompt])), prompt  # noqa: RUF071  (these are no paths)
            side = sum(estimate_tokens(text_of(request)) for request in game.model.requests if request.smart)
            check = sum(estimate_tokens(text_of(request)) for request in game.model.requests if request.fast)
            rows.append((estimate_tokens(prompt), shared / len(prompt), estimate_tokens(prompt[shared:]), side, check))
    sizes, shares, uncached, sides, checks = zip(*rows[SETTLED:], strict=True)
    return {
        "prompt tokens": mean(sizes),
        "largest": max(sizes),
        "largest by turn 50": max(size for size, *_ in rows[: EARLY - 1]),
        "prefix %": 100 * mean(shares),
        "uncached": mean(uncached),
        "read for summaries and chapters": mean(sides),
        "read for the check": mean(checks),
    }


def _bytes(game: Game) -> int:
    with closing(sqlite3.connect(game.path)) as db:
        return db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0]


async def _play(game: Game, turn: int) -> float:
    _with_news(game, turn)
    began = time.process_time()
    await play_round(game)
    return time.process_time() - began


async def growth(turns: int) -> dict[str, float]:
    """The young and the old campaign take turns while timed, so that a busy machine slows both alike."""
    async with long_game() as old, long_game() as young:
        for game in (old, young):
            await game.open(NAMES[0])
        start = _bytes(old)
        for game, last in ((old, turns), (young, EARLY)):
            for turn in range(2, last - WINDOW // 2):
                await _play(game, turn)
        steps = range(-WINDOW // 2, WINDOW // 2)
        early, late = zip(*[(await _play(young, EARLY + n), await _play(old, turns + n)) for n in steps], strict=True)
        return {
            f"CPU ms at turn {EARLY}": 1000 * mean(early),
            f"at turn {turns}": 1000 * mean(late),
            "ratio %": 100 * mean(late) / mean(early),
            "database bytes a turn": (_bytes(old) - start) / (await old.state()).turn,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=5000, help="the long campaign's length, or 0 to skip it")
    turns = parser.parse_args().turns
    if turns and turns < EARLY:
        parser.error(f"--turns is 0, or at least {EARLY}")
    parts = {"one hero": lambda: prompts(1), "six heroes": lambda: prompts(6)}
    for name, measure in (parts | ({"growth": lambda: growth(turns)} if turns else {})).items():
        figures = asyncio.run(measure())
        print(f"{name}: " + ", ".join(f"{label} {value:,.0f}" for label, value in figures.items()), flush=True)


if __name__ == "__main__":
    main()
