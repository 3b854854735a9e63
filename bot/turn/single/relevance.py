"""Which of the adventure's lines bear most on what players typed, where a prompt has no room for all."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from bot.game.names import tokens


@lru_cache(maxsize=256)
def _terms(text: str) -> frozenset[object]:
    return frozenset((*tokens(text), *pairwise(tokens(text))))


def fits(lines: Iterable[str], typed: str) -> list[float]:
    """By the words, and pairs of words, that each shares with what was typed. One that many share counts for less."""
    shared = [_terms(typed) & _terms(line) for line in lines]
    counts = Counter(term for terms in shared for term in terms)
    return [sum(sorted(1 / counts[term] for term in terms)) for terms in shared]


def best_first(lines: Iterable[str], typed: str) -> list[str]:
    lines = [*lines]
    return [line for line, _ in sorted(zip(lines, fits(lines, typed), strict=True), key=lambda each: -each[1])]
