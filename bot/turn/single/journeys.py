"""The places that a round's actions point to: how far one move gets, and what can be asked there."""

from collections.abc import Iterator

from bot.asking.prompts import phrase
from bot.game import people, places
from bot.game.names import is_named_in, named, tokens
from bot.game.state import Npc
from bot.game.world import Place
from bot.turn.brief import Brief
from bot.turn.outdated import outdated

MOST_GOALS = 2
PART_NAMED = 0.5  # of a name's words, as in "the lobby"


def _typed(brief: Brief) -> str:
    return "\n".join(act.text for act in brief.story.acts if not act.intent)


def sought(brief: Brief) -> list[Npc]:
    """The world's people whom a typed action names, and who are somewhere else."""
    world, state, text = brief.world, brief.state, _typed(brief)
    cast = (npc for npc in people.everyone(world, state) if npc.alive and not npc.hiding and npc.place != state.at)
    return [npc for npc in cast if text and people.written(world, npc) and is_named_in(text, npc.name)]


def goals(brief: Brief) -> list[Place]:
    """The places that typed actions name best, and then where the people whom they name are known to be."""
    world, state, said = brief.world, brief.state, set(tokens(_typed(brief)))
    words = {place.name: set(tokens(place.name)) for place in world.places}
    shares = {name: len(own & said) / max(1, len(own)) for name, own in words.items()}
    least = max([PART_NAMED, *shares.values()])
    found = [place for place in world.places if shares[place.name] >= least]
    met, ways = {npc.id for npc in state.npcs if npc.met}, places.ways(world, state)
    for npc in sought(brief):
        if (place := places.written(world, npc.place)) and (npc.id in met or place in ways):
            found.append(place)
    return [*{place.name: place for place in found if place.name != state.place}.values()][:MOST_GOALS]


def reach(brief: Brief, goal: Place) -> tuple[Place | None, Place | None]:
    """Where one move toward a place ends, if the party can set out, and any barred place that ends it."""
    stop = None
    for place in places.route(brief.world, brief.state, goal):
        if not places.is_open(brief.state, place):
            return stop, place
        stop = place
        if not places.visited(brief.state, place):
            break
    return stop, None


def directions(brief: Brief) -> Iterator[str]:
    """For places that are not next door. A journey that a button offered always takes one turn."""
    world, ways = brief.world, places.ways(brief.world, brief.state)
    pressed = (act.intent.target for act in brief.story.acts if act.intent and act.intent.do == "go")
    for name in dict.fromkeys(pressed):
        if (place := named(name, world.places)) and place not in ways:
            yield from _arrival(brief, place, place)
    for goal in (goal for goal in goals(brief) if goal not in ways):
        stop, barred = reach(brief, goal)
        if barred:
            blanks = {"name": goal.name, "stop": stop.name if stop else brief.state.place, "barred": barred.name}
            yield phrase("adventure.journey.barred", why=barred.barred, **blanks)
        elif stop:
            yield from _arrival(brief, goal, stop)


def _arrival(brief: Brief, goal: Place, stop: Place) -> Iterator[str]:
    how = "whole" if stop is goal else "part"
    yield phrase(f"adventure.journey.{how}", name=goal.name, stop=stop.name, description=stop.description)
    yield from outdated(brief.world, brief.state, stop)
    if (danger := places.danger(brief.state, stop)) and danger.ambush and not places.visited(brief.state, stop):
        yield phrase("adventure.state.ambush", place=stop.name)
