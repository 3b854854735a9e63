"""Lorebooks: SillyTavern's and character cards', AI Dungeon's story cards, and NovelAI's."""

import re
from collections.abc import Iterator

from bot.worldfiles.fields import Fields
from bot.worldfiles.intake import MAX_TEXT, Intake, check_entries
from bot.worldfiles.patterns import is_pattern

TAVERN_ORDER, NOVELAI_ORDER = 100, 400  # each tool's default
SELECTIVE_LOGIC = {0: "if_any", 1: "unless_all", 2: "unless_any", 3: "if_all"}
DECORATORS = re.compile(r"\A\s*(?:@@[^\n]*(?:\n\s*|\Z))+")
DECORATOR_KEYS = {"additional_keys": "if_any", "exclude_keys": "unless_any"}
# Settings that change when an entry is told at home, and have no counterpart here.
UNSUPPORTED = {
    "timed effects": ("sticky", "cooldown", "delay"),
    "inclusion groups": ("group",),
    "recursion": ("delayuntilrecursion", "delay_until_recursion", "recursive_scanning", "nonstoryactivatable"),
    "vector search": ("vectorized",),
}
KINDS = {
    "place": re.compile(r"(?:location|place|region|area)s?", re.IGNORECASE),
    "person": re.compile(r"(?:character|npc|person)s?|people", re.IGNORECASE),
}
LABELLED = re.compile(r"\[?(\w+)(?:\]|:| -) *(.+)")  # as in "Location: The Mill"


def tavern(book: Fields, intake: Intake) -> None:
    """World Info, and a card's book. Each tool writes some of the other's fields, so both spellings are read."""
    entries = _entries(book)
    _note_unsupported(intake, book)
    # A card's `priority` outranks its `insertion_order`, but some editors write the same one everywhere.
    ranked = len({entry.number("priority") for entry in entries}) > 1 and not any(e.has("order") for e in entries)
    for entry in entries:
        _tavern_entry(entry, intake, ("priority",) if ranked else ("order", "insertion_order"))


def story_cards(book: Fields, intake: Intake) -> None:
    """Keys match anywhere, and the spaces round them count."""
    for card in _entries(book):
        kind = card.text("type")
        intake.add(
            card.text("title", "name"),
            card.text("value", "entry"),
            enabled=True,
            always=False,
            keys=card.words("keys"),
            match="anywhere",
            kind=_kind(kind) or ("other" if kind and kind.lower() != "custom" else None),
        )


def novelai(book: Fields, intake: Intake) -> None:
    categories = {category.text("id"): category for category in book.sections("categories")}
    for entry in _entries(book):
        category = categories.get(entry.text("category"), Fields({}))
        _note_unsupported(intake, entry)
        intake.add(
            entry.text("displayname"),
            entry.text("text"),
            enabled=entry.flag("enabled", default=True) and category.flag("enabled", default=True),
            always=entry.flag("forceactivation"),
            keys=[_conjoined(key.strip()) for key in entry.words("keys")],
            match="whole",
            regex=True,
            order=entry.section("contextconfig").number("budgetpriority", default=NOVELAI_ORDER),
            kind=_kind(category.text("name")),
        )


def _entries(book: Fields) -> list[Fields]:
    check_entries(book.count("entries"))
    return list(book.sections("entries"))


def _tavern_entry(entry: Fields, intake: Intake, order: tuple[str, ...]) -> None:
    extras = entry.section("extensions")
    text, decorators = _undecorated(entry.text("content"))
    lists = {"keys": entry.words("key", "keys")}
    if entry.flag("selective", default=entry.has("keysecondary")):
        logic = entry.number("selectivelogic", default=extras.number("selectivelogic"))
        lists[SELECTIVE_LOGIC.get(logic, "if_any")] = entry.words("keysecondary", "secondary_keys")
    for decorator, field in DECORATOR_KEYS.items():
        if decorator in decorators:
            lists[field] = [*lists.get(field, ()), *decorators[decorator].split(",")]
    odds = entry if entry.has("probability") else extras
    chance = odds.number("probability", default=100) if odds.flag("useprobability", default=True) else 100
    if 0 < chance < 100:
        intake.note("settings", "probability")
    _note_unsupported(intake, entry, extras)
    for decorator in sorted(decorators.keys() - {"activate", "dont_activate", *DECORATOR_KEYS}):
        intake.note("settings", f"@@{decorator}")
    barred = chance <= 0 or ("dont_activate" in decorators and "activate" not in decorators)
    whole = entry.flag("matchwholewords", default=extras.flag("match_whole_words", default=True))
    name = entry.text("name") or entry.text("comment")
    labelled = LABELLED.match(name)
    kind = _kind(labelled[1]) if labelled else None
    intake.add(
        labelled[2] if labelled and kind else name,
        text,
        enabled=entry.flag("enabled", default=True) and not entry.flag("disable") and not barred,
        always=entry.flag("constant") or "activate" in decorators,
        match="word" if whole else "anywhere",
        case_sensitive=entry.flag("casesensitive", "case_sensitive", default=extras.flag("case_sensitive")),
        regex=True,  # whatever `use_regex` says: SillyTavern sets it on every entry, and goes by the slashes
        order=entry.number(*order, default=TAVERN_ORDER),
        kind=kind,
        **{field: [key.strip() for key in keys] for field, keys in lists.items()},
    )


def _undecorated(content: str) -> tuple[str, dict[str, str]]:
    """An entry's text, and the values of the lines such as "@@depth 4" that open it."""
    found = DECORATORS.match(content, 0, MAX_TEXT)
    if found is None:
        return content, {}
    lines = (line.lstrip("@ \t").partition(" ") for line in reversed(found[0].splitlines()))
    return content[found.end() :], {name.lower(): value for name, _, value in lines if name}


def _note_unsupported(intake: Intake, *sections: Fields) -> None:
    for setting in _unsupported(sections):
        intake.note("settings", setting)


def _unsupported(sections: tuple[Fields, ...]) -> Iterator[str]:
    return (setting for setting, names in UNSUPPORTED.items() if any(part.filled(*names) for part in sections))


def _kind(label: str) -> str | None:
    return next((kind for kind, names in KINDS.items() if names.fullmatch(label.strip())), None)


def _conjoined(key: str) -> str:
    """NovelAI's "ferry & night" wants both, which here takes a pattern."""
    parts = [part.strip() for part in key.split("&")]
    if len(parts) == 1 or is_pattern(key) or any(len(part) < 2 for part in parts):
        return key
    return "/^" + "".join(rf"(?=.*(?<![a-z0-9]){re.escape(part)}(?![a-z0-9]))" for part in parts) + "/is"
