"""Where in a world its conditions and effects are, and what they ask for."""

from collections.abc import Iterator

from bot.game.conditions import Then, When, fact
from bot.game.memo import once_each
from bot.game.names import Named, key
from bot.game.world import Challenge, Clock, Conditional, Ending, Epilogue, Secret, Stage, World

Part = Conditional | Clock | Stage | Ending | Epilogue | Secret


def parts(world: World) -> Iterator[tuple[Part, Named]]:
    """All that can have a condition or an effect, each with what it belongs to."""
    for place in world.places:
        yield place, world
        yield from ((part, place) for part in (*place.finds, *place.challenges, place.encounter) if part)
    for speaker in world.speakers:
        yield from ((topic, speaker) for topic in speaker.topics)
    for quest in world.quests:
        yield quest, world
        yield from ((step, quest) for step in quest.steps)
    for clock in world.clocks:
        yield clock, world
        yield from ((stage, clock) for stage in clock.stages)
    for listed in (world.conclusions, world.endings, world.epilogues, world.secrets):
        yield from ((part, world) for part in listed)


def conditions_of(part: Part) -> list[When]:
    own = None if isinstance(part, Stage) else part.when
    return [when for when in (own, part.known if isinstance(part, Clock) else None) if when]


def effects_of(part: Part) -> list[Then]:
    own = part.then if isinstance(part, Conditional | Stage) else None
    return [then for then in (own, part.otherwise if isinstance(part, Challenge) else None) if then]


@once_each
def asked(world: World) -> frozenset[str]:
    """Each fact that some condition tests, and that a step's thing is held."""
    whens = (when for part, _ in parts(world) for when in conditions_of(part))
    things = {fact("has", step.thing) for quest in world.quests for step in quest.steps if step.thing}
    return frozenset(fact(test, name) for when in whens for test, name, _ in when.tests()) | things


@once_each
def branches(world: World) -> bool:
    """Whether it has more than chains of steps, which are all that format 1 has."""
    if world.clocks or world.conclusions or any(step.thing for quest in world.quests for step in quest.steps):
        return True
    return any(conditions_of(part) or effects_of(part) for part, _ in parts(world))


@once_each
def indispensable(world: World) -> frozenset[str]:
    """The keys of the quest items that the story may not destroy. A key that is a reward opens its door for good."""
    wanted = asked(world)
    if branches(world):
        loot = {key(name) for enemy in world.enemies for name in enemy.loot}
        wanted |= {fact("has", place.needs) for place in world.places if key(place.needs) in loot}
    return frozenset(
        key(each.name) for each in world.items if each.kind == "quest" and fact("has", each.name) in wanted
    )
