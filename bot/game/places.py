"""The world's places and the story's own, and the ways between them."""

import re
from collections import defaultdict, deque
from collections.abc import Collection

from bot.game.facts import is_so
from bot.game.ledger import Ledger
from bot.game.memo import once_each
from bot.game.names import UNSPACED, Fit, alike, best_fits, doubt, key, matching, named
from bot.game.refusal import RefusalError
from bot.game.state import MAX_SITES, Site, State, flag
from bot.game.world import Encounter, Place, World


def id_of(world: World, name: str) -> str:
    """Of the world's place with this name, or "" if it has none."""
    return _ids(world).get(key(name), "")


@once_each
def _ids(world: World) -> dict[str, str]:
    return {key(place.name): f"place{n}" for n, place in reversed([*enumerate(world.places, 1)])}


def written(world: World, site_id: str) -> Place | None:
    """None for a place that the story invented."""
    number = int(site_id.removeprefix("place") or 0)
    return world.places[number - 1] if 0 < number <= len(world.places) else None


def every_site(world: World, state: State) -> list[Site]:
    """With those of the world that the story has yet to hear of."""
    known = {site.id for site in state.sites}
    own = (Site(id=f"place{n}", name=place.name) for n, place in enumerate(world.places, 1) if f"place{n}" not in known)
    return [*state.sites, *own]


def description_of(world: World, site: Site) -> str:
    return place.description if (place := written(world, site.id)) else site.description


def here(world: World, state: State) -> Place | None:
    """The world's place that the party stands in."""
    return written(world, state.at)


def region(world: World, state: State) -> Place | None:
    """The world's place that the party stands in, or has strayed from."""
    return written(world, (state.here.near or state.at) if state.here else "")


def visited(state: State, place: Place) -> bool:
    return any(site.visited and site.name == place.name for site in state.sites)


def danger(state: State, place: Place | None) -> Encounter | None:
    """The encounter at a place, unless it has been won or is yet to come."""
    encounter = place.encounter if place else None
    waiting = encounter and flag("win", encounter.name) not in state.done and is_so(state, encounter.when)
    return encounter if waiting else None


def neighbours(world: World, place: Place) -> tuple[Place, ...]:
    return _neighbours(world)[key(place.name)]


@once_each
def _neighbours(world: World) -> dict[str, tuple[Place, ...]]:
    """A link leads both ways. Each place's are in the order of the world's file."""
    linked = defaultdict[str, set[str]](set)
    for place in world.places:
        for name in place.links:
            linked[key(place.name)].add(key(name))
            linked[key(name)].add(key(place.name))
    found: dict[str, list[Place]] = {key(place.name): [] for place in world.places}
    for place in world.places:
        for name in linked[key(place.name)] & found.keys():
            found[name].append(place)
    return {name: tuple(near) for name, near in found.items()}


def ways(world: World, state: State) -> list[Place]:
    """The world's places that are one step from the party."""
    around = region(world, state)
    return [*([] if here(world, state) else [around]), *neighbours(world, around)] if around else []


def is_open(state: State, place: Place) -> bool:
    """A key counts where its bearer is. One that was earned and lost still does, so as to strand no quest."""
    if flag("forced", place.name) in state.done:
        return True
    if not is_so(state, place.when):
        return False
    if not place.needs or visited(state, place):
        return True
    bearers = [hero.id for hero in state.heroes if named(place.needs, hero.bag)]
    return any(map(state.is_here, bearers)) if bearers else flag("earned", place.needs) in state.done


def route(world: World, state: State, goal: Place) -> list[Place]:
    """The places to pass through, ending at the goal. It avoids barred ones where it can."""
    start = region(world, state)
    for careful in (True, False):
        paths: deque[list[Place]] = deque([[start]] if start else [])
        seen = {start.name} if start else set()
        while paths:
            path = paths.popleft()
            if path[-1].name == goal.name:
                return path[1:] or [goal]
            for place in neighbours(world, path[-1]):
                if place.name not in seen and (is_open(state, place) or not careful):
                    seen.add(place.name)
                    paths.append([*path, place])
    return [goal]


def in_reach(world: World, state: State, past_new_ones: bool = False) -> list[Place]:
    """The places that one journey reaches, nearest first.

    It passes only through open ones that the party knows or, if it may go `past_new_ones`, where nothing would happen.
    """
    waiting, reached, start = deque(ways(world, state)), dict[str, Place](), state.place
    while waiting:
        place = waiting.popleft()
        if place.name not in reached and place.name != start and is_open(state, place):
            reached[place.name] = place
            if visited(state, place) or (past_new_ones and not is_eventful(state, place)):
                waiting += neighbours(world, place)
    return [*reached.values()]


def is_eventful(state: State, place: Place) -> bool:
    """Whether something waits there for the first hero to arrive."""
    return not visited(state, place) and bool(place.then or danger(state, place))


def first_stop(world: World, state: State, goal: Place) -> Place:
    """The first place on the way that the party does not know, or else the goal."""
    return next((place for place in route(world, state, goal) if not visited(state, place)), goal)


def check_open(world: World, state: State, site: Site) -> None:
    goal = written(world, site.near or site.id)
    for place in route(world, state, goal) if goal and goal is not region(world, state) else ():
        if not is_open(state, place):
            raise RefusalError("barred", name=place.name, why=place.barred)


def destination(book: Ledger, name: str, description: str = "") -> Site:
    """The place that a name surely means, or a new one. A name that may be a known place's is neither."""
    best, found = best_fits(book.state.at if key(name) == "here" else name, every_site(book.world, book.state))
    if not found:
        if re.fullmatch("place[0-9]+", key(name)):
            raise RefusalError("no_such_place", name=name)
        if barred := _barred_lookalike(book.world, book.state, name):
            raise RefusalError("barred", name=barred.name, why=barred.barred)
        site = invent(book, name)
    elif len(found) == 1 and (best >= Fit.SURE or found[0].id == book.state.at):
        [site] = found
    else:
        if len(found) == 1:
            check_open(book.world, book.state, found[0])
        raise doubt(name, found)
    described = not site.description and not written(book.world, site.id)
    return learn_of(book, site.but(description=description) if described else site)


def whereabouts(book: Ledger, name: str) -> Site:
    """Where someone is said to be. Less hangs on that than on a journey, so a likely place will do."""
    barred = _barred_lookalike(book.world, book.state, name)
    sites = every_site(book.world, book.state)
    found = matching(name, sites) or (matching(barred.name, sites) if barred else [])
    return learn_of(book, min(found, key=lambda site: site.id != book.state.at)) if found else invent(book, name)


def _barred_lookalike(world: World, state: State, name: str) -> Place | None:
    """The locked place that a new name may stand for: "Inside the Vault" for the Old Vault.

    "Deed Vault" may too, but only next door to it.
    """

    def may_be(place: Place) -> bool:
        own = place.name
        if re.search(UNSPACED, own):
            return own[-2:] in name
        mine, theirs = key(name).split("-"), key(own).split("-")
        if len(mine) == len(theirs) and alike(mine[-1], theirs[-1]):
            return place in ways(world, state)
        return any(alike(theirs[-1], word) for word in mine) or any(alike(mine[-1], word) for word in theirs)

    return next((place for place in world.places if not is_open(state, place) and may_be(place)), None)


def invent(book: Ledger, name: str) -> Site:
    near = region(book.world, book.state)
    return learn_of(book, Site(id=book.new_id("place"), name=name, near=id_of(book.world, near.name) if near else ""))


def learn_of(book: Ledger, site: Site) -> Site:
    """Put a place into the state. Past the limit, the oldest invented one where nobody is makes room."""
    state = book.state
    if state.site(site.id):
        book.state = state.with_(site)
        return site
    peopled = {state.at, *(each.place for each in state.heroes), *(npc.place for npc in state.npcs)}
    spare = (old for old in state.sites if old.id not in peopled and not written(book.world, old.id))
    dropped = min(spare, key=lambda old: bool(old.bag), default=None) if len(state.sites) >= MAX_SITES else None
    book.update(sites=(*(old for old in state.sites if old is not dropped), site))
    return site


def forget(book: Ledger, site_ids: Collection[str], fallback: str) -> None:
    """Take invented places out of the state. If the party is in one, it goes back to `fallback`."""
    state = book.state
    at = state.at if state.at not in site_ids else fallback if state.site(fallback) else ""
    book.update(
        at=at,
        sites=tuple(site for site in state.sites if site.id not in site_ids),
        heroes=tuple(hero.but(place=at) if hero.place in site_ids else hero for hero in state.heroes),
        npcs=tuple(npc.but(place="") if npc.place in site_ids else npc for npc in state.npcs),
    )
