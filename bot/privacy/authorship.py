"""Reading who wrote what in a campaign, and in what order, before a player is erased from it."""

import asyncio
import math
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field

from pydantic import BaseModel

from bot.game.changes import Begin, Clash, Correct, Enlist, Story
from bot.game.names import key, name_form
from bot.game.party.roster import names_in_use
from bot.game.state import Hero
from bot.store import Store
from bot.store.pacing import paced
from bot.store.records import Turn
from bot.store.table import Table

ALWAYS, NOW = -math.inf, math.inf  # other moments are counted in turns read


def _strings(value: object, field: str = "") -> Iterator[tuple[str, str]]:
    """Each with the name of its field."""
    if isinstance(value, str):
        yield field, value
    elif isinstance(value, dict | list):
        for name, inner in value.items() if isinstance(value, dict) else ((field, each) for each in value):
            yield from _strings(inner, name)


@dataclass
class Authorship:
    """Each text of a campaign, and of those that it continues, with the moment at which it first stood there."""

    hero: str
    moment: int = 0
    campaigns: list[str] = field(default_factory=list)  # oldest first
    texts: dict[str, float] = field(default_factory=dict)
    played: set[float] = field(default_factory=set)  # the moments at which the hero was playing
    appeared: bool = False  # in any scene
    titles: set[str] = field(default_factory=set)  # the names of everything else in the world and the state
    names: dict[str, float] = field(default_factory=dict)  # the hero's, as are the next two
    typed: dict[str, float] = field(default_factory=dict)
    answers: dict[str, float] = field(default_factory=dict)
    others: set[str] = field(default_factory=set)  # what other people typed, which is theirs whenever they did
    narration: set[str] = field(default_factory=set)
    taken: set[str] = field(default_factory=set)  # the forms of everyone's names
    painted: set[str] = field(default_factory=set)  # the turns that a picture may have been painted for

    def note(self, texts: Iterable[str], at: float) -> None:
        for text in texts:
            self.texts[text] = min(at, self.texts.get(text, NOW))

    def read(self, value: BaseModel, at: float, titled: bool = True) -> None:
        strings = [*_strings(value.model_dump(mode="json"))]
        self.note((text for _, text in strings), at)
        self.titles.update(text for name, text in strings if titled and name == "name")

    def read_table(self, table: Table) -> None:
        """What lies outside the tree. It blocks."""
        self.read(table.world.but(lore=()), ALWAYS)
        for entry in paced(table.world.lore):
            self.read(entry, ALWAYS)
        # The bot's own lines, but for the sample heroes of `tablekeeper trace`.
        self.note((line for name, line in table.words.lines.items() if name != "trace.heroes"), ALWAYS)
        self.taken |= names_in_use(table.world, table.state)
        self.others |= {table.campaign.options.style, *(pin.text for pin in table.pins)}
        self.played.discard(NOW)
        for seat in table.seats:
            if seat.hero == self.hero and seat.seated:
                self.played.add(NOW)
            if seat.joining:
                self._read_hero(seat.joining, seat.hero, NOW)
        for action in table.actions:
            self._read_words(action.typed, action.hero == self.hero, NOW)
        self.note(self.others, NOW)

    def read_turn(self, turn: Turn) -> None:
        self.moment += 1
        change, told, at = turn.record.change, turn.record.scene, self.moment
        if self._is_playing(turn):
            self.played.add(at)
            self.appeared |= told is not None
        self.read(turn.record, at, titled=False)
        heroes = tuple(hero.but(name="", earlier=()) if hero.id == self.hero else hero for hero in turn.state.heroes)
        self.read(turn.state.but(heroes=heroes), at)
        self.taken.update(name_form(npc.name) for npc in turn.state.npcs)
        for member in turn.state.heroes:
            self._read_hero(member, member.id, at)
        match change:
            case Enlist():
                self._read_hero(change, change.hero, at)
            case Correct():
                self.others.add(change.value)
            case Clash():
                for hero, move in change.moves.items():
                    self._read_words(move.words, hero == self.hero, at)
        for scene in (told, *told.private.values()) if told else ():
            self.narration.add(scene.narration)
            for act in scene.acts:
                self._read_words(act.text, act.heroes == (self.hero,), at)
            for speech in scene.said:
                self._read_words(speech.text, speech.speaker == self.hero, at)

    def _is_playing(self, turn: Turn) -> bool:
        """A command between scenes goes with the scene before it."""
        change, scene = turn.record.change, turn.record.scene
        if isinstance(change, Story | Clash):
            return self.hero in (*change.present, *(speech.speaker for speech in (scene.said if scene else ())))
        if isinstance(change, Begin):
            return turn.state.has_hero(self.hero)
        return getattr(change, "hero", "") == self.hero or self.moment - 1 in self.played

    def _read_hero(self, hero: Hero | Enlist, hero_id: str, at: float) -> None:
        self.taken.add(name_form(hero.name))
        if hero_id == self.hero:
            self.names.setdefault(hero.name, at)
            self.answers.setdefault(hero.looks, at)
            self.answers.setdefault(hero.past, at)
        else:
            self.others |= {hero.looks, hero.past}

    def _read_words(self, text: str, theirs: bool, at: float) -> None:
        if theirs:
            self.typed.setdefault(text, at)
        else:
            self.others.add(text)


async def gather(store: Store, campaign_id: str, hero: str, read: dict[tuple[str, str], Authorship]) -> Authorship:
    """`read` keeps what was gathered by campaign and hero, so that a chain of sequels is read once."""
    evidence, table = Authorship(hero), await store.tables.by_id(campaign_id)
    if table is None or (campaign_id, hero) in read:
        return read.get((campaign_id, hero), evidence)
    style, pins, places, story_id = table.campaign.options.style, table.pins, set[str](), ""
    async for turn, _ in store.logs.tree(campaign_id):
        if isinstance(change := turn.record.change, Begin) and change.origin:
            origin = await gather(store, change.origin, hero, read)
            evidence = Authorship(**{name: copy(value) for name, value in vars(origin).items()})
        borne = len(evidence.names)
        evidence.read_turn(turn)
        # An older release's pin names no turn. The style has no date at all, but the last prompt shows if it was set.
        evidence.note((p.text for p in pins if p.turn_id == turn.id or p.number < turn.state.turn), evidence.moment)
        if style and len(evidence.names) > borne and story_id:
            calls = await store.logs.calls_for(campaign_id, story_id)
            if any(style in text for call in calls for _, text in call.messages):
                evidence.note([style], evidence.moment - 1)
        if turn.kind == "story":
            story_id, place = turn.id, key(turn.state.place)
            evidence.painted |= set() if place in places else {turn.id}  # its payload may have expired
            places.add(place)
    evidence.painted |= await store.erasures.painted(campaign_id)
    evidence.campaigns.append(campaign_id)
    await asyncio.to_thread(evidence.read_table, table)
    read[campaign_id, hero] = evidence
    return evidence
