"""The places that a round's actions point to: how far one move gets, and what can be asked there."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from bot.asking.prompt import in_turn
from bot.asking.prompts import phrase
from bot.game import people, places
from bot.game.memo import once_each
from bot.game.names import is_named_in, named, share_in, tokens
from bot.game.plot import adventure
from bot.game.state import Npc
from bot.game.world import Place, World
from bot.turn.brief import Brief
from bot.turn.outdated import outdated
from bot.turn.single.dossier import residents

MOST_GOALS = 3
SHORTEST_WORD = 3  # bytes
LANDMARK = 7  # letters
PART_NAMED = 0.5  # of a name's words, as in "the lobby"
Goals = Sequence[tuple[Brief, list[Place]]]  # each group's own brief, with its `goals`


def typed(brief: Brief) -> list[str]:
    return [act.text for act in brief.story.acts if not act.intent]


def sought(brief: Brief, text: str) -> list[Npc]:
    """The world's people whom a text calls by name or by role, and who are somewhere else."""
    world, state = brief.world, brief.state
    cast = (npc for npc in people.everyone(world, state) if npc.alive and not npc.hiding and npc.place != state.at)
    written = (npc for npc in cast if people.written(world, npc))
    return [npc for npc in written if is_named_in(text, npc.name) or share_in(text, npc.role) >= PART_NAMED]


def _pairs(text: str) -> set[tuple[str, str]]:
    """Each two words in a row, neither of them short."""
    return {pair for pair in pairwise(tokens(text)) if min(len(word.encode()) for word in pair) >= SHORTEST_WORD}


@once_each
def _sights(place: Place) -> set[tuple[str, str]]:
    """The pairs in what is to be seen or done at a place."""
    parts = (place.description, *(find.text for find in place.finds), *(trial.name for trial in place.challenges))
    return {pair for part in parts for pair in _pairs(part)}


@once_each
def _landmarks(world: World) -> dict[str, str]:
    """Each long word that is in the description or the finds of one place alone, with that place's name."""
    found = defaultdict(set)
    for place in world.places:
        for word in tokens(" ".join((place.description, *(find.text for find in place.finds)))):
            found[word].add(place.name)
    return {word: names.pop() for word, names in found.items() if len(names) == 1 and len(word) >= LANDMARK}


def goals(brief: Brief) -> list[Place]:
    """Where the typed actions may lead. Each action's likeliest place comes before any action's next."""
    ranked = in_turn(_meant_by(brief, text) for text in typed(brief))
    return [*{place.name: place for place in ranked}.values()][: max(MOST_GOALS, len(typed(brief)))]


def _meant_by(brief: Brief, text: str) -> list[Place]:
    """By its name or its kind, by who is known to be there, or by what is there. A quest's next place wins a tie."""
    world, state = brief.world, brief.state
    others, near = [place for place in world.places if place.name != state.place], places.in_reach(world, state)
    shares = [(max(share_in(text, place.name), share_in(text, place.kind)), place) for place in others]
    least = max([PART_NAMED, *(share for share, _ in shares)])
    scored = [(share, place) for share, place in shares if share >= least]
    known = {npc.place for npc in state.npcs if npc.met} | {places.id_of(world, place.name) for place in near}
    for npc in sought(brief, text):
        if npc.place in known and (home := places.written(world, npc.place)):
            scored.append((1 if is_named_in(text, npc.name) else share_in(text, npc.role), home))
    said = _pairs(text) if least < 1 else set()  # a place that is named outright is the one
    scored += [(PART_NAMED, place) for place in near if not said.isdisjoint(_sights(place))]
    if not scored:
        spotted = set(map(_landmarks(world).get, tokens(text)))
        scored += [(PART_NAMED, place) for place in near if place.name in spotted]
    wanted = {lead.place.name for lead in adventure.leads(world, state) if lead.place} if len(scored) > 1 else set()
    return [place for _, place in sorted(scored, key=lambda each: (-each[0], each[1].name not in wanted))]


def reach(brief: Brief, goal: Place) -> tuple[Place | None, Place | None]:
    """Where one move toward a place ends, if the party can set out, and any barred place that ends it."""
    if goal in places.in_reach(brief.world, brief.state, past_new_ones=True):
        return goal, None
    stop = None
    for place in places.route(brief.world, brief.state, goal):
        if not places.is_open(brief.state, place):
            return stop, place
        stop = place
        if places.is_eventful(brief.state, place):
            break
    return stop, None


def directions(brief: Brief, meant: Sequence[Place]) -> Iterator[str]:
    """For those of its `goals` that are not next door. A journey that a button offered always takes one turn."""
    world, ways = brief.world, places.ways(brief.world, brief.state)
    pressed = (act.intent.target for act in brief.story.acts if act.intent and act.intent.do == "go")
    for name in dict.fromkeys(pressed):
        if (place := named(name, world.places)) and place not in ways:
            yield from _arrival(brief, place, place)
    for goal in (goal for goal in meant if goal not in ways):
        stop, barred = reach(brief, goal)
        if barred:
            blanks = {"name": goal.name, "stop": stop.name if stop else brief.state.place, "barred": barred.name}
            yield phrase("adventure.journey.barred", why=barred.barred, **blanks)
        elif stop:
            yield from _arrival(brief, goal, stop)


def _arrival(brief: Brief, goal: Place, stop: Place) -> Iterator[str]:
    how = "whole" if stop is goal else "part"
    way = phrase(f"adventure.journey.{how}", name=goal.name, stop=stop.name, description=stop.description)
    site = brief.state.site(places.id_of(brief.world, stop.name))
    marks = " | ".join(mark.text for mark in (site.marks if site else ()) if mark.until_seen)
    news = [phrase("adventure.state.marks", marks=marks)] if marks else []
    yield " ".join([way, *residents(brief.world, brief.state, stop), *news])
    yield from outdated(brief.world, brief.state, stop)
    if (danger := places.danger(brief.state, stop)) and danger.ambush and not places.visited(brief.state, stop):
        yield phrase("adventure.state.ambush", place=stop.name)
