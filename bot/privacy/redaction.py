"""Taking a player's names, id and words out of any stored value, and leaving its structure as it was."""

import json
import re
from functools import cache, lru_cache
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter

from bot.game.changes import Intent
from bot.game.fight import Move
from bot.game.names import Fit, key, matching
from bot.game.ops import NpcSpec, Op
from bot.game.state import State
from bot.privacy.names import Names
from bot.privacy.quotes import Quotes
from bot.privacy.traces import Traces
from bot.store.records import Action, Note, Options, Turn
from bot.text.card import Card
from bot.text.catalogue import words_for

M = TypeVar("M", bound=BaseModel)
REMEMBERED = 20_000  # texts, most of which recur in every state
ID = re.compile(r"(?:h|e|person|place|quest|thing|clue|challenge|topic)[0-9]+|companion")
# Fields by name, as our own models and a model's ops spell them.
VERBATIM = frozenset({"engine", "ref", "arg", "link", "post", "origin", "turn_id", "done", "credits", "ticks"})
HERO_FIELDS = frozenset({"target", "to", "from", "on", "by", "checks"})
AIMED = (Intent.model_fields.keys(), Move.model_fields.keys())  # whose `target` is a thing, or an id
NAME_FIELDS = HERO_FIELDS - {"by"} | frozenset(
    "name title place region giver item who encounter loot phrase foes location itemName questTitle npcName "
    "locationName giverNpcName item_name quest_title npc_name location_name giver_npc_name".split()
)


@cache
def _keywords() -> frozenset[str]:
    """The strings that code gives a meaning to: fields, tags, and keys into the catalogue."""
    stored: TypeAdapter[Any] = TypeAdapter(Turn | Action | Note | Options | Card | NpcSpec | Op)
    schemas = [stored.json_schema(by_alias=by_alias) for by_alias in (True, False)]
    found = set(re.findall(r'"([a-z]\w*)"', json.dumps(schemas)))
    return frozenset(found | {line.rpartition(".")[2] for line in words_for().lines})


class PlayerRedactor:
    """For one campaign. Call `stand_at` before redacting what belongs to another moment of it."""

    def __init__(self, traces: Traces, user_id: str, hero: str) -> None:
        self.alias, self._traces, self._hero = traces.alias, traces, hero
        self._quotes = Quotes(traces.phrases)
        self._mention = re.compile(rf"<@!?{user_id}>|(?<![0-9]){user_id}(?![0-9])" if user_id.isdecimal() else "(?!)")
        self.text = lru_cache(REMEMBERED)(self._text)
        self._others: set[str] | None = None
        self.stand_at(State())

    def stand_at(self, state: State) -> None:
        """Others keep their names, even one that the hero gave up. Someone named after the hero is renamed too."""
        self._state, traces = state, self._traces
        people = {each.name for each in (*state.members, *state.npcs) if each.id != self._hero}
        others = {name for name in people & traces.titles if key(name) != key(state.name_of(self._hero))}
        if others != self._others:
            self._others, titles = others, {*traces.titles, self.alias}
            self._names = {typed: Names(traces.spellings, others, titles, typed) for typed in (False, True)}
            self.text.cache_clear()

    def _text(self, text: str, quoting: bool = True) -> str:
        if text in _keywords() or ID.fullmatch(text):
            return text
        spared = text in self._traces.kept or text in self._traces.titles
        names = self._names[text in self._traces.typed]
        text = self._mention.sub(lambda _: self.alias, self._quotes.blanked(text) if quoting else text)
        return text if spared else names.replaced(text, self.alias)

    def is_theirs(self, name: str) -> bool:
        """Whether the hero bears this name, or did and nobody else does."""
        others = [hero.name for hero in self._state.heroes if hero.id != self._hero]
        return name in self._traces.names and name not in others + [npc.name for npc in self._state.npcs]

    def hero(self, name: str, quoting: bool = False) -> str:
        """For a field that may name a hero, which is read as the rules read it: even a common word is a name there."""
        if ID.fullmatch(name):
            return name
        meant = [holder.id for holder in matching(name, self._state.holders, Fit.SURE)]
        return self.alias if meant == [self._hero] else self.text(name, quoting)

    def model(self, value: M) -> M:
        before = value.model_dump(mode="json")
        after = self._json(before, "")
        return value if after == before else value.model_validate(after)

    def _json(self, value: Any, field: str) -> Any:
        if field in VERBATIM:
            return value
        if isinstance(value, str):
            return (self.hero if field in HERO_FIELDS else self.text)(value, field not in NAME_FIELDS)
        if isinstance(value, list):
            return [self._json(inner, field) for inner in value]
        if not isinstance(value, dict):
            return value
        if field == "details":  # a refusal's blanks
            return {name: self.hero(inner) if isinstance(inner, str) else inner for name, inner in value.items()}
        if value.keys() in AIMED:
            return {name: self._json(inner, "") for name, inner in value.items()}
        return {self.text(name, False): self._json(inner, name) for name, inner in value.items()}
