"""Checks on words alone: whole and distinct choices, sentences told before, and a secret's own phrases."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from bot.game.names import ARTICLES, words_of
from bot.game.plot import pacing
from bot.game.state import State
from bot.game.world import World
from bot.text.sentences import sentences
from bot.turn.choices import FEWEST, FEWEST_APART, MAX_CHOICE

ALIKE = 0.8  # of two choices' words
DANGLING = frozenset("a an the and or but of to with your their my".split())
BROKEN = re.compile(r"[{}\[\]<>_]|(?:[,:;(–—-]|\.\.\.|…)$|^(?:choice|option|action|string)\W*\w?$", re.IGNORECASE)
MIN_PASSAGE_WORDS = 6  # a shorter sentence can recur by chance
SECRET_RUN = 6  # words in a row


def choice_faults(choices: Sequence[str], apart: bool = False) -> Iterator[str]:
    if len(choices) < (FEWEST_APART if apart else FEWEST):
        yield f"only {len(choices)} choices"
    yield from (f"not whole: {choice}" for choice in choices if not _is_whole(choice))
    for one, other in combinations(choices, 2):
        mine, theirs = set(words_of(one)) - ARTICLES, set(words_of(other)) - ARTICLES
        if len(mine & theirs) >= ALIKE * len(mine | theirs):
            yield f"alike: {one} / {other}"


def _is_whole(choice: str) -> bool:
    words = words_of(choice)
    paired = choice.count("(") == choice.count(")") and choice.count("“") == choice.count("”")
    closed = paired and choice.count('"') % 2 == 0 and not BROKEN.search(choice.strip())
    # The last word keeps its case, so that "Go to Studio A" is whole.
    return bool(words) and choice.split()[-1].rstrip(".") not in DANGLING and closed and len(choice) < MAX_CHOICE


class Echoes:
    """Remembers each sentence that it is shown."""

    def __init__(self) -> None:
        self._heard: set[tuple[str, ...]] = set()

    def of(self, text: str) -> list[str]:
        """The sentences that came before word for word, in this text or an earlier one."""
        repeated = []
        for sentence in sentences(text):
            words = tuple(words_of(sentence))
            if len(words) >= MIN_PASSAGE_WORDS and words in self._heard:
                repeated.append(sentence)
            self._heard.add(words)
        return repeated


class Secrets:
    """Knows each secret by the runs of words that the rest of its world does not have."""

    def __init__(self, world: World) -> None:
        self._world = world
        public = world.but(secrets=tuple(secret.but(text="") for secret in world.secrets))
        known = _spaced(" ".join(_texts(public.model_dump())))
        self._runs = {each.name: [run for run in _runs(each.text) if run not in known] for each in world.secrets}

    def due(self, state: State) -> set[str]:
        return {secret.name for secret in self._world.secrets if pacing.is_due(state, secret)}

    def told_in(self, texts: Iterable[str]) -> set[str]:
        text = _spaced(" ".join(texts))
        return {name for name, runs in self._runs.items() if any(run in text for run in runs)}


def _spaced(text: str) -> str:
    return f" {' '.join(words_of(text))} "


def _runs(text: str) -> list[str]:
    words = words_of(text)
    return [f" {' '.join(words[n : n + SECRET_RUN])} " for n in range(max(1, len(words) - SECRET_RUN + 1)) if words]


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)
