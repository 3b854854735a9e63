"""The places and people that a world's lore describes."""

import re
from collections.abc import Iterator

from bot.game.names import MAX_NAME, one_line
from bot.game.world import Lore, Person, Place, World
from bot.worldfiles.passages import first_sentence, head
from bot.worldfiles.patterns import is_pattern

ABOUT_TOKENS = 60
MAX_READ = 2000  # entries, and characters of each
NOUNS = {
    "place": "academy bar bay camp capital castle cave city desert district dungeon forest fort fortress harbor "
    "harbour inn island lake library market mine mountain outpost palace port ruin school shop station swamp tavern "
    "temple tower town valley village",
    "person": "baker blacksmith boy captain detective doctor ferryman girl guard healer hunter innkeeper king knight "
    "lady leader lord mage man mayor merchant pilot priest priestess prince princess queen scholar scientist smith "
    "soldier student teacher thief trader warrior witch wizard woman",
}
# As in "Mossford is a small town on the river".
DEFINITION = re.compile(
    r"((?:[A-Z][\w'’-]*)(?: (?:of|the|[A-Z][\w'’-]*)){0,4}) is ((?:an?|the)(?: [\w'’-]+,?){1,4}?)"
    r"(?=[.;]|, (?:and|wh)| (?:and|at|by|from|in|near|of|on|that|wh\w+|with)\b)"
)


def places_in(world: World) -> Iterator[Place]:
    return (Place(name=name, description=about) for name, _, about in _subjects(world, "place"))


def people_in(world: World) -> Iterator[Person]:
    return (Person(name=name, role=role, mind=about) for name, role, about in _subjects(world, "person"))


def rumours_in(world: World) -> Iterator[str]:
    """Opening sentences that someone could say. Always-on entries are passed over, as many are orders to a model."""
    sentences = (first_sentence(entry.text[:MAX_READ]) for entry in _ranked(world) if entry.keys)
    return (line for line in sentences if DEFINITION.match(line) and line == head(line, ABOUT_TOKENS))


def _ranked(world: World) -> list[Lore]:
    """Entries that say what they are come first, and the rest by their order."""
    return sorted(world.lore, key=lambda entry: (entry.kind not in NOUNS, -entry.order))[:MAX_READ]


def _subjects(world: World, kind: str) -> Iterator[tuple[str, str, str]]:
    """Each one's name, a few words for what it is, and its description."""
    nouns = NOUNS[kind].split()
    for entry in _ranked(world):
        defined = DEFINITION.match(entry.text[:MAX_READ])
        name, role = defined.groups() if defined else ("", "")
        if entry.kind == kind:
            name = entry.name or name or next((key for key in entry.keys if not is_pattern(key)), "")
        elif entry.kind or role.rpartition(" ")[2].lower() not in nouns:
            continue
        if name := one_line(name, MAX_NAME):
            yield name, role, head(entry.text[:MAX_READ], ABOUT_TOKENS)
