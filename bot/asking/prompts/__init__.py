"""The words that go to the model, kept in the TOML files beside this module."""

import tomllib
from functools import cache
from importlib.resources import files

from bot.text.catalogue import Words, flatten


@cache
def _phrases() -> Words:
    lines: dict[str, str] = {}
    for file in files(__name__).iterdir():
        if file.name.endswith(".toml"):
            lines.update(flatten(tomllib.loads(file.read_text(encoding="utf-8")), f"{file.name[:-5]}."))
    return Words(lines)


def phrase(key: str, /, **blanks: object) -> str:
    """The text under a key such as "single.rules", where "single" is the file, with its blanks filled."""
    return _phrases()(key, **blanks).strip()


def phrases_under(table: str) -> list[str]:
    """The keys of one table, in its order."""
    return [key.removeprefix(f"{table}.") for key in _phrases().lines if key.startswith(f"{table}.")]
