"""Keys written as /pattern/flags. They come from strangers, so their size and running time are bounded."""

import math
import re
from dataclasses import dataclass

import regex

MATCH_SECONDS = 0.02
ROOM = 25_000  # the weight of all of one world's patterns, which is about their length
SLOW_WEIGHT = 500  # what a slow pattern costs, so that a book full of them is soon done with
PROBE_LENGTH = 60
PROBED_LETTERS = 12
FLAGS = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL}
WRITTEN = re.compile(r"/(.+)/([gimsuy]{0,6})", re.DOTALL)
REPEAT = re.compile(r"\{([0-9]+)")
# Recursion and inline flags, which JavaScript's patterns lack.
FOREIGN = re.compile(r"(?<!\\)(?:\\\\)*\(\?[^:=!<]")

Pattern = regex.Pattern[str]


def is_pattern(key: str) -> bool:
    return WRITTEN.fullmatch(key) is not None


@dataclass
class Compiler:
    """Compiles one world's patterns, until their room is used up."""

    room: int = ROOM

    def compile(self, key: str) -> Pattern | None:
        """None if the key is no valid pattern, or is too large."""
        written = WRITTEN.fullmatch(key)
        if written is None or len(key) > self.room or FOREIGN.search(written[1]):
            return None
        # The library unrolls a counted repeat, so nested ones can take gigabytes before any timeout applies.
        weight = len(key) * math.prod(max(1, int(count.lstrip("0")[:9] or 0)) for count in REPEAT.findall(key))
        if weight > self.room:
            return None
        flags = sum(flag for letter, flag in FLAGS.items() if letter in written[2])
        try:
            pattern = regex.compile(written[1].replace("[^]", r"[\s\S]"), flags, cache_pattern=False)
        except (regex.error, ValueError, OverflowError, RecursionError):
            return None
        self.room -= weight
        return pattern

    def accepts(self, key: str) -> bool:
        """Whether it compiles, and is quick on the kind of text that makes a careless pattern backtrack."""
        pattern = self.compile(key)
        if pattern is None:
            return False
        letters = [*dict.fromkeys(filter(str.isalnum, key))][:PROBED_LETTERS]
        runs = [*letters, "".join(letters[:2]), "a", "1", " ", "a "]
        quick = all(search(pattern, run * PROBE_LENGTH + "\0") is not None for run in runs)
        self.room -= 0 if quick else SLOW_WEIGHT
        return quick


def search(pattern: Pattern, text: str) -> bool | None:
    """Whether the pattern is in the text, or None if it ran out of time."""
    try:
        return pattern.search(text, timeout=MATCH_SECONDS, concurrent=False) is not None
    except TimeoutError:
        return None


def first_match(pattern: Pattern, text: str) -> str:
    try:
        return next(filter(None, (found[0] for found in pattern.finditer(text, timeout=MATCH_SECONDS))), "")
    except TimeoutError:
        return ""
