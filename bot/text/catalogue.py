"""The bot's own words. A language is a folder of TOML files beside this module; what it lacks comes from English."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from itertools import chain
from typing import Any

from bot.game.events import Verdict
from bot.game.refusal import RefusalError
from bot.game.world import Terms

ENGLISH = "en"


@dataclass(frozen=True)
class _Money:
    """A world gives no singular for its word, so `{money:{amount}}` is a coin when the amount is one."""

    word: str
    one: str

    def __format__(self, count: str) -> str:
        return self.one if count == "1" else self.word


class Words:
    def __init__(self, lines: Mapping[str, str], terms: Terms | None = None) -> None:
        self.lines = lines
        self.money = (terms and terms.money) or lines.get("terms.money", "")
        magic = (terms and terms.magic) or lines.get("terms.magic", "")
        money = _Money(self.money, one="🪙" if terms and terms.money else self.money)
        self._terms = {"money": money, "Money": self.money[:1].upper() + self.money[1:], "magic": magic}

    def __call__(self, key: str, /, **blanks: object) -> str:
        """The line under a dotted key such as "sheet.gold", with its blanks filled."""
        return self.lines[key].format_map(self._terms | blanks)

    def refusal(self, refused: RefusalError | Verdict) -> str:
        return self(f"refusal.{refused.reason}", **refused.details).strip()

    def counted(self, name: str, qty: int) -> str:
        """A name, with how many there are if there are several."""
        return self("list.several", name=name, qty=qty) if qty > 1 else name

    def listed(self, names: Iterable[str]) -> str:
        """Names as in "Ana, Bo and Cy"."""
        *first, last = [*names] or [""]
        return self("list.and", first=self("list.comma").join(first), last=last) if first else last


def flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from flatten(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


@dataclass(frozen=True)
class Language:
    """One folder. `lines` are its own, with nothing filled in from English."""

    code: str
    lines: Mapping[str, str]

    @property
    def names(self) -> list[str]:
        """What it answers to besides its folder's name."""
        return [_folded(name) for name in re.split("[,，、]", self.lines.get("language.names", "")) if name.strip()]


def _folded(name: str) -> str:
    return " ".join(name.casefold().replace("_", "-").split())


def read_languages(root: Traversable) -> list[Language]:
    """Each folder of TOML files under `root`."""
    found = []
    for folder in sorted((entry for entry in root.iterdir() if entry.is_dir()), key=lambda entry: entry.name):
        lines: dict[str, str] = {}
        for file in sorted(folder.iterdir(), key=lambda entry: entry.name):
            if file.name.endswith(".toml") and not file.name.startswith("."):
                try:
                    lines.update(flatten(tomllib.loads(file.read_text(encoding="utf-8-sig"))))
                except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
                    raise ValueError(f"{folder.name}/{file.name} must be TOML in UTF-8: {error}") from error
        if lines:
            found.append(Language(folder.name, lines))
    return found


@cache
def languages() -> tuple[Language, ...]:
    """Those that come with the bot."""
    return tuple(read_languages(files("bot.text")))


def find_language(name: str, among: Sequence[Language]) -> Language | None:
    """The language whose folder has that name, or else one that claims it. Case, and _ for -, do not matter."""
    wanted = _folded(name)
    by_folder = (language for language in among if _folded(language.code) == wanted)
    return next(chain(by_folder, (language for language in among if wanted in language.names)), None)


@lru_cache(maxsize=256)
def _code(name: str) -> str:
    language = find_language(name, languages())
    return language.code if language else ""


@cache
def _lines(code: str) -> Mapping[str, str]:
    own = {language.code: language.lines for language in languages()}
    return {**own[ENGLISH], **own[code]}


def is_english(language: str) -> bool:
    return not language or _code(language) == ENGLISH


@lru_cache(maxsize=256)
def words_for(language: str = "", terms: Terms | None = None) -> Words:
    """The catalogue for a language's name or code, or the English one, with a world's words for money and magic."""
    return Words(_lines(_code(language) or ENGLISH), terms)
