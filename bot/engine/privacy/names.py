"""Finding a hero's names in text, without touching ordinary words or anyone else's name."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator

from bot.engine.privacy.quotes import LETTER
from bot.rules.names import key, words_of
from bot.store.passages import UNSPACED, WORD

SHORTEST_PART = 3  # letters of one word in a longer name
SHORTEST_NUMBER = 5  # digits of a name that has nothing else
# Replacing one of these would ruin the story, and hide nothing.
GRAMMAR = frozenset(
    "the an and but or if as at by for from in into of on to with he she it we they his her its our their this that "
    "there then not no yes is are was what who when van von der del".split()
)
NAMELIKE = frozenset(
    "amber art ash autumn bill bob brook chase clay cliff crystal daisy dawn dean drew faith fern flint frank grace "
    "grant guy hazel heather holly hope hunter iris ivy jack jade joy june lily mark mason max may miles pat pearl "
    "penny raven ray reed rich river rob robin rose rowan ruby sage sky storm sue summer violet wade will willow "
    "wren".split()
)


def _bounded(spelling: str) -> str:
    before = f"(?<!{LETTER})" if re.match(LETTER, spelling) else ""
    after = f"(?!{LETTER}|['’]t(?!{LETTER}))" if re.match(LETTER, spelling[-1]) else ""  # "Don" is not in "Don't"
    return before + re.escape(spelling) + after


def _is_telling(name: str) -> bool:
    if name.isdecimal():
        return len(name) >= SHORTEST_NUMBER
    if not any(map(str.isalnum, name)):  # an emoji, but not punctuation
        return any(unicodedata.category(sign) == "So" for sign in name)
    return len(name) > 1 and name.casefold() not in GRAMMAR


def _parts(name: str) -> Iterator[str]:
    """What a story may call someone for short."""
    for word in WORD.findall(re.sub(f"({UNSPACED.pattern})", r" \1 ", name)):
        if UNSPACED.fullmatch(word):
            yield from (word, word[1:]) if len(word) == 3 else (word,)  # a given name follows the family's
        elif len(stem := word.rstrip("0123456789")) >= SHORTEST_PART:
            yield from (word, stem)


def _unaccented(name: str) -> str:
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)))


class Names:
    """`others` are the names that stay, even where they hold one of `own`. `is_word` knows ordinary words."""

    def __init__(self, own: Iterable[str], others: Collection[str], is_word: Callable[[str], bool]) -> None:
        taken, shared = set(map(key, others)), {word for name in others for word in words_of(name)}
        whole = [name for name in own if key(name) not in taken]
        parts = (part for name in whole for part in _parts(name) if key(part) not in shared)
        short = [part for part in parts if part.lower() in NAMELIKE or not is_word(part.lower())]
        patterns: dict[str, str] = {}
        for name in filter(_is_telling, [*whole, *short, *map(_unaccented, whole + short)]):
            lower = name.lower()
            if lower != name.upper() and (lower in NAMELIKE or is_word(lower)):
                spellings = {name, name.capitalize(), name.title(), name.upper()} - {lower}
                patterns |= {spelling: _bounded(spelling) for spelling in spellings}
            else:
                patterns[name] = f"(?i:{_bounded(name)})"
        self.keys = {key(name) for name in patterns}
        self._kept = {name.lower() for name in others}
        patterns |= {name: f"(?i:{_bounded(name)})" for name in others if name}
        longest_first = sorted(patterns, key=len, reverse=True)
        self._pattern = re.compile("|".join(patterns[name] for name in longest_first) or "(?!)")

    def replaced(self, text: str, alias: str) -> str:
        return self._pattern.sub(lambda found: found[0] if found[0].lower() in self._kept else alias, text)
