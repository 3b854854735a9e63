"""Another tool's JSON, read as loosely as that tool would, with errors that name the field."""

import json
import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Self

from bot.game.names import one_line
from bot.worldfiles.reader import MAX_QUOTE, WorldError, check_depth, too_deep

MAX_NUMBER = 10**9
MAX_BRACKETS = 1_000_000  # 50 for each entry of the largest book
FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
# What lies between commas, of which a /pattern/ may have its own.
BETWEEN_COMMAS = re.compile(r"(?:^|(?<=[,，]))(\s*+/(?:\\.|[^/\\]){1,1000}+/[gimsuy]*+\s*+(?=[,，]|\Z)|[^,，]*)[,，]?")


def loaded(text: str) -> Any:
    if text.count("{") + text.count("[") > MAX_BRACKETS:
        raise WorldError(f"The file has over {MAX_BRACKETS:,} lists and objects. Split it.")
    try:
        value = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        near = one_line(text[max(0, error.pos - MAX_QUOTE // 2) : error.pos + MAX_QUOTE // 2], MAX_QUOTE)
        raise WorldError(
            f"Line {error.lineno}, column {error.colno} (`{near}`) is not valid JSON: {error.msg.removesuffix(' at')}. "
            "Check the commas, straight quotes and brackets there, delete any comment, or export the file again."
        ) from error
    except RecursionError as error:
        raise too_deep() from error
    except ValueError as error:
        raise WorldError("The file has a number too long to read. Remove it.") from error
    check_depth(value)
    return value


def comma_parts(text: str) -> list[str]:
    return BETWEEN_COMMAS.findall(text) if "/" in text else re.split("[,，]", text)


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    return name.lower().replace("_", "")


class Fields:
    """One JSON object. The first name that is there and not null counts, be it written first_mes or firstMes."""

    def __init__(self, value: object, where: str = "") -> None:
        if not isinstance(value, dict):
            raise WorldError(f"{where or 'The file'} must be an object, such as {{...}}.")
        self._where = where
        self._values: dict[str, tuple[str, Any]] = {}  # each with its name as it was written
        for name, inner in value.items():
            if inner is not None and (inner or _plain(name) not in self._values):
                self._values[_plain(name)] = name, inner

    def names(self) -> list[str]:
        return [name for name, _ in self._values.values()]

    def has(self, *names: str) -> bool:
        return not self._values.keys().isdisjoint(map(_plain, names))

    def filled(self, *names: str) -> bool:
        if not self.has(*names):
            return False
        values = (self._first((name,))[1] for name in names)
        return any(FLAGS.get(value.lower(), value) if isinstance(value, str) else value for value in values)

    def is_text(self, name: str) -> bool:
        return isinstance(self._first((name,))[1], str)

    def is_list(self, name: str) -> bool:
        return isinstance(self._first((name,))[1], list)

    def text(self, *names: str) -> str:
        name, value = self._first(names)
        if isinstance(value, dict | list | bool):
            raise self.fault(name, 'must be text in quotes, such as "..."')
        return "" if value is None else str(value)

    def flag(self, *names: str, default: bool = False) -> bool:
        name, value = self._first(names)
        if value in (None, ""):
            return default
        if (flag := FLAGS.get(str(value).strip().lower())) is None:
            raise self.fault(name, "must be true or false")
        return flag

    def number(self, *names: str, default: int = 0) -> int:
        name, value = self._first(names)
        if value in (None, ""):
            return default
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if math.isnan(number):
            raise self.fault(name, "must be a number, such as 100")
        return round(max(-MAX_NUMBER, min(MAX_NUMBER, number)))

    def words(self, *names: str) -> list[str]:
        """A list's items as they are, or a string's parts between commas."""
        name, value = self._first(names)
        items = comma_parts(value) if isinstance(value, str) else value if isinstance(value, list) else [value]
        if any(isinstance(item, dict | list | bool) for item in items):
            raise self.fault(name, 'must be a list of words, such as ["one", "two"]')
        return [str(item) for item in items if item is not None]

    def section(self, name: str) -> Self:
        """An empty one, if it is missing."""
        written, value = self._first((name,))
        return type(self)(value or {}, self._path(written or name))

    def count(self, name: str) -> int:
        written, value = self._first((name,))
        if not isinstance(value, dict | list | None):
            raise self.fault(written, "must be a list, such as [{...}, {...}]")
        return len(value or ())

    def sections(self, name: str) -> Iterator[Self]:
        """The objects in a list, or under an object's names."""
        value = self._first((name,))[1] if self.count(name) else []
        for number, item in enumerate(value.values() if isinstance(value, dict) else value, 1):
            yield type(self)({} if item is None else item, f"{self._path(name)} #{number}")

    def _first(self, names: tuple[str, ...]) -> tuple[str, Any]:
        for name in names:
            if found := self._values.get(_plain(name)):
                return found
        return "", None

    def _path(self, name: str) -> str:
        return f"{self._where} > {name}" if self._where else name

    def fault(self, name: str, advice: str) -> WorldError:
        return WorldError(f"{self._path(name)} {advice}.")
