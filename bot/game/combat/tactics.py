"""What the foes and the companion choose to do."""

from bot.game import people
from bot.game.combat.battlefield import Battlefield, Fighter
from bot.game.combat.blows import attack, defend, patient, use
from bot.game.names import named
from bot.game.world import Ability, Companion

WIND_UP_FROM = 14
HEAVY = 2.2
FOE_POWER = (0.7, 1.2)  # whatever a world says of an ability, threat decides how hard a foe hits
HEALS_BELOW = {"fierce": 0.01, "careful": 0.3, "healer": 0.45}
USUAL_ABILITIES = {
    "fierce": ("Power Strike", "Cleave"),
    "careful": ("Power Strike", "First Aid"),
    "healer": ("First Aid", "Cutting Words"),
}


def plan(field: Battlefield, foe: Fighter, abilities: tuple[str, ...]) -> None:
    """Perhaps wind up a heavy blow, for all to see, that falls in the next round."""
    if foe.hp and field.dice.roll(20) >= WIND_UP_FROM:
        foe.intent = field.dice.pick(abilities) if abilities else ""
        ability = named(foe.intent, field.book.world.abilities)
        foe.aim = foe.id if ability and ability.effect in ("heal", "mend") else field.victim(foe).id


def foe_acts(field: Battlefield, foe: Fighter) -> None:
    """A stun costs a foe its first blow, which is the heavy one if it has wound up."""
    aim, intent = foe.aim, foe.intent
    foe.aim = foe.intent = ""
    if foe.conditions.pop("stunned", None):
        field.book.note("status_slowed" if foe.blows > 1 else "status_held", foe.id, "stunned", foe.blows)
    elif aim:
        ability = (named(intent, field.book.world.abilities) if intent else None) or Ability(name="")
        use(field, foe, ability.but(power=HEAVY * min(max(ability.power, FOE_POWER[0]), FOE_POWER[1])), aim)
    else:
        attack(field, foe)
    for _ in range(foe.blows - 1):
        if not field.decided:
            attack(field, foe)


def companion_defends(field: Battlefield, ally: Fighter) -> bool:
    """A fierce companion never does, a careful one whenever a heavy blow is coming, a healer only if hurt too."""
    style = _companion(field).style
    threatened = any(foe.aim == ally.id for foe in field.foes)
    return threatened and (style == "careful" or (style == "healer" and ally.health < 0.5))


def companion_acts(field: Battlefield, ally: Fighter) -> None:
    if ally.defending:
        defend(field, ally)
    elif ability := _best_ability(field, ally):
        ally.mp -= ability.cost
        use(field, ally, ability)
    else:
        attack(field, ally)


def _companion(field: Battlefield) -> Companion:
    return people.companion(field.book.world, field.book.state) or Companion(name="")


def _best_ability(field: Battlefield, ally: Fighter) -> Ability | None:
    companion, known = _companion(field), field.book.world.abilities
    found = [ability for name in companion.abilities if (ability := named(name, known))]
    found = found or [ability for name in USUAL_ABILITIES[companion.style] if (ability := named(name, known))]
    ready = [ability for ability in found if ability.cost <= ally.mp and ability.level <= round(field.party.level)]
    cures = [ability for ability in ready if ability.effect in ("heal", "mend")]
    if cures and patient(field, ally).health < HEALS_BELOW[companion.style]:
        return cures[0]

    def worth(ability: Ability) -> float:
        reach = len(field.opponents(ally)) if ability.effect == "sweep" else 1
        extra = (
            ability.status
            or ability.effect in ("drain", "rally")
            or (ability.effect == "protect" and ally.health > 0.5)
        )
        return ability.power * reach + (0.3 if extra else 0)

    return max((ability for ability in ready if ability not in cures and worth(ability) > 1), key=worth, default=None)
