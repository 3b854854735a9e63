"""What the end of a fight brings."""

import math

from bot.game.dice import Dice
from bot.game.fight import Fight, FightResult, Stance
from bot.game.items import Item
from bot.game.ledger import Ledger
from bot.game.names import named
from bot.game.refusal import RefusalError
from bot.game.state import COMPANION

GET_UP_WITH = 0.25  # of full HP
SECOND_WIND = 0.5  # of full MP
GOLD_LOST = 0.2
BOND_FOR_A_WIN = 3


def conclude(book: Ledger, result: FightResult, dice: Dice) -> None:
    """End the fight that is in the state, and leave it there with its result."""
    fight = book.state.fight
    assert fight is not None
    foes = tuple(foe.but(aim="", intent="") for foe in fight.foes)
    book.update(fight=fight.but(result=result, foes=foes, stances=tuple(s.but(conditions=()) for s in fight.stances)))
    fought = [stance for stance in fight.stances if stance.rounds and book.state.has_hero(stance.id)]
    match result:
        case "won":
            book.note("fight_won")
        case "parleyed":
            book.note("fight_parleyed")
        case "fled":
            book.note("fight_fled")
        case "lost":
            book.note("fight_lost")
            _rob(book, fought)
    _get_up(book, fight)
    if result in ("won", "parleyed"):
        _catch_breath(book, fought)
        _reward(book, fight, fought, won=result == "won")
        _loot(book, fight, fought, dice, won=result == "won")
        book.shift_bond(BOND_FOR_A_WIN if result == "won" else 1)


def _get_up(book: Ledger, fight: Fight) -> None:
    for who in (stance.id for stance in fight.stances if stance.id == COMPANION or book.state.has_hero(stance.id)):
        body = book.body(who)
        if not body.hp:
            book.note("got_up", who, amount=book.shift_hp(who, math.ceil(body.max_hp * GET_UP_WITH)))


def _catch_breath(book: Ledger, fought: list[Stance]) -> None:
    """Rests are rare, and without any MP the next fight would be nothing but Attack."""
    for hero in (book.state.hero(stance.id) for stance in fought):
        book.change(hero.id, mp=max(hero.mp, math.ceil(hero.max_mp * SECOND_WIND)))


def _rob(book: Ledger, fought: list[Stance]) -> None:
    """Only the fallen pay: whoever left on their feet is out of reach."""
    for hero in (book.state.hero(stance.id) for stance in fought):
        if not hero.hp and (lost := math.ceil(hero.gold * GOLD_LOST)):
            book.change(hero.id, gold=hero.gold - lost)
            book.note("gold_lost", hero.id, amount=lost)


def _reward(book: Ledger, fight: Fight, fought: list[Stance], *, won: bool) -> None:
    """Each hero earns by the share of the rounds that they were there for, standing or fallen."""
    for stance in fought:
        level = book.state.hero(stance.id).level
        share = fight.threat * stance.rounds / fight.round
        book.award_xp(stance.id, math.ceil(share * (30 + 10 * level) * (1 if won else 0.5)))
        if won:
            book.pay(stance.id, math.ceil(share * (6 + 2 * level)))


def _loot(book: Ledger, fight: Fight, fought: list[Stance], dice: Dice, *, won: bool) -> None:
    """Deal it round those still here. Foes who stand down keep theirs, but for what a quest may need."""
    takers = [stance.id for stance in fought if stance.present]
    found = (named(name, book.world.items) for foe in fight.foes for name in foe.loot)
    items = [item for item in found if item and (won or item.kind == "quest")]
    for turn, item in enumerate(items, dice.roll(len(takers))):
        first = turn % len(takers)
        _hand_over(book, item, takers[first:] + takers[:first])


def _hand_over(book: Ledger, item: Item, takers: list[str]) -> None:
    for who in takers:
        try:
            book.give(who, item)
        except RefusalError:  # a full bag
            continue
        return
