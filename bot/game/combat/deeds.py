"""Stunts, parleys and flight. Words reach the narrator; only the roll says what comes of them."""

import math
from collections.abc import Sequence

from bot.game.combat.blows import afflict, note_fall, wound
from bot.game.combat.field import Field, Fighter
from bot.game.dice import SKILLS, Result, Skill, result_of
from bot.game.fight import MAX_DEEDS, MAX_WORDS, Move
from bot.game.names import one_line

STUNT_POWER = 1.3
FLEE_FROM, FLEE_EASING = 10, 4
STUBBORNNESS = 3.5  # the sway that one hero needs over unhurt foes of threat 1


def stunt(field: Field, hero: Fighter, move: Move) -> None:
    """A gamble: success hits hard and exposes the foe, and anything less exposes the hero."""
    result = _settle(field, hero, move, move.skill or max(SKILLS, key=field.book.state.hero(hero.id).bonus))
    target = field.victim(hero, move.target)
    if result == "failure":
        field.book.note("stunt_failed", hero.id, whom=target.id)
    else:
        amount = wound(field, hero, target, STUNT_POWER if result == "success" else 1.0)
        field.book.note("stunt_worked" if result == "success" else "stunt_cost", hero.id, "", amount, target.id)
        note_fall(field, target)
    afflict(field, target if result == "success" else hero, "exposed", quiet=True)


def parley(field: Field, hero: Fighter, move: Move) -> bool:
    """Move the foes a step towards peace or away from it, and say whether they stand down."""
    result = _settle(field, hero, move, "charm")
    step = {"success": 1, "cost": 0, "failure": -1}[result]
    field.fight = field.fight.but(sway=max(0, field.fight.sway + step))
    field.book.note("parley_worked" if step > 0 else "parley_failed" if step else "parley_heard", hero.id)
    health = sum(foe.hp for foe in field.foes) / sum(foe.max_hp for foe in field.foes)
    return step > 0 and field.fight.sway >= STUBBORNNESS * field.fight.threat * health * math.sqrt(field.party.size)


def escape(field: Field, runners: Sequence[Fighter]) -> bool:
    """One roll for the whole party, led by its nimblest runner. Each failure makes the next try easier."""
    finesse = max(field.book.state.hero(runner.id).bonus("finesse") for runner in runners)
    if field.dice.roll(20) + finesse + FLEE_EASING * field.fight.escapes >= FLEE_FROM:
        return True
    field.fight = field.fight.but(escapes=field.fight.escapes + 1)
    field.book.note("flee_failed")
    return False


def _settle(field: Field, hero: Fighter, move: Move, skill: Skill) -> Result:
    result = result_of(field.dice.roll(20) + field.book.state.hero(hero.id).bonus(skill))
    worked = result == "success" or (result == "cost" and move.kind == "stunt")
    deed = (hero.id, one_line(move.words, MAX_WORDS), worked)
    field.fight = field.fight.but(deeds=(*field.fight.deeds, deed)[-MAX_DEEDS:])
    return result
