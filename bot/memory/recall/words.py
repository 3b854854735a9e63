"""The words to look for, given what a player wrote."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from bot.store.passages import words_in

MAX_WORD = 40
ENDINGS = (("ies", "y"), ("ied", "y"), ("ing", ""), ("ed", ""), ("es", ""), ("s", ""))
SHORTEST_ROOT = 3
MAKERS = ("er", "man", "keeper", "house")  # which turn a word into who does it, or where
TAILS = (*MAKERS, "woman", "master", "maker", "smith", "folk", "stone", "ly", "ous", "ish", "less", "y")
NAME = re.compile(r"(?<=[a-z,;] )[A-Z][^\W_]+")
NUMBER = re.compile(
    r"[0-9]|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|third)\b"
)


@dataclass(frozen=True)
class Lexicon:
    """Its tables are keyed by root."""

    empty: frozenset[str]
    forms: Mapping[str, tuple[str, ...]]
    kin: Mapping[str, tuple[str, ...]]


@lru_cache(maxsize=8192)
def root(word: str) -> str:
    """What a word's regular forms have in common. The index stems for itself: this is for comparing words here."""
    for ending, instead in ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) + len(instead) >= SHORTEST_ROOT:
            word = word.removesuffix(ending) + instead
            break
    if len(word) > SHORTEST_ROOT and (word[-1] == "e" or word[-1] == word[-2]):
        return word[:-1]
    return word


def _groups(table: str) -> dict[str, tuple[str, ...]]:
    groups = defaultdict[str, tuple[str, ...]](tuple)
    for group in map(str.split, table.splitlines()):
        for word in group:
            groups[root(word)] += tuple(other for other in group if other != word)
    return dict(groups)


@cache
def lexicon() -> Lexicon:
    tables = tomllib.loads(files(__package__).joinpath("english.toml").read_text(encoding="utf-8"))
    return Lexicon(frozenset(tables["empty"].split()), _groups(tables["forms"]), _groups(tables["kin"]))


def content_words(text: str) -> list[str]:
    """One form of each word that is worth looking for. Punctuation, and so any search operator, is gone."""
    empty = lexicon().empty
    return [*{root(word): word for word in words_in(text) if word not in empty and len(word) <= MAX_WORD}.values()]


def forms_of(word: str) -> tuple[str, ...]:
    """The word, and the forms of it that stemming does not reach."""
    return (word, *lexicon().forms.get(root(word), ()))


def _derived(word: str) -> list[str]:
    """Guesses, such as "ferry" for "ferryman" and back. One that is no word finds nothing."""
    if not word.isascii() or not word.isalpha():
        return []
    single = word.removesuffix("s")
    heads = [single.removesuffix(tail) for tail in TAILS if single.endswith(tail)]
    if heads := [head for head in heads if len(head) > SHORTEST_ROOT]:
        return heads
    return [root(word) + MAKERS[0], *(single + tail for tail in MAKERS[1:])]


@lru_cache(maxsize=4096)
def kin_of(word: str) -> tuple[str, ...]:
    """Other words that a passage may have used instead."""
    forms, table = forms_of(word), lexicon().kin
    kin = [other for form in forms for other in table.get(root(form), ())]
    derived = _derived(word)
    kin = kin or [other for form in derived for other in table.get(root(form), ())]
    return tuple(dict.fromkeys(form for other in (*derived, *kin) for form in forms_of(other) if form not in forms))


def is_specific(text: str, everyday: set[str]) -> bool:
    """Whether it holds a number, or a name that is not among the `everyday` ones."""
    return not everyday.issuperset(NAME.findall(text)) or NUMBER.search(text) is not None
