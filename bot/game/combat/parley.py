"""Parleys, and the roll behind any typed move. Words reach the narrator; only the roll decides."""

import math

from bot.game.combat.battlefield import Battlefield, Fighter
from bot.game.dice import Result, Skill, result_of
from bot.game.events import FightKind
from bot.game.fight import MAX_DEEDS, MAX_WORDS, Move
from bot.game.names import one_line

STUBBORNNESS = 3.5  # the sway that one hero needs over unhurt foes of threat 1


def parley(field: Battlefield, hero: Fighter, move: Move) -> bool:
    """Move the foes a step towards peace or away from it, and say whether they stand down."""
    step = {"success": 1, "cost": 0, "failure": -1}[roll_typed_move(field, hero, move, "charm", clean=True)]
    field.fight = field.fight.but(sway=max(0, field.fight.sway + step))
    needed = math.ceil(STUBBORNNESS * field.fight.threat * field.foes_health * math.sqrt(field.party.size))
    if step > 0 and field.fight.sway >= needed:
        return True
    kind: FightKind = "parley_worked" if step > 0 else "parley_failed" if step else "parley_heard"
    field.book.note(kind, hero.id, amount=max(1, needed - field.fight.sway))
    return False


def roll_typed_move(
    field: Battlefield, hero: Fighter, move: Move, skill: Skill, edge: int = 0, *, clean: bool = False
) -> Result:
    """Roll in the open, and keep the words for the aftermath. With `clean`, a success at a cost has not worked."""
    roll, bonus = field.dice.roll(20), field.book.state.hero(hero.id).bonus(skill) + edge
    field.note("rolled", hero.id, skill, bonus, roll=roll)
    result = result_of(roll + bonus)
    deed = (hero.id, one_line(move.words, MAX_WORDS), result == "success" or (result == "cost" and not clean))
    field.fight = field.fight.but(deeds=(*field.fight.deeds, deed)[-MAX_DEEDS:])
    return result
