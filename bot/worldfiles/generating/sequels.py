"""The adventure that follows from how another ended.

It holds only the old world's own words. Whatever may name a hero is carried in the state, where it can be erased.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.game import people, places
from bot.game.changes import Begin
from bot.game.facts import FRIENDLY, HOSTILE
from bot.game.names import MAX_NAME, Named, key, named, one_line
from bot.game.party.kit import completed
from bot.game.plot import endings
from bot.game.plot.conclusions import is_drawn
from bot.game.rules import carried_over
from bot.game.state import Npc, QuestEntry, State
from bot.game.view import view_of
from bot.game.world import Lore, Person, Place, World
from bot.worldfiles.generating.skeleton import KINDS, LOCALS, OPEN_PLACES, Kind
from bot.worldfiles.generating.stock_adventure import distinct, joined, names_in
from bot.worldfiles.generating.wording import filled, sequel_line, with_stock, worded
from bot.worldfiles.generating.writing import WorldDraft
from bot.worldfiles.hero_mark import text_without_hero_mark
from bot.worldfiles.lore.passages import head

ENDING_TOKENS, SETTING_TOKENS = 90, 80
PART = re.compile(r", Part ([0-9]{1,4})$")
HELPERS = ("witness", "expert")


@dataclass(frozen=True)
class Sequel:
    """`base` is what stays of the old world. The `draft` has the old names, and a model may write the rest."""

    base: World
    draft: WorldDraft
    taken: tuple[str, ...]

    def world(self) -> World:
        """Ready to play. Old places keep their ways and old people their homes, and a new place has one way in."""
        base, skeleton = self.base, self.draft.skeleton
        words = with_stock(skeleton, {slot: text for slot, text in self.draft.words.items() if text}, self.taken)
        made = worded(skeleton, words | {"opening": ""})
        spots = [
            own.but(finds=new.finds, challenges=new.challenges)
            if (own := named(new.name, base.places))
            else new.but(links=new.links[:1])
            for new in made.places
        ]
        cast = [
            old.but(lines=part.lines, topics=part.topics, sells=(*old.sells, *part.sells))
            if (old := named(part.name, base.people))
            else part
            for part in made.people
        ]
        order = distinct((spots[0], *base.places, *spots))  # which is the one in which the journal lists ways
        made = made.but(
            places=tuple(named(each.name, spots) or each for each in order),
            people=(*cast, *distinct(base.people, cast)),
        )
        return completed(joined(base, made).but(premise=f"{base.premise} {filled(skeleton.goal, words)}"))


def sequel_to(world: World, state: State, seed: int) -> Sequel:
    """Friends send the party out and help it, an enemy is the villain, and the dead stay dead."""
    ally, known = people.companion(world, state), view_of(state).state
    met = [npc for npc in known.npcs if people.written(world, npc) and not (ally and key(ally.name) == key(npc.name))]
    guilty = {key(each.accuses) for each in world.conclusions if not each.wrong and is_drawn(state, each)}
    foes = [npc for npc in met if npc.alive and (npc.relationship <= HOSTILE or key(npc.name) in guilty)]
    before = _what_happened(world, state, met, foes)
    setting = next((entry.text for entry in world.lore if entry.name == sequel_line("setting")), world.premise)
    setting = head(setting, SETTING_TOKENS)
    entry = Lore(name=sequel_line("setting"), kind="other", keys=(sequel_line("setting"),), text=setting)
    residents = tuple(distinct(_residents(world, state), (*foes[:1], *filter(None, [ally]))))
    wanted = {
        key(name) for names in (*(c.gear for c in world.callings), *(p.sells for p in residents)) for name in names
    }
    base = World(
        name=_next_name(world.name),
        premise=sequel_line("premise", setting=setting, before=before),
        opening=sequel_line("opening", before=before),
        companion=ally and ally.but(topics=tuple(topic for topic in ally.topics if not topic.refereed)),
        lore=world.lore if named(entry.name, world.lore) else (*world.lore, entry),
        places=tuple(Place(name=p.name, kind=p.kind, description=p.description, links=p.links) for p in world.places),
        people=residents,
        items=tuple(item for item in world.items if key(item.name) in wanted),
        **{field: getattr(world, field) for field in ("tone", "gold", "terms", "limits", "callings", "abilities")},
    )
    willing = sorted((npc for npc in met if npc.place and npc not in foes), key=lambda npc: -npc.relationship)
    words = _parts(base, state, [own for npc in willing if (own := named(npc.name, residents)) and own.place])
    words |= {"boss": foes[0].name} if foes else {}
    words |= {"title": base.name, "tone": "", "money": "", "opening": "", "history": ""}
    words |= {f"ally{aspect}": "" for aspect in ("", ".role", ".mind", ".line", ".past", ".cheer", ".groan")}
    kinds: tuple[Kind, ...] = ("heist", "rescue") if foes else KINDS
    draft = WorldDraft(premise=base.premise, seed=seed, kind=random.Random(seed).choice(kinds), words=words)
    # A key that is still about must open nothing, and nobody new may share a name with anyone old.
    held = (stack.name for holder in state.holders for stack in holder.bag)
    return Sequel(base, draft, (*names_in(world), *held, *(each.name for each in state.holders)))


def carried_into(world: World, state: State, sequel: World, origin: str) -> Begin:
    """All is as the party left it, but for the villain, who turns hostile and leaves, and for what `news` tells."""
    known = view_of(state).state
    seen = (npc for npc in known.npcs if npc.place and named(npc.name, sequel.enemies))
    news = [sequel_line("gone", name=npc.name, place=state.name_of(npc.place)) for npc in seen]
    sighted: list[Named] = [
        *known.sites,
        *(way for p in world.places if places.visited(state, p) for way in places.neighbours(world, p)),
    ]
    for place in sequel.places:
        if not (old := named(place.name, world.places)):
            ends = (link for link in place.links if named(link, world.places))
            news += (sequel_line("way", place=end, other=place.name) for end in ends)
        elif not places.is_open(state, old) and any(each.name == old.name for each in sighted):
            news.append(sequel_line("opened", place=old.name))
    for each in state.holders:  # what the old plot left for the party to come upon is stale
        state = state.with_(each.but(marks=tuple(mark for mark in each.marks if not mark.until_seen)))
    for villain in (npc for npc in state.npcs if named(npc.name, sequel.enemies)):
        state = state.with_(villain.but(place="", relationship=min(HOSTILE, villain.relationship)))
    return carried_over(world, state, sequel, origin, sequel=True).but(
        companion=state.companion and state.companion.but(hp=state.companion.max_hp),
        npcs=state.npcs,
        sites=state.sites,
        quests=tuple(_left(world, quest) for quest in distinct(state.quests, sequel.quests)),
        news=" ".join(news),
    )


def _left(world: World, quest: QuestEntry) -> QuestEntry:
    """An open one can still be seen through for its giver, unless it was the main one."""
    giver = "" if key(quest.name) == key(world.arc.quest) else quest.giver
    return quest.but(giver=giver, status="unfinished" if quest.status == "active" else quest.status)


def _next_name(name: str) -> str:
    number = int(found[1]) + 1 if (found := PART.search(name)) else 2
    return f"{one_line(PART.sub('', name), MAX_NAME)}, Part {number}"


def _what_happened(world: World, state: State, met: list[Npc], foes: list[Npc]) -> str:
    ending = endings.reached(world, state)
    told = [head(text_without_hero_mark(ending.text, sequel_line("hero")), ENDING_TOKENS)] if ending else []
    groups = {
        "dead": [npc for npc in met if not npc.alive],
        "friend": [npc for npc in met if npc.alive and npc.relationship >= FRIENDLY and npc not in foes],
        "foe": foes,
    }
    told += [sequel_line(what, name=npc.name) for what, group in groups.items() for npc in group[:2]]
    return " ".join(filter(None, told))


def _residents(world: World, state: State) -> Iterator[Person]:
    """The world's living people, where they now are. What they said and sold for the old plot goes with it."""
    for npc in people.everyone(world, state):
        if npc.alive and (own := people.written(world, npc)):
            home = places.written(world, npc.place)
            sells = tuple(name for name in own.sells if (item := named(name, world.items)) and item.kind != "quest")
            yield own.but(place=home.name if home else "", sells=sells, lines=(), topics=())


def _parts(base: World, state: State, willing: list[Person]) -> dict[str, str]:
    """The story starts where the best friend is, and an old trader's shop is the shop."""
    spots = sorted(base.places, key=lambda place: not places.visited(state, place))
    willing = [person for person in willing if any(p.name == person.place and places.visited(state, p) for p in spots)]
    cast = dict(zip(["patron"], willing, strict=False))
    cast |= zip(["trader"], (each for each in willing if each.sells and each.place != willing[0].place), strict=False)
    cast |= zip((*HELPERS, *LOCALS), distinct(willing, cast.values()), strict=False)
    words = {slot: cast[part].place for slot, part in (("start", "patron"), ("shop", "trader")) if part in cast}
    free = [place.name for place in spots if place.name not in words.values()]
    words |= zip([slot for slot in OPEN_PLACES if slot not in words], free, strict=False)
    for slot, name in [*words.items()]:
        words[f"{slot}.about"] = next(place.description for place in spots if place.name == name)
        words[f"{slot}.remark"] = ""
    for slot, person in cast.items():
        words |= {slot: person.name, f"{slot}.line": sequel_line("greeting"), f"{slot}.past": sequel_line("past")}
        words |= {f"{slot}.home": person.place, f"{slot}.role": person.role, f"{slot}.mind": person.mind}
    return words
