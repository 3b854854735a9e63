"""What is no longer so at a place, though its description or its marks may still say it."""

from collections.abc import Iterator

from bot.asking.prompts import phrase
from bot.game import places
from bot.game.state import State, flag
from bot.game.world import Place, World


def opened_ways(world: World, state: State, place: Place | None) -> Iterator[str]:
    """Those out of a place that were locked or barred."""
    for way in places.neighbours(world, place) if place else ():
        if not (way.needs or way.barred) or not places.is_open(state, way):
            continue
        if way.needs and not places.visited(state, way) and flag("forced", way.name) not in state.done:
            yield phrase("adventure.outdated.key", place=way.name, needs=way.needs)
        else:
            yield phrase("adventure.outdated.opened", place=way.name)


def outdated(world: World, state: State, place: Place | None) -> Iterator[str]:
    yield from opened_ways(world, state, place)
    if place and (foes := place.encounter) and flag("win", foes.name) in state.done:
        yield phrase("adventure.outdated.beaten", place=place.name, enemies=", ".join(dict.fromkeys(foes.enemies)))
