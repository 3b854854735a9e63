"""The places and people that a world's lore describes."""

from collections.abc import Iterator

from bot.game.names import MAX_NAME, one_line
from bot.game.world import Lore, Person, Place, World
from bot.text.sentences import STOP, sentences
from bot.text.tokens import estimate_tokens
from bot.worldfiles.passages import head
from bot.worldfiles.patterns import is_pattern

ABOUT_TOKENS = 60
MAX_READ = 2000  # entries, and characters of each


def places_in(world: World) -> Iterator[Place]:
    return (Place(name=name, description=about) for name, about in _subjects(world, "place"))


def people_in(world: World) -> Iterator[Person]:
    return (Person(name=name, mind=about) for name, about in _subjects(world, "person"))


def rumours_in(world: World) -> Iterator[str]:
    """Whole opening sentences that name their subject. Always-on entries, often orders to a model, have no keys."""
    for entry in _ranked(world):
        for line in sentences(entry.text[:MAX_READ])[:1]:
            named = any(key.casefold() in line.casefold() for key in entry.keys if key)
            if named and line[0].isalpha() and STOP.search(line) and estimate_tokens(line) <= ABOUT_TOKENS:
                yield line


def _ranked(world: World) -> list[Lore]:
    """Entries that say what they are come first, and the rest by their order."""
    return sorted(world.lore, key=lambda entry: (entry.kind not in ("place", "person"), -entry.order))[:MAX_READ]


def _subjects(world: World, kind: str) -> Iterator[tuple[str, str]]:
    """The name and description in each entry that is marked as being of this kind."""
    for entry in (entry for entry in _ranked(world) if entry.kind == kind):
        if name := one_line(entry.name or next((key for key in entry.keys if not is_pattern(key)), ""), MAX_NAME):
            yield name, head(entry.text[:MAX_READ], ABOUT_TOKENS)
