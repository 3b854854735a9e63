"""Ranking passages. FTS5's own ranking counts every campaign and every later turn, so a retelling would differ."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from heapq import nlargest

from bot.asking.prompt import in_turn
from bot.game.corrections import mentions
from bot.game.state import State
from bot.store.database import View
from bot.store.memory.indexing import SLOTS
from bot.store.memory.passages import Kind, words_in
from bot.store.memory.recall import Found, SearchScope, holding, read_passages

MAX_WORDS, MAX_WORD = 48, 40  # words of one action, and characters of each
COMMON = 300  # a word in more passages than this finds nothing, which bounds the work
RARE = 20  # the same, for the words that lead from a hit to its sequel
CANDIDATES = 32  # some will be of discarded turns, or hidden
FOLLOWED = 3  # the best hits, whose sequels come too
MAX_TRIED = 2
MAX_LORE = 2

# Scores are sums of weights, and a long word that only one passage holds weighs 1.
SCALE_A_TURN, LEAST_SCALE = 2, 100
LONG_WORD = 5  # bytes. In any language the short words say least, and a young campaign is too small to show that
NEARBY = 0.35  # for a word in the passage before or after
KINDS: dict[Kind, float] = {"told": 1.0, "said": 0.9, "tried": 0.6, "fact": 1.15, "lore": 1.0}
FLOOR, SEQUEL_FLOOR, LORE_FLOOR = 0.25, 1.1, 1.4

Weights = dict[int, float]  # by passage


@dataclass(frozen=True)
class Recalled:
    """A passage of story turn `turn`, or of the world's lore. `order` sorts passages as they were told."""

    kind: Kind
    text: str
    turn: int | None
    order: int


@dataclass
class Search:
    """`allowed` gives a passage's text less anything hidden or struck out, or "" if none of it may be used."""

    db: View
    within: SearchScope
    state: State
    allowed: Callable[[Found], str]

    def recall(self, cues: Iterable[str]) -> tuple[Recalled, ...]:
        """Best first, taking each cue in turn, so that every hero's action gets its share."""
        hits: dict[str, Recalled] = {}
        for hit in in_turn(map(self._hits, cues)):
            hits.setdefault(hit.text, hit)
        return tuple(hits.values())

    def lore(self, cues: Iterable[str]) -> tuple[Recalled, ...]:
        """Lore has keys to call it up. Without one, it takes more than one of its words."""
        scores: Weights = {}
        for cue in cues:
            scores |= {id_: total for id_, total in self._scores(_words(cue)).items() if total > scores.get(id_, 0)}
        return tuple(self._read(_top(scores, MAX_LORE, LORE_FLOOR)))

    def _hits(self, cue: str) -> list[Recalled]:
        scores = _in_context(self._scores(_words(" ".join([cue, *self._called(cue)]))))
        found = self._read(_top(scores, CANDIDATES))
        found.sort(key=lambda hit: -scores[hit.order] * KINDS[hit.kind])
        spare = [hit for hit in found if hit.kind == "tried"][MAX_TRIED:]
        hits = [hit for hit in found if hit not in spare]
        return [*(each for hit in hits[:FOLLOWED] for each in (*self._sequel(hit), hit)), *hits[FOLLOWED:]]

    def _called(self, cue: str) -> list[str]:
        """The names of those whom a cue calls by their role or an alias."""
        folded = cue.casefold()
        return [
            npc.name
            for npc in self.state.npcs
            if any(label and label.casefold() in folded and mentions(cue, label) for label in (npc.role, *npc.aliases))
        ]

    def _sequel(self, hit: Recalled) -> list[Recalled]:
        """A later passage that takes up a hit's rare words, since that is where a change would be told."""
        if hit.kind == "tried":
            return []
        scores = self._scores([word for word in _words(hit.text) if len(word.encode()) >= LONG_WORD - 1], RARE)
        later = {id_: score for id_, score in scores.items() if id_ // SLOTS > hit.order // SLOTS}
        return [each for each in self._read(_top(later, FOLLOWED, SEQUEL_FLOOR)) if each.kind != "tried"][:1]

    def _scores(self, words: list[str], most: int = COMMON) -> Weights:
        """The weight of the words that each passage holds, of those that are in at most `most`."""
        scores = defaultdict[int, float](float)
        for word, ids in holding(self.db, self.within, words, most).items():
            weight = self._weight(word, len(ids)) if ids else 0
            for id_ in ids or ():
                scores[id_] += weight
        return scores

    def _weight(self, word: str, passages: int) -> float:
        """Rarity is squared, so that a few everyday words do not outweigh one name."""
        scale = max(LEAST_SCALE, SCALE_A_TURN * self.state.turn)
        return (math.log1p(scale / passages) / math.log1p(scale)) ** 2 * min(1, len(word.encode()) / LONG_WORD)

    def _read(self, ids: list[int]) -> list[Recalled]:
        found = {each.id: each for each in read_passages(self.db, self.within, ids)} if ids else {}
        texts = {id_: self.allowed(found[id_]) for id_ in ids if id_ in found}
        return [Recalled(found[id_].kind, text, found[id_].number, id_) for id_, text in texts.items() if text]


def _words(text: str) -> list[str]:
    """Punctuation, and so any search operator, is gone."""
    return [word for word in dict.fromkeys(words_in(text)) if len(word) <= MAX_WORD][:MAX_WORDS]


def _top(scores: Weights, limit: int, floor: float = 0) -> list[int]:
    return [id_ for score, id_ in nlargest(limit, zip(scores.values(), scores, strict=True)) if score >= floor]


def _in_context(scores: Weights) -> Weights:
    """A fact is often told over two sentences, so the best passages lend their neighbours some of their score."""
    ids = {id_ + step for id_ in _top(scores, CANDIDATES, FLOOR) for step in (-1, 0, 1)}
    return {id_: scores.get(id_, 0) + NEARBY * max(scores.get(id_ - 1, 0), scores.get(id_ + 1, 0)) for id_ in ids}
