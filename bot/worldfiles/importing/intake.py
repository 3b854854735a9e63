"""What every importer shares: it cleans entries as they come, and keeps count of what is left out."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import Any

from bot.game.names import MAX_NAME, one_line
from bot.game.plot.hero_mark import HERO_MARK
from bot.game.world import Lore
from bot.text.catalogue import words_for
from bot.worldfiles.importing.markup import prose
from bot.worldfiles.lore.patterns import Compiler, is_pattern
from bot.worldfiles.macros import HERO, UNPRINTABLE, Macros
from bot.worldfiles.reader import WorldError

MAX_ENTRIES = 20_000
MAX_TEXT = 20_000  # characters in one field
MAX_KEY = 200
MAX_KEYS = 100  # in one list
MAX_ALL_KEYS = 200_000
MAX_EXAMPLES = 5
KEY_LISTS = ("keys", "if_any", "if_all", "unless_any", "unless_all")


def check_entries(count: int) -> None:
    if count > MAX_ENTRIES:
        raise WorldError(f"The file has {count:,} entries, and the limit is {MAX_ENTRIES:,}. Split it.")


class Intake:
    def __init__(self) -> None:
        self.macros = Macros()
        self.lore: list[Lore] = []
        self.entries = self.enabled = 0
        self._keys = 0
        self._compiler = Compiler()
        self._patterns: dict[str, bool] = {}
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, dict[str, None]] = defaultdict(dict)

    def note(self, what: str, example: str = "") -> None:
        """`what` is a key under [left_out] in the catalogue."""
        self._counts[what] += 1
        if example and len(self._examples[what]) < MAX_EXAMPLES:
            self._examples[what][one_line(example, MAX_NAME)] = None

    def notes(self) -> list[str]:
        for name in sorted(self.macros.unknown):
            self.note("macros", name)
        self.macros.unknown.clear()
        words, lines = words_for(), []
        for what, count in self._counts.items():
            examples = ", ".join(self._examples[what])
            lines.append(words(f"left_out.{what}", count=count, examples=examples and f" ({examples})"))
        return lines

    def text(self, text: str, owner: str = "", user: str = HERO) -> str:
        expanded = self.macros.expand(text[: 2 * MAX_TEXT], user).strip()
        if len(expanded) > MAX_TEXT or len(text) > 2 * MAX_TEXT:
            self.note("shortened", owner)
        return expanded[:MAX_TEXT].rstrip()

    def shown(self, text: str, owner: str, user: str = HERO_MARK) -> str:
        """Text that players will read as it stands."""
        return self.text(prose(self.text(text, owner, user)), owner, user)  # markup can hide a macro

    def name(self, text: str) -> str:
        return one_line(self.macros.expand(text[:MAX_KEY]), MAX_NAME)

    def add(self, name: str, text: str, enabled: bool, always: bool, **settings: Any) -> None:
        """Take one entry, unless it could never be told. `settings` are the other fields of `Lore`."""
        self.entries += 1
        self.enabled += enabled
        name = self.name(name)
        label = name or f"#{self.entries}"
        if not enabled:
            return self.note("disabled", label)
        if not (text := self.text(text, label)):
            return self.note("blank", label)
        written = {field: settings.pop(field, ()) for field in KEY_LISTS}
        regex = settings.pop("regex", False)
        if always:
            return self.lore.append(Lore(name=name, text=text, kind=settings.get("kind"), order=settings["order"]))
        lists = {field: self._usable(keys, regex) for field, keys in written.items() if keys}
        if not lists.get("keys"):
            return self.note("keyless", label)
        regex = regex and any(is_pattern(key) for keys in lists.values() for key in keys)
        return self.lore.append(Lore.model_validate({"name": name, "text": text, "regex": regex} | lists | settings))

    def _usable(self, keys: Iterable[str], regex: bool) -> tuple[str, ...]:
        kept: dict[str, None] = {}
        for key in islice(keys, 2 * MAX_KEYS):
            if regex and is_pattern(key):
                if self._is_safe(key := UNPRINTABLE.sub("", key)):
                    kept[key] = None
            elif len(key) > MAX_KEY or len(kept) >= MAX_KEYS or self._keys >= MAX_ALL_KEYS:
                self.note("keys", key[:MAX_KEY])
            elif (key := self.macros.expand(key)).strip():
                kept[key] = None
                self._keys += 1
        return tuple(kept)

    def _is_safe(self, key: str) -> bool:
        if key not in self._patterns:
            self._patterns[key] = self._compiler.accepts(key)
            if not self._patterns[key]:
                self.note("patterns", key[:MAX_KEY])
        return self._patterns[key]
