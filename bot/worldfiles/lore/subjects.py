"""The places and people that a world's lore describes, and an opening made of them."""

import re
from collections.abc import Iterator
from itertools import islice

from bot.game.names import MAX_NAME, key, one_line
from bot.game.world import Lore, Person, Place, World
from bot.text.catalogue import Words
from bot.text.sentences import STOP, sentences
from bot.text.tokens import estimate_tokens
from bot.worldfiles.lore.passages import head
from bot.worldfiles.lore.patterns import is_pattern

ABOUT_TOKENS = 60
MAX_READ = 2000  # entries, and characters of each
MAX_WEIGHED, WEIGHED_CHARACTERS = 300, 600  # entries, and the part of each, in which mentions are counted
OPENING_SENTENCES, OPENING_NAMES = 3, 8
NOTATION = re.compile(r"[\[\]<>{}=]")  # as in "Odo:[AGE<Odo>:52]", which is written for a model


def places_in(world: World) -> Iterator[Place]:
    return (Place(name=name, description=about) for name, about in _subjects(world, "place"))


def people_in(world: World) -> Iterator[Person]:
    return (Person(name=name, mind=about) for name, about in _subjects(world, "person"))


def rumours_in(world: World) -> Iterator[str]:
    return filter(None, map(_first_sentence, _ranked(world)))


def titled(world: World) -> Iterator[tuple[str, Lore]]:
    """Each subject's name and its first entry, the most central first. It may be a place or a person, or not say."""
    seen = set()
    for entry in (entry for entry in _ranked(world) if entry.kind != "other"):
        if (name := _title(entry)) and key(name) not in seen:
            seen.add(key(name))
            yield name, entry


def introduced(world: World, words: Words) -> World:
    """A world that is only lore gets an opening from that lore, so that its story begins among its own names."""
    if world.opening or world.places:
        return world
    # An entry with further keys is told only when those are said too, so it may be a secret.
    leading = [*islice(((n, e) for n, e in titled(world) if not (e.if_any or e.if_all)), OPENING_NAMES)]
    told = dict(islice(((n, line) for n, e in leading if (line := _first_sentence(e))), OPENING_SENTENCES))
    others = [name for name, _ in leading if name not in told]
    about = " ".join([*told.values(), *([words("imported.book_names", names=words.listed(others))] if others else [])])
    return world.but(opening=f"{head(world.premise, 3 * ABOUT_TOKENS)}\n\n{about}") if about else world


def _first_sentence(entry: Lore) -> str:
    """If it is whole and names its subject. Always-on entries, often orders to a model, have no keys."""
    for line in sentences(entry.text[:MAX_READ])[:1]:
        named = any(each.casefold() in line.casefold() for each in entry.keys if each)
        is_prose = line[0].isalpha() and STOP.search(line) and not NOTATION.search(line)
        if named and is_prose and estimate_tokens(line) <= ABOUT_TOKENS:
            return line
    return ""


def _title(entry: Lore) -> str:
    """The entry's own title, if that names its subject and is not a note such as "Entry 4". Otherwise its first key."""
    plain = [each.strip() for each in entry.keys if each.strip() and not is_pattern(each)]
    name, text = entry.name.strip(), entry.text[:MAX_READ]
    apt = name.casefold() in text.casefold() or any(each.casefold() in name.casefold() for each in plain)
    lists_keys = len(plain) > 1 and re.split(" *, *", name)[:2] == plain[:2]
    if name and not lists_keys and (entry.kind or (entry.keys and apt)):
        return one_line(name, MAX_NAME)
    spelt = re.search(re.escape(plain[0]), text, re.IGNORECASE) if plain else None  # keys are often in lower case
    return one_line(spelt[0] if spelt else next(iter(plain), ""), MAX_NAME)


def _ranked(world: World) -> list[Lore]:
    """Entries that say what they are come first. Then they go by their order, and by how many others mention them."""

    def standing(entry: Lore) -> tuple[int, int]:
        return {"place": 0, "person": 0, None: 1, "other": 2}[entry.kind], -entry.order

    ranked = sorted(world.lore, key=standing)[:MAX_READ]
    weighed = ranked[:MAX_WEIGHED]
    texts = [entry.text[:WEIGHED_CHARACTERS].casefold() for entry in weighed]

    def mentions(entry: Lore) -> int:
        name = _title(entry).casefold()
        return sum(name in text for other, text in zip(weighed, texts, strict=True) if name and other is not entry)

    return [*sorted(weighed, key=lambda entry: (standing(entry), -mentions(entry))), *ranked[MAX_WEIGHED:]]


def _subjects(world: World, kind: str) -> Iterator[tuple[str, str]]:
    """The name and description in each entry that is marked as being of this kind."""
    return ((name, head(entry.text[:MAX_READ], ABOUT_TOKENS)) for name, entry in titled(world) if entry.kind == kind)
