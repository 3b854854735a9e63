"""What heroes do between turns with no model call: use, equip, give and rest."""

from bot.game.changes import Equip, Give, Use
from bot.game.heroes import abilities_of
from bot.game.items import wear
from bot.game.ledger import Ledger
from bot.game.names import Fit, key, matching, named, resolve
from bot.game.party import aid, groups
from bot.game.party.roster import find_member
from bot.game.plot import clocks
from bot.game.refusal import RefusalError
from bot.game.state import COMPANION, Hero, State

REST_TURNS = 5
REST_BOND = 2
GOLD = "gold"


def use(book: Ledger, change: Use) -> None:
    """A remedy from the bag, or an ability that heals."""
    hero = book.state.hero(change.hero)
    if matching(change.item, abilities_of(book.world, hero), Fit.SURE) and not named(change.item, hero.bag):
        return _use_ability(book, hero, change)
    held = resolve(change.item, book.state.hero(change.hero).bag, "not_held")
    item = held.item
    if not item.usable:
        raise RefusalError("wear_it" if item.slot else "no_plain_use", name=item.name)
    target = find_member(book.state, change.on) if change.on else change.hero
    groups.require_at_hand(book.state.seen_by(change.hero), target)
    body = book.body(target)
    helps = (item.heal and body.hp < body.max_hp) or (item.mp and isinstance(body, Hero) and body.mp < body.max_mp)
    if not helps:
        raise RefusalError("no_need", name=body.name, item=item.name)
    return book.consume(change.hero, held, target)


def _use_ability(book: Ledger, hero: Hero, change: Use) -> None:
    ability, on = aid.affordable(book.world, hero, change.item), change.on and find_member(book.state, change.on)
    if not aid.heals(ability):
        raise RefusalError("ability_needs_an_action", name=ability.name)
    aid.check_beside(book.state, hero.id, on or hero.id)
    aid.heal(book, hero, ability, on)


def equip(book: Ledger, change: Equip) -> None:
    bag = book.state.hero(change.hero).bag
    held = resolve(change.item, bag, "not_held")
    if not held.item.slot:
        raise RefusalError("not_gear", name=held.name)
    if held.equipped:
        raise RefusalError("already_equipped", name=held.name)
    book.change(change.hero, bag=wear(bag, held))
    book.note("equipped", change.hero, held.name, audience=held.audience)


def give(book: Ledger, change: Give) -> None:
    giver, to = book.state.hero(change.hero), find_member(book.state, change.to)
    if to in (COMPANION, giver.id):
        raise RefusalError("give_to_a_hero")
    groups.require_at_hand(book.state.seen_by(giver.id), to)
    if change.amount < 1:
        raise RefusalError("negative")
    if key(change.item) in (GOLD, key(book.world.terms.money) or GOLD):
        book.hand_gold(giver.id, to, change.amount)
    else:
        book.hand(giver.id, to, resolve(change.item, giver.bag, "not_held"), change.amount)


def turns_until_rest(state: State, hero: Hero) -> int:
    return 0 if hero.rested is None else max(0, hero.rested + REST_TURNS - state.turn)


def rest(book: Ledger, who: str) -> None:
    """A hero recovers fully. The party's first rest in each five turns takes time, and the companion shares it."""
    state, hero = book.state, book.state.hero(who)
    if state.whole.fighting and state.has_part_in_fight(who):  # or running off and back would be a full cure
        raise RefusalError("in_a_fight")
    if wait := turns_until_rest(state, hero):
        raise RefusalError("rested_lately", name=hero.name, turns=wait)
    book.change(who, rested=state.turn)
    book.note("rested", who)
    book.heal(who, hero.max_hp)
    book.restore_mp(who, hero.max_mp)
    if any(turns_until_rest(state, other) for other in state.heroes):
        return
    clocks.rest(book)
    if state.companion and not state.whole.fighting:
        book.heal(COMPANION, state.companion.max_hp)
        book.shift_bond(REST_BOND)
