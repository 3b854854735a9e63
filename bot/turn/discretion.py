"""Keeping what a hero alone knows out of all that a model writes for the channel.

Code cannot tell what a sentence means, so it matches names, and counts the words that only a secret has used.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from bot.game.changes import Whisper
from bot.game.events import Event
from bot.game.names import is_named_in
from bot.game.state import State
from bot.game.view import kept_from
from bot.game.whispers import LEARNT
from bot.store.memory.passages import UNSPACED, words_in
from bot.text.sentences import sentence_spans
from bot.turn.brief import Brief

RUN, TELLING_IN_A_RUN = 5, 2  # words in a row, and how many of them the table has never heard
SHORTEST_WORD = 4  # bytes


def _words(text: str) -> list[str]:
    """Chinese is read in pairs of characters."""
    return [word for word in words_in(text) if len(word) > 1 or not UNSPACED.match(word)]


def _runs(words: Sequence[str]) -> set[tuple[str, ...]]:
    return set(zip(*(words[start:] for start in range(RUN)), strict=False))


class Discretion:
    """`state` is the one after these whispers, if they have been ruled on, and `events` are the turn's open ones."""

    def __init__(self, brief: Brief, whispers: Iterable[Whisper], state: State, events: Iterable[Event] = ()) -> None:
        self._brief, self._whispers = brief, tuple(whispers)
        self._revealed = [event.what for event in events if event.kind in LEARNT and event.audience is None]
        self._things = [(holder.name, stack.name) for holder in state.holders for stack in holder.bag if stack.audience]
        kept = [fact.text for holder in state.holders for fact in holder.marks if fact.audience]
        kept += [fact.text for npc in state.npcs for fact in npc.facts if fact.audience]
        kept += [fact.text for hero in state.heroes for fact in hero.secrets]
        self._told = [*kept, *(whisper.text for whisper in self._whispers)]
        self._tried = [(state.name_of(each.hero), each.act.text) for each in self._whispers if each.act]

    @property
    def has_secrets(self) -> bool:
        return bool(self._things or self._told)

    @cached_property
    def _heard(self) -> set[str]:
        return set(_words(" ".join((*_said_openly(self._brief), *self._revealed))))

    def _telling(self, words: Iterable[str]) -> set[str]:
        return {word for word in words if len(word.encode()) >= SHORTEST_WORD and word not in self._heard}

    @cached_property
    def _secret_runs(self) -> set[tuple[str, ...]]:
        runs = (run for text in (*self._told, *(text for _, text in self._tried)) for run in _runs(_words(text)))
        return {run for run in runs if len(self._telling(run)) >= TELLING_IN_A_RUN}

    def gives_away(self, sentence: str) -> bool:
        """It quotes a secret, names a hidden thing, or has a hero's name beside a word that only their secret has."""
        if not self.has_secrets:
            return False
        words = _words(sentence)
        for hero, text in (*self._tried, *self._things):
            if self._telling(_words(text)).intersection(words) and is_named_in(sentence, hero):
                return True
        names = (set(_words(thing)) for _, thing in self._things)
        named = any(len(name) > 1 and name <= set(words) and self._telling(name) for name in names)
        return named or not self._secret_runs.isdisjoint(_runs(words))

    def hints_at(self, text: str) -> bool:
        """For a button or a remark, which can be spared at the first word in common."""
        if not self.has_secrets:
            return False
        news = [*(text for _, text in (*self._tried, *self._things)), *(each.text for each in self._whispers)]
        return self.gives_away(text) or not self._telling(_words(" ".join(news))).isdisjoint(_words(text))

    def draws_on_a_secret(self, button: str, scene: str) -> bool:
        """Whether it has a word that an earlier secret has too, and that neither the table nor its scene has used."""
        unheard = self._telling(_words(button)).difference(_words(scene)) if self._told else set()
        return not unheard.isdisjoint(_words(" ".join(self._told)) if unheard else ())

    def slips(self, prose: str) -> list[str]:
        spans = sentence_spans(prose) if self.has_secrets else ()
        return [prose[start:end] for start, end in spans if self.gives_away(prose[start:end])]

    def so_far(self, prose: str) -> str:
        """What may be shown of a passage that is still being written: nothing, in a round with a whisper."""
        if not self.has_secrets:
            return prose
        whole = [] if self._tried else sentence_spans(prose)[:-1]
        text = prose[: whole[-1][1]] if whole else ""
        return without(text, self.slips(text))


def without(prose: str, sentences: Iterable[str]) -> str:
    for sentence in sentences:
        prose = prose.replace(f"{sentence} ", "").replace(sentence, "")
    return prose.strip()


def _said_openly(brief: Brief) -> Iterator[str]:
    state = kept_from(brief.state)
    yield from (brief.world.premise, brief.world.opening, brief.spoken)
    for holder in (*state.members, *(npc for npc in state.npcs if npc.met), *(s for s in state.sites if s.visited)):
        yield from (holder.name, *(stack.name for stack in holder.bag))
    for scene in (past.scene for past in brief.history):
        yield from (scene.narration, scene.companion_line)
        yield from (each.text for each in scene.acts)
        yield from (each.text for each in (*scene.said, *scene.passages))
