"""Heroes who stand apart: who is with whom, and how they come together again."""

import re
from collections.abc import Iterable, Sequence

from bot.game import places
from bot.game.changes import Rejoin
from bot.game.frozen import Frozen
from bot.game.ledger import Ledger
from bot.game.names import UNSPACED, Fit, is_named_in, matching
from bot.game.refusal import RefusalError
from bot.game.state import COMPANION, State

LIST_MARKS = re.compile("[,;&，、]")


class Group(Frozen):
    """The heroes at one place."""

    place: str
    heroes: tuple[str, ...]


def groups_of(state: State, heroes: Iterable[str]) -> tuple[Group, ...]:
    """The party's own comes first."""
    found: dict[str, list[str]] = {state.whole.at: []}
    for hero in heroes:
        found.setdefault(state.place_of(hero), []).append(hero)
    return tuple(Group(place=place, heroes=tuple(there)) for place, there in found.items() if there)


def named_in(state: State, names: str) -> tuple[str, ...]:
    """The heroes in a list of names or ids, such as "Rhen and Mira". A name that may be either of two is neither."""
    found: list[str] = []
    for part in filter(None, map(str.strip, LIST_MARKS.split(names))):
        exact = matching(part, state.heroes, Fit.SAME)
        whole = [hero for hero in state.heroes if holds_whole(part, hero.name) or holds_whole(part, hero.id)]
        likely = [hero for hero in state.heroes if is_named_in(part, hero.name)]
        person = not exact and not whole and matching(part, state.npcs, Fit.SURE)
        found += (hero.id for hero in exact or whole or (likely if len(likely) == 1 and not person else ()))
    return tuple(dict.fromkeys(found))


def holds_whole(text: str, name: str) -> bool:
    letter = rf"(?!{UNSPACED})\w"
    return bool(re.search(rf"(?<!{letter}){re.escape(name)}(?!{letter})", text, re.IGNORECASE))


def gathered(state: State, playing: Sequence[str]) -> State:
    """The companion is never left alone, and heroes whose players are away keep with the companion.

    All that waits while there is a fight, which would drag them into it.
    """
    state = state.whole
    groups = groups_of(state, playing)
    if state.fighting or not groups or (len(groups) == 1 and all(state.is_here(hero.id) for hero in state.heroes)):
        return state
    at = state.at if groups[0].place == state.at else max(groups, key=lambda group: len(group.heroes)).place
    return state.but(at=at, heroes=tuple(hero if hero.id in playing else hero.but(place=at) for hero in state.heroes))


def others(state: State, hero: str, playing: Iterable[str]) -> list[Group]:
    """The groups that a hero could join, with the party's own first and then the largest."""
    apart = (group for group in groups_of(state, playing) if group.place != state.place_of(hero))
    return sorted(apart, key=lambda group: (group.place != state.whole.at, -len(group.heroes)))


def rejoin(book: Ledger, change: Rejoin) -> None:
    """It takes no turn, since friends have already made the way known."""
    state = book.state
    if state.seen_by(change.hero).fighting:
        raise RefusalError("in_a_fight")
    options = [group for group in others(state, change.hero, change.playing) if change.place in ("", group.place)]
    if not options or not (site := state.site(options[0].place)):
        raise RefusalError("nobody_there" if others(state, change.hero, change.playing) else "together")
    places.check_open(book.world, state.seen_by(change.hero), site)
    book.change(change.hero, place=site.id)
    book.note("ran_to_fight" if state.seen_from(site.id).fighting else "rejoined", change.hero, site.name)
    if not any(book.state.is_here(hero) for hero in change.playing):
        book.update(at=site.id)
    book.state = gathered(book.state, change.playing)


def raise_alarm(book: Ledger) -> None:
    """A fight has begun at hand, so this is now where the party is. The companion runs to it."""
    if book.state.home and book.state.companion:
        book.note("ran_to_fight", COMPANION, book.state.place)
    book.update(home=None)


def require_at_hand(state: State, who: str) -> None:
    """Of a hero or the companion."""
    if not state.is_here(who):
        raise RefusalError("stands_elsewhere", name=state.name_of(who), place=state.seen_by(who).place)


def reunite(book: Ledger) -> None:
    """For the ending, which is everyone's."""
    book.update(heroes=tuple(hero.but(place=book.state.at) for hero in book.state.heroes))
