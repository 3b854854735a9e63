"""Ranking passages. FTS5's own ranking counts every campaign and every later turn, so a retelling would differ."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import zip_longest

from bot.game.state import State
from bot.memory.recall.words import content_words, forms_of, is_specific, kin_of, root
from bot.store.database import View
from bot.store.indexing import SLOTS
from bot.store.passages import UNSPACED, Kind
from bot.store.recall import Found, Shelf, holding, read_passages

MAX_WORDS = 32  # of one action
MAX_KIN = 120
COMMON, COMMON_KIN = 400, 80  # a word in more passages than this finds none by itself, which bounds the work
CANDIDATES = 60
MAX_HITS = 24
FOLLOWED = 3  # the best hits, whose sequels and neighbours come too
MAX_TRIED = 2
MAX_LORE = 2

# Scores are sums of weights, and a word that only one passage holds weighs 1.
SCALE_A_TURN, LEAST_SCALE = 2, 100
KIN, KIN_CEILING = 0.65, 0.85  # a word's kin count for less, and however rare are still only guesses
NEARBY = 0.35  # for a word in the passage before or after
CHARACTER = 0.4  # for a single Chinese character
KINDS: dict[Kind, float] = {"told": 1.0, "said": 0.9, "tried": 0.6, "fact": 1.15, "lore": 1.0}
SPECIFIC = 1.4  # for a passage with a name or a number in it, which is seldom mere scenery
FLOOR, TELLING_WORD = 0.35, 0.2  # a hit needs this score, and a word of this weight in or beside it
SEQUEL_FLOOR, SEQUEL_WORD = 1.3, 0.45
LORE_FLOOR = 1.4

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
    shelf: Shelf
    state: State
    allowed: Callable[[Found], str]
    _holding: dict[str, list[int] | None] = field(default_factory=dict)

    def recall(self, cues: Iterable[str]) -> tuple[Recalled, ...]:
        """Best first, taking each cue in turn, so that every hero's action gets its share."""
        lists = [self._hits(cue) for cue in cues]
        hits: dict[str, Recalled] = {}
        for hit in (hit for rank in zip_longest(*lists) for hit in rank if hit):
            hits.setdefault(hit.text, hit)
        return tuple(hits.values())

    def lore(self, cues: Iterable[str]) -> tuple[Recalled, ...]:
        """Lore has keys to call it up. Without one, it takes more than one of its words."""
        best: Weights = {}
        for words in (content_words(cue)[:MAX_WORDS] for cue in cues):
            self._look_up((form for word in words for form in forms_of(word)), COMMON)
            totals = _totals(map(self._own, words))
            best |= {id_: total for id_, total in totals.items() if total >= max(LORE_FLOOR, best.get(id_, 0))}
        return tuple((self._read(nlargest(MAX_LORE, best, key=lambda id_: (best[id_], id_)))).values())

    def _hits(self, cue: str) -> list[Recalled]:
        words = content_words(cue)[:MAX_WORDS]
        kin = self._kin(words)
        self._look_up((form for word in words for form in forms_of(word)), COMMON)
        self._look_up((other for others in kin.values() for other in others), COMMON_KIN)
        scores = _in_context([self._weights(word, kin[word]) for word in words])
        found = self._read(nlargest(CANDIDATES, scores, key=lambda id_: (scores[id_], id_)))
        common = {root(word) for word in words if self._holding[word] is None}
        party = {part for member in self.state.members for part in member.name.split()}
        for id_, hit in found.items():
            also = len(common.intersection(map(root, content_words(hit.text)))) if common else 0
            scores[id_] = (scores[id_] + also * self._weight(COMMON)) * KINDS[hit.kind]
            scores[id_] *= SPECIFIC if is_specific(hit.text, party) else 1
        ranked = sorted(found, key=lambda id_: (-scores[id_], -id_))
        spare = [id_ for id_ in ranked if found[id_].kind == "tried"][MAX_TRIED:]
        hits = [found[id_] for id_ in ranked if scores[id_] >= FLOOR and id_ not in spare][:MAX_HITS]
        followed = [each for hit in hits[:FOLLOWED] for each in (*self._sequel(hit), hit)]
        return [*followed, *hits[FOLLOWED:]]

    def _kin(self, words: Sequence[str]) -> dict[str, list[str]]:
        """Other words for each word. A trade also stands for the names of those who follow it."""
        kin = {word: [*kin_of(word)][: MAX_KIN * 2 // len(words)] for word in words}
        roots = {root(word): word for word in words}
        for npc in (npc for npc in self.state.npcs if npc.role):
            for word in filter(None, (roots.get(root(part)) for part in content_words(npc.role))):
                kin[word] = [*content_words(npc.name), *kin[word]][:MAX_KIN]
        return kin

    def _look_up(self, words: Iterable[str], most: int) -> None:
        if new := [word for word in dict.fromkeys(words) if word not in self._holding]:
            self._holding |= holding(self.db, self.shelf, new, most)

    def _weight(self, passages: int) -> float:
        """Squared, so that a few everyday words do not outweigh one name."""
        scale = max(LEAST_SCALE, SCALE_A_TURN * self.state.turn)
        return (math.log1p(scale / max(1, passages)) / math.log1p(scale)) ** 2

    def _own(self, word: str) -> Weights:
        lists = [self._holding[form] for form in forms_of(word)]
        ids = {id_ for ids in lists for id_ in ids or ()}
        share = CHARACTER if len(word) == 1 and UNSPACED.match(word) else 1
        return dict.fromkeys(ids, share * self._weight(len(ids) + COMMON * lists.count(None)))

    def _weights(self, word: str, kin: Iterable[str]) -> Weights:
        """What a word adds to each passage that holds it, or else the rarest of its kin."""
        weights: Weights = {}
        for ids in sorted(filter(None, map(self._holding.get, kin)), key=len, reverse=True):
            weights |= dict.fromkeys(ids, KIN * min(KIN_CEILING, self._weight(len(ids))))
        return weights | self._own(word)

    def _sequel(self, hit: Recalled) -> list[Recalled]:
        """The latest passage that takes up a hit's rare words, since that is where a change would be told."""
        if hit.kind == "tried":
            return []
        words = content_words(hit.text)[:MAX_WORDS]
        self._look_up((form for word in words for form in forms_of(word)), COMMON_KIN)
        rare = (own for own in map(self._own, words) if own and next(iter(own.values())) >= SEQUEL_WORD)
        scores = _totals(rare)
        later = [id_ for id_ in scores if id_ // SLOTS > hit.order // SLOTS and scores[id_] >= SEQUEL_FLOOR]
        found = self._read(nlargest(FOLLOWED, later, key=lambda id_: (scores[id_], id_)))
        return [each for each in found.values() if each.kind != "tried"][:1]

    def _read(self, ids: Sequence[int]) -> dict[int, Recalled]:
        found = {each.id: each for each in read_passages(self.db, self.shelf, ids)} if ids else {}
        texts = {id_: self.allowed(found[id_]) for id_ in ids if id_ in found}
        return {id_: Recalled(found[id_].kind, text, found[id_].number, id_) for id_, text in texts.items() if text}


def _totals(words: Iterable[Weights]) -> Weights:
    totals = defaultdict[int, float](float)
    for weights in words:
        for id_, weight in weights.items():
            totals[id_] += weight
    return totals


def _in_context(words: Sequence[Weights]) -> Weights:
    """A fact is often told over two sentences, so the best passages and their neighbours share some of their words."""
    totals = _totals(words)
    telling = {id_ for word in words for id_, weight in word.items() if weight >= TELLING_WORD}
    best = nlargest(CANDIDATES * 2, telling, key=lambda id_: (totals[id_], id_))
    ids = {*best, *(id_ + step for id_ in best[: CANDIDATES // 2] for step in (-1, 1))}
    return {
        id_: sum(max(word.get(id_, 0), NEARBY * word.get(id_ - 1, 0), NEARBY * word.get(id_ + 1, 0)) for word in words)
        for id_ in ids
    }
