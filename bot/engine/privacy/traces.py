"""Gathering all that a player has been called, and has typed, in one channel's campaigns."""

from bot.engine.privacy.quotes import gist, phrases_in
from bot.rules.changes import Clash, Enlist
from bot.rules.frozen import Frozen
from bot.rules.names import key
from bot.rules.party import free_name, names_in_use
from bot.rules.state import Hero
from bot.store.records import Turn
from bot.store.table import Table

SHORTEST_ANSWER = 2  # words of a hero's looks or past that are looked for elsewhere


class Traces(Frozen):
    """`alias` is the hero's name from now on. `phrases` holds the time at which each was first typed."""

    alias: str = ""
    names: tuple[str, ...] = ()
    phrases: dict[str, float] = {}  # noqa: RUF012  (pydantic copies it)


class Search:
    """`earlier` is what an attempt that was cut short had found."""

    def __init__(self, earlier: Traces) -> None:
        self._earlier = earlier
        self._names = set(earlier.names)
        self._taken: set[str] = set()  # the keys of everyone's names
        self._typed: dict[str, float] = {}
        self._answers: dict[str, float] = {}
        self._common: set[str] = set()  # the gist of each button, and of what others typed

    def read_table(self, table: Table, hero: str, now: float) -> None:
        self._taken |= names_in_use(table.world, table.state)
        for seat in table.seats:
            if seat.joining:
                self._read_hero(seat.joining, seat.hero == hero, now)
        for action in table.actions:
            self._read_words(action.text, action.hero == hero and action.kind not in ("choice", "pass"), now)

    def read_turn(self, turn: Turn, hero: str) -> None:
        change, scene, at = turn.record.change, turn.record.scene, turn.created_at
        for member in turn.state.heroes:
            self._read_hero(member, member.id == hero, at)
        self._taken.update(key(npc.name) for npc in turn.state.npcs)
        if isinstance(change, Enlist):
            self._read_hero(change, change.hero == hero, at)
        if isinstance(change, Clash) and hero in change.moves:
            self._read_words(change.moves[hero].words, True, at)
        if scene:
            self._common.update(gist(choice.text) for choice in scene.choices)
            for act in scene.acts:
                self._read_words(act.text, act.heroes == (hero,), at)
            for speech in scene.said:
                self._read_words(speech.text, speech.speaker == hero, at)

    def traces(self, wanted_alias: str) -> Traces:
        alias = self._earlier.alias or free_name(wanted_alias, self._taken)
        found = [*self._earlier.phrases.items()]
        found += [
            (p, at) for text, at in self._typed.items() if gist(text) not in self._common for p in phrases_in(text)
        ]
        found += [(p, at) for text, at in self._answers.items() for p in phrases_in(text, SHORTEST_ANSWER)]
        earliest_last = sorted(found, key=lambda pair: -pair[1])
        return Traces(alias=alias, names=tuple(sorted(self._names - {alias, ""})), phrases=dict(earliest_last))

    def _read_hero(self, hero: Hero | Enlist, theirs: bool, at: float) -> None:
        self._taken.add(key(hero.name))
        if theirs:
            self._names.add(hero.name)
            self._answers.setdefault(hero.looks, at)
            self._answers.setdefault(hero.past, at)

    def _read_words(self, text: str, theirs: bool, at: float) -> None:
        if theirs:
            self._typed.setdefault(text, at)
        else:
            self._common.add(gist(text))
