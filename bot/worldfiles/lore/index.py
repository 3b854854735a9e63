"""Finding the entries whose keys are in a text, in time that grows with the text and not with the entries."""

import time
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from string import ascii_letters, digits
from typing import Any

from bot.game.world import Lore, Match
from bot.worldfiles.lore.patterns import Compiler, Pattern, is_pattern, search

STEM = 4  # keys are looked up by this many first characters
FEW_KEYS = 300  # up to here it is quicker to search the text for each
MAX_TESTS = 5000  # of single keys on one text, which only a book of very common keys comes near
PATTERNS_SECONDS = 0.1  # for all the patterns tried on one text
# Other scripts have no boundaries here, as in SillyTavern: Chinese has no spaces, and Russian words inflect.
WORD = frozenset(ascii_letters + digits)
Pacer = Callable[[Iterable[Any]], Iterable[Any]]  # lets a long loop rest


def plain(text: str) -> str:
    """One spelling for accents, apostrophes and spaces."""
    return unicodedata.normalize("NFC", text).replace("’", "'").replace("\n", " ").replace("\u00a0", " ")


def keys_of(entry: Lore) -> tuple[str, ...]:
    return (*entry.keys, *entry.if_any, *entry.if_all, *entry.unless_any, *entry.unless_all)


def occurs(key: str, text: str, match: Match) -> bool:
    if match == "anywhere" or (match == "word" and " " in key):
        return key in text
    start = text.find(key)
    while start >= 0:
        end = start + len(key)
        opens = key[:1] not in WORD or text[start - 1 : start] not in WORD
        closes = match == "start" or key[-1:] not in WORD or text[end : end + 1] not in WORD
        if opens and closes:
            return True
        start = text.find(key, start + 1)
    return False


class Scan:
    """One text, ready to be asked about keys. A pattern that runs out of time is struck from `patterns`."""

    def __init__(self, text: str, patterns: dict[str, Pattern]) -> None:
        self._text, self._patterns = text, patterns
        self._cased = f" {plain(text)} "  # AI Dungeon's authors put spaces round a key to mean a whole word
        self.folded = self._cased.casefold()
        self._spent = 0.0
        self.tests = 0

    def finds(self, pattern_key: str) -> bool:
        pattern = self._patterns.get(pattern_key)
        if pattern is None or self._spent > PATTERNS_SECONDS:
            return False
        began = time.thread_time()
        found = search(pattern, self._text)
        self._spent += time.thread_time() - began
        if found is None:
            del self._patterns[pattern_key]
        return bool(found)

    def has(self, entry: Lore, key: str) -> bool:
        self.tests += 1
        if entry.regex and is_pattern(key):
            return self.finds(key)
        if entry.case_sensitive:
            return occurs(plain(key), self._cased, entry.match)
        return occurs(plain(key).casefold(), self.folded, entry.match)

    def allows(self, entry: Lore) -> bool:
        """Whether the entry's further keys agree."""
        return (
            (not entry.if_any or any(self.has(entry, key) for key in entry.if_any))
            and all(self.has(entry, key) for key in entry.if_all)
            and not any(self.has(entry, key) for key in entry.unless_any)
            and not (entry.unless_all and all(self.has(entry, key) for key in entry.unless_all))
        )


class KeyIndex:
    def __init__(self, entries: Sequence[Lore], paced: Pacer = iter) -> None:
        self._entries = entries
        self._owners: dict[str, list[tuple[int, str]]] = defaultdict(list)  # by folded key: entries and their spelling
        self._pattern_owners: dict[str, list[int]] = defaultdict(list)
        for number, entry in enumerate(paced(entries)):
            for key in filter(None, entry.keys):
                if entry.regex and is_pattern(key):
                    self._pattern_owners[key].append(number)
                else:
                    self._owners[plain(key).casefold()].append((number, key))
        lengths: dict[str, set[int]] = defaultdict(set)
        for key in paced(self._owners):
            lengths[key[:STEM]].add(len(key))
        self._lengths = {stem: tuple(sizes) for stem, sizes in lengths.items()}
        self._stem_sizes = set(map(len, lengths))
        compiler = Compiler()
        written = dict.fromkeys(key for entry in entries if entry.regex for key in keys_of(entry))
        self._patterns = {key: pattern for key in paced(written) if (pattern := compiler.compile(key))}

    def matching(self, text: str) -> Iterator[Lore]:
        """Highest `order` first, and in the file's order among equals."""
        scan, entries = Scan(text, self._patterns), self._entries
        suspects: dict[int, list[str]] = defaultdict(list)  # each entry's keys that are somewhere in the text
        for folded in self._keys_in(scan.folded):
            for number, key in self._owners[folded]:
                suspects[number].append(key)
        certain = {number for key, numbers in self._pattern_owners.items() if scan.finds(key) for number in numbers}
        for number in sorted(certain.union(suspects), key=lambda number: (-entries[number].order, number)):
            entry = entries[number]
            if (number in certain or any(scan.has(entry, key) for key in suspects[number])) and scan.allows(entry):
                yield entry
            if scan.tests > MAX_TESTS:
                return

    def _keys_in(self, text: str) -> Iterable[str]:
        if len(self._owners) <= FEW_KEYS:
            return {key for key in self._owners if key in text}
        lengths = self._lengths.get
        return self._owners.keys() & {
            text[at : at + length]
            for size in self._stem_sizes
            for at in range(len(text))
            for length in lengths(text[at : at + size], ())
        }
