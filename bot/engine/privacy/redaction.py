"""Taking a player's names, id and words out of any stored value, and leaving its structure as it was."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter

from bot.engine.privacy.names import Names
from bot.engine.privacy.quotes import Quotes
from bot.engine.privacy.traces import Traces
from bot.rules.changes import Intent
from bot.rules.fight import Move
from bot.rules.names import key
from bot.rules.ops import NpcSpec, Op
from bot.rules.world import World
from bot.store.records import Action, Note, Options, Turn
from bot.text.card import Card
from bot.text.catalogue import words_for

M = TypeVar("M", bound=BaseModel)
REMEMBERED = 20_000  # texts, most of which recur in every state
ID = re.compile(r"[he][0-9]+|companion")
# Fields by name, as our own models and a model's ops spell them.
VERBATIM = frozenset({"engine", "ref", "arg", "link", "done", "origin", "turn_id"})
HERO_FIELDS = frozenset({"target", "to", "on", "checks"})
AIMED = (Intent.model_fields.keys(), Move.model_fields.keys())  # whose `target` is a thing, or an id
NAME_FIELDS = HERO_FIELDS | frozenset(
    "name title place region giver item who encounter loot phrase location itemName questTitle npcName locationName "
    "giverNpcName item_name quest_title npc_name location_name giver_npc_name".split()
)


def _strings(value: object, field: str = "") -> Iterator[tuple[str, str]]:
    """Each string in some JSON, with the name of its field."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from (("", name), *_strings(inner, name))
    elif isinstance(value, list):
        for inner in value:
            yield from _strings(inner, field)
    elif isinstance(value, str):
        yield field, value


@cache
def _keywords() -> frozenset[str]:
    """The strings that code gives a meaning to: fields, tags, and keys into the catalogue."""
    stored: TypeAdapter[Any] = TypeAdapter(Turn | Action | Note | Options | Card | NpcSpec | Op)
    schemas = [stored.json_schema(by_alias=by_alias) for by_alias in (True, False)]
    found = {text for _, text in _strings(schemas) if text[:1].islower()}
    return frozenset(found | {line.rpartition(".")[2] for line in words_for().lines})


class Backdrop:
    """What a world and the bot wrote themselves, which no player's name can be told from. Making one blocks."""

    def __init__(self, world: World) -> None:
        strings = [*_strings(world.model_dump(mode="json"))]
        self.names = {text for field, text in strings if field == "name"}
        self.fixed = _keywords() | {text for _, text in strings}
        self._prose = " ".join([*self.fixed, *words_for().lines.values()])
        self.is_word = lru_cache(REMEMBERED)(self._is_word)

    def _is_word(self, word: str) -> bool:
        return word in self._prose and re.search(rf"(?<!\w){re.escape(word)}(?!\w)", self._prose) is not None


class Redactor:
    """For one campaign. Call `stand_at` before redacting what belongs to another moment of it."""

    def __init__(self, traces: Traces, user_id: str, backdrop: Backdrop) -> None:
        self.alias, self._own, self._backdrop = traces.alias, traces.names, backdrop
        self._quotes = Quotes(traces.phrases)
        self._mention = re.compile(rf"<@!?{user_id}>|(?<![0-9]){user_id}(?![0-9])" if user_id.isdecimal() else "(?!)")
        anywhere = Names(self._own, (), lambda word: False)
        own_keys = self._own_keys = set(map(key, self._own))
        self._clashes = lru_cache(REMEMBERED)(lambda name: key(name) in own_keys or anywhere.replaced(name, "") != name)
        self._constant = {self.alias, *filter(self._clashes, backdrop.names)}
        self._others: set[str] | None = None
        self._known: dict[tuple[str, bool], str] = {}
        self.stand_at(0, "", (), ())

    def stand_at(self, when: float, name: str, heroes: Iterable[str], people: Iterable[str]) -> None:
        """`name` is the hero's at that time, and the rest are everyone else's.

        A person whom the model named after the hero, such as their ghost, is renamed with them.
        """
        self._when = when
        others = self._constant | set(filter(self._clashes, heroes))
        others |= {person for person in filter(self._clashes, people) if not self._named_after(person, name)}
        self._current, self._theirs = key(name), set(map(key, others))
        if others != self._others:
            self._others, self._names = others, Names(self._own, others, self._backdrop.is_word)
            self._known.clear()

    def _named_after(self, person: str, name: str) -> bool:
        if key(person) in self._own_keys:
            return key(person) == key(name)
        return any(own.casefold() in person.casefold() for own in self._own)

    def text(self, text: str, quoting: bool = True) -> str:
        if text in self._backdrop.fixed or ID.fullmatch(text):
            return text
        if (known := self._known.get((text, quoting))) is None:
            if len(self._known) >= REMEMBERED:
                self._known.clear()
            known = self._quotes.blanked(text, self._when) if quoting else text
            known = self._names.replaced(self._mention.sub(lambda _: self.alias, known), self.alias)
            self._known[text, quoting] = known
        return known

    def hero(self, name: str) -> str:
        """For a field that names a hero, where even a single letter or a common word is a name."""
        return self.alias if self._means_them(key(name)) else self.text(name, False)

    def _means_them(self, said: str) -> bool:
        """As the rules read a name: whole, or else as a short form."""
        if not said or (said in self._theirs and said != self._current):
            return False
        return said in self._own_keys or set(said.split("-")) <= set(self._current.split("-"))

    def mark(self, mark: str) -> str:
        """A finished quest is marked by the key of its title."""
        deed, _, title = mark.partition(":")
        if deed not in ("quest", "completed") or title in map(key, self._constant):
            return mark
        for own in sorted(self._names.keys, key=len, reverse=True):
            title = re.sub(rf"(?<![a-z0-9]){re.escape(own)}(?=s?(?![a-z0-9]))", lambda _: key(self.alias), title)
        return f"{deed}:{title}"

    def model(self, value: M) -> M:
        before = value.model_dump(mode="json")
        after = self._json(before, "")
        return value if after == before else value.model_validate(after)

    def _json(self, value: Any, field: str) -> Any:
        if field in VERBATIM:
            return value
        if isinstance(value, str):
            return self.hero(value) if field in HERO_FIELDS else self.text(value, field not in NAME_FIELDS)
        if isinstance(value, list):
            return [self._json(inner, field) for inner in value]
        if not isinstance(value, dict):
            return value
        if field == "details":  # a refusal's blanks
            return {name: self.hero(inner) if isinstance(inner, str) else inner for name, inner in value.items()}
        if value.keys() in AIMED:
            return {name: self._json(inner, "") for name, inner in value.items()}
        return {self.text(name, False): self._json(inner, name) for name, inner in value.items()}
