"""How lore scales: matching a turn's text at 10,000 entries, and importing ten times the entries.

Run `python -m benchmarks.lore`. Times are the least of several runs, in processor time.
"""

import json
import random
import time
from collections.abc import Callable, Sequence
from functools import partial

from bot.game.world import Lore
from bot.worldfiles.importing.formats import import_world
from bot.worldfiles.lore.index import KeyIndex, occurs
from bot.worldfiles.lore.triggers import triggered

SYLLABLES = [first + vowel + last for first in "bdfghklmnprstvw" for vowel in "aeiou" for last in ("", "n", "r", "th")]
ENTRIES = 10_000
TURNS, TURN_WORDS, MENTIONS = 20, 150, 3
RUNS = 5


def word(chance: random.Random, fewest: int = 1) -> str:
    return "".join(chance.choices(SYLLABLES, k=chance.randint(fewest, fewest + 1)))


def book(entries: int) -> bytes:
    """World Info with three keys and 40 words an entry, in invented words that share their first letters."""
    chance = random.Random(entries)
    written = (
        {
            "key": [word(chance, 3).title(), word(chance, 3), f"{word(chance)} {word(chance, 2)}"],
            "content": f"{{{{user}}}} knows {' '.join(word(chance) for _ in range(38))}.",
            "order": chance.randrange(200),
        }
        for _ in range(entries)
    )
    return json.dumps({"entries": dict(enumerate(written))}).encode()


def key_by_key(lore: Sequence[Lore]) -> Callable[[str], list[Lore]]:
    """The baseline at its best: keys are folded beforehand, and each gets one substring test before any other."""
    keys = [(key.casefold(), number) for number, entry in enumerate(lore) for key in entry.keys]

    def matching(text: str) -> list[Lore]:
        text = f" {text.casefold()} "
        found = {number for key, number in keys if key in text and occurs(key, text, lore[number].match)}
        return [lore[number] for number in sorted(found, key=lambda number: (-lore[number].order, number))]

    return matching


def milliseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(RUNS):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times) * 1000


def main() -> None:
    small, large = (milliseconds(partial(import_world, book(entries))) for entries in (ENTRIES // 10, ENTRIES))
    print(f"Import: {small:.0f} ms for {ENTRIES // 10:,}, {large:.0f} ms for {ENTRIES:,}: {large / small:.1f} times")

    world, chance = import_world(book(ENTRIES)).world, random.Random(0)
    texts = [
        " ".join(
            [*(word(chance) for _ in range(TURN_WORDS)), *(e.keys[0] for e in chance.sample(world.lore, MENTIONS))]
        )
        for _ in range(TURNS)
    ]
    slowly, index = key_by_key(world.lore), KeyIndex(world.lore)
    assert all([*index.matching(text)] == slowly(text) for text in texts)
    baseline = milliseconds(lambda: [slowly(text) for text in texts]) / TURNS
    indexed = milliseconds(lambda: [triggered(world, text) for text in texts]) / TURNS
    print(f"Match: {indexed:.2f} ms a turn, against {baseline:.1f} ms key by key: 1/{baseline / indexed:.0f}")
    print(f"Index: {milliseconds(lambda: KeyIndex(world.lore)):.0f} ms, once")


if __name__ == "__main__":
    main()
