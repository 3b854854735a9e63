"""A fight laid out for one round, with heroes, companion and foes all in one shape."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bot.game.combat.foe_strength import Party, strength_of
from bot.game.dice import Dice
from bot.game.events import Event, FightKind
from bot.game.fight import Condition, Fight, Stance
from bot.game.heroes import training_of
from bot.game.ledger import Ledger
from bot.game.state import COMPANION, Hero
from bot.game.world import Status

USUAL_SPEED = 2
LATECOMER = 0.5  # of a hero, as the foes reckon it, so that running to a friend's aid is a help
COMPANION_HP = 22  # and 4 for each level


@dataclass(eq=False)
class Fighter:
    id: str
    hp: int
    max_hp: int
    attack: float
    stance: Stance
    conditions: dict[Status, Condition]
    defence: float = 0
    mp: int = 0
    max_mp: int = 0
    foe: bool = False
    blows: int = 1
    aim: str = ""
    intent: str = ""
    defending: bool = False

    @property
    def health(self) -> float:
        return self.hp / self.max_hp


class Battlefield:
    """Those present, with the foes scaled to them. Changes reach the ledger's state on `save`."""

    def __init__(self, book: Ledger, fight: Fight, present: Sequence[str], dice: Dice) -> None:
        self.book = book
        self.fight = fight
        self.dice = dice
        self.party = _party(book, fight, present)
        self.heroes = [self._hero(hero) for hero in book.state.heroes if hero.id in present]
        self.foes = self._foes()
        self.everyone = [*self.heroes, *self._companion(), *self.foes]

    def find(self, who: str) -> Fighter | None:
        return next((fighter for fighter in self.everyone if fighter.id == who), None)

    def friends(self, of: Fighter) -> list[Fighter]:
        """Their side, and them. Fallen heroes can be helped up; fallen foes cannot."""
        return [other for other in self.everyone if other.foe == of.foe and (other.hp or not other.foe)]

    def opponents(self, of: Fighter) -> list[Fighter]:
        return [other for other in self.everyone if other.foe != of.foe and other.hp]

    def victim(self, of: Fighter, wanted: str = "") -> Fighter:
        """Whom a blow lands on: whoever taunts, or the one wanted, or the weakest foe, or any of the party."""
        opponents = self.opponents(of)
        options = [other for other in opponents if "taunting" in other.conditions] or opponents
        if chosen := next((other for other in options if other.id == wanted), None):
            return chosen
        return self.dice.pick(options) if of.foe else min(options, key=lambda other: other.hp)

    @property
    def decided(self) -> bool:
        return not (any(foe.hp for foe in self.foes) and any(hero.hp for hero in self.heroes))

    @property
    def foes_health(self) -> float:
        return sum(foe.hp for foe in self.foes) / sum(foe.max_hp for foe in self.foes)

    def note(
        self, kind: FightKind, who: str = "", what: str = "", amount: int = 0, whom: str = "", *, roll: int
    ) -> None:
        """An event, with the d20 that decided it."""
        self.book.events.append(Event(kind=kind, who=who, whom=whom, what=what, amount=amount, roll=roll))

    def leave(self, hero: Fighter) -> None:
        """Before they have acted or been struck in this round."""
        self.heroes.remove(hero)
        self.everyone.remove(hero)
        stances = (stance for stance in self.fight.stances if stance.id != hero.id)
        self.fight = self.fight.but(stances=(*stances, hero.stance))

    def save(self) -> None:
        book, fight = self.book, self.fight
        for hero in self.heroes:
            book.change(hero.id, hp=hero.hp, mp=hero.mp)
        if ally := self.find(COMPANION):
            book.change(COMPANION, hp=ally.hp, max_hp=ally.max_hp)
            fight = fight.but(companion_mp=ally.mp)
        foes = tuple(
            foe.but(hp=now.hp, max_hp=now.max_hp, aim=now.aim, intent=now.intent)
            for foe, now in zip(fight.foes, self.foes, strict=True)
        )
        here = [one.stance.but(present=True, conditions=tuple(one.conditions.values())) for one in self.everyone]
        gone = [s.but(present=False) for s in fight.stances if not self.find(s.id) and book.state.has_hero(s.id)]
        book.update(fight=fight.but(foes=foes, stances=(*here, *gone)))

    def _fighter(self, who: str, hp: int, max_hp: int, attack: float, speed: int = USUAL_SPEED) -> Fighter:
        stance = self.fight.stance(who) or Stance(
            id=who, initiative=self.dice.roll(20) + speed, came_with=max(1, hp), late=self.fight.round > 0
        )
        return Fighter(who, hp, max_hp, attack, stance, {held.status: held for held in stance.conditions})

    def _hero(self, hero: Hero) -> Fighter:
        fighter = self._fighter(hero.id, hero.hp, hero.max_hp, hero.attack, training_of(self.book.world, hero).speed)
        fighter.defence, fighter.mp, fighter.max_mp = hero.defence, hero.mp, hero.max_mp
        return fighter

    def _companion(self) -> list[Fighter]:
        """The companion is an ordinary hero of the party's level, who comes to each fight with full MP."""
        ally = self.book.state.companion
        if ally is None:
            return []
        level = round(self.party.level)
        max_hp = COMPANION_HP + 4 * level
        fighter = self._fighter(COMPANION, _rescaled(ally.hp, ally.max_hp, max_hp), max_hp, self.party.attack)
        fighter.defence, fighter.max_mp = self.party.defence, 14 + level
        fighter.mp = self.fight.companion_mp if self.fight.stance(COMPANION) else fighter.max_mp
        return [fighter]

    def _foes(self) -> list[Fighter]:
        foes = []
        for foe in self.fight.foes:
            strength = strength_of(foe, self.fight, self.party)
            max_hp = foe.written_hp or strength.hp
            fighter = self._fighter(foe.id, _rescaled(foe.hp, foe.max_hp, max_hp), max_hp, strength.attack)
            fighter.foe, fighter.blows, fighter.aim, fighter.intent = True, strength.blows, foe.aim, foe.intent
            foes.append(fighter)
        return foes


def _rescaled(hp: int, old_max: int, new_max: int) -> int:
    """The same share of a new maximum. Rounding up means that rescaling alone never wounds or fells."""
    return math.ceil(hp * new_max / old_max)


def _party(book: Ledger, fight: Fight, present: Sequence[str]) -> Party:
    """A hero who has left still counts by the share of their HP lost here, so soaking blows and leaving is no help."""
    size = levels = 0.0
    for hero in book.state.heroes:
        stance = fight.stance(hero.id)
        spent = max(0.0, 1 - hero.hp / stance.came_with) if stance else 0.0
        late = stance.late if stance else fight.round > 0
        weight = (1.0 if hero.id in present else spent) * (LATECOMER if late else 1)
        size += weight
        levels += weight * hero.level
    level = round(levels / size, 6) if size else 1.0
    return Party(size=max(1.0, size) + (book.state.companion is not None), level=level)
