"""Who is in the party: names, newcomers and callings."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, count
from statistics import median_low

from bot.game.changes import Enlist
from bot.game.dice import Dice
from bot.game.heroes import new_hero
from bot.game.items import Item
from bot.game.ledger import Ledger
from bot.game.names import NOBODY, Fit, name_form, named, one_line, resolve
from bot.game.party import boons, renaming, succession
from bot.game.party.kit import NAMES
from bot.game.refusal import RefusalError
from bot.game.state import COMPANION, MAX_EARLIER, Earlier, Hero, State
from bot.game.world import Calling, World

MAX_HERO_NAME = 32
MAX_PRONOUNS = 24
MAX_DETAIL = 200
MAX_ROSTER = 64  # heroes who ever played in one campaign
UNNAMED = frozenset({"", "player", "hero", "you", "self", "all", "everyone", "party"})
KEPT_IN_RETRAINING = (
    "aliases",
    "place",
    "bag",
    "marks",
    "xp",
    "gold",
    "secret_gold",
    "secrets",
    "edge",
    "pronouns",
    "looks",
    "past",
    "rested",
    "spotlight",
    "since",
    "life",
    "earlier",
)
RESERVED = UNNAMED | NOBODY | {COMPANION}


def find_member(state: State, name: str, least: Fit = Fit.MENTION) -> str:
    """The id of the hero or companion whom a name means."""
    return resolve(name, state.members, "no_such_hero", least).id


def names_in_use(world: World, state: State, but: str = "") -> set[str]:
    """The keys of every name that a hero may not take."""
    names = [hero.name for hero in state.heroes if hero.id != but]
    names += [old.name for hero in state.heroes for old in hero.earlier if old.fate != "renamed"]
    names += [person.name for person in world.people] + [npc.name for npc in state.npcs]
    names += [state.companion.name] if state.companion else []
    return {*map(name_form, names), *RESERVED}


def _tidy(name: str, limit: int) -> str:
    """A name that read as a mention would turn a host's kick on another player."""
    return re.sub("<+@", "@", one_line(name, limit))


def free_name(wanted: str, taken: Iterable[str]) -> str:
    """A display name as a hero's name, with a number if it is taken."""
    keys, name = set(taken), _tidy(wanted, MAX_HERO_NAME)
    stem = one_line(name, MAX_HERO_NAME - 4) or "Hero"
    return next(each for each in chain([name], (f"{stem} {n}" for n in count(2))) if name_form(each) not in keys)


def enlist(book: Ledger, change: Enlist) -> None:
    world, state = book.world, book.state
    known = state.hero(change.hero) if state.has_hero(change.hero) else None
    if known and known.dead:
        raise RefusalError("being_mourned", name=known.name)
    if known and change.life not in (None, known.life):
        raise RefusalError("not_on_offer")
    name = _tidy(change.name, MAX_HERO_NAME * 4) or (known.name if known else "")
    if not 0 < len(name) <= MAX_HERO_NAME:
        raise RefusalError("bad_name", limit=MAX_HERO_NAME)
    is_new = not known or name_form(name) != name_form(known.name)
    if is_new and name_form(name) in names_in_use(world, state, but=change.hero):
        raise RefusalError("name_taken", name=name)
    calling = _calling_named(world, change.calling) if change.calling else None
    if known is None:
        _welcome(book, change, name, calling)
    elif change.anew:
        _retire(book, known, name, calling)
    else:
        if name != known.name:
            _rename(book, known, name, change.was_ordinary)
        if calling and calling.name != known.calling:
            _retrain(book, book.state.hero(known.id), calling)
    hero = book.state.hero(change.hero)
    book.change(
        hero.id,
        pronouns=one_line(change.pronouns, MAX_PRONOUNS) or hero.pronouns,
        looks=one_line(change.looks, MAX_DETAIL) or hero.looks,
        past=one_line(change.past, MAX_DETAIL) or hero.past,
    )
    if change.chosen or (known and (change.anew or book.state.hero(hero.id) != known)):
        book.change(hero.id, shaped=True)
    for level, boon in change.boons:
        boons.choose(book, hero.id, level, boon)


def _rename(book: Ledger, hero: Hero, name: str, ordinary: bool) -> None:
    """The old name stays as an alias, since friends may take a turn to learn the new one."""
    old = Earlier(name=hero.name, until=book.state.turn, fate="renamed", ordinary=ordinary)
    untold = any((each.until, each.fate) == (old.until, old.fate) for each in hero.earlier[-1:])
    earlier = hero.earlier if untold else (*hero.earlier, old)[-MAX_EARLIER:]
    book.change(hero.id, name=name, aliases=(hero.name,), earlier=earlier)
    book.state = renaming.reworded(book.state, renaming.swapper(book.state, ((old, name),)))
    book.note("renamed", hero.id, hero.name)


def _retire(book: Ledger, hero: Hero, name: str, calling: Calling | None) -> None:
    succession.check_may_retire(book.state, hero)
    if name_form(name) == name_form(hero.name):
        raise RefusalError("needs_a_new_name", name=hero.name)
    succession.hand_over(book, hero, "retired", name, calling or _rarest(book.world, book.state.heroes))
    book.change(hero.id, calling_settled=calling is not None)


def replace_the_dead(book: Ledger, dice: Dice) -> None:
    """At once, under a stock name, so that no player is left without a hero."""
    for hero in [hero for hero in book.state.heroes if hero.dead]:
        taken = names_in_use(book.world, book.state)
        name = free_name(dice.pick([each for each in NAMES if name_form(each) not in taken] or NAMES), taken)
        succession.hand_over(book, hero, "died", name, _rarest(book.world, book.state.heroes))


def _rarest(world: World, party: Iterable[Hero]) -> Calling:
    followed = Counter(hero.calling for hero in party)
    return min(world.callings, key=lambda option: followed[option.name])


def _calling_named(world: World, name: str) -> Calling:
    try:
        return resolve(name, world.callings, "no_such_calling")
    except RefusalError as refusal:
        options = ", ".join(calling.name for calling in world.callings)
        raise RefusalError("no_such_calling", name=refusal.details["name"], options=options) from None


def _gear(world: World, calling: Calling | None) -> list[Item]:
    return [item for name in (calling.gear if calling else ()) if (item := named(name, world.items))]


def outfit(book: Ledger, hero: Hero) -> None:
    """Give a new hero the gear of their calling."""
    for item in _gear(book.world, named(hero.calling, book.world.callings)):
        book.put(hero.id, item)


def _welcome(book: Ledger, change: Enlist, name: str, calling: Calling | None) -> None:
    state = book.state
    if len(state.heroes) >= MAX_ROSTER:
        raise RefusalError("roster_full")
    party = [hero for hero in state.heroes if hero.id in change.party]
    level = median_low([hero.level for hero in party] or [1])
    hero = new_hero(book.world, change.hero, name, calling or _rarest(book.world, party), level)
    hero = hero.but(since=state.turn, shaped=any((change.calling, change.pronouns, change.looks, change.past)))
    book.update(
        heroes=(*state.heroes, hero.but(calling_settled=calling is not None, spotlight=state.turn, place=state.at))
    )
    outfit(book, hero)
    book.note("joined", hero.id, hero.calling, level)


def _retrain(book: Ledger, hero: Hero, calling: Calling) -> None:
    """Change calling, keeping level, wounds and belongings. New gear comes only in exchange for the old."""
    if hero.calling_settled:
        raise RefusalError("calling_settled", name=hero.calling)
    if book.state.fighting and book.state.has_part_in_fight(hero.id):
        raise RefusalError("in_a_fight")
    fresh = new_hero(book.world, hero.id, hero.name, calling, hero.level)
    kept = {field: getattr(hero, field) for field in KEPT_IN_RETRAINING}
    hp = max(1, fresh.max_hp * hero.hp // hero.max_hp)
    mp = fresh.max_mp * hero.mp // hero.max_mp if hero.max_mp else fresh.max_mp
    book.state = book.state.with_(fresh.but(**kept, hp=hp, mp=mp, calling_settled=True))
    book.note("calling_changed", hero.id, calling.name)
    if not hero.life:  # a later hero's gear was handed down
        _exchange_gear(book, hero, calling)


def _exchange_gear(book: Ledger, hero: Hero, calling: Calling) -> None:
    unreturned: set[str | None] = {None}
    for item in (item for item in _gear(book.world, named(hero.calling, book.world.callings)) if item.slot):
        if held := named(item.name, book.state.hero(hero.id).bag):
            book.take(hero.id, held)
        else:
            unreturned.add(item.slot)
    for item in (item for item in _gear(book.world, calling) if item.slot not in unreturned):
        book.put(hero.id, item)
