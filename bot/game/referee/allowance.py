"""How much the model may do in one turn, however it splits its ops."""

from collections import Counter
from typing import Literal

from bot.game.fight import MAX_FOES
from bot.game.items import Item
from bot.game.world import Limits

MAX_OPS = 60
MAX_NEW_NPCS = 8
MAX_NEW_MARKS = 6
MAX_NEW_ITEMS = 6  # kinds, for each hero
MAX_NEW_OF_AN_ITEM = 20
MAX_BOND_SHIFT = 3
MAX_RELATIONSHIP_SHIFT = 25
MAX_ENEMIES = MAX_FOES
MIN_THREAT, MAX_THREAT = 0.3, 1.5
POTENCY_PER_BONUS = 5  # an item that may give +4 may instead heal 20

Limited = Literal["damage", "gold", "xp", "bonus"]


def limit_at(limits: Limits, what: Limited, level: int) -> int:
    gained = level - 1
    return {
        "damage": limits.damage + limits.damage * gained // 4,
        "gold": limits.gold + limits.gold * gained // 2,
        "xp": limits.xp + limits.xp * gained // 2,
        "bonus": limits.bonus + gained // 3,
    }[what]


def tamed(item: Item, bonus: int) -> Item:
    """The item with its bonuses together at most `bonus`, and its potency in step."""
    attack = min(item.attack, bonus)
    potency = bonus * POTENCY_PER_BONUS
    return item.but(
        attack=attack, defence=min(item.defence, bonus - attack), heal=min(item.heal, potency), mp=min(item.mp, potency)
    )


class Allowance:
    """Running totals for one turn."""

    def __init__(self) -> None:
        self._used: Counter[tuple[str, ...]] = Counter()

    def copy(self) -> "Allowance":
        twin = Allowance()
        twin._used = self._used.copy()
        return twin

    def draw(self, amount: int, limit: int, *accounts: tuple[str, ...]) -> int:
        """As much of an amount as keeps every account's total within plus or minus the limit."""
        for account in accounts:
            used = self._used[account]
            amount = max(min(0, -limit - used), min(max(0, limit - used), amount))
        for account in accounts:
            self._used[account] += amount
        return amount
