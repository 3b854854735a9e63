"""Any file that can become a world, told apart by its content. Read strangers' files through `sandbox`."""

import re
from typing import Any

from bot.game.frozen import Frozen
from bot.game.plot.hero_mark import HERO_MARK
from bot.game.world import World
from bot.text.catalogue import words_for
from bot.worldfiles.checks import problems
from bot.worldfiles.hero_mark import TOLD
from bot.worldfiles.importing import books, cards, scenarios
from bot.worldfiles.importing.containers import unwrapped
from bot.worldfiles.importing.fields import Fields, loaded
from bot.worldfiles.importing.fitting import overlong
from bot.worldfiles.importing.intake import KEY_LISTS, Intake, check_entries
from bot.worldfiles.importing.limits import check_limits
from bot.worldfiles.lore.patterns import is_pattern
from bot.worldfiles.macros import HERO, Macros
from bot.worldfiles.reader import WorldError, check_depth, check_size, decoded, parsed, world_from
from bot.worldfiles.solver import Report, solve

# A TOML file may open with a bracket too, but then a heading's name follows. JSON under a comment is still JSON,
# though faulty.
JSON = re.compile(r"\s*+(?:/[/*]|\{|\[[\s\[]*+(?:[{\]\"]|\Z))")
# Its first line, but for comments, is "---" or "name: ...".
YAML = re.compile(r"""(?:\s*+#.*+)*+\s*+(?:---|%YAML|["']?\w[\w -]*+["']?:(?:\s|\Z))""")
TOML_LINE = re.compile(r"""^(?:\w+ *= *["'\[0-9]|\[\[\w)""", re.MULTILINE)
WORLD_FIELD = re.compile(r"^premise *:", re.IGNORECASE | re.MULTILINE)
CARD_SPECS = {"chara_card_v2": "card_v2", "chara_card_v3": "card_v3"}
UNKNOWN = (
    "This is not a world, a lorebook or a character card that I know. Send a Tablekeeper world, SillyTavern World "
    "Info, a character card, AI Dungeon story cards, a Risu or Agnai lorebook, or a NovelAI lorebook, scenario "
    "or story."
)
NOT_TOML = (
    'This looks like YAML, and a world is written in TOML. Write name = "..." for name: ..., and head each entry of a '
    "list like [[places]]. Only a character card or a lorebook may be YAML."
)


class Imported(Frozen):
    """`entries` and `enabled` count the file's own lorebook. A world with `problems` is not fit to play."""

    world: World
    format: str
    entries: int
    enabled: int
    foreign: bool = False  # whether it is another tool's file
    notes: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    solved: Report


def import_world(data: bytes, filename: str = "") -> Imported:
    """The file's name only names a world that has no name of its own. Raises `WorldError`."""
    check_size(len(data))
    inner, wrapping = unwrapped(data)
    text, intake, words = decoded(inner), Intake(), words_for()
    if not text.strip():
        raise WorldError("The file is empty. Save or export it again.")
    stem = intake.name(re.sub(r"(?<=.)\.\w*\Z", "", re.split(r"[/\\]", filename)[-1])) or words("imported.name")
    if JSON.match(text):
        kind, world = _from_json(loaded(text), intake, stem)
    elif _is_yaml(text):
        kind, world = _from_yaml(text, intake, stem)
        wrapping = "YAML"
    else:
        kind, world = "world", _own(parsed(text), intake)
    check_size(len(world.model_dump_json(exclude_defaults=True).encode()), "With its macros filled in, the world")
    known_as = words(f"imported.format.{kind}")
    return Imported(
        world=world,
        format=f"{known_as} ({wrapping})" if wrapping else known_as,
        entries=intake.entries,
        enabled=intake.enabled,
        foreign=kind != "world",
        notes=(*intake.notes(), *overlong(world)),
        problems=tuple(problems(world, solved := solve(world))),
        solved=solved,
    )


def _from_json(value: Any, intake: Intake, stem: str) -> tuple[str, World]:
    if isinstance(value, dict) and Fields(value).has("premise"):
        return "world", _own({name: inner for name, inner in value.items() if name != "$schema"}, intake)
    if found := _foreign(value, intake, stem):
        return found
    raise WorldError(UNKNOWN)


def _is_yaml(text: str) -> bool:
    """A world that has one colon for an equals sign is still TOML, though faulty."""
    return bool(YAML.match(text)) and not TOML_LINE.search(text)


def _from_yaml(text: str, intake: Intake, stem: str) -> tuple[str, World]:
    from bot.worldfiles.importing.yaml_cards import (
        loaded_yaml,
    )  # so that only the importing child process loads the parser

    if not WORLD_FIELD.search(text) and (found := _foreign(loaded_yaml(text), intake, stem)):
        return found
    raise WorldError(NOT_TOML)


def _foreign(value: Any, intake: Intake, stem: str) -> tuple[str, World] | None:
    """Another tool's file, and its format. None if it has none that is known."""
    top = Fields({"entries": value} if isinstance(value, list) else value)
    spec = top.text("spec").lower()
    if top.has("scenario_version") or (top.has("prompt") and top.has("lorebook")):
        return "novelai_scenario", scenarios.world_of_scenario(top, intake, stem)
    if top.has("story_container_version"):
        return "novelai_story", scenarios.world_of_story(top, intake, stem)
    if top.has("type") and top.is_list("data"):  # Risu's
        return _book(top, intake, stem, "data")
    if spec in CARD_SPECS or cards.is_card(top.section("data")):
        card = top.section("data") if top.has("data") else top
        return CARD_SPECS.get(spec, "card_v2"), cards.world_of_card(card, intake, stem)
    if spec == "lorebook_v3" and top.section("data").has("entries"):
        return "lorebook_v3", _book(top.section("data"), intake, stem)[1]
    if isinstance(value, list):
        check_entries(len(value))
        is_book = any(entry.has(*books.TEXT_FIELDS) for entry in top.sections("entries"))
        return _book(top, intake, stem) if is_book else None
    if top.has("entries"):
        return _book(top, intake, stem)
    if cards.is_card(top):
        return "agnai_card" if cards.is_agnai(top) else "card_v1", cards.world_of_card(top, intake, stem)
    return None


def _book(book: Fields, intake: Intake, stem: str, listed: str = "entries") -> tuple[str, World]:
    kind = books.read_book(book, intake, listed)
    name = intake.name(book.text("name")) or stem
    return kind, World(name=name, premise=words_for()("imported.book_premise", name=name), lore=tuple(intake.lore))


def _own(fields: dict[str, Any], intake: Intake) -> World:
    """Our own format. Text pasted from a card may have brought macros with it."""
    check_depth(fields)
    world = world_from(_expanded(fields, None))
    if world.companion:
        intake.macros.character = intake.name(world.companion.name)
    world = world_from(_expanded(world.model_dump(mode="json", exclude_defaults=True), intake.macros))
    check_limits(world)
    intake.entries = intake.enabled = len(world.lore)
    return world


def _expanded(value: Any, macros: Macros | None, field: str = "") -> Any:
    """With no macros, it only mends the halves of characters that JSON can hold and nothing else can."""
    if isinstance(value, dict):
        return {name: _expanded(inner, macros, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_expanded(item, macros, field) for item in value]
    if isinstance(value, str):
        user = HERO_MARK if field in TOLD - {"text"} else HERO
        as_written = field in KEY_LISTS and is_pattern(value)
        return macros.expand(value, user) if macros and not as_written else value.encode(errors="replace").decode()
    return value
