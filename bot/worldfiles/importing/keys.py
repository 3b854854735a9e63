"""Other tools' ways to write a key, as our plain keys and /patterns/."""

import re
from collections.abc import Iterable

from bot.worldfiles.lore.patterns import is_pattern

# AI Dungeon's EWIJSON script: a pattern, and then where to insert the text, as in "Mill(| )ford#[t=5l=5]".
SCRIPTED = re.compile(r"#\[[^\[\]#]*\]\s*\Z")
SPECIAL = re.compile(r"[\\^$.|?*+()\[\]{}]")
PIECE = re.compile(r"\\.|\[(?:\\.|[^\]\\]){0,200}+\]|\{[0-9,]{1,20}\}|.", re.DOTALL)
MAX_SCRIPTED = 5000  # characters
WILDCARDS = {"*": r"\w*", "?": r"\w"}


def conjoined(key: str) -> str:
    """NovelAI's "ferry & night" wants both, which here takes a pattern."""
    parts = [part.strip() for part in key.split("&")]
    if len(parts) == 1 or is_pattern(key) or any(len(part) < 2 for part in parts):
        return key
    return _all_of(_whole(re.escape(part)) for part in parts)


def wildcarded(key: str) -> str:
    """In Agnai's "ferr*", a star is any letters, and a question mark is one."""
    if WILDCARDS.keys().isdisjoint(key):
        return key
    return f"/{_whole(''.join(WILDCARDS.get(letter) or re.escape(letter) for letter in key))}/i"


def scripted(keys: str) -> list[str]:
    """Each line is an alternative, and a comma wants both of its sides. What needs no pattern becomes a plain key."""
    found = []
    for line in SCRIPTED.sub("", keys)[:MAX_SCRIPTED].splitlines():
        parts = [part.replace(r"\,", ",") for part in _split(line, ",") if part.strip()]
        if len(parts) > 1:
            found.append(_all_of(part.strip() for part in parts))
        elif parts:
            found += [f"/{option}/i" if SPECIAL.search(option) else option for option in _split(parts[0], "|")]
    return found


def _split(pattern: str, separator: str) -> list[str]:
    """At each separator that is not escaped, nor inside brackets of any kind."""
    parts, depth = [""], 0
    for piece in PIECE.findall(pattern):
        depth += (piece == "(") - (piece == ")")
        if piece == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += piece
    return parts


def _whole(pattern: str) -> str:
    return f"(?<![a-z0-9]){pattern}(?![a-z0-9])"


def _all_of(patterns: Iterable[str]) -> str:
    return "/^" + "".join(f"(?=.*(?:{pattern}))" for pattern in patterns) + "/is"
