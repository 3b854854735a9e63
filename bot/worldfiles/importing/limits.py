"""How large the parts of a world from a stranger may be, so that playing it cannot hold up other tables."""

from typing import Any

from bot.game.names import one_line
from bot.game.world import World
from bot.worldfiles.importing.intake import KEY_LISTS, MAX_ALL_KEYS, MAX_KEY, MAX_TEXT, check_entries
from bot.worldfiles.lore.index import keys_of
from bot.worldfiles.lore.patterns import Compiler, is_pattern
from bot.worldfiles.reader import MAX_QUOTE, WorldError

MAX_LIST = 200
# A question is compared with every one of a person's `asks`, so those and `topics` are short lists.
LIST_LIMITS = {"items": 1000, "people": 500, "topics": 40, "asks": 10}
MAX_SECRETS = 30  # every hint is in every prompt
TEXT_LIMITS = {"name": 100, "asks": 200}
NEVER_BLANK = frozenset({"name", "asks", "says"})
MAX_NUMBER = 10**9


def check_limits(world: World) -> None:
    """Raises `WorldError`, naming the field."""
    check_entries(len(world.lore))
    if len(world.secrets) > MAX_SECRETS:
        raise WorldError(f"secrets may have at most {MAX_SECRETS} entries. Take some out.")
    if sum(len(entry.keys) for entry in world.lore) > MAX_ALL_KEYS:
        raise WorldError(f"lore may have at most {MAX_ALL_KEYS:,} keys in all. Take some out.")
    for field, value in world.model_dump(mode="json", exclude_defaults=True).items():
        _check(value, field, field)
    _check_keys(world)


def _check(value: Any, field: str, where: str) -> None:
    if isinstance(value, dict):
        for name, inner in value.items():
            _check(inner, name, f"{where} > {name}")
    elif isinstance(value, list) and field not in KEY_LISTS:
        if field != "lore" and len(value) > (most := LIST_LIMITS.get(field, MAX_LIST)):
            raise WorldError(f"{where} may have at most {most} entries. Take some out.")
        for number, item in enumerate(value, 1):
            _check(item, field, f"{where} #{number}")
    elif isinstance(value, str):
        if len(value) > (most := TEXT_LIMITS.get(field, MAX_TEXT)):
            raise WorldError(f"{where} may have at most {most:,} characters. Shorten it.")
        if field in NEVER_BLANK and not value.strip():
            raise WorldError(f"{where} is empty. Write something between the quotes.")
    elif isinstance(value, int) and abs(value) > MAX_NUMBER:
        raise WorldError(f"{where} is too large. Keep it within {MAX_NUMBER:,}.")


def _check_keys(world: World) -> None:
    compiler, accepted = Compiler(), set()
    for number, entry in enumerate(world.lore, 1):
        for key in keys_of(entry):
            if not (entry.regex and is_pattern(key)):
                if len(key) > MAX_KEY:
                    raise WorldError(f"lore #{number} has a key of over {MAX_KEY} characters. Shorten it.")
            elif key not in accepted and not compiler.accepts(key):
                raise WorldError(
                    f"lore #{number} has the pattern {one_line(key[:MAX_KEY], MAX_QUOTE)}, which is not valid, is too "
                    "large or runs too long. Simplify it, or use plain keys."
                )
            else:
                accepted.add(key)
