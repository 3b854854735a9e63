"""Word lists that can be combined where they are used, without being copied each time."""

from collections.abc import Set
from functools import lru_cache
from typing import Any

COMBINATIONS = 512  # of each kind: about twice as many as the checks make


class Vocabulary(frozenset[str]):
    """A set whose unions and differences are remembered: a list may hold thousands of words."""

    __slots__ = ()

    def __or__(self, other: Set[Any]) -> "Vocabulary":
        return _union(self, other if isinstance(other, frozenset) else frozenset(other)) if other else self

    def __sub__(self, other: Set[Any]) -> "Vocabulary":
        return _difference(self, other if isinstance(other, frozenset) else frozenset(other)) if other else self


@lru_cache(maxsize=COMBINATIONS)
def _union(words: Vocabulary, more: frozenset[str]) -> Vocabulary:
    return Vocabulary(words.union(more))


@lru_cache(maxsize=COMBINATIONS)
def _difference(words: Vocabulary, fewer: frozenset[str]) -> Vocabulary:
    return Vocabulary(words.difference(fewer))
