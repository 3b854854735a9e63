"""Which lore a passage calls up, in pieces that fit a prompt."""

import weakref
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from bot.game.names import one_line
from bot.game.world import Lore, World
from bot.text.tokens import estimate_tokens
from bot.worldfiles.lore.index import KeyIndex, Pacer
from bot.worldfiles.lore.passages import split, terms
from bot.worldfiles.lore.patterns import is_pattern

PASSAGE_TOKENS = 110  # with its label, one fits the smallest prompt's room for lore
CONSTANT_TOKENS = 600
FIRST_SHARE = 3  # the passages that one always-on entry gets before the next has any
MAX_ENTRIES = 60  # called up by one text
MAX_CALLED_UP = 40_000  # characters in them. Of any further entry, only the start is read
START = 600  # characters
MAX_PASSAGES = 250  # of one entry
MAX_STANDING = 100_000  # characters of always-on lore, in the prompt or in reserve
MAX_FROM_RESERVE = 2
MAX_LABEL = 30


class CalledUp(NamedTuple):
    leading: list[str]  # the most telling passage of each entry
    further: list[str]


class _Book:
    """One world's lore, arranged for looking up."""

    def __init__(self, lore: Sequence[Lore], paced: Pacer) -> None:
        self.index = KeyIndex(lore, paced)
        self.constant: list[str] = []
        self._reserve: list[str] = []  # always-on lore that the prompt has no room for
        self._reserve_by_term: dict[str, list[int]] = defaultdict(list)
        room = CONSTANT_TOKENS
        for passage in _standing(lore):
            if estimate_tokens(passage) < room:
                room -= estimate_tokens(passage) + 1
                self.constant.append(passage)
            else:
                for term in terms(passage):
                    self._reserve_by_term[term].append(len(self._reserve))
                self._reserve.append(passage)

    def from_reserve(self, about: set[str]) -> list[str]:
        """The passages that share the rarest words with a text."""
        scores: Counter[int] = Counter()
        for term in about & self._reserve_by_term.keys():
            numbers = self._reserve_by_term[term]
            scores.update({number: MAX_STANDING // len(numbers) for number in numbers})
        best = sorted(scores, key=lambda number: (-scores[number], number))
        return [self._reserve[number] for number in best[:MAX_FROM_RESERVE]]


# By identity, since hashing a world reads all of it.
_books: dict[int, _Book] = {}


def constant(world: World, paced: Pacer = iter) -> list[str]:
    """The lore that is always in the prompt, best first. What has no room here comes through `triggered`."""
    return list(_book_of(world, paced).constant)


def triggered(world: World, text: str) -> list[str]:
    """The lore that the text calls up, best first. Each entry's most telling passage comes before anyone's second."""
    leading, further = called_up(world, text)
    return list(dict.fromkeys([*leading, *further]))


def called_up(world: World, text: str) -> CalledUp:
    book, about = _book_of(world), terms(text)
    called = [*islice(book.index.matching(text), MAX_ENTRIES)]
    whole = [*_up_to(called, MAX_CALLED_UP)]
    entries = [_ranked(entry, about) for entry in whole]
    entries += [_passages(entry.but(text=entry.text[:START]))[:1] for entry in called[len(whole) :]]
    further = [passage for entry in entries for passage in entry[1:]]
    return CalledUp([passage for entry in entries for passage in entry[:1]], [*further, *book.from_reserve(about)])


def _book_of(world: World, paced: Pacer = iter) -> _Book:
    if id(world) not in _books:
        _books[id(world)] = _Book(world.lore, paced)
        weakref.finalize(world, _books.pop, id(world), None)
    return _books[id(world)]


def _passages(entry: Lore) -> list[str]:
    """Those after the first say what they are about."""
    if estimate_tokens(entry.text) <= PASSAGE_TOKENS:
        return [entry.text] if entry.text.strip() else []
    subject = next((key for key in entry.keys if not is_pattern(key)), entry.name)
    label = f"({one_line(subject, MAX_LABEL)}) " if subject else ""
    passages = islice(split(entry.text, PASSAGE_TOKENS), MAX_PASSAGES)
    return [f"{label}{passage}" if number else passage for number, passage in enumerate(passages)]


def _ranked(entry: Lore, about: set[str]) -> list[str]:
    """Its passages, led by those that share the rarest words with a text."""
    passages = _passages(entry)
    if len(passages) < 2:
        return passages
    beyond_keys = about - terms(" ".join(entry.keys))
    shared = {passage: terms(passage) & beyond_keys for passage in passages}
    counts = Counter(term for each in shared.values() for term in each)
    return sorted(passages, key=lambda passage: -sum(MAX_PASSAGES // counts[term] for term in shared[passage]))


def _standing(lore: Sequence[Lore]) -> list[str]:
    always = sorted((entry for entry in lore if not any(entry.keys)), key=lambda entry: -entry.order)
    return _shared_out([_passages(entry) for entry in _up_to(always, MAX_STANDING)], FIRST_SHARE)


def _up_to(entries: Iterable[Lore], characters: int) -> Iterator[Lore]:
    for entry in entries:
        yield entry
        characters -= len(entry.text)
        if characters <= 0:
            return


def _shared_out(entries: list[list[str]], share: int) -> list[str]:
    """The first few passages of each entry, and then the rest."""
    return [p for entry in entries for p in entry[:share]] + [p for entry in entries for p in entry[share:]]
