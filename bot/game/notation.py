"""Dice notation, as players write it: `2d6+3`, `4d6kh3`, `d%`, `3d6!`, `(d8+2)*2`, `d20+wits adv`."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from bot.game.dice import Dice
from bot.game.refusal import RefusalError, check_length

MAX_NOTATION = 100  # characters, which also bounds every number and the depth of brackets
MAX_DICE = 100  # in one roll. Exploding dice may add as many again
MAX_SIDES = 1000
GROUP = re.compile(r"([0-9]*)d([0-9]+|%)(!?)(?:(kh|kl|dh|dl|k)([0-9]*))?")
SIGNS = str.maketrans("−–×÷", "--*/")
Edge = Literal["advantage", "disadvantage"]


@dataclass(frozen=True)
class Thrown:
    """One group of dice."""

    written: str
    kept: tuple[int, ...]
    dropped: tuple[int, ...] = ()


@dataclass(frozen=True)
class Bonus:
    name: str
    amount: int


@dataclass(frozen=True)
class Rolled:
    total: int
    working: tuple[Thrown | Bonus | str, ...]  # in the order written, with the numbers and signs between
    edge: Edge | None


def roll_notation(text: str, dice: Dice, bonuses: Mapping[str, Bonus | None], edges: Mapping[str, Edge]) -> Rolled:
    """`bonuses` and `edges` are by the lower-case words for them. A bonus is None for a roller who has no hero.

    With advantage the first group is thrown twice, and the higher counts. A bonus or an edge alone implies a d20.
    """
    check_length(text, MAX_NOTATION)
    tokens = _tokens(text, [*bonuses, *edges])
    wished = {edges[token] for token in tokens if token in edges}
    terms = [token for token in tokens if token not in edges]
    if not any(GROUP.fullmatch(token) for token in terms):
        if not tokens or (terms and terms[0] not in ("+", "-", *bonuses)):
            raise RefusalError("bad_dice")
        terms.insert(0, "d20")
    edge = wished.pop() if len(wished) == 1 else None  # the two cancel out
    roller = _Roller(terms, dice, bonuses, edge)
    total = roller.sum()
    if roller.left:
        raise RefusalError("bad_dice")
    return Rolled(total, tuple(roller.working), edge)


def _tokens(text: str, names: list[str]) -> list[str]:
    text = " ".join(unicodedata.normalize("NFKC", text).translate(SIGNS).lower().split())
    known = [*map(re.escape, sorted(names, key=len, reverse=True)), GROUP.pattern, "[0-9]+", "[-+*/()]"]
    tokens = [found[0] for found in re.finditer("|".join(known), text)]
    if "".join(tokens).replace(" ", "") != text.replace(" ", ""):
        raise RefusalError("bad_dice")
    return tokens


class _Roller:
    """Reads the terms from left to right, and throws each group as it comes to it."""

    def __init__(self, terms: list[str], dice: Dice, bonuses: Mapping[str, Bonus | None], edge: Edge | None) -> None:
        self.left, self._dice, self._bonuses, self._edge = terms, dice, bonuses, edge
        self.working: list[Thrown | Bonus | str] = []
        self._asked = self._exploded = 0

    def sum(self) -> int:
        total = self._product()
        while self.left and self.left[0] in ("+", "-", *self._bonuses):
            if self.left[0] in self._bonuses:  # "d20 wits"
                self.left.insert(0, "+")
            total += self._product() if self._take("+", "-") == "+" else -self._product()
        return total

    def _product(self) -> int:
        total = self._term()
        while sign := self._take("*", "/"):
            other = self._term()
            if sign == "/" and not other:
                raise RefusalError("dice_by_zero")
            total = total * other if sign == "*" else total // other
        return total

    def _take(self, *signs: str) -> str:
        if not self.left or self.left[0] not in signs:
            return ""
        self.working.append(self.left[0])
        return self.left.pop(0)

    def _term(self) -> int:
        if sign := self._take("+", "-"):
            return self._term() if sign == "+" else -self._term()
        if self._take("("):
            total = self.sum()
            if not self._take(")"):
                raise RefusalError("bad_dice")
            return total
        token = self.left.pop(0) if self.left else ""
        if token in self._bonuses:
            if not (bonus := self._bonuses[token]):
                raise RefusalError("dice_need_a_hero")
            self.working.append(bonus)
            return bonus.amount
        if group := GROUP.fullmatch(token):
            thrown = self._with_edge(group)
            self.working.append(thrown)
            return sum(thrown.kept)
        if not token.isdecimal():
            raise RefusalError("bad_dice")
        self.working.append(token)
        return int(token)

    def _with_edge(self, group: re.Match[str]) -> Thrown:
        self._asked += int(group[1] or 1)
        edge, self._edge = self._edge, None
        if not edge:
            return self._throw(group)
        low, high = sorted((self._throw(group), self._throw(group)), key=lambda thrown: sum(thrown.kept))
        used, other = (high, low) if edge == "advantage" else (low, high)
        return Thrown(used.written, used.kept, (*used.dropped, *other.kept))

    def _throw(self, group: re.Match[str]) -> Thrown:
        count, sides = int(group[1] or 1), 100 if group[2] == "%" else int(group[2])
        explodes, rule, number = bool(group[3]), group[4], int(group[5] or 1)
        if not count or self._asked > MAX_DICE or not 1 <= sides <= MAX_SIDES:
            raise RefusalError("dice_limit", dice=MAX_DICE, sides=MAX_SIDES)
        if rule and number > count:
            raise RefusalError("dice_kept", group=group[0], count=count)
        faces: list[int] = []
        while len(faces) < count:
            faces.append(self._dice.roll(sides))
            if explodes and faces[-1] == sides and self._exploded < MAX_DICE:
                count, self._exploded = count + 1, self._exploded + 1
        keeping = count if not rule else number if rule[0] == "k" else count - number
        best = sorted(range(count), key=faces.__getitem__, reverse=rule not in ("kl", "dh"))[:keeping]
        kept = tuple(face for n, face in enumerate(faces) if n in best)
        return Thrown(group[0], kept, tuple(face for n, face in enumerate(faces) if n not in best))
