"""Foes who run or yield. Either counts as beating them, so no quest is lost with their loot."""

from bot.game.combat.battlefield import Battlefield, Fighter

SHAKEN_BELOW = 0.25  # of a foe's HP
LOSING_BELOW = 0.4  # of the whole side's
BREAKS_UP_TO = 7  # on a d20


def check_nerve(field: Battlefield) -> None:
    """At the end of a round, each badly hurt foe on a losing side may break."""
    if field.foes_health >= LOSING_BELOW or is_last_stand(field):
        return
    for foe in field.foes:
        if 0 < foe.health <= SHAKEN_BELOW and (roll := field.dice.roll(20)) <= BREAKS_UP_TO:
            give_up(field, foe, roll)


def is_last_stand(field: Battlefield) -> bool:
    """Foes whom the world allows no way round do not break either."""
    encounters = (place.encounter for place in field.book.world.places if place.encounter)
    return any(each.name == field.fight.encounter and not each.forceable for each in encounters)


def give_up(field: Battlefield, foe: Fighter, roll: int = 0) -> None:
    """A foe runs while others cover its going, and the last one yields."""
    foe.hp, foe.conditions, foe.aim, foe.intent = 0, {}, "", ""
    gone = "fled" if any(other.hp for other in field.foes) else "yielded"
    field.fight = field.fight.but(foes=tuple(f.but(gone=gone) if f.id == foe.id else f for f in field.fight.foes))
    field.note("foe_fled" if gone == "fled" else "foe_yielded", foe.id, roll=roll)
