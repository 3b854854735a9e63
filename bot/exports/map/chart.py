"""The places and ways that a player knows of: no more than their journal has shown them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from bot.game import places
from bot.game.state import State
from bot.game.world import World

MAX_SHOWN = 40
Links = Mapping[str, tuple[str, ...]]  # each place's neighbours, by id


@dataclass(frozen=True)
class Spot:
    id: str
    number: int
    name: str
    visited: bool
    barred: bool
    heroes: tuple[str, ...]  # by name
    ways: tuple[int, ...]  # the numbers of the spots that it is known to lead to


@dataclass(frozen=True)
class Chart:
    spots: tuple[Spot, ...]
    left_out: int  # known places that are too far off to fit


def links_of(world: World) -> dict[str, tuple[str, ...]]:
    """Between all of a world's places, known or not."""
    links: dict[str, dict[str, None]] = {f"place{n}": {} for n in range(1, len(world.places) + 1)}
    for own, place in zip(links, world.places, strict=True):
        for other in filter(None, (places.id_of(world, name) for name in place.links)):
            if other != own:
                links[own][other] = links[other][own] = None
    return {place: tuple(others) for place, others in links.items()}


def chart_of(world: World, known: State, heroes: Collection[str], viewer: str = "") -> Chart:
    """`known` is the state as the viewer knows it, and `heroes` are the ids of those to mark."""
    ways = _known_ways(world, known)
    standing = {hero.id: hero.place or known.at for hero in known.heroes if hero.id in heroes}
    shown = _nearest(ways, [standing.get(viewer, known.at), *standing.values()])
    numbers = {place: n for n, place in enumerate((place for place in ways if place in shown), 1)}
    sites = {site.id: site for site in places.every_site(world, known)}
    spots = []
    for place, number in numbers.items():
        here = tuple(known.name_of(hero) for hero, at in standing.items() if at == place)
        written = places.written(world, place)
        barred = written is not None and not here and not places.is_open(known, written)
        leads = tuple(sorted(numbers[other] for other in ways[place] if other in numbers))
        spots.append(Spot(place, number, sites[place].name, sites[place].visited, barred, here, leads))
    return Chart(tuple(spots), len(ways) - len(spots))


def _known_ways(world: World, known: State) -> dict[str, set[str]]:
    """Where the party has been, the ways out of there, and where the people whom it knows are."""
    links, visited = links_of(world), [site for site in known.sites if site.visited]
    ways: dict[str, set[str]] = {}
    for site in visited:
        ways.setdefault(site.id, set())
        for other in links.get(site.id, (site.near,) if site.near else ()):
            ways[site.id].add(other)
            ways.setdefault(other, set()).add(site.id)
    for npc in known.npcs:
        if npc.alive and known.site(npc.place):
            ways.setdefault(npc.place, set())
    return ways


def _nearest(ways: Mapping[str, set[str]], starts: list[str]) -> set[str]:
    found = [*dict.fromkeys(place for place in starts if place in ways)]
    for place in found:  # it grows as it is walked
        found += sorted(ways[place].difference(found)) if len(found) < MAX_SHOWN else ()
    return {*[*dict.fromkeys([*found, *reversed([*ways])])][:MAX_SHOWN]}
