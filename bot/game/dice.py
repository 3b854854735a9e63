"""Dice that depend on nothing but what they are made from."""

import hashlib
from collections.abc import Sequence
from typing import Literal, TypeVar

T = TypeVar("T")
Skill = Literal["might", "finesse", "wits", "charm"]
Result = Literal["failure", "cost", "success"]
SKILLS: tuple[Skill, ...] = ("might", "finesse", "wits", "charm")
COST_FROM, SUCCESS_FROM = 8, 13


class Dice:
    """A stream of rolls. The same parts give the same stream on any machine and any Python."""

    def __init__(self, *parts: int | str) -> None:
        self._source = ":".join(map(str, parts))
        self._rolled = 0

    def roll(self, sides: int) -> int:
        self._rolled += 1
        digest = hashlib.blake2b(f"{self._source}#{self._rolled}".encode(), digest_size=8).digest()
        return int.from_bytes(digest) % sides + 1

    def pick(self, options: Sequence[T]) -> T:
        return options[self.roll(len(options)) - 1]


def action_roll(seed: int, beat: int, hero: str) -> int:
    """A hero's d20 for a turn. `beat` counts the story and combat turns so far, so a retelling cannot reroll."""
    return Dice(seed, beat, hero).roll(20)


def result_of(total: int) -> Result:
    """What a d20 plus a skill's bonus comes to."""
    if total >= SUCCESS_FROM:
        return "success"
    return "cost" if total >= COST_FROM else "failure"
