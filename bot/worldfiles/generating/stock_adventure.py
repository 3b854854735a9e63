"""An adventure among a world's own places and people, in plain words and with no model."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, cycle, islice

from bot.game.names import N, Named, key, named
from bot.game.plot import outline
from bot.game.world import Person, Place, World
from bot.worldfiles.generating.skeleton import OPEN_PLACES, PEOPLE, PLACES, skeleton_of
from bot.worldfiles.generating.wording import with_stock, worded
from bot.worldfiles.lore.subjects import people_in, places_in, rumours_in

ADDED = ("items", "enemies", "quests", "clues", "conclusions", "clocks", "endings", "epilogues")
FEWEST_SUBJECTS = 4
# Where a book has nobody for these, its stories all begin among the same faces.
REGULARS = {"start": "The Meeting Place", "shop": "The Trading Corner", "patron": "Marlo", "trader": "Senna"}


def has_a_cast(world: World) -> bool:
    """Whether it is a book that marks enough places and people for an adventure to be mostly its own."""
    marked = sum(entry.kind in ("place", "person") for entry in world.lore)
    return marked >= FEWEST_SUBJECTS and not (world.places or world.people or world.quests)


def with_adventure(world: World, seed: int) -> World:
    """The world with an adventure in it. One with places and a plot is as its author meant it, and is left alone."""
    if world.endings or (world.places and (world.quests or world.conclusions or world.clocks)):
        return world
    skeleton = skeleton_of(seed)
    # A new way to a place behind a lock would get round the lock, so then only the start is used.
    locked = any(place.needs or place.when for place in world.places)
    own = world.places[: 1 if locked else len(OPEN_PLACES)]
    places = dict(zip(PLACES, own or distinct(places_in(world)), strict=False))
    busy: tuple[Named, ...] = (*world.every_companion, *world.places, *places.values())
    people = dict(zip(PEOPLE, distinct(chain(world.people, people_in(world)), busy), strict=False))
    given = {slot: place.name for slot, place in places.items()} | {"title": world.name}
    given |= {slot: person.name for slot, person in people.items()}
    given |= {"opening": ""} if world.opening else {}
    given |= {f"{slot}.home": person.place for slot, person in people.items() if person.place}
    taken = {key(name) for name in (*given.values(), *names_in(world))}
    given = {slot: name for slot, name in REGULARS.items() if key(name) not in taken} | given
    made = worded(skeleton, with_stock(skeleton, given, names_in(world)))
    return joined(world, _among(world, made, places, people))


def distinct(things: Iterable[N], taken: Iterable[Named] = ()) -> Iterator[N]:
    """No two share a name."""
    seen = {key(each.name) for each in taken}
    for thing in things:
        if key(thing.name) not in seen:
            seen.add(key(thing.name))
            yield thing


def names_in(world: World) -> list[str]:
    own = (*world.items, *world.enemies, *world.speakers, *(part for part, _ in outline.parts(world)))
    return [name for each in own if (name := getattr(each, "name", ""))]


def joined(world: World, made: World) -> World:
    """The world with the adventure's places, people and plot. Its own words and its companion stay."""
    return world.but(
        format=2,
        opening=f"{world.opening}\n\n{made.opening}".strip(),
        arc=world.arc if world.arc.quest else made.arc.but(hooks=(*world.arc.hooks, *made.arc.hooks)),
        places=made.places,
        people=made.people,
        abilities=(*world.abilities, *distinct(made.abilities, world.abilities)),
        **{field: (*getattr(world, field), *getattr(made, field)) for field in ADDED},
    )


def _among(world: World, made: World, places: Mapping[str, Place], people: Mapping[str, Person]) -> World:
    """The adventure with all that the world says of those who are in it, and then the rest of the world's."""
    spots = [_place(each, places.get(slot)) for slot, each in zip(PLACES, made.places, strict=True)]
    rumours = cycle([(line,) for line in islice(rumours_in(world), len(PEOPLE))] or [()])
    cast = [_person(each, named(each.name, [*people.values()]), next(rumours)) for each in made.people]
    extras = (each.but(place=each.place or spots[0].name) for each in distinct(world.people, cast))
    return made.but(places=(*spots, *distinct(world.places, spots)), people=(*cast, *extras))


def _place(made: Place, own: Place | None) -> Place:
    if own is None:
        return made
    return own.but(
        description=own.description or made.description,
        encounter=own.encounter or made.encounter,
        when=own.when or made.when,
        barred=own.barred or made.barred,
        forceable=own.forceable and made.forceable,
        **{field: (*getattr(own, field), *getattr(made, field)) for field in ("links", "finds", "challenges")},
    )


def _person(made: Person, own: Person | None, rumour: tuple[str, ...]) -> Person:
    """Someone of the world's own gets the plot's topics, and no stock past to contradict their entry."""
    if own is None:
        return made.but(lines=(*made.lines, *rumour))
    asked = {ask.strip().casefold() for topic in own.topics for ask in topic.asks}
    plot = (t.but(asks=tuple(a for a in t.asks if a.casefold() not in asked)) for t in made.topics if t.refereed)
    return own.but(
        place=own.place or made.place,
        lines=own.lines or (*made.lines, *rumour),
        topics=(*own.topics, *plot),
        sells=(*own.sells, *made.sells),
    )
