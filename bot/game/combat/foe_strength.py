"""How strong foes are. They are measured against an ordinary hero of the party's level, so better gear pays.

The numbers are fitted with `python -m benchmarks.fights`: run it after changing any of them, or the kit.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from bot.game.fight import Fight, Foe

MAX_THREAT = 1.5
ARMOUR = 12  # the defence that halves a blow
BLOWS_PER_FIGHTER = 0.8
# In each table a column is a number of foes, from one to four, and values between rows are interpolated.
Table = Mapping[int, tuple[float, float, float, float]]
# By party size with the companion: the foes' HP, in plain attacks for each fighter.
ENDURANCE: Table = {
    1: (4.3, 4.1, 3.9, 3.7),
    4: (4.4, 4.4, 4.5, 4.5),
    9: (4.5, 4.7, 4.9, 4.9),
}
# By party size with the companion: the share of an ordinary hero's HP that each fighter loses in a round.
PRESSURE: Table = {
    1: (0.236, 0.264, 0.260, 0.267),
    2: (0.255, 0.305, 0.297, 0.306),
    3: (0.284, 0.348, 0.341, 0.354),
    4: (0.277, 0.343, 0.339, 0.354),
    5: (0.310, 0.388, 0.385, 0.405),
    6: (0.306, 0.384, 0.384, 0.405),
    7: (0.301, 0.380, 0.382, 0.404),
    8: (0.297, 0.375, 0.380, 0.403),
    9: (0.293, 0.371, 0.378, 0.402),
}
# By level: a factor on the pressure, since heroes learn abilities as they grow.
SEASONING: Table = {
    1: (1.00, 1.00, 1.00, 1.00),
    5: (0.97, 1.01, 0.89, 0.95),
    10: (1.03, 1.12, 1.12, 1.15),
}
# Powers of the threat. A small edge decides a fight, so strength must grow far more slowly than threat.
EASING, HARDENING = 0.75, 0.35


@dataclass(frozen=True)
class Party:
    """The party as the foes reckon it. Neither number need be whole."""

    size: float
    level: float

    @property
    def hp(self) -> float:
        return 19 + 4 * self.level

    @property
    def attack(self) -> float:
        return 7 + self.level

    @property
    def defence(self) -> float:
        return 3 + self.level / 2


@dataclass(frozen=True)
class Strength:
    hp: int
    attack: float  # of each blow
    blows: int  # in a round


def strength_of(foe: Foe, fight: Fight, party: Party) -> Strength:
    """A foe's part of the encounter. Against many heroes it strikes more often, not much harder."""
    column = len(fight.foes) - 1
    matched = party.size * foe.threat / fight.threat
    might = fight.vigour * math.pow(fight.threat, EASING if fight.threat < 1 else HARDENING)
    pressure = _read(PRESSURE, party.size, column) * _read(SEASONING, party.level, column)
    harm = might * matched * party.hp * pressure
    blows = max(1, round(matched * BLOWS_PER_FIGHTER))
    return Strength(
        hp=max(1, round(might * matched * party.attack * _read(ENDURANCE, party.size, column))),
        attack=harm / blows * (ARMOUR + party.defence) / ARMOUR,
        blows=blows,
    )


def _read(table: Table, row: float, column: int) -> float:
    """Beyond the last row, the last row holds."""
    for low, high in pairwise(table):
        if row <= high:
            return table[low][column] + (table[high][column] - table[low][column]) * (row - low) / (high - low)
    return table[max(table)][column]
