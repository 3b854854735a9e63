"""Putting words in a skeleton's slots. Stock has plain ones for whichever are not given."""

import random
import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from itertools import chain, count
from typing import Any

from bot.game.names import key
from bot.game.world import World
from bot.worldfiles.generating.skeleton import PEOPLE, PLACES, Skeleton

SLOT = re.compile(r"\{(?!hero\})([a-z0-9.&]+)\}")
SENTENCE_START = re.compile(r"(?:^|[.!?]”? |\n|“)\Z")
REPEATABLE = ("past", "gossip", "wish", "remark", "about", "role", "mind", "line")


@cache
def _stock() -> dict[str, list[str]]:
    return tomllib.loads(files(__package__).joinpath("stock.toml").read_text(encoding="utf-8"))


def sequel_line(name: str, /, **blanks: str) -> str:
    """One of the lines with which a sequel looks back."""
    return _stock()[f"sequel.{name}"][0].format(**blanks).strip()


def slots_of(skeleton: Skeleton) -> list[str]:
    """Those that need words of their own."""
    found = (slot for each in SLOT.findall(repr(skeleton.fields)) for slot in each.split("&"))
    return [slot for slot in dict.fromkeys(found) if not slot.endswith(".home")]


def with_stock(skeleton: Skeleton, given: Mapping[str, str], taken: Iterable[str] = ()) -> dict[str, str]:
    """Words for every slot. No name from stock is one that is `given` or `taken`."""
    words, used = dict(given), {key(name) for name in (*given.values(), *taken)}
    for slot in (slot for slot in slots_of(skeleton) if slot not in given):
        pool = _pool(skeleton, slot)
        pool = random.Random(f"{skeleton.seed}/{slot}").sample(pool, len(pool))
        spare = pool if slot.endswith(REPEATABLE) or len(pool) == 1 else (f"{pool[0]} {n}" for n in count(2))
        words[slot] = next(chain((each for each in pool if key(each) not in used), _unused(spare, used), pool))
        used.add(key(words[slot]))
    return {f"{person}.home": words[home] for person, home in skeleton.homes.items()} | words


def _unused(names: Iterable[str], used: set[str]) -> Iterable[str]:
    return (name for name in names if key(name) not in used)


def _pool(skeleton: Skeleton, slot: str) -> list[str]:
    owner, dot, aspect = slot.partition(".")
    plain, sort = re.sub("[0-9]", "", slot), "place" if owner in PLACES else "person" * (owner in (*PEOPLE, "ally"))
    names = (f"{skeleton.kind}.{plain}", plain, f"{sort}{dot}{aspect}")
    return next(_stock()[name] for name in names if name in _stock())


def filled(text: str, words: Mapping[str, str]) -> str:
    """{one&other} is both names in alphabetical order, which gives nothing away."""

    def word(found: re.Match[str]) -> str:
        value = " and ".join(sorted(words[slot] for slot in found[1].split("&")))
        if SENTENCE_START.search(text, 0, found.start()):
            return value[:1].upper() + value[1:]
        return re.sub("^The ", "the ", value)

    return SLOT.sub(word, text).strip()


def worded(skeleton: Skeleton, words: Mapping[str, str], premise: str = "") -> World:
    """`words` has every slot, as from `with_stock`."""

    def fill(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: fill(inner) for name, inner in value.items()}
        if isinstance(value, list):
            return [*map(fill, value)]
        return filled(value, words) if isinstance(value, str) else value

    return World.model_validate(fill(skeleton.fields) | {"premise": premise or filled(skeleton.goal, words)})
