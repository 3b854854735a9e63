"""Attacks, abilities and statuses, which work alike for both sides."""

from typing import assert_never

from bot.game.combat.battlefield import Battlefield, Fighter
from bot.game.combat.foe_strength import ARMOUR
from bot.game.events import FightKind
from bot.game.fight import Condition
from bot.game.world import Ability, Status

MISS_UP_TO, CRIT_FROM, CRIT = 1, 19, 1.5
BLIND_MISS_UP_TO = 8
DEFENDED = 0.3  # of a blow gets through
DEFEND_MP = 2
PLAIN_ROLL = 11  # for a stunt's blow, whose d20 has had its say
MAX_BLOW = 0.6  # of a hero's or the companion's full HP
STUN_FROM = 11
FOE_SWEEP_REACH, FOE_SWEEP_POWER = 3, 0.5
STATUS_ROUNDS = 2  # counting the one in which it lands
BOONS: frozenset[Status] = frozenset({"shielded", "inspired", "taunting"})
DEALT: dict[Status, float] = {"weakened": 0.75, "inspired": 1.2}
TAKEN: dict[Status, float] = {"exposed": 1.2, "shielded": 0.6}
FESTERING: dict[Status, tuple[int, float]] = {"poisoned": (3, 0.25), "burning": (2, 0.2)}  # rounds, share of the blow


def attack(field: Battlefield, actor: Fighter, wanted: str = "") -> None:
    """A plain attack, the only blow that can miss or be critical."""
    target = field.victim(actor, wanted)
    roll = field.dice.roll(20)
    if roll <= (BLIND_MISS_UP_TO if "blinded" in actor.conditions else MISS_UP_TO):
        field.note("missed", actor.id, whom=target.id, roll=roll)
        return
    crit = roll >= CRIT_FROM
    amount = wound(actor, target, CRIT if crit else 1.0, roll)
    kind: FightKind = "blocked" if target.defending else "crit" if crit else "hit"
    field.note(kind, actor.id, "", amount, target.id, roll=roll)
    note_fall(field, target)


def use(field: Battlefield, actor: Fighter, ability: Ability, wanted: str = "") -> None:
    """Use an ability that has been paid for."""
    match ability.effect:
        case "heal" | "mend":
            _heal(field, actor, ability, wanted)
        case "sweep":
            _sweep(field, actor, ability, wanted)
        case "strike" | "drain":
            _strike(field, actor, ability, wanted)
        case "protect":
            _strike(field, actor, ability, wanted)
            afflict(field, actor, "shielded", quiet=True)
            afflict(field, actor, "taunting")
        case "rally":
            _strike(field, actor, ability, wanted)
            for friend in field.friends(actor):
                afflict(field, friend, "inspired", quiet=True)
        case _:
            assert_never(ability.effect)
    if ability.status in BOONS and ability.effect not in ("heal", "mend"):
        afflict(field, actor, ability.status)


def defend(field: Battlefield, actor: Fighter) -> None:
    actor.mp = min(actor.max_mp, actor.mp + DEFEND_MP)
    field.book.note("defended", actor.id)


def wound(actor: Fighter, target: Fighter, power: float, roll: int = PLAIN_ROLL) -> int:
    """Land a blow, with no event, and return its size. The d20 moves that by up to a fifth."""
    harm = actor.attack * power * (0.79 + 0.02 * roll) * ARMOUR / (ARMOUR + target.defence)
    for status in actor.conditions:
        harm *= DEALT.get(status, 1)
    for status in target.conditions:
        harm *= TAKEN.get(status, 1)
    if not target.foe:
        harm = min(harm, target.max_hp * MAX_BLOW)
    amount = max(1, round(harm * DEFENDED if target.defending else harm))
    target.hp = max(0, target.hp - amount)
    return amount


def restore(target: Fighter, amount: float) -> int:
    gained = min(round(amount), target.max_hp - target.hp)
    target.hp += gained
    return gained


def patient(field: Battlefield, actor: Fighter, wanted: str = "") -> Fighter:
    """The friend wanted, if they are here and hurt, or else the worst hurt."""
    friends = field.friends(actor)
    chosen = next((friend for friend in friends if friend.id == wanted and friend.health < 1), None)
    return chosen or min(friends, key=lambda friend: friend.health)


def afflict(
    field: Battlefield,
    target: Fighter,
    status: Status,
    blow: int = 0,
    *,
    quiet: bool = False,
    sure: bool = False,
    lasting: int = 0,
) -> None:
    """Give or renew a status. Defending keeps off the harmful ones, and a stun that is not `sure` may not land."""
    if not target.hp or (target.defending and status not in BOONS):
        return
    if status == "stunned" and not sure and field.dice.roll(20) < STUN_FROM:
        return
    if not quiet and status not in target.conditions:
        field.book.note("status_gained", target.id, status)
    rounds, share = FESTERING.get(status, (lasting or STATUS_ROUNDS, 0.0))
    if held := target.conditions.get(status):
        rounds = max(rounds, held.rounds)
    target.conditions[status] = Condition(
        status=status, rounds=rounds, harm=max(1, round(blow * share)) if share else 0
    )


def wear_off(field: Battlefield, fighter: Fighter) -> None:
    """The end of a round: poison and fire do their harm, and every status grows shorter."""
    for held in list(fighter.conditions.values()):
        if held.harm and fighter.hp:
            fighter.hp = max(0, fighter.hp - held.harm)
            field.book.note("status_hurt", fighter.id, held.status, held.harm)
            note_fall(field, fighter)
    fighter.conditions = {
        s: held.but(rounds=held.rounds - 1) for s, held in fighter.conditions.items() if held.rounds > 1
    }


def note_fall(field: Battlefield, target: Fighter) -> None:
    if not target.hp:
        target.conditions, target.aim, target.intent = {}, "", ""
        field.book.note("foe_fell" if target.foe else "ally_fell", target.id)


def _strike(field: Battlefield, actor: Fighter, ability: Ability, wanted: str) -> None:
    target, roll = field.victim(actor, wanted), field.dice.roll(20)
    amount = wound(actor, target, ability.power, roll)
    if target.defending:
        field.note("blocked", actor.id, amount=amount, whom=target.id, roll=roll)
    elif ability.effect == "drain":
        restore(actor, amount / 2)
        field.note("drained", actor.id, ability.name, amount, target.id, roll=roll)
    else:
        field.note("struck" if ability.name else "crit", actor.id, ability.name, amount, target.id, roll=roll)
    note_fall(field, target)
    if ability.status and ability.status not in BOONS:
        afflict(field, target, ability.status, amount)


def _sweep(field: Battlefield, actor: Fighter, ability: Ability, wanted: str) -> None:
    struck, power = field.opponents(actor), ability.power
    if len(struck) == 1:
        _strike(field, actor, ability, wanted)
        return
    if actor.foe:  # or else a large party would suffer far more than a small one
        first = struck.index(field.victim(actor, wanted))
        struck, power = (struck[first:] + struck[:first])[:FOE_SWEEP_REACH], power * FOE_SWEEP_POWER
    roll = field.dice.roll(20)
    amounts = [wound(actor, target, power, roll) for target in struck]
    field.note("swept", actor.id, ability.name, sum(amounts), roll=roll)
    for target, amount in zip(struck, amounts, strict=True):
        note_fall(field, target)
        if ability.status and ability.status not in BOONS:
            afflict(field, target, ability.status, amount, quiet=True)


def _heal(field: Battlefield, actor: Fighter, ability: Ability, wanted: str) -> None:
    everyone = ability.effect == "mend"
    patients = field.friends(actor) if everyone else [patient(field, actor, wanted)]
    gained = sum(restore(friend, max(1, actor.attack * ability.power)) for friend in patients)
    field.book.note(
        "mended" if everyone else "tended", actor.id, ability.name, gained, "" if everyone else patients[0].id
    )
    for friend in patients:
        friend.conditions = {status: held for status, held in friend.conditions.items() if status not in FESTERING}
        if ability.status in BOONS:
            afflict(field, friend, ability.status, quiet=everyone)
