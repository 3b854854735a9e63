"""How far the luckiest, richest party could get in a world, by its own text alone."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bot.game.names import key, named
from bot.game.world import Place, Quest, Step, World


@dataclass
class Reach:
    """The keys of the places entered and items gained, and how many steps are done of each quest begun."""

    places: set[str] = field(default_factory=set)
    items: set[str] = field(default_factory=set)
    steps: dict[Quest, int] = field(default_factory=dict)

    def size(self) -> int:
        return len(self.places) + len(self.items) + len(self.steps) + sum(self.steps.values())


def reach_of(world: World) -> Reach:
    """Everything that can be reached from the first place. Nothing is ever used up, so order does not matter."""
    reach = Reach(
        places={key(place.name) for place in world.places[:1]},
        items={key(gear) for calling in world.callings for gear in calling.gear},
    )
    size = -1
    while reach.size() > size:
        size = reach.size()
        for place in world.places:
            if key(place.name) in reach.places:
                reach.items.update(key(item) for item in _items_at(world, place) if item)
            elif borders(world, place, reach) and (not place.needs or key(place.needs) in reach.items):
                reach.places.add(key(place.name))
        for quest in world.quests:
            _advance(world, quest, reach)
    return reach


def borders(world: World, place: Place, reach: Reach) -> bool:
    """Whether a link, written at either end, joins the place to one already reached."""
    inward = (link for other in world.places if key(other.name) in reach.places for link in other.links)
    return any(key(link) in reach.places for link in place.links) or key(place.name) in map(key, inward)


def targets(world: World, step: Step) -> list[tuple[str, str]]:
    """All that a step of this kind could name, each with the name of its place."""
    match step.do:
        case "visit" | "search":
            return [(place.name, place.name) for place in world.places]
        case "talk":
            return [(person.name, person.place) for person in world.people]
        case "pass":
            return [(challenge.name, place.name) for place in world.places for challenge in place.challenges]
        case "win":
            return [(place.encounter.name, place.name) for place in world.places if place.encounter]


def _items_at(world: World, place: Place) -> Iterator[str]:
    yield from (reward.item for reward in (*place.finds, *place.challenges))
    for person in world.people:
        if key(person.place) == key(place.name):
            yield from person.sells
    for name in place.encounter.enemies if place.encounter else ():
        if enemy := named(name, world.enemies):
            yield from enemy.loot


def _advance(world: World, quest: Quest, reach: Reach) -> None:
    giver = named(quest.giver, world.people)
    if quest.giver and not (giver and key(giver.place) in reach.places):
        return
    for step in quest.steps[reach.steps.setdefault(quest, 0) :]:
        if not any(key(name) == key(step.target) and key(at) in reach.places for name, at in targets(world, step)):
            return
        reach.steps[quest] += 1
        reach.items.add(key(step.item))
    reach.items.add(key(quest.item))
