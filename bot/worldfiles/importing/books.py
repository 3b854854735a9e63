"""Lorebooks: SillyTavern's and character cards', Risu's, Agnai's, NovelAI's, and AI Dungeon's story cards."""

import re
from collections.abc import Iterator
from typing import Any

from bot.worldfiles.importing import keys
from bot.worldfiles.importing.fields import Fields, comma_parts
from bot.worldfiles.importing.intake import MAX_TEXT, Intake, check_entries
from bot.worldfiles.lore.patterns import Compiler, first_match

TEXT_FIELDS = ("content", "text", "value", "entry")
TAVERN_ORDER, NOVELAI_ORDER = 100, 400  # each tool's default
SELECTIVE_LOGIC = {0: "if_any", 1: "unless_all", 2: "unless_any", 3: "if_all"}
DECORATORS = re.compile(r"\A\s*(?:@@[^\n]*(?:\n\s*|\Z))+")
DECORATOR_KEYS = {"additional_keys": "if_any", "exclude_keys": "unless_any"}
# Settings that change when an entry is told at home, and have no counterpart here.
UNSUPPORTED = {
    "timed effects": ("sticky", "cooldown", "delay"),
    "inclusion groups": ("group",),
    "recursion": ("delay_until_recursion", "recursive_scanning", "nonstoryactivatable"),
    "vector search": ("vectorized",),
    "advanced conditions": ("advanced_conditions",),
}
KINDS = {
    "place": re.compile(r"(?:location|place|region|area)s?", re.IGNORECASE),
    "person": re.compile(r"(?:character|npc|person)s?|people", re.IGNORECASE),
}
LABELLED = re.compile(r"\[?(\w+)(?:\]|:| -) *(.+)")  # as in "Location: The Mill"


def read_book(book: Fields, intake: Intake, listed: str = "entries") -> str:
    """Take the entries in the field `listed`, and return the format that they turn out to have."""
    check_entries(book.count(listed))
    entries = list(book.sections(listed))

    def any_has(*names: str) -> bool:
        return any(entry.has(*names) for entry in entries)

    _note_unsupported(intake, book)
    if book.has("lorebook_version") or any_has("force_activation") or (any_has("text") and not any_has("content")):
        kind = "novelai"
        _novelai(book, entries, intake)
    elif any_has("content") or not any_has("value", "entry"):
        kind = "risu" if any_has("insertorder", "always_active") else "world_info"
        _tavern(entries, intake, whole=kind != "risu")
    elif any_has("keywords"):
        kind = "agnai"
        _agnai(entries, intake)
    else:
        kind = "story_cards"
        _story_cards(entries, intake)
    if entries and not any_has(*TEXT_FIELDS):
        raise entries[0].fault(
            "content", "is missing, as in every entry. Put each entry's text in a field of that name"
        )
    return kind


def _tavern(entries: list[Fields], intake: Intake, whole: bool) -> None:
    """World Info, a card's book and Risu's. Each tool writes some of the others' fields, so all spellings are read."""
    # A card's `priority` outranks its `insertion_order`, but some editors write the same one everywhere.
    ranked = len({entry.number("priority") for entry in entries}) > 1 and not any(e.has("order") for e in entries)
    order = ("priority",) if ranked else ("order", "insertion_order", "insertorder")
    folders = {
        "".join(entry.words("key", "keys")): entry.text("name") or entry.text("comment")
        for entry in entries
        if entry.text("mode") == "folder"
    }
    for entry in (entry for entry in entries if entry.text("mode") != "folder"):
        _tavern_entry(entry, intake, order, whole, folders.get(entry.text("folder"), ""))


def _agnai(entries: list[Fields], intake: Intake) -> None:
    for entry in entries:
        intake.add(
            text=entry.text("entry"),
            enabled=entry.flag("enabled", default=True),
            always=entry.flag("constant"),
            keys=[keys.wildcarded(key.strip()) for key in entry.words("keywords")],
            match="whole",
            regex=True,
            order=entry.number("priority"),
            **_titled(entry.text("name")),
        )


def _story_cards(cards: list[Fields], intake: Intake) -> None:
    """Keys match anywhere, and the spaces round them count."""
    # A file made for the script has patterns even among the keys that lack its mark.
    for_script = any(
        keys.SCRIPTED.search(text) for card in cards for text in (*card.words("keys")[-1:], card.text("id"))
    )
    for card in cards:
        written, text, kind = card.words("keys"), card.text("value", "entry"), card.text("type")
        title, joined = card.text("title", "name"), ",".join(written)
        if regex := bool(keys.SCRIPTED.search(joined) or (for_script and ("|" in joined or ".*" in joined))):
            written = keys.scripted(joined)
            title = title or _subject_of(written, text)
        titled = _titled(title, kind)
        titled["kind"] = titled["kind"] or ("other" if kind and kind.lower() != "custom" else None)
        intake.add(text=text, enabled=True, always=False, keys=written, match="anywhere", regex=regex, **titled)


def _subject_of(written: list[str], text: str) -> str:
    """A title for an entry whose first key is a pattern, and so no name: what that finds in the entry's own text."""
    pattern = Compiler().compile(written[0]) if written else None
    return first_match(pattern, text[:MAX_TEXT]) if pattern else ""


def _novelai(book: Fields, entries: list[Fields], intake: Intake) -> None:
    categories = {category.text("id"): category for category in book.sections("categories")}
    for entry in entries:
        category = categories.get(entry.text("category"), Fields({}))
        _note_unsupported(intake, entry)
        intake.add(
            text=entry.text("text"),
            enabled=entry.flag("enabled", default=True) and category.flag("enabled", default=True),
            always=entry.flag("forceactivation"),
            keys=[keys.conjoined(key.strip()) for key in entry.words("keys")],
            match="whole",
            regex=True,
            order=entry.section("contextconfig").number("budgetpriority", default=NOVELAI_ORDER),
            **_titled(entry.text("displayname"), category.text("name")),
        )


def _tavern_entry(entry: Fields, intake: Intake, order: tuple[str, ...], whole: bool, folder: str) -> None:
    extras = entry.section("extensions")
    text, decorators = _undecorated(entry.text("content"))
    lists: dict[str, Any] = {"keys": entry.words("key", "keys", "keywords")}
    if entry.flag("selective", default=entry.has("keysecondary")):
        logic = entry.number("selectivelogic", default=extras.number("selectivelogic"))
        lists[SELECTIVE_LOGIC.get(logic, "if_any")] = entry.words("keysecondary", "secondary_keys", "secondkey")
    for decorator, field in DECORATOR_KEYS.items():
        if decorator in decorators:
            lists[field] = [*lists.get(field, ()), *comma_parts(decorators[decorator])]
    lists = {field: [key.strip() for key in written] for field, written in lists.items()}
    odds = entry if entry.has("probability") else extras
    chance = odds.number("probability", default=100) if odds.flag("useprobability", default=True) else 100
    if 0 < chance < 100:
        intake.note("settings", "probability")
    _note_unsupported(intake, entry, extras)
    for decorator in sorted(decorators.keys() - {"activate", "dont_activate", *DECORATOR_KEYS}):
        intake.note("settings", f"@@{decorator}")
    barred = chance <= 0 or ("dont_activate" in decorators and "activate" not in decorators)
    whole = entry.flag("matchwholewords", default=extras.flag("match_whole_words", default=whole))
    cased = extras.flag("case_sensitive") or entry.section("extentions").flag("risu_case_sensitive")  # Risu's spelling
    intake.add(
        text=text,
        enabled=entry.flag("enabled", default=True) and not entry.flag("disable") and not barred,
        always=entry.flag("constant", "always_active") or "activate" in decorators,
        match="word" if whole else "anywhere",
        case_sensitive=entry.flag("case_sensitive", default=cased),
        regex=True,  # whatever `use_regex` says: SillyTavern sets it on every entry, and goes by the slashes
        order=entry.number(*order, default=TAVERN_ORDER),
        **_titled(entry.text("name") or entry.text("comment"), folder),
        **lists,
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


def _titled(title: str, heading: str = "") -> dict[str, Any]:
    """An entry's name and kind, by a label in its title or by the type, category or folder that it is under."""
    labelled = LABELLED.match(title)
    if labelled and (kind := _kind(labelled[1])):
        return {"name": labelled[2], "kind": kind}
    return {"name": title, "kind": _kind(heading)}
