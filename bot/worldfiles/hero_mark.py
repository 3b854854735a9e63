"""{hero} in the parts of a world that are nobody's turn, such as a place's description or a quest's goal."""

import re
from collections.abc import Container
from typing import Any, TypeVar

from bot.game.frozen import Frozen
from bot.game.plot.hero_mark import HERO_MARK
from bot.game.world import Lore
from bot.worldfiles.macros import placed

F = TypeVar("F", bound=Frozen)

# These are told in a scene, where there is a hero to name.
TOLD = frozenset("opening ending hooks text success failure unproven offer says lines cheers groans remark".split())
LASTING = frozenset({"lore", "secrets", "clues"})  # whose text is looked up afterwards too
MARK = re.compile(re.escape(HERO_MARK))


def without_hero_mark(part: F, words: str, told: Container[str] = TOLD) -> F:
    """A world, or a part of one, with `words` such as "the hero" in those parts. With none to fill, it is the same."""
    if isinstance(part, Lore) and HERO_MARK not in part.text:  # there may be thousands
        return part
    changes = {}
    for field, value in part:
        if (filled := _filled(value, words, field, told)) is not value:
            changes[field] = filled
    return part.but(**changes) if changes else part


def text_without_hero_mark(text: str, words: str) -> str:
    return MARK.sub(lambda found: placed(words, found), text)


def _filled(value: Any, words: str, field: str, told: Container[str]) -> Any:
    if isinstance(value, Frozen):
        return without_hero_mark(value, words, () if field in LASTING else told)
    if isinstance(value, tuple):
        items = tuple(_filled(item, words, field, told) for item in value)
        return value if all(new is old for new, old in zip(items, value, strict=True)) else items
    if isinstance(value, str) and field not in told and HERO_MARK in value:
        return text_without_hero_mark(value, words)
    return value
