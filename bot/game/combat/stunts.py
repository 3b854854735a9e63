"""Typed stunts. A model says which trick the words are and what they use, and one roll says what comes of it."""

from collections.abc import Mapping
from typing import assert_never

from bot.game.audience import MAX_MARKS, Fact
from bot.game.combat import morale
from bot.game.combat.battlefield import Battlefield, Fighter
from bot.game.combat.blows import afflict, note_fall, patient, restore, wound
from bot.game.combat.parley import roll_typed_move
from bot.game.dice import SKILLS, Skill
from bot.game.fight import Move, Trick
from bot.game.ledger import Ledger
from bot.game.world import Status

PROP_BONUS, STALE_PENALTY = 3, 3
ROUTS_BELOW = 0.5  # of its HP, a foe can be scared off
AID = 0.7  # of the hero's attack, as healing
DISARMED_ROUNDS = 4
CRUSH_POWER = 1.8  # on one foe, or half of it on each
LASTING: tuple[Trick, ...] = ("burn", "crush", "cover")
SKILLS_FOR: dict[Trick, tuple[Skill, ...]] = {
    "": SKILLS,
    "trip": ("might", "finesse"),
    "blind": ("finesse", "wits"),
    "disarm": ("might", "finesse"),
    "burn": ("finesse", "wits"),
    "crush": ("might", "wits"),
    "distract": ("wits", "charm"),
    "scare": ("might", "charm"),
    "taunt": ("might", "charm"),
    "cover": ("might", "wits"),
    "rally": ("charm",),
    "aid": ("wits", "charm"),
}
# The power of the blow that goes with a trick, and what it leaves the foe.
BLOWS: dict[Trick, tuple[float, Status]] = {
    "": (1.2, "exposed"),
    "trip": (1.0, "stunned"),
    "blind": (1.1, "blinded"),
    "disarm": (1.2, "weakened"),
    "burn": (1.4, "burning"),
    "distract": (1.4, "exposed"),
}


def stunt(field: Battlefield, hero: Fighter, move: Move) -> None:
    """Anything short of a clean success leaves the hero exposed."""
    skill = move.skill or max(SKILLS_FOR[move.trick], key=field.book.state.hero(hero.id).bonus)
    result = roll_typed_move(field, hero, move, skill, _edge(field, hero, move))
    if result == "failure":
        field.book.note("stunt_failed", hero.id)
    else:
        _bring_off(field, hero, move, clean=result == "success")
    if result != "success":
        afflict(field, hero, "exposed", quiet=result == "failure")


def leave_marks(book: Ledger, marks: Mapping[str, str]) -> None:
    """For the round's tricks that worked. None pushes out a mark that the story has made."""
    worked = [
        e.what if e.kind == "stunt_worked" else "cover" for e in book.events if e.kind in ("stunt_worked", "covered")
    ]
    for mark in (Fact(text=text) for trick, text in marks.items() if trick in worked):
        if (site := book.state.here) and mark not in site.marks and len(site.marks) < MAX_MARKS:
            book.change(site.id, marks=(*site.marks, mark))
            book.note("marked", site.id, mark.text)


def _edge(field: Battlefield, hero: Fighter, move: Move) -> int:
    """Each prop helps a hero once in a fight, and foes are ready for a trick that this hero has tried on them."""
    tried, edge = hero.stance.tried, 0
    if move.using and move.using not in tried:
        edge += PROP_BONUS
        field.book.note("prop_used", hero.id, move.using, PROP_BONUS)
    if move.trick in tried:
        edge -= STALE_PENALTY
        field.book.note("trick_stale", hero.id, amount=STALE_PENALTY)
    hero.stance = hero.stance.but(tried=tuple(dict.fromkeys(filter(None, (*tried, move.using, move.trick)))))
    return edge


def _bring_off(field: Battlefield, hero: Fighter, move: Move, clean: bool) -> None:
    match move.trick:
        case "" | "trip" | "blind" | "disarm" | "burn" | "distract":
            _strike(field, hero, field.victim(hero, move.target), move.trick)
        case "crush":
            _crush(field, hero, move)
        case "scare":
            _scare(field, hero, field.victim(hero, move.target), clean)
        case "taunt":
            _taunt(field, hero)
        case "cover" | "rally":
            field.book.note("covered" if move.trick == "cover" else "rallied", hero.id)
            for friend in field.friends(hero):
                afflict(field, friend, "shielded" if move.trick == "cover" else "inspired", quiet=True)
        case "aid":
            friend = patient(field, hero, move.target)
            field.book.note("aided", hero.id, amount=restore(friend, hero.attack * AID), whom=friend.id)
        case _:
            assert_never(move.trick)


def _strike(field: Battlefield, hero: Fighter, foe: Fighter, trick: Trick) -> None:
    power, status = BLOWS[trick]
    amount = wound(hero, foe, power)
    field.book.note("stunt_worked", hero.id, trick, amount, foe.id)
    note_fall(field, foe)
    afflict(field, foe, status, amount, sure=True, lasting=DISARMED_ROUNDS if trick == "disarm" else 0)
    if foe.aim and trick in ("trip", "blind", "distract"):
        foe.aim = foe.intent = ""
        field.book.note("wind_up_broken", foe.id)


def _crush(field: Battlefield, hero: Fighter, move: Move) -> None:
    """Something heavy falls on the foe named, or else on them all."""
    struck = [field.victim(hero, move.target)] if move.target else field.opponents(hero)
    for foe in struck:
        amount = wound(hero, foe, CRUSH_POWER / min(2, len(struck)))
        field.book.note("stunt_worked", hero.id, "crush", amount, foe.id)
        note_fall(field, foe)


def _scare(field: Battlefield, hero: Fighter, foe: Fighter, clean: bool) -> None:
    field.book.note("scared", hero.id, whom=foe.id)
    if clean and foe.health <= ROUTS_BELOW and not morale.is_last_stand(field):
        morale.give_up(field, foe)
    for other in field.foes:
        afflict(field, other, "weakened")


def _taunt(field: Battlefield, hero: Fighter) -> None:
    field.book.note("taunted", hero.id)
    afflict(field, hero, "taunting", quiet=True)
    afflict(field, hero, "shielded", quiet=True)
    for foe in field.foes:
        foe.aim = hero.id if foe.aim not in ("", foe.id) else foe.aim
